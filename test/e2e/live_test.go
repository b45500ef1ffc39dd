package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/client-go/tools/clientcmd"

	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/test/cluster"
)

func firstError(pod *result.Pod) result.Finding {
	if i := slices.IndexFunc(pod.Findings, func(f result.Finding) bool { return f.Severity == result.Error }); i >= 0 {
		return pod.Findings[i]
	}
	return result.Finding{}
}

func TestLiveCluster(t *testing.T) {
	c := troubledCluster(t)
	manual, err := os.ReadFile("../../docs/live.md")
	must(t, err)
	_, role, _ := strings.Cut(string(manual), "```yaml\n")
	role, _, _ = strings.Cut(role, "```")
	must(t, c.Apply(t.Context(), "", role))
	reader := accountWith(t, c, "reader", "podtailor-reader", "")

	t.Run("doctor", func(t *testing.T) { testDoctor(t, c, reader) })
	t.Run("snapshot", func(t *testing.T) { testSnapshot(t, reader) })
	t.Run("hidden by RBAC", func(t *testing.T) { testHidden(t, c) })
	t.Run("dry run", func(t *testing.T) { testDryRun(t, c, reader) })
	t.Run("no write but dry runs", func(t *testing.T) {
		log, err := os.ReadFile(c.AuditLog)
		must(t, err)
		dryRuns := 0
		for line := range strings.Lines(string(log)) {
			var event struct{ UserAgent, Verb, RequestURI string }
			if json.Unmarshal([]byte(line), &event) != nil || !strings.HasPrefix(event.UserAgent, "podtailor/") || event.Verb == "get" || event.Verb == "list" {
				continue
			}
			if dryRuns++; !strings.Contains(event.RequestURI, "dryRun=All") {
				t.Errorf("podtailor wrote: %s %s", event.Verb, event.RequestURI)
			}
		}
		if dryRuns == 0 {
			t.Error("the audit log shows none of podtailor's dry runs")
		}
	})
}

func testDoctor(t *testing.T, c *cluster.Cluster, reader string) {
	found, exit := podtailorJSON(t, reader, "doctor")
	var got []string
	for _, pod := range found.Pods {
		got = append(got, fmt.Sprintf("%s/%s %+v %s", pod.Namespace, pod.Name, *pod.Observed, firstError(pod).Stage))
	}
	if diff := cmp.Diff([]string{
		"guarded/foreign {Running:0 Pending:0 Missing:1} vap",
		"metered/greedy {Running:2 Pending:0 Missing:1} quota",
		"metered/shop {Running:0 Pending:0 Missing:1} quota",
		"open/builds {Running:0 Pending:1 Missing:0} scheduler",
		"guarded/older {Running:1 Pending:0 Missing:0} vap",
	}, got); diff != "" || exit != 1 {
		t.Errorf("exit %d\n%s", exit, diff)
	}
	// Only who may read the release's Secret is told the value.
	text := podtailor(t, c.Kubeconfig, "doctor").stdout
	t.Log(text)
	for _, want := range []string{
		"use our registry", "exceeded quota: team, requested: requests.cpu=400m, used: requests.cpu=800m", "builder",
		"worker.resources   in the values of Helm release metered/shop",
		"Examined 6 distinct pods: 4 stuck, 1 would fail at the next restart.",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("doctor does not say %q", want)
		}
	}
	if page := podtailor(t, c.Kubeconfig, "doctor", "-o", "html").stdout; strings.Contains(text+page, "hunter2") || !strings.Contains(page, "metered/greedy") {
		t.Errorf("a secret got out, or a pod did not:\n%s", page)
	} else if file := os.Getenv("PODTAILOR_KEEP_PAGE"); file != "" {
		must(t, os.WriteFile(file, []byte(page), 0o600))
	}
}

func testSnapshot(t *testing.T, reader string) {
	first := podtailor(t, reader, "snapshot")
	if again := podtailor(t, reader, "snapshot"); first != again || first.exit != 0 || first.stderr != "" || strings.Contains(first.stdout, "hunter2") {
		t.Fatalf("two snapshots differ, warn or hold a secret: %s\n%s", first.stderr, cmp.Diff(first.stdout, again.stdout))
	}
	// The upgrade of greedy replaces its own use; a newcomer comes on top of it.
	for name, c := range map[string]struct {
		input string
		exit  int
	}{
		"upgrade":  {liveDeployment("metered", "greedy", 2, cpu400m), 0},
		"newcomer": {liveDeployment("metered", "newcomer", 1, cpu400m), 1},
		"policy":   {liveDeployment("guarded", "web", 1, bareContainer), 1},
		"class":    {liveDeployment("open", "web", 1, "priorityClassName: gold, "+bareContainer), 1},
	} {
		input := tempFile(t, "app.yaml", c.input)
		rules := tempFile(t, "rules.yaml", podtailor(t, reader, "snapshot", "--usage").stdout)
		offline, offlineExit := podtailorJSON(t, "", "check", input, "--rules", rules)
		live, liveExit := podtailorJSON(t, reader, "check", input, "--live")
		sameButOrigin := cmp.FilterPath(func(p cmp.Path) bool { return p.Last().String() == ".Origin" || p.Last().String() == ".At" }, cmp.Ignore())
		if diff := cmp.Diff(offline, live, sameButOrigin); diff != "" || offlineExit != c.exit || liveExit != c.exit {
			t.Errorf("%s: exits %d and %d, want %d: %+v\n%s", name, offlineExit, liveExit, c.exit, live.Pods[0].Findings, diff)
		}
	}
}

func testHidden(t *testing.T, c *cluster.Cluster) {
	tenant := accountWith(t, c, "tenant", "podtailor-reader", "metered")
	found, exit := podtailorJSON(t, tenant, "check", tempFile(t, "app.yaml", liveDeployment("metered", "greedy", 1, cpu400m)), "--live", "-n", "metered")
	var hidden []string
	for _, f := range found.Pods[0].Findings {
		hidden = append(hidden, f.Rule)
	}
	if exit != 3 || !slices.Contains(hidden, "nodes") || slices.Contains(hidden, "resourcequotas") {
		t.Errorf("exit %d, undecided over %v", exit, hidden)
	}
	for want, out := range map[string]output{
		"RBAC forbids all of them":     podtailor(t, accountWith(t, c, "nobody", "system:basic-user", ""), "snapshot"),
		"list pods: pods is forbidden": podtailor(t, tenant, "doctor", "--kubeconfig", withNamespace(t, tenant, "metered")),
		"found no kubeconfig":          podtailor(t, "", "doctor"),
		"reach the cluster at":         podtailor(t, tenant, "snapshot", "--server", closedAddress(t)),
	} {
		if out.exit != 2 || !strings.Contains(out.stderr, want) || strings.Count(out.stderr, "\n") != 1 {
			t.Errorf("exit %d, %q; want one line with %q", out.exit, out.stderr, want)
		}
	}
}

func testDryRun(t *testing.T, c *cluster.Cluster, reader string) {
	// A webhook that podtailor does not know, and that fails closed.
	must(t, c.Apply(t.Context(), "", `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: stranger}
webhooks:
- name: stranger.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {url: "`+closedAddress(t)+`"}
  objectSelector: {matchLabels: {app: watched}}
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]`))
	input := tempFile(t, "app.yaml", liveDeployment("open", "watched", 1, bareContainer)+liveDeployment("open", "plain", 1, bareContainer)+
		liveDeployment("unborn", "web", 1, bareContainer)+liveDeployment("metered", "greedy", 2, cpu400m))

	predicted, exit := podtailorJSON(t, reader, "check", input, "--live")
	if notes := strings.Join(predicted.Pods[0].Assumptions, "\n"); exit != 0 || !strings.Contains(notes, "ValidatingWebhookConfiguration stranger is unknown") {
		t.Errorf("exit %d, assuming: %s", exit, notes)
	}
	tried, _ := podtailorJSON(t, c.Kubeconfig, "check", input, "--server-dry-run")
	for i, want := range []string{
		`refused.*failed calling webhook "stranger.example.com"`, "fits.*the server admitted this pod",
		`fits.*namespace "unborn" does not exist yet`, "fits.*the running copy holds the quota",
	} {
		pod := tried.Pods[i]
		if got := fmt.Sprint(pod.Verdict, pod.Findings, pod.Assumptions); !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("%s: got %s, want %s", pod.Name, got, want)
		}
	}
	if out := podtailor(t, reader, "check", input, "--server-dry-run"); out.exit != 2 || !strings.Contains(out.stderr, `cannot create resource "pods"`) {
		t.Errorf("without the right to create pods: %+v", out)
	}
}

// closedAddress is a loopback address where nothing listens any more.
func closedAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, listener.Close())
	return "https://" + listener.Addr().String()
}

// withNamespace copies a kubeconfig, giving its context a namespace.
func withNamespace(t *testing.T, kubeconfig, namespace string) string {
	t.Helper()
	config, err := clientcmd.LoadFromFile(kubeconfig)
	must(t, err)
	config.Contexts[config.CurrentContext].Namespace = namespace
	data, err := clientcmd.Write(*config)
	must(t, err)
	return tempFile(t, "kubeconfig", string(data))
}
