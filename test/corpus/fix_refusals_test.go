package corpus

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/predict"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/test/chartlist"
	"podtailor.dev/podtailor/test/cluster"
)

// TestFixChartRefusals fixes every listed chart under Pod Security, under
// kyverno/policies' restricted set, and under a registry policy. The helm on PATH
// renders the result, and a real API server must admit each workload's pod. It has
// no Kyverno, and judges those pods by the level that the policies restate. With -v
// the test lists what is not cured, and what no value cures.
func TestFixChartRefusals(t *testing.T) {
	charts := chartlist.Read(t)
	place(t, cluster.AssetsVariable)
	server, err := cluster.Start(t.Context(), cluster.Options{APIServerFlags: []string{"--disable-admission-plugins=ServiceAccount,Priority"}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Stop() })
	for _, file := range []string{"testdata/fix-restricted.yaml", "testdata/fix-registry.yaml"} {
		rules, err := os.ReadFile(file)
		if err = errors.Join(err, server.Apply(t.Context(), "", string(rules)), server.AwaitPolicies(t.Context())); err != nil {
			t.Fatal(err)
		}
	}
	for name, namespace := range map[string]string{"restricted": "restricted", "kyverno": "restricted", "registry": "registry"} {
		t.Run(name, func(t *testing.T) {
			s := &refusalSuite{server: server, namespace: namespace, rules: "testdata/fix-" + namespace + ".yaml"}
			if name == "kyverno" {
				s.rules = filepath.Join(place(t, "PODTAILOR_KYVERNO_POLICIES"), "pod-security", "enforce")
			}
			for _, chart := range charts {
				t.Run(chart.Name, func(t *testing.T) { s.fix(t, chart) })
			}
			t.Logf("of %d refused pods, %d are cured, %d of them through values alone, and %d need what the rules forbid; the server admits %d pods",
				s.refused, s.cured, s.byValues, s.needy, s.admitted)
		})
	}
}

// refusalSuite counts what becomes of the charts' pods under one set of rules.
type refusalSuite struct {
	server                                    *cluster.Cluster
	namespace, rules                          string
	refused, cured, byValues, needy, admitted int
}

func (s *refusalSuite) fix(t *testing.T, chart chartlist.Chart) {
	out := t.TempDir()
	args := slices.Concat(chart.Args, []string{"--kube-version", "1.34.3", "-n", s.namespace, "-f", writeFile(t, out, "values.yaml", nil)})
	before, _ := podtailor(t, slices.Concat([]string{"check", "--offline", "--rules", s.rules}, args)...)
	if !refusedByRules(before) {
		return
	}
	r, _ := podtailor(t, slices.Concat([]string{"fix", "--offline", "--rules", s.rules, "--mirror", "*=mirror.example.com", "--write", "--accept-guesses", "--out", out}, args)...)
	fits := map[result.Ref]bool{}
	for i, pod := range r.Pods {
		fits[pod.Owner] = pod.Verdict == result.Fits && len(pod.Findings) == 0
		if refusedByRules(result.Result{Pods: before.Pods[i : i+1]}) {
			s.count(t, pod, r.Fixing)
		}
	}
	for _, o := range withProfiles(t, helmTemplate(t, args...), s.namespace, out) {
		if o = o.InNamespace(s.namespace); !fits[o.Ref()] || !kube.IsWorkload(o.GroupVersionKind().GroupKind()) {
			continue
		}
		if _, err := s.server.Client.CoreV1().Pods(s.namespace).Create(t.Context(), podOf(t, o), metav1.CreateOptions{DryRun: []string{"All"}}); err != nil {
			t.Errorf("the server refuses the pod of %s: %v", o.Ref(), err)
		} else {
			s.admitted++
		}
	}
}

func (s *refusalSuite) count(t *testing.T, pod *result.Pod, fixing result.Fixing) {
	name := pod.Namespace + "/" + pod.Name
	s.refused++
	if refusedByRules(result.Result{Pods: []*result.Pod{pod}}) {
		unfixed := slices.DeleteFunc(slices.Clone(fixing.Unfixed), func(u result.Unfixed) bool { return u.Pod != name })
		if text := fmt.Sprint(unfixed); strings.Contains(text, "the pod needs what is forbidden") {
			s.needy++
			t.Logf("needs: %s", text)
		} else {
			t.Errorf("%s is not cured: %s", name, text)
		}
		return
	}
	s.cured++
	if i := slices.IndexFunc(fixing.Fixes, func(fix result.Fix) bool { return fix.Pod == name && fix.Route != result.RouteValue }); i >= 0 {
		t.Logf("%s: %s: %v", fixing.Fixes[i].Route, name, fixing.Fixes[i].Notes)
	} else {
		s.byValues++
	}
}

// withProfiles applies the profiles in a directory to some manifests. The post-renderer
// stands in for the webhook, whose code it shares.
func withProfiles(t *testing.T, manifests []byte, namespace, dir string) []*manifest.Object {
	objects, err := manifest.Read("helm", manifests)
	profiles, _ := filepath.Glob(filepath.Join(dir, "podtailor-*.yaml")) // the pattern is valid
	if err == nil && len(profiles) > 0 {
		cmd := exec.CommandContext(t.Context(), program(t, "podtailor"), "post-render", "--namespace", namespace)
		for _, file := range profiles {
			cmd.Args = append(cmd.Args, "--profiles", file)
		}
		var stream bytes.Buffer
		for _, o := range objects {
			// A server gives a Job's pods this label before the webhook sees them.
			if o.GetKind() == "Job" {
				o = o.With(fieldpath.Keys("spec", "template", "metadata", "labels", batchv1.JobNameLabel), o.GetName())
			}
			data, _ := yaml.Marshal(o.Object) // it was decoded from YAML
			fmt.Fprintf(&stream, "---\n%s", data)
		}
		cmd.Stdin = &stream
		if manifests, err = cmd.Output(); err == nil {
			objects, err = manifest.Read("post-render", manifests)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

// podOf is the pod that a workload's controller would send.
func podOf(t *testing.T, workload *manifest.Object) *corev1.Pod {
	value, _ := predict.TemplatePath(workload.GetKind()).Get(workload.Object)
	data, err := json.Marshal(value)
	var pod corev1.Pod
	if err = errors.Join(err, json.Unmarshal(data, &pod)); err != nil {
		t.Fatal(err)
	}
	pod.Name, pod.Namespace = "pod", ""
	claims, _ := fieldpath.Keys("spec", "volumeClaimTemplates").Get(workload.Object)
	for _, name := range fieldpath.Under(claims, "name") {
		claim := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: fmt.Sprint(name)}
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: claim.ClaimName, VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: claim}})
	}
	return &pod
}
