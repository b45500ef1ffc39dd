package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/predict"
)

// controller is a built-in workload, with what became of the pods that it wants.
type controller struct {
	*manifest.Object
	// sets are a Deployment's ReplicaSets, which are part of it.
	sets []*controller
	// pods counts those that exist. unready and terminating each name one that is so.
	pods                 int64
	unready, terminating string
	// event is its latest FailedCreate.
	event *corev1.Event
}

func (c *controller) number(keys ...string) int64 {
	n, _, _ := unstructured.NestedInt64(c.Object.Object, keys...)
	return n
}

func (c *controller) text(keys ...string) string {
	text, _, _ := unstructured.NestedString(c.Object.Object, keys...)
	return text
}

func (c *controller) is(keys ...string) bool {
	yes, _, _ := unstructured.NestedBool(c.Object.Object, keys...)
	return yes
}

func (c *controller) templateLabels() map[string]string {
	template, _ := predict.TemplatePath(c.GetKind()).Get(c.Object.Object)
	content, _ := template.(map[string]any)
	return (&unstructured.Unstructured{Object: content}).GetLabels()
}

// condition returns one that has a value in a field, or nil.
func (c *controller) condition(name, field, value string) map[string]any {
	conditions, _ := statusPath.Key("conditions").Get(c.Object.Object)
	list, _ := conditions.([]any)
	for _, element := range list {
		if fields, _ := element.(map[string]any); fields["type"] == name && fields[field] == value {
			return fields
		}
	}
	return nil
}

// current is the ReplicaSet of a Deployment's present template, else c itself.
func (c *controller) current() *controller {
	if len(c.sets) == 0 || c.condition("Progressing", "reason", "ReplicaSetCreateError") != nil {
		return c
	}
	revision := func(set *controller) int {
		n, _ := strconv.Atoi(set.GetAnnotations()["deployment.kubernetes.io/revision"]) // one without is the oldest
		return n
	}
	return slices.MaxFunc(c.sets, func(a, b *controller) int { return cmp.Compare(revision(a), revision(b)) })
}

// missing counts the pods that it wants and does not have. The status counts too
// where it is higher, since pods come and go while they are listed.
func (c *controller) missing() int64 {
	var n int64
	switch c.GetKind() {
	case "Deployment":
		n = c.number("spec", "replicas") - max(c.pods, c.number("status", "replicas"))
		if set := c.current(); set != c {
			n = max(n, set.missing())
		} else if c.condition("Progressing", "reason", "ReplicaSetCreateError") != nil {
			n = c.number("spec", "replicas")
		}
	case "StatefulSet": // its status counts a pod that it failed to create
		n = c.number("spec", "replicas") - c.pods
	case "DaemonSet":
		n = c.number("status", "desiredNumberScheduled") - max(c.pods, c.number("status", "currentNumberScheduled"))
	case "Job":
		n = c.wantedByJob() - max(c.pods, c.number("status", "active"))
	case "CronJob":
		last, _ := time.Parse(time.RFC3339, c.text("status", "lastScheduleTime")) // it may never have run
		if c.event != nil && c.event.LastTimestamp.After(last) && !c.is("spec", "suspend") {
			n = 1
		}
	default:
		n = c.number("spec", "replicas") - max(c.pods, c.number("status", "replicas"))
	}
	return max(n, 0)
}

func (c *controller) wantedByJob() int64 {
	ended := slices.ContainsFunc([]string{"Complete", "Failed", "SuccessCriteriaMet", "FailureTarget"}, func(name string) bool {
		return c.condition(name, "status", "True") != nil
	})
	completions, counted, _ := unstructured.NestedInt64(c.Object.Object, "spec", "completions")
	succeeded := c.number("status", "succeeded")
	switch elsewhere := !slices.Contains([]string{"", "kubernetes.io/job-controller"}, c.text("spec", "managedBy")); {
	case ended || elsewhere || c.is("spec", "suspend") || !counted && succeeded > 0:
		return 0
	case counted:
		return min(c.number("spec", "parallelism"), completions-succeeded)
	}
	return c.number("spec", "parallelism")
}

// refusal is the server's last answer to the controller, if it refused. A condition
// shows that it stands; an event alone may be an hour old.
func (c *controller) refusal() (message string, stands bool) {
	if set := c.current(); set != c {
		// Pods of the present template may have been admitted where older ones are not.
		for _, set := range append([]*controller{set}, c.sets...) {
			if message, stands = set.refusal(); message != "" && set.missing() > 0 {
				return message, stands
			}
		}
		return "", false
	}
	condition := c.condition("Progressing", "reason", "ReplicaSetCreateError")
	if condition == nil {
		condition = c.condition("ReplicaFailure", "status", "True")
	}
	message, _ = condition["message"].(string)
	began, _ := time.Parse(time.RFC3339, fmt.Sprint(condition["lastTransitionTime"])) // without a condition, any event counts
	// A condition keeps its first message for as long as creating fails.
	if c.event != nil && !c.event.LastTimestamp.Time.Before(began) {
		message = c.event.Message
	}
	return message, condition != nil
}

// waitsFor says why pods are missing that nothing refused.
func (c *controller) waitsFor() string {
	switch {
	case c.terminating != "":
		return fmt.Sprintf("pod %s is still terminating", c.terminating)
	case c.GetKind() == "StatefulSet" && c.unready != "" && c.text("spec", "podManagementPolicy") != "Parallel":
		return fmt.Sprintf("the StatefulSet starts its pods in order, and pod %s is not ready", c.unready)
	case c.is("spec", "paused"):
		return "the Deployment is paused"
	case c.number("status", "failed") > 0:
		return fmt.Sprintf("%d of the Job's pods have failed, and it waits before it tries again", c.number("status", "failed"))
	}
	return fmt.Sprintf("the controller of %s has not created its pods, and has reported no reason", c.Ref())
}
