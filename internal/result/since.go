package result

import "regexp"

// Since is how the inputs differ from those of an earlier commit.
type Since struct {
	// Ref is as the user gave it, and Commit is its merge base with HEAD.
	Ref    string `json:"ref"`
	Commit string `json:"commit"`
	// Resolved counts the errors and failed apps that only the commit has.
	Resolved int           `json:"resolved"`
	Pods     []PodChange   `json:"pods"`
	Quotas   []QuotaChange `json:"quotas"`
	// Known holds what the commit has too: assumptions, objects that are not
	// predicted, and errors of no app. Reports for people leave them out.
	Known map[string]bool `json:"-"`
}

// PodChange is a pod that a change adds, removes or alters.
type PodChange struct {
	// Change is added, removed or changed.
	Change    string `json:"change"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	App       string `json:"app,omitempty"`
	Cluster   string `json:"cluster,omitempty"`
	// Fields are the verdict, count, QoS class, requests and limits that differ.
	Fields []FieldChange `json:"fields,omitempty"`
	// Others are the paths of the pod's other differences.
	Others []string `json:"others,omitempty"`
}

// FieldChange is one value before and after. An absent one is empty.
type FieldChange struct {
	Field  string `json:"field"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// QuotaChange is a quota key whose use or hard limit differs. A side on which
// nothing uses the key has an empty Hard.
type QuotaChange struct {
	Before QuotaUse `json:"before"`
	After  QuotaUse `json:"after"`
	// Delta is the difference at the fewest replicas, with its sign.
	Delta string `json:"delta"`
}

var listIndex = regexp.MustCompile(`\[\d+\]`)

// Unindexed is the violation's field without positions in lists, which move when
// an element is added before them.
func (v Violation) Unindexed() string { return listIndex.ReplaceAllString(v.Field, "") }
