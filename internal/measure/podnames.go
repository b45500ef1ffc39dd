package measure

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/kube"
)

// podNames describes the names of a workload's pods, past ones included. Names
// are all that cAdvisor's series say of a pod's owner.
type podNames struct {
	// prefix is text, and suffix a regular expression.
	prefix, suffix string
}

// A template's hash has no vowels, which tells web's pods from web-worker's.
const hashPattern = `(?:[bcdfghj-np-tv-xz0-9]{5,10}|[0-9a-f]{5,10})`

var (
	digits  = regexp.MustCompile(`^\d+$`)
	ordinal = regexp.MustCompile(`-\d+$`)
)

// namesOf generalises the name of a predicted pod, whose placeholders and
// numbers stand for what differs between replicas and rollouts.
func namesOf(pod *check.Pod) podNames {
	name := pod.Admitted.Object.GetName()
	prefix, _, _ := strings.Cut(name, "-"+kube.NameSuffix)
	switch {
	case len(name) == validation.DNS1123LabelMaxLength && strings.HasSuffix(name, kube.NameSuffix):
		// The server has cut the name somewhere, to make room for its suffix.
		prefix = name[:min(len(pod.Result.Name), len(name)-len(kube.NameSuffix))]
		return podNames{prefix, `(?:-[-a-z0-9]{0,11})?[a-z0-9]{5}`}
	case strings.HasPrefix(name+"-", pod.Result.Name+"-"):
		prefix = pod.Result.Name
	case prefix == name:
		prefix = ordinal.ReplaceAllString(name, "")
	}
	parts := strings.Split(name[len(prefix):], "-")
	for i, part := range parts {
		switch {
		case part == kube.NameSuffix:
			parts[i] = `[a-z0-9]{5}`
		case strings.HasPrefix(part, kube.NameSuffix):
			parts[i] = hashPattern
		case digits.MatchString(part):
			parts[i] = `[0-9]+`
		default:
			parts[i] = regexp.QuoteMeta(part)
		}
	}
	return podNames{prefix, strings.Join(parts, "-")}
}

// workloads are those of one namespace: the prefixes of their names, by suffix.
type workloads map[string][]string

// suffixes has the most exact last, since a later label replaces an earlier one.
func (w workloads) suffixes() []string {
	all := slices.Sorted(maps.Keys(w))
	slices.SortStableFunc(all, func(a, b string) int { return strings.Count(b, "-") - strings.Count(a, "-") })
	slices.Reverse(all)
	return all
}

// label is the value of the label "workload" that byContainer gives a workload's series.
func (w workloads) label(names podNames) string {
	return fmt.Sprintf("%s/%d", names.prefix, slices.Index(w.suffixes(), names.suffix))
}

// byContainer wraps a query of series by pod, to give the largest of each
// workload's container.
func (w workloads) byContainer(query string) string {
	for i, suffix := range w.suffixes() {
		var prefixes []string
		for _, prefix := range w[suffix] {
			prefixes = append(prefixes, regexp.QuoteMeta(prefix))
		}
		query = fmt.Sprintf(`label_replace(%s, "workload", "${1}/%d", "pod", %s)`, query, i, strconv.Quote("("+strings.Join(prefixes, "|")+")"+suffix))
	}
	return "max by (workload, container) (" + query + ")"
}
