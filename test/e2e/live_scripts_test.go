package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/live"
	"podtailor.dev/podtailor/internal/webhook/webhooktest"
	"podtailor.dev/podtailor/test/cluster"
)

// withPolicies turns on MutatingAdmissionPolicies, which are beta in 1.34.
var withPolicies = []string{"--feature-gates=MutatingAdmissionPolicy=true", "--runtime-config=admissionregistration.k8s.io/v1beta1=true"}

// workingCluster has two nodes for any pod and a tainted one, on which pods become ready.
func workingCluster(t *testing.T) *cluster.Cluster {
	t.Helper()
	c := ownCluster(t, cluster.Options{ControllerManager: true, Scheduler: true, APIServerFlags: withPolicies})
	addNode(t, c, "a", "4", "zone: a", "")
	addNode(t, c, "b", "4", "zone: b", "")
	addNode(t, c, "batch", "2", "pool: batch", "{key: dedicated, value: batch, effect: NoSchedule}")
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for ; t.Context().Err() == nil; time.Sleep(200 * time.Millisecond) {
			actAsKubelet(t.Context(), c)
		}
	}()
	t.Cleanup(func() { <-stopped })
	return c
}

func addNode(t *testing.T, c *cluster.Cluster, name, cpu, labels, taints string) {
	t.Helper()
	var node corev1.Node
	must(t, yaml.Unmarshal(fmt.Appendf(nil, `{metadata: {name: %s, labels: {kubernetes.io/hostname: %[1]s, kubernetes.io/os: linux, %s}}, spec: {taints: [%s]},
status: {allocatable: {cpu: %q, memory: 16Gi, pods: "110", ephemeral-storage: 100Gi}}}`, name, labels, taints, cpu), &node))
	_, err := c.Client.CoreV1().Nodes().Create(t.Context(), &node, metav1.CreateOptions{})
	must(t, err)
}

// actAsKubelet starts the pods that have a node, and ends those that are deleted. A
// pod with the annotation waiting gets that as its container's fault. What fails is
// tried again by the next call.
func actAsKubelet(ctx context.Context, c *cluster.Cluster) {
	_ = live.Each(ctx, c.Client.CoreV1().Pods("").List, metav1.ListOptions{FieldSelector: "spec.nodeName!="}, func(pod *corev1.Pod) {
		pods := c.Client.CoreV1().Pods(pod.Namespace)
		switch fault := pod.Annotations["waiting"]; {
		case pod.DeletionTimestamp != nil:
			_ = pods.Delete(ctx, pod.Name, metav1.DeleteOptions{GracePeriodSeconds: new(int64(0)), Preconditions: metav1.NewUIDPreconditions(string(pod.UID))})
			return
		case pod.Status.StartTime != nil:
			return
		case fault != "":
			waiting := &corev1.ContainerStateWaiting{Reason: "CreateContainerConfigError", Message: fault}
			pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: pod.Spec.Containers[0].Name, State: corev1.ContainerState{Waiting: waiting}}}
		case pod.Spec.RestartPolicy != corev1.RestartPolicyAlways:
			pod.Status.Phase = corev1.PodSucceeded
		default:
			pod.Status.Phase = corev1.PodRunning
			pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: metav1.Now()})
		}
		pod.Status.StartTime = new(metav1.Now())
		_, _ = pods.UpdateStatus(ctx, pod, metav1.UpdateOptions{})
	})
}

// TestLiveScripts runs each script in a namespace of its own name. Those of
// live-last act on the whole cluster.
func TestLiveScripts(t *testing.T) {
	c := workingCluster(t)
	if testing.Short() {
		params := scriptParams(t, c, "")
		for _, name := range []string{"misses-nothing", "helm-release", "dry-run-objects", "unknown-injector"} {
			params.Files = append(params.Files, filepath.Join("testdata", "live", name+".txtar"))
		}
		testscript.Run(t, params)
		return
	}
	for _, dir := range []string{"live", "live-last"} {
		t.Run(dir, func(t *testing.T) { testscript.Run(t, scriptParams(t, c, filepath.Join("testdata", dir))) })
	}
}

func scriptParams(t *testing.T, c *cluster.Cluster, dir string) testscript.Params {
	t.Helper()
	root, err := filepath.Abs("../..")
	must(t, err)
	return testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			namespace := strings.TrimPrefix(filepath.Base(env.WorkDir), "script-")
			newNamespace(t, c, namespace)
			env.Setenv("NS", namespace)
			env.Setenv("KUBECONFIG", withNamespace(t, c.Kubeconfig, namespace))
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("ROOT", root)
			env.Setenv("PATH", filepath.Dir(program(t, "podtailor"))+string(os.PathListSeparator)+env.Getenv("PATH"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"eventually": eventually,
			"follow":     follow,
			"injector": func(ts *testscript.TestScript, _ bool, args []string) {
				webhooktest.AddInjector(t, c, ts.Getenv("NS"), args[0])
			},
			"swck": func(ts *testscript.TestScript, _ bool, args []string) {
				webhooktest.AddOther(t, c, "skywalking-swck-mutating-webhook-configuration", ts.Getenv("NS"), args[0])
			},
			"node": func(_ *testscript.TestScript, _ bool, args []string) {
				addNode(t, c, args[0], args[1], args[2], args[3])
			},
		},
	}
}

// eventually PATTERN COMMAND... repeats a command until its output matches.
func eventually(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile("(?m)" + args[0])
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(300 * time.Millisecond) {
		_ = ts.Exec(args[1], args[2:]...) // only its output counts
		if pattern.MatchString(ts.ReadFile("stdout") + ts.ReadFile("stderr")) {
			return
		}
		if time.Now().After(deadline) {
			ts.Fatalf("no match for %q", args[0])
		}
	}
}

var printedCommand = regexp.MustCompile(`(?m)^ +((?:podtailor|helm|kubectl) .*)$`)

// follow [OLD NEW]... runs the commands in the last output, and those that they print.
func follow(ts *testscript.TestScript, _ bool, args []string) {
	var commands []string
	for _, m := range printedCommand.FindAllStringSubmatch(ts.ReadFile("stdout"), -1) {
		if command := strings.NewReplacer(args...).Replace(m[1]); !slices.Contains(commands, command) {
			commands = append(commands, command)
		}
	}
	if len(commands) == 0 {
		ts.Fatalf("the output has no command")
	}
	for _, command := range commands {
		ts.Logf("following: %s", command)
		ts.Check(ts.Exec("sh", "-c", command))
		if strings.Contains(command, "podtailor fix") && printedCommand.MatchString(ts.ReadFile("stdout")) {
			follow(ts, false, args)
		}
	}
}
