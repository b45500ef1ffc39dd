package result

import "time"

// Visit says which cluster was examined, and when.
type Visit struct {
	Cluster string    `json:"cluster"`
	Time    time.Time `json:"time"`
}

// Observed is what a running cluster shows of a pod's replicas.
type Observed struct {
	Running int64 `json:"running"`
	// Pending replicas exist, and have not started.
	Pending int64 `json:"pending"`
	// Missing replicas are wanted, and do not exist.
	Missing int64 `json:"missing"`
}

// Stuck reports whether any replica is pending or missing.
func (o *Observed) Stuck() bool { return o != nil && o.Pending+o.Missing > 0 }
