package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/profile/profiletest"
	"podtailor.dev/podtailor/internal/webhook/webhooktest"
	"podtailor.dev/podtailor/test/cluster"
)

// exportedSet is the profiles and LimitRanges of one export, with pods for them.
type exportedSet struct {
	rules []string
	pods  []*corev1.Pod
}

// TestExport sends generated pods through the real webhook, and then, with the
// webhook gone, through the policies that its profiles export to.
func TestExport(t *testing.T) {
	if testing.Short() {
		t.Skip("internal/export makes the same comparison without a server")
	}
	c := installWebhook(t, cluster.Options{APIServerFlags: withPolicies})
	c.release.Start()
	sets := make([]exportedSet, 5)
	for i := range 100 {
		// The name puts an injector's configuration after podtailor's.
		g, namespace, set := profiletest.New(uint64(1000+i)), fmt.Sprint("with-policy-", i), &sets[i%len(sets)]
		newNamespace(t, c.Cluster, namespace)
		if i%3 == 0 {
			webhooktest.AddInjector(t, c.Cluster, namespace, "app-agent")
		}
		if g.IntN(2) == 0 {
			set.rules = append(set.rules, asJSON(t, g.LimitRange(namespace)))
		}
		for j := range 1 + g.IntN(3) {
			set.rules = append(set.rules, asJSON(t, g.Profile(namespace, fmt.Sprint("p", j))))
		}
		for range 10 {
			pod := &corev1.Pod{}
			must(t, manifest.Convert(g.Pod(namespace, "pod"), pod))
			pod.Spec.AutomountServiceAccountToken = new(false)
			set.pods = append(set.pods, pod)
		}
	}
	send := func(pod *corev1.Pod) (*corev1.Pod, error) {
		return c.Client.CoreV1().Pods(pod.Namespace).Create(t.Context(), pod, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
	}
	// It gives a toleration to pods of no other profile, which shows that a set is in force.
	marker := func(n int) string {
		return profileText("PodProfile", "marker", fmt.Sprintf("{tolerations: [{key: marker-%d, operator: Exists}]}", n))
	}
	awaitMarker := func(n int) {
		c.eventually(t, fmt.Sprint("marker-", n), func() string { return c.dryRun(t, "default", plainPod) })
	}
	newNamespace(t, c.Cluster, "default")
	for _, set := range sets {
		must(t, c.Apply(t.Context(), "", strings.Join(set.rules, "\n---\n")))
	}
	c.eventually(t, "pending: false", func() string { return fmt.Sprint("pending: ", strings.Contains(c.conditions(t), "pending")) })
	byWebhook, changed := map[*corev1.Pod]*corev1.Pod{}, 0
	for _, set := range sets {
		for _, pod := range set.pods {
			if stored, err := send(pod); err == nil {
				if byWebhook[pod] = stored; stored.Annotations["podtailor.dev/changes"] != "" {
					changed++
				}
			}
		}
	}
	must(t, c.Client.AdmissionregistrationV1().MutatingWebhookConfigurations().Delete(t.Context(), webhooktest.Name, metav1.DeleteOptions{}))

	byValue := cmp.Comparer(func(a, b resource.Quantity) bool { return a.Cmp(b) == 0 })
	for n, set := range sets {
		out := podtailor(t, "", "export", "--profiles", tempFile(t, "profiles.yaml", strings.Join(append(slices.Clone(set.rules), marker(n)), "\n---\n")))
		if out.exit != 0 {
			t.Fatal(out.stderr)
		}
		must(t, c.Apply(t.Context(), "", out.stdout))
		awaitMarker(n)
		for _, pod := range set.pods {
			want := byWebhook[pod]
			switch got, err := send(pod); {
			case want == nil:
			case err != nil:
				t.Errorf("%s\nis refused only with the policy: %v", asJSON(t, pod), err)
			default:
				if diff := cmp.Diff(want.Spec, got.Spec, byValue, cmpopts.EquateEmpty()); diff != "" {
					t.Errorf("%s\n(-webhook +policy):\n%s", asJSON(t, pod), diff)
				}
			}
		}
	}
	if t.Logf("of 1,000 pods the server admitted %d, and the webhook changed %d", len(byWebhook), changed); changed < 500 {
		t.Error("too few were changed to prove anything")
	}
}
