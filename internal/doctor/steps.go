package doctor

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
)

// step adds to a pod's cure. words may be empty.
func (d *diagnosis) step(pod *examined, text string, words ...string) {
	step := result.Step{Text: text}
	if len(words) > 0 {
		step.Command = d.client.Command(words...)
	}
	if !slices.Contains(pod.Result.Steps, step) {
		pod.Result.Steps = append(pod.Result.Steps, step)
	}
}

// fixable tells a predicted refusal that a change to the pod may cure.
func fixable(f result.Finding) bool {
	return f.Severity == result.Error && !slices.Contains([]result.Stage{result.StageServiceAccount, result.StagePriority, result.StageRuntimeClass}, f.Stage) &&
		(f.Stage != result.StageScheduler || f.About("resources") || f.About("tolerations"))
}

// stepToFix has podtailor change the pod where the user keeps it.
func (d *diagnosis) stepToFix(pod *examined, askServer bool) {
	owner, m, mode := pod.Owner.Ref(), pod.manager, "--live"
	if askServer {
		mode = "--server-dry-run"
	}
	switch {
	case m.Kind == helmRelease:
		words := []string{"podtailor", "fix", "CHART", "--from-release", m.Name, "-n", m.Namespace, "--write"}
		if askServer {
			words = append(words, mode)
		}
		d.step(pod, fmt.Sprintf("Change the values of %s. CHART is where its chart is.", m), words...)
	case m.Kind != "":
		d.step(pod, fmt.Sprintf("%s deploys it. Run this in a checkout of its repository, and commit the change.", m), "podtailor", "fix", ".", "--app", m.Name, mode, "--write")
	case len(pod.above) > 0:
		// Its maker would undo an edit. What fix reads from standard input gets a profile.
		pod.Result.Steps = append(pod.Result.Steps, result.Step{
			Text: fmt.Sprintf("%s makes it. If that has no setting for this, change the pod with a profile.", pod.above[len(pod.above)-1]),
			Command: d.client.Command("kubectl", "get", strings.ToLower(owner.Kind), owner.Name, "-n", owner.Namespace, "-o", "yaml") + " | " +
				d.client.Command("podtailor", "fix", "-", mode, "--write"),
		})
	default:
		d.step(pod, fmt.Sprintf("Change FILE, the manifest of %s, and apply it again.", owner), "podtailor", "fix", "FILE", "-n", pod.Result.Namespace, mode, "--write")
	}
}

// stepToSource is for a fault in the pod that only its owner can mend.
func (d *diagnosis) stepToSource(pod *examined) {
	if pod.manager.Kind != "" {
		d.step(pod, fmt.Sprintf("If the pod must change, change it through %s.", pod.manager))
	}
}

// stepToRaise gives the limits at which a quota takes that many more of what it refused.
func (d *diagnosis) stepToRaise(ctx context.Context, pod *examined, name string, f result.Finding, more int64) {
	hard := map[string]string{}
	for _, v := range f.Violations {
		if v.Reason != result.OverQuota {
			continue
		}
		needed, asked := resource.MustParse(v.Bound), resource.MustParse(v.Actual) // Quantity.String has spelt all three
		asked.Mul(max(more-1, 0))
		needed.Add(resource.MustParse(v.Excess))
		needed.Add(asked)
		hard[v.Key] = needed.String()
	}
	i := slices.IndexFunc(d.used[pod.Result.Namespace], func(q *usedQuota) bool { return q.Name == name })
	if i < 0 || len(hard) == 0 {
		return
	}
	q := d.used[pod.Result.Namespace][i].source
	patch, _ := json.Marshal(map[string]any{"spec": map[string]any{"hard": hard}}) // texts always encode
	const text = "Free some of the quota, or have its owner raise it"
	switch m := d.managerOf(ctx, q); {
	case q.Origin != result.InCluster:
		d.step(pod, fmt.Sprintf("%s at %s.", text, q.Origin))
	case m.Kind != "":
		d.step(pod, fmt.Sprintf("%s through %s.", text, m))
	default:
		d.step(pod, text+".", "kubectl", "patch", "resourcequota", name, "-n", q.GetNamespace(), "--type=merge", "-p", string(patch))
	}
}

// stepToWebhook leads to the pods of podtailor's own webhook.
func (d *diagnosis) stepToWebhook(pod *examined) {
	namespace := "podtailor-system"
	for _, o := range d.inUse.OfKind("admissionregistration.k8s.io", "MutatingWebhookConfiguration") {
		value, _ := fieldpath.Keys("webhooks").Named(v1alpha1.WebhookName).Key("clientConfig", "service", "namespace").Get(o.Object)
		if own, ok := value.(string); ok {
			namespace = own
		}
	}
	d.step(pod, "See why podtailor's webhook does not answer. The workload needs no change.", "kubectl", "get", "pods", "-n", namespace)
}

// stepToRetry spares the user the minutes for which a controller waits after many failures.
func (d *diagnosis) stepToRetry(pod *examined, c *controller) {
	const text = "The controller tries again within 17 minutes."
	if set := c.current(); set != c && set.pods == 0 {
		d.step(pod, text+" To have it try now, delete its empty ReplicaSet, which it makes anew.", "kubectl", "delete", "replicaset", set.GetName(), "-n", set.GetNamespace())
	} else {
		d.step(pod, text)
	}
}

// absent matches a kubelet's words for a Secret or ConfigMap that does not exist.
var absent = regexp.MustCompile(`\b(secret|configmap) "([a-z0-9][-.a-z0-9]*)" not found`)

func (d *diagnosis) stepToStart(pod *examined, cause result.Finding) {
	m := absent.FindStringSubmatch(cause.Message)
	if m == nil {
		d.stepToSource(pod)
		return
	}
	words := []string{"kubectl", "create", m[1], m[2], "-n", pod.Result.Namespace, "--from-literal=KEY=VALUE"}
	if m[1] == "secret" {
		words = slices.Insert(words, 3, "generic")
	}
	d.step(pod, "Create it with the keys that the pod reads, or see why whatever should create it has not. The pod then starts by itself.", words...)
}
