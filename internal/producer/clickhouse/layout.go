package clickhouse

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// maxHosts bounds the grid of one cluster.
const maxHosts = 100_000

// maxHostName is how much of a host's name the operator puts in other names.
const maxHostName = 15

// references names the templates that something uses.
type references struct {
	Host string `json:"hostTemplate"`
	Pod  string `json:"podTemplate"`
	Data string `json:"dataVolumeClaimTemplate"`
	Log  string `json:"logVolumeClaimTemplate"`
	// OldData is the deprecated spelling of Data.
	OldData string `json:"volumeClaimTemplate"`
}

func (r references) or(outer references) references {
	return references{
		Host: cmp.Or(r.Host, outer.Host), Pod: cmp.Or(r.Pod, outer.Pod),
		Data: cmp.Or(r.Data, r.OldData, outer.Data), Log: cmp.Or(r.Log, outer.Log),
	}
}

type cluster struct {
	Name      string     `json:"name"`
	Templates references `json:"templates"`
	Layout    cell       `json:"layout"`
}

// cell is a layout, a shard, a replica or a host, which share their fields.
type cell struct {
	Name          string     `json:"name"`
	Templates     references `json:"templates"`
	ShardsCount   int        `json:"shardsCount"`
	ReplicasCount int        `json:"replicasCount"`
	Shards        []cell     `json:"shards"`
	Replicas      []cell     `json:"replicas"`
}

// host is one StatefulSet of one pod.
type host struct {
	cluster, shard, replica, name          string
	clusterIndex, shardIndex, replicaIndex int
	templates                              references
}

func at(cells []cell, i int) cell {
	if i < len(cells) {
		return cells[i]
	}
	return cell{}
}

// hosts lists a cluster's hosts. Each shard has its own number of replicas, so
// the count is not always a product.
func (c cluster) hosts(index int, defaults references) ([]host, error) {
	layout := c.Layout
	shards, replicas := max(1, layout.ShardsCount, len(layout.Shards)), max(1, layout.ReplicasCount, len(layout.Replicas))
	for _, replica := range layout.Replicas {
		shards = max(shards, replica.ShardsCount, len(replica.Shards))
	}
	for _, shard := range layout.Shards {
		replicas = max(replicas, shard.ReplicasCount, len(shard.Replicas))
	}
	if shards > maxHosts/replicas {
		return nil, fmt.Errorf("cluster %q has more than the limit of %d hosts", c.Name, maxHosts)
	}
	var hosts []host
	for s := range shards {
		shard := at(layout.Shards, s)
		for r := range cmp.Or(max(0, shard.ReplicasCount), len(shard.Replicas), replicas) {
			replica := at(layout.Replicas, r)
			inShard, inReplica, parent := at(shard.Replicas, r), at(replica.Shards, s), shard
			if len(layout.Shards) == 0 && len(layout.Replicas) > 0 {
				parent = replica
			}
			h := host{
				cluster: c.Name, shard: cmp.Or(shard.Name, strconv.Itoa(s)), replica: cmp.Or(replica.Name, strconv.Itoa(r)),
				clusterIndex: index, shardIndex: s, replicaIndex: r,
				templates: inShard.Templates.or(inReplica.Templates.or(parent.Templates.or(c.Templates.or(defaults)))),
			}
			name := cmp.Or(inShard.Name, inReplica.Name, h.shard+"-"+h.replica)
			h.name = strings.Trim(name[:min(len(name), maxHostName)], "-_.")
			hosts = append(hosts, h)
		}
	}
	return hosts, nil
}
