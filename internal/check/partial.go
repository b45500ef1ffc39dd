package check

import (
	"slices"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

// partial is what podtailor knows only in part of a predicted pod or workload.
type partial struct {
	// leftOut names the fields of a workload of which its producer says nothing.
	leftOut []string
	// rough are the paths of the pod that hold an approximate value or a placeholder.
	rough []fieldpath.Path
}

// behind returns the fields on which a rule's refusal may rest. A rough
// field counts only for a failed mutation: it may be a list that the real pod has
// and the predicted one lacks. Validations are run again with other values there.
func (p partial) behind(f result.Finding, rule admit.RuleInfo) []string {
	fields := slices.Clone(p.leftOut)
	for _, at := range p.rough {
		// Every rule says "name", and no pod lacks one.
		if field := fieldOf(at); f.FailedMutation && field != "name" {
			fields = append(fields, field)
		}
	}
	slices.Sort(fields)
	return slices.DeleteFunc(slices.Compact(fields), func(field string) bool {
		return !rule.ReadsUnnamed && !rule.Own.Names(field) && !rule.Shared.Names(field)
	})
}

// doubted is a refusal made undecided.
func doubted(refusal result.Finding, why string) result.Finding {
	return result.Finding{
		Stage: refusal.Stage, Severity: result.Undecided, Rule: refusal.Rule, Origin: refusal.Origin, Containers: refusal.Containers,
		Message: why, Hint: "it may say: " + refusal.Message,
	}
}

// fieldOf names the last field of a path that is not the user's own word.
func fieldOf(at fieldpath.Path) string {
	if len(at) > 1 && at[0].Key == "metadata" {
		return at[1].Key
	}
	for _, step := range slices.Backward(at) {
		if step.Kind == fieldpath.ByKey {
			return step.Key
		}
	}
	return ""
}

// workloadFields are the fields of workloads that a producer may leave out.
var workloadFields = map[string][]string{
	"Deployment":  {"minReadySeconds", "progressDeadlineSeconds", "revisionHistoryLimit", "strategy"},
	"ReplicaSet":  {"minReadySeconds"},
	"StatefulSet": {"minReadySeconds", "persistentVolumeClaimRetentionPolicy", "podManagementPolicy", "revisionHistoryLimit", "updateStrategy", "volumeClaimTemplates"},
	"DaemonSet":   {"minReadySeconds", "revisionHistoryLimit", "updateStrategy"},
	"Job":         {"activeDeadlineSeconds", "backoffLimit", "completions", "parallelism", "ttlSecondsAfterFinished"},
	"CronJob":     {"backoffLimit", "concurrencyPolicy", "JobsHistoryLimit", "schedule", "startingDeadlineSeconds", "ttlSecondsAfterFinished"},
}

// leftOut names the fields of a workload of which its producer says nothing.
func leftOut(workload *manifest.Object) []string {
	var names []string
	for part, fields := range map[string][]string{"metadata": {"annotations", "labels"}, "spec": workloadFields[workload.GetKind()]} {
		for _, name := range fields {
			if _, given := fieldpath.Keys(part, name).Get(workload.Object); !given {
				names = append(names, name)
			}
		}
	}
	return names
}
