// Package webhooktest installs the chart in a test cluster, and runs the built
// webhook as its Deployment would: with the chart's arguments and service
// account. There is no kubelet, so replicas are processes on loopback, and a
// balancer that honours readiness stands in for the Service.
package webhooktest

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/webhook"
	"podtailor.dev/podtailor/test/cluster"
)

// The release.
const (
	Name      = "podtailor"
	Namespace = "podtailor-system"
)

// Installation is the chart in one cluster.
type Installation struct {
	t       testing.TB
	cluster *cluster.Cluster
	program string
	args    []string
	*balancer
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Install applies the chart, as helm on PATH renders it, in a namespace at the
// restricted Pod Security level. It starts no replica.
func Install(t testing.TB, c *cluster.Cluster, program, chart string, helmArgs ...string) *Installation {
	t.Helper()
	in := &Installation{t: t, cluster: c, program: program, balancer: newBalancer(t)}
	helm := exec.CommandContext(t.Context(), "helm",
		append([]string{"template", Name, chart, "-n", Namespace, "--include-crds", "--kube-version", c.Version}, helmArgs...)...)
	helm.Stderr = os.Stderr
	documents := []string{"{apiVersion: v1, kind: Namespace, metadata: {name: " + Namespace + ", labels: {pod-security.kubernetes.io/enforce: restricted}}}"}
	for _, o := range must(manifest.Read(filepath.Base(chart), must(helm.Output())(t)))(t) {
		switch o.GetKind() {
		case "MutatingWebhookConfiguration":
			config := fieldpath.Keys("webhooks").Index(0).Key("clientConfig")
			path, _ := config.Key("service", "path").Get(o.Object)
			o = o.With(config, map[string]any{"url": fmt.Sprint("https://", in.listener.Addr(), path)})
		case "Deployment":
			var deployment appsv1.Deployment
			check(t, o.Decode(&deployment))
			in.args = deployment.Spec.Template.Spec.Containers[0].Args
		}
		documents = append(documents, string(must(json.Marshal(o.Object))(t)))
	}
	check(t, c.Apply(t.Context(), Namespace, strings.Join(documents, "\n---\n")))
	in.args = append(in.args, "--host=127.0.0.1", "--kubeconfig="+must(c.KubeconfigFor(t.Context(), Namespace, Name))(t))
	return in
}

// URL is where a replica takes pods, past the balancer.
func (r *Replica) URL() string { return "https://" + r.Address + webhook.Path }
