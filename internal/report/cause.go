package report

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/result"
)

// entry is a finding with its pod, which is nil if it belongs to none.
type entry struct {
	pod *result.Pod
	*result.Finding
}

// cause is findings that one change of a rule, or one kind of edit, would end.
// It is never empty.
type cause []entry

// standing lists the findings that are not waived.
func standing(r *result.Result) []entry {
	var entries []entry
	for pod, f := range r.All() {
		if f.Waived == "" {
			entries = append(entries, entry{pod, f})
		}
	}
	return entries
}

// causesOf groups the findings that stand: errors first, then the largest.
func causesOf(r *result.Result) []cause {
	var causes []cause
	for _, entries := range largestFirst(result.GroupBy(standing(r), entry.causeKey)) {
		causes = append(causes, entries)
	}
	slices.SortStableFunc(causes, func(a, b cause) int { return rank(a[0].Severity) - rank(b[0].Severity) })
	return causes
}

func rank(s result.Severity) int {
	return slices.Index([]result.Severity{result.Error, result.Undecided, result.Warning}, s)
}

func largestFirst[T any](groups [][]T) [][]T {
	slices.SortStableFunc(groups, func(a, b []T) int { return len(b) - len(a) })
	return groups
}

// causeKey is the rule where one is at work, else what is wrong.
func (e entry) causeKey() [4]string {
	key := [4]string{string(e.Stage), string(e.Severity), e.Rule}
	byRule := e.Rule != "" && (e.pod != nil || len(e.Violations) > 0 || e.Stage == result.StageAdvice)
	if !byRule && e.Stage != result.StageQuantity {
		key[3] = e.complaint()
	}
	return key
}

// complaint is the same for findings that hold the same against their subjects.
func (e entry) complaint() string {
	var facts []string
	if e.Namespace != "" {
		return e.Message // Each quota is a matter of its own.
	}
	for _, v := range e.Violations {
		if fact := cmp.Or(v.Unindexed(), v.Key, v.Detail); fact != "" {
			facts = append(facts, string(v.Reason)+" "+fact)
		}
	}
	if len(facts) == 0 {
		return e.unnamed()
	}
	slices.Sort(facts)
	return strings.Join(slices.Compact(facts), "\n")
}

var objectName = regexp.MustCompile(`[\w./-]*\w`)

// unnamed is the message with a placeholder for the name of its subject.
func (e entry) unnamed() string {
	name, namespace := e.Object.Name, e.Object.Namespace
	if e.pod != nil {
		name, namespace = e.pod.Name, e.pod.Namespace
	}
	return objectName.ReplaceAllStringFunc(e.Message, func(word string) string {
		// A controller's pods have their owner's name with a suffix.
		if word == name || word == namespace+"/"+name || e.pod != nil && strings.HasPrefix(word, name+"-") {
			return "<name>"
		}
		return word
	})
}

func (e entry) appAndCluster() (app, cluster string) {
	if e.pod != nil {
		return e.pod.App, e.pod.Cluster
	}
	return e.App, e.Cluster
}
