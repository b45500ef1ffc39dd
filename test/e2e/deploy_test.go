package e2e

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/test/cluster"
)

// casesPerBatch go into one release, or one kubectl apply. Both go on past an
// object that the server refuses.
const casesPerBatch = 100

// deployRules tell a null quantity from a missing one, and from any other.
const deployRules = `
{apiVersion: v1, kind: Namespace, metadata: {name: %[1]s, labels: {pod-security.kubernetes.io/enforce: baseline}}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: %[1]s}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: bounds, namespace: %[1]s}
spec: {limits: [{type: Container, max: {cpu: 2}, default: {cpu: 1500m}, defaultRequest: {cpu: 50m}}]}
`

// batch is a directory of cases, and the namespace that they are deployed to.
type batch struct {
	*testing.T
	server         *cluster.Cluster
	dir, namespace string
	names          []string
	// said is all that the programs printed.
	said strings.Builder
}

// run reports whether a program succeeded, with its standard output.
func (b *batch) run(program string, args ...string) ([]byte, bool) {
	cmd := exec.CommandContext(b.Context(), program, args...)
	cmd.Dir, cmd.Stderr = b.dir, &b.said
	cmd.Env = append(os.Environ(), "KUBECONFIG="+b.server.Kubeconfig, "HOME="+b.dir, "KUBECACHEDIR="+filepath.Join(b.dir, "..", "cache"))
	out, err := cmd.Output()
	if !errors.As(err, new(*exec.ExitError)) {
		must(b.T, err)
	}
	return out, err == nil
}

func (b *batch) write(content files) {
	for name, text := range content {
		path := filepath.Join(b.dir, name)
		must(b.T, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)))
	}
}

// way is one route to a cluster, with the arguments that tell podtailor of it.
type way struct {
	name     string
	generate func(generator, []string) files
	deploy   func(*batch)
	check    []string
}

func ways(helm3 string) []way {
	helm := func(program string, flags ...string) func(*batch) {
		return func(b *batch) {
			b.run(program, append([]string{"install", "cases", "chart", "-f", "values.yaml", "-n", b.namespace, "--qps=500", "--burst-limit=1000"}, flags...)...)
		}
	}
	kubectl := func(flag string) func(*batch) {
		return func(b *batch) { b.run("kubectl", "apply", "-f", "manifests", "-n", b.namespace, flag) }
	}
	kustomize := func(flag string) func(*batch) {
		return func(b *batch) {
			for _, name := range b.names {
				if out, ok := b.run("kustomize", "build", "overlays/"+name+"/overlay"); ok {
					b.write(files{"manifests/" + name + ".yaml": string(out)})
				}
			}
			kubectl(flag)(b)
		}
	}
	const client, server = "--server-side=false", "--server-side"
	return []way{
		{"helm3", generator.chart, helm(helm3), []string{"chart", "-f", "values.yaml", "--helm-version=3"}},
		{"helm4", generator.chart, helm("helm"), []string{"chart", "-f", "values.yaml"}},
		{"helm4-client-side", generator.chart, helm("helm", client), []string{"chart", "-f", "values.yaml", client}},
		{"kubectl", generator.manifests, kubectl(client), []string{"manifests", client}},
		{"kubectl-server-side", generator.manifests, kubectl(server), []string{"manifests", server}},
		{"kustomize", generator.overlays, kustomize(client), []string{"overlays", client}},
		{"kustomize-server-side", generator.overlays, kustomize(server), []string{"overlays", server}},
	}
}

// TestDeploy deploys generated charts, manifests and overlays with the real
// programs. podtailor must know which pods come of them, and with what resources.
// $PODTAILOR_E2E_CASES and $PODTAILOR_E2E_SEED are as for TestDifferential.
func TestDeploy(t *testing.T) {
	helm3 := os.Getenv("PODTAILOR_HELM3")
	if helm3 == "" {
		t.Skip("$PODTAILOR_HELM3 is not set; run make e2e")
	}
	server, all, root := ownCluster(t, cluster.Options{}), ways(helm3), t.TempDir()
	cases, seed := numberFrom(t, "PODTAILOR_E2E_CASES", 70), numberFrom(t, "PODTAILOR_E2E_SEED", 1)
	for i, w := range all {
		t.Run(w.name, func(t *testing.T) {
			g := generator{rand.New(rand.NewPCG(uint64(seed), uint64(i)))}
			names := make([]string, (cases+len(all)-1)/len(all))
			for i := range names {
				names[i] = fmt.Sprintf("case%04d", i)
			}
			running, agreed := 0, 0
			for some := range slices.Chunk(names, casesPerBatch) {
				b := &batch{T: t, server: server, namespace: w.name + "-" + some[0], names: some}
				b.dir = filepath.Join(root, b.namespace)
				content, rules := w.generate(g, some), fmt.Sprintf(deployRules, b.namespace)
				b.write(content)
				b.write(files{"rules.yaml": rules})
				must(t, server.Apply(t.Context(), "", rules))
				got := b.predicted(w.check)
				w.deploy(b)
				want := b.deployed()
				running += len(want)
				for _, name := range some {
					if want[name] == got[name] {
						agreed++
						continue
					}
					t.Errorf("seed %d, %s:\n   server: %s\npodtailor: %s\n%s", seed, name, cmp.Or(want[name], "no pod"), cmp.Or(got[name], "no pod"), b.about(name, content))
				}
			}
			t.Logf("%d of %d cases agree; %d have a pod", agreed, len(names), running)
			if len(names) >= 10 && (running == 0 || running == len(names)) {
				t.Error("all cases came out alike, so the test says nothing")
			}
		})
	}
}

// predicted gives the resources of each pod that podtailor says will run.
func (b *batch) predicted(args []string) map[string]string {
	out, _ := b.run(program(b.T, "podtailor"), append([]string{"check", "-n", b.namespace, "--rules", "rules.yaml", "--kube-version", b.server.Version, "--offline", "-o", "json"}, args...)...)
	var found result.Result
	if err := json.Unmarshal(out, &found); err != nil {
		b.Fatalf("podtailor: %v\n%s", err, &b.said)
	}
	pods := map[string]string{}
	for _, pod := range found.Pods {
		if pod.Verdict == result.Fits {
			pods[pod.Name] = flow(pod.Containers[0].Resources)
		}
		for _, f := range withSeverity(pod, result.Error) {
			fmt.Fprintf(&b.said, "podtailor, of %s: %s\n", pod.Name, f.Message)
		}
	}
	return pods
}

// deployed gives the resources of each pod that exists, or that the server would
// take from a Deployment's controller.
func (b *batch) deployed() map[string]string {
	ctx, client := b.Context(), b.server.Client.CoreV1().Pods(b.namespace)
	list, err := client.List(ctx, metav1.ListOptions{})
	must(b.T, err)
	deployments, err := b.server.Client.AppsV1().Deployments(b.namespace).List(ctx, metav1.ListOptions{})
	must(b.T, err)
	for _, d := range deployments.Items {
		pod, err := client.Create(ctx, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: d.Name}, Spec: d.Spec.Template.Spec}, metav1.CreateOptions{})
		if !apierrors.IsInvalid(err) && !apierrors.IsForbidden(err) {
			must(b.T, err)
			list.Items = append(list.Items, *pod)
		}
	}
	pods := map[string]string{}
	for _, pod := range list.Items {
		pods[pod.Name] = flow(pod.Spec.Containers[0].Resources)
	}
	return pods
}

// about gathers a case's own files, and the lines that the programs printed of it.
func (b *batch) about(name string, content files) string {
	var text strings.Builder
	for line := range strings.Lines(b.said.String()) {
		if strings.Contains(line, name) {
			fmt.Fprintf(&text, "%.400s\n", strings.TrimSpace(line))
		}
	}
	for path, file := range content {
		if strings.Contains(path, name) {
			fmt.Fprintf(&text, "# %s\n%s\n", path, file)
		}
	}
	return text.String()
}
