package learn

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

// role is the examples of one distinct pod.
type role struct {
	name     string
	examples []*example
}

// isPassing reports whether the pod runs only for a while.
func (r *role) isPassing() bool {
	return r.examples[0].kind() == "Job" || r.examples[0].kind() == "CronJob"
}

// rolesOf groups examples by their names and kinds, and adds up the replicas of each owner.
func rolesOf(examples []*example) (roles []*role) {
	dropOwnSuffixes(examples)
	nameShardsAlike(examples)
	reading := commonReading(examples, func(e *example) []string { return []string{e.stableName()} })
	type instance struct {
		role    *role
		owner   *manifest.Object
		element string
	}
	byName, seen := map[string]*role{}, map[instance][]*example{}
	for _, e := range examples {
		name := e.withItem(reading(e, e.stableName()))
		key := name + " " + e.kind() + " " + e.element.list.String()
		if byName[key] == nil {
			byName[key] = &role{name: cmp.Or(name, ownersName)}
			roles = append(roles, byName[key])
		}
		of := instance{byName[key], e.owner, e.element.name}
		if earlier := seen[of]; len(earlier) > 0 && e.kind() != "Job" {
			e.count += earlier[0].count
		}
		isNew := true
		for _, other := range seen[of] {
			other.count, isNew = e.count, isNew && !slices.EqualFunc(containersOf(e.pod), containersOf(other.pod), sameSize)
		}
		if isNew {
			seen[of], of.role.examples = append(seen[of], e), append(of.role.examples, e)
		}
	}
	slices.SortStableFunc(roles, func(a, b *role) int { return cmp.Or(len(b.examples)-len(a.examples), cmp.Compare(a.name, b.name)) })
	return roles
}

func sameSize(a, b any) bool {
	return maps.Equal(amountsOf(get(a, "resources")), amountsOf(get(b, "resources")))
}

// kind is that of the example's workload, or empty.
func (e *example) kind() string {
	if e.workload == nil {
		return ""
	}
	return e.workload.GetKind()
}

// nameShardsAlike gives a numbered copy of a workload, such as db-shard-1 beside db, the name of the first.
func nameShardsAlike(examples []*example) {
	for _, siblings := range result.GroupBy(examples, func(e *example) *manifest.Object { return e.owner }) {
		byName := map[string]*example{}
		for _, e := range siblings {
			byName[e.name] = e
		}
		for _, e := range siblings {
			first := byName[numbered.ReplaceAllString(e.name, "")]
			if first != nil && first.kind() == e.kind() && first.element.name == e.element.name && slices.EqualFunc(containersOf(first.pod), containersOf(e.pod), sameSize) {
				e.name = first.name
			}
		}
	}
}

var numbered = regexp.MustCompile(`-[a-z]+-\d+$`)

// shortSuffix matches what may be a random ending, or a word such as grpc.
var shortSuffix = regexp.MustCompile(`-[bcdfghjklmnpqrstvwxz2-9]{4}$`)

// dropOwnSuffixes takes such an ending for a random one where no other owner's workload has it.
func dropOwnSuffixes(examples []*example) {
	owners := map[string]sets.Set[*manifest.Object]{}
	for _, e := range examples {
		if suffix := shortSuffix.FindString(e.name); suffix != "" {
			owners[suffix] = sets.New(e.owner).Union(owners[suffix])
		}
	}
	for _, e := range examples {
		if suffix := shortSuffix.FindString(e.name); len(owners) > 1 && len(owners[suffix]) == 1 && len(occurrences(e.owner.GetName()+"-"+e.element.name, suffix[1:])) == 0 {
			e.name = e.name[:len(e.name)-len(suffix)]
		}
	}
}
