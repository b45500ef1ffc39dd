package e2e

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/test/cluster"
)

// isolatedHelm returns a function that runs the helm on PATH with plugins of its own.
func isolatedHelm(t *testing.T) func(args ...string) (string, error) {
	t.Helper()
	skipWithoutAssets(t)
	home := t.TempDir()
	return func(args ...string) (string, error) {
		cmd := exec.CommandContext(t.Context(), "helm", args...)
		cmd.Env = append(os.Environ(), "KUBECONFIG="+os.DevNull, "HELM_DATA_HOME="+home, "HELM_CACHE_HOME="+home, "HELM_PLUGINS="+filepath.Join(home, "plugins"))
		out, err := cmd.Output()
		if failed, ok := errors.AsType[*exec.ExitError](err); ok {
			err = errors.New(string(failed.Stderr))
		}
		return string(out), err
	}
}

func renderedDeployment(t *testing.T, manifests string) (deployment appsv1.Deployment) {
	t.Helper()
	objects, err := manifest.Read("helm", []byte(manifests))
	must(t, err)
	for _, o := range objects {
		if o.GetKind() == "Deployment" {
			must(t, o.Decode(&deployment))
		}
	}
	return deployment
}

// $PODTAILOR_ACK_CHART may name a checkout's iam-controller/helm, whose schema
// requires a CPU limit.
func TestHelmPluginRemovesCPULimit(t *testing.T) {
	helm, plugin := isolatedHelm(t), t.TempDir()
	must(t, os.CopyFS(plugin, os.DirFS("../../packaging/helm-plugin")))
	must(t, os.Mkdir(filepath.Join(plugin, "bin"), 0o700))
	must(t, os.Symlink(program(t, "podtailor"), filepath.Join(plugin, "bin", "podtailor")))
	_, err := helm("plugin", "install", plugin)
	must(t, err)
	profiles := tempFile(t, "profiles.yaml", profileText("PodProfile", "p", `{containers: [{name: "*", remove: [limits.cpu]}]}`))

	ack := cmp.Or(os.Getenv("PODTAILOR_ACK_CHART"), "../corpus/testdata/charts/iam-chart")
	for name, chart := range map[string][]string{"own": {webhookChart, "--set=resources.limits.cpu=1"}, "ACK": {ack}} {
		t.Run(name, func(t *testing.T) {
			args := append([]string{"template", "-n", "tools", "release"}, chart...)
			plain, err := helm(args...)
			must(t, err)
			edited, err := helm(append(args, "--post-renderer=podtailor", "--post-renderer-args=--profiles="+profiles, "--post-renderer-args=--namespace=tools")...)
			must(t, err)
			want := renderedDeployment(t, plain).Spec.Template.Spec
			if want.Containers[0].Resources.Limits.Cpu().IsZero() {
				t.Fatal("the chart has no CPU limit to remove")
			}
			delete(want.Containers[0].Resources.Limits, "cpu")
			if got := renderedDeployment(t, edited).Spec.Template.Spec; asJSON(t, got) != asJSON(t, want) {
				t.Errorf("got %s\nwant %s", asJSON(t, got), asJSON(t, want))
			}
		})
	}
}

func TestChartTakesNullForAnyValueAndRefusesText(t *testing.T) {
	helm := isolatedHelm(t)
	data, err := os.ReadFile(webhookChart + "/values.yaml")
	must(t, err)
	var values map[string]any
	must(t, yaml.Unmarshal(data, &values))
	// All values of one depth are removed at once.
	byDepth := map[int][]string{}
	for _, leaf := range fieldpath.Changed(nil, values) {
		keys := ""
		for depth, step := range leaf {
			if step.Kind != fieldpath.ByKey {
				break
			}
			keys += "." + strings.ReplaceAll(step.Key, ".", `\.`)
			byDepth[depth] = append(byDepth[depth], "--set="+keys[1:]+"=null")
		}
	}
	for _, nulls := range append(slices.Collect(maps.Values(byDepth)), []string{"--set=resources.limits.cpu=null", "--set=certificate.certManager.enabled=true"}) {
		out, err := helm(append([]string{"template", "podtailor", webhookChart}, nulls...)...)
		if err != nil || regexp.MustCompile(`null|<nil>|<no value>`).MatchString(out) {
			t.Fatalf("%v: %v\n%s", nulls, err, out)
		}
		if report, exit := podtailorJSON(t, "", "check", tempFile(t, "chart.yaml", out)); exit != 0 {
			t.Errorf("%v: %s", nulls, asJSON(t, report))
		}
	}
	for _, text := range []string{"tolerations=- key: a", "affinity=nodeAffinity: x", "resources.limits.memory=2gb", "resource.limits.cpu=1"} {
		if _, err := helm("template", "podtailor", webhookChart, "--set-string="+text); err == nil || !strings.Contains(err.Error(), "schema") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

// No pod is created here, so the server never calls the chart's Service.
func TestChartUpgradeKeepsTheCABundle(t *testing.T) {
	helm, c := isolatedHelm(t), ownCluster(t, cluster.Options{})
	install := []string{"upgrade", "--install", "podtailor", webhookChart, "-n", "podtailor-system", "--create-namespace", "--kubeconfig", c.Kubeconfig}
	_, err := helm(install...)
	must(t, err)
	configurations := c.Client.AdmissionregistrationV1().MutatingWebhookConfigurations()
	_, err = configurations.Patch(t.Context(), "podtailor", types.JSONPatchType,
		[]byte(`[{"op": "add", "path": "/webhooks/0/clientConfig/caBundle", "value": "a2VwdA=="}]`), metav1.PatchOptions{})
	must(t, err)
	_, err = helm(append(install, "--set=webhook.timeoutSeconds=7")...)
	must(t, err)
	upgraded, err := configurations.Get(t.Context(), "podtailor", metav1.GetOptions{})
	must(t, err)
	if w := upgraded.Webhooks[0]; string(w.ClientConfig.CABundle) != "kept" || *w.TimeoutSeconds != 7 {
		t.Errorf("after the upgrade: %s", asJSON(t, w))
	}
}

func TestChartFitsEachScenario(t *testing.T) {
	files, _ := filepath.Glob("../corpus/testdata/scenarios/*/rules.yaml")
	if skipWithoutAssets(t); len(files) == 0 {
		t.Fatal("there are no scenarios")
	}
	values := map[string][]string{
		"listener-limits": {"--set=resources.limits.cpu=1"},
		"injected-init":   {"--set=resources.limits.cpu=1", "-n", "systest"},
		"runner-dind":     {"--set=nodeSelector.pool=builders,tolerations[0].key=builder", "-n", "ci"},
	}
	for _, file := range files {
		report, exit := podtailorJSON(t, "", append([]string{"check", webhookChart, "--rules", file}, values[filepath.Base(filepath.Dir(file))]...)...)
		if exit != 0 || len(report.Pods) != 1 || report.Pods[0].Verdict != result.Fits {
			t.Errorf("%s: exit %d: %s", file, exit, asJSON(t, report))
		}
	}
}
