package learn

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/producer/expr"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/quantity"
)

// podFields are the fields of a pod's spec that are learnt, each with the value that a server gives it.
var podFields = fields{
	{"tolerations", nil}, {"nodeSelector", nil}, {"affinity", nil}, {"topologySpreadConstraints", nil}, {"securityContext", nil},
	{"priorityClassName", nil}, {"runtimeClassName", nil}, {"schedulerName", "default-scheduler"}, {"restartPolicy", "Always"},
	{"serviceAccountName", "default"}, {"automountServiceAccountToken", nil}, {"hostNetwork", false}, {"hostPID", false}, {"hostIPC", false},
}

var placementFields = []string{"tolerations", "nodeSelector", "affinity"}

// podTemplate learns the pod's metadata and the fields of its spec. passed is the resource's pod template, or nil.
func (st *steps) podTemplate(passed fieldpath.Path) []any {
	var spec fields
	for _, f := range podFields {
		value := func(e *example) any {
			if value := orNil(get(e.pod, "spec", f.key)); !reflect.DeepEqual(value, f.value) {
				return value
			}
			return nil
		}
		a, ok := st.explain(value, func(key string) bool {
			return strings.Contains(strings.ToLower(key), strings.ToLower(strings.TrimSuffix(f.key, "Name")))
		})
		placement := slices.Contains(placementFields, f.key)
		switch likely := st.likely(f.key, st.sample.name, true); {
		case !ok:
			a = st.unexplained(st.sample, a, value, f.key, "spec."+f.key)
		case passed != nil && a.fallback == nil && slices.Equal(a.path, passed.Key("spec", f.key)):
			continue
		case a.path != nil && (placement || f.key == "securityContext"):
			st.settings = append(st.settings, st.setting(f.key, a))
			if a.alwaysSet && !placement {
				st.unknownWhen("!"+st.expression(a.path)+".hasValue()", "spec."+f.key)
			}
		case placement && passed == nil && likely != nil:
			a.path = likely
			st.settings = append(st.settings, append(st.setting(f.key, a), field{"note", likelyNote}))
		}
		if setting := a.path; f.key == "securityContext" {
			if setting == nil && passed != nil {
				setting = passed.Key("spec", f.key)
			}
			st.doubtMerging(st.sample, a, setting, "spec."+f.key)
		}
		spec.add(f.key, st.template(a, f.key))
	}
	source := st.passedVolumes()
	volumes := listAt(st.volumes(func(e *example, volume any) bool {
		return source == nil || e.read(source.Named(textAt(volume, "name"))) == nil
	}))
	if source != nil && (passed == nil || !source.HasPrefix(passed)) {
		volumes = append(volumes, "${"+st.use(source)+"}")
	}
	spec.add("volumes", volumes)
	var layers []any
	for _, part := range []string{"labels", "annotations"} {
		layers = append(layers, layered(part, st.metadata(part, func(e *example) any { return e.pod }))...)
	}
	if spec != nil {
		layers = append(layers, fields{{"spec", spec}})
	}
	return layers
}

// passedVolumes finds the resource's list of volumes that the pods get.
func (st *steps) passedVolumes() fieldpath.Path {
	for _, at := range st.paths {
		if format.BearingOf(at[len(at)-1].Key) == "volumes" && st.timesSet(at) > 0 && !slices.ContainsFunc(st.examples, func(e *example) bool {
			return e.read(at) != nil && listAt(e.read(at)) == nil || slices.ContainsFunc(listAt(e.read(at)), func(given any) bool {
				made, _ := fieldpath.Keys("spec", "volumes").Named(textAt(given, "name")).Get(e.pod)
				return made == nil || len(without(given, made)) > 0
			})
		}) {
			return at
		}
	}
	return nil
}

// volumes keeps those that are neither the pod's own nor Kubernetes objects, since rules judge them.
func (st *steps) volumes(added func(*example, any) bool) any {
	value, ok := constant(st.examples, func(e *example) any {
		var volumes []any
		for _, v := range listAt(e.pod, "spec", "volumes") {
			if path := textAt(v, "hostPath", "path"); path != "" && added(e, v) {
				volumes = append(volumes, map[string]any{"name": get(v, "name"), "hostPath": map[string]any{"path": path}})
			}
		}
		return orNil(volumes)
	})
	if !ok {
		st.unknown = append(st.unknown, "spec.volumes")
	}
	return value
}

func layered(part string, values []any) (layers []any) {
	for _, value := range values {
		layers = append(layers, fields{{"metadata", fields{{part, value}}}})
	}
	return layers
}

// perReplica matches the labels that controllers add, and those that hold a hash.
var perReplica = regexp.MustCompile(`(?i)hash|checksum|revision|controller-uid|job-name|pod-name|pod-index`)

// metadata gives the maps of the resource that end up in an object's labels or
// annotations, and then the entries that the program adds itself. Annotations may hold
// anything, so of those only the ones that call an injector are kept.
func (st *steps) metadata(part string, holder func(*example) any) (layers []any) {
	of := func(e *example) map[string]any { return mapAt(holder(e), "metadata", part) }
	var sources []fieldpath.Path
	for _, at := range st.paths {
		some := false
		if strings.HasSuffix(strings.ToLower(at[len(at)-1].Key), part) && at[len(at)-1].Key != "matchLabels" && !slices.ContainsFunc(st.examples, func(e *example) bool {
			some = some || mapAt(e.read(at)) != nil
			return mapAt(e.read(at)) != nil && !reflect.DeepEqual(expr.Merge(of(e), e.read(at)), of(e))
		}) && some {
			sources, layers = append(sources, at), append(layers, "${"+st.use(at)+"}")
			if len(sources) == 1 && at[0].Key+at[1].Key != "objectmetadata" && reflect.DeepEqual(holder(st.examples[0]), any(st.examples[0].pod)) {
				st.settings = append(st.settings, st.setting(part, account{path: at}))
			}
		}
	}
	own := map[string]any{}
	for key, value := range of(st.examples[0]) {
		copied := slices.ContainsFunc(sources, func(at fieldpath.Path) bool { return st.examples[0].read(at.Key(key)) != nil }) ||
			get(st.examples[0].owner.Object, "metadata", part, key) != nil
		if copied || perReplica.MatchString(key) || part == "annotations" && (!format.Asks(key) || !isSwitch(value)) {
			continue
		}
		if template, ok := constant(st.examples, func(e *example) any { return of(e)[key] }); ok {
			own[literal(key)] = template
		}
	}
	if len(own) > 0 {
		layers = append(layers, own)
	}
	return layers
}

func isSwitch(value any) bool {
	return format.IsOn(quantity.Text(value)) || format.IsOff(quantity.Text(value))
}

var countWords = regexp.MustCompile(`(?i)replica|count|instances|size|shards|nodes|members|servers|workers|parallelism`)

// count learns how many of the pod run: a field, the product of two, or a constant.
func (st *steps) count(passing bool) any {
	if st.examples[0].kind() == "DaemonSet" {
		return fields{{"min", 1}}
	}
	a, ok := st.explain(func(e *example) any { return e.count }, countWords.MatchString)
	if at := st.wantedCount(); a.path == nil && at != nil {
		a, ok = account{path: at, alwaysSet: true}, true
	}
	// A field that is 1 in every example may be the count of another pod.
	if a.path != nil && !slices.ContainsFunc(st.examples, func(e *example) bool { return e.count != 1 }) {
		if slices.ContainsFunc(a.path, isElement) {
			a = account{fallback: int64(1)}
		} else if !passing && a.path[0].Key != "item" && likeness(a.path.String(), st.sample.name) == 0 &&
			len(slices.DeleteFunc(slices.Clone(st.roles), (*role).isPassing)) > 1 {
			st.unknownWhen(st.expression(a.path)+".orValue(1) != 1", "spec."+format.OnReplicas)
		}
	}
	if a.alwaysSet {
		a.fallback = max(factor(st.schemaDefault(a.path)), 0)
	}
	n := st.template(a, "count")
	if !ok {
		if n, ok = st.product(); !ok {
			most := slices.MaxFunc(st.examples, func(a, b *example) int { return cmp.Compare(a.count, b.count) }).count
			if !passing {
				st.unknown = append(st.unknown, "spec."+format.OnReplicas)
			}
			st.assume("no field of the examples gives the number of these pods")
			return fields{{"max", most}}
		}
	}
	if passing {
		return fields{{"max", n}}
	}
	count := fields{{"min", n}, {"max", n}}
	if w := st.examples[0].workload; st.examples[0].kind() == "Deployment" && textAt(w.Object, "spec", "strategy", "type") != "Recreate" {
		count.add("surge", expr.Merge("25%", get(w.Object, "spec", "strategy", "rollingUpdate", "maxSurge")))
	} else if n == int64(1) {
		return nil
	}
	return count
}

// wantedCount finds the field that asks for the pods which an operator sends itself, when
// some of them are missing, as they are while one is replaced or refused.
func (st *steps) wantedCount() fieldpath.Path {
	for _, at := range st.paths {
		if st.examples[0].workload == nil && countWords.MatchString(at[len(at)-1].Key) &&
			slices.ContainsFunc(st.examples, func(e *example) bool { return e.count > 1 && e.read(at) == e.count }) &&
			!slices.ContainsFunc(st.examples, func(e *example) bool { return e.read(at) == nil || factor(e.read(at)) < e.count }) {
			return at
		}
	}
	return nil
}

func (st *steps) product() (template any, ok bool) {
	factors := slices.DeleteFunc(slices.Clone(st.paths), func(at fieldpath.Path) bool { return !countWords.MatchString(at[len(at)-1].Key) })
	for i, a := range factors {
		for _, b := range factors[:i] {
			if !slices.ContainsFunc(st.examples, func(e *example) bool {
				return factor(e.read(a))*factor(e.read(b)) != e.count
			}) {
				return fmt.Sprintf("${%s.orValue(1) * %s.orValue(1)}", st.use(a), st.use(b)), true
			}
		}
	}
	return nil, false
}

// factor is 1 for an unset field, and negative for one that holds no number.
func factor(value any) int64 {
	if n, ok := value.(int64); ok {
		return n
	}
	if value == nil {
		return 1
	}
	return -math.MaxInt32
}

// claims learns the size and class of a StatefulSet's volume claims.
func (st *steps) claims() (templates []any) {
	claimsOf := func(e *example) []any {
		if e.workload == nil {
			return nil
		}
		return listAt(e.workload.Object, "spec", "volumeClaimTemplates")
	}
	most := slices.MaxFunc(st.examples, func(a, b *example) int { return len(claimsOf(a)) - len(claimsOf(b)) })
	for i, claim := range claimsOf(most) {
		s := st.only(func(e *example) bool { return len(claimsOf(e)) > i })
		size, _ := s.explain(func(e *example) any { return get(claimsOf(e)[i], "spec", "resources", "requests", "storage") },
			regexp.MustCompile(`(?i)storage|size|capacity`).MatchString)
		class, _ := s.explain(func(e *example) any { return get(claimsOf(e)[i], "spec", "storageClassName") }, regexp.MustCompile(`(?i)class`).MatchString)
		var spec fields
		spec.add("storageClassName", st.template(class, "class"))
		spec.add("resources", fields{{"requests", fields{{"storage", st.template(size, "size")}}}})
		templates = append(templates, fields{{"metadata", fields{{"name", most.general(get(claim, "metadata", "name"))}}}, {"spec", spec}})
	}
	return templates
}
