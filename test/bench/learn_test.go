package bench

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/test/cluster"
)

const cacheCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: caches.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Cache, plural: caches}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
`

// BenchmarkLearn sets `learn` beside `kubectl get pods -A -o json` on 10,000 pods. An
// operator has made them for 2,000 resources of different sizes, and an injector has added to each.
func BenchmarkLearn(b *testing.B) {
	podtailor, kubectl := program(b, "podtailor"), peer(b, "kubectl")
	if os.Getenv(cluster.AssetsVariable) == "" {
		b.Skipf("$%s is not set", cluster.AssetsVariable)
	}
	c, err := cluster.Start(b.Context(), cluster.Options{APIServerFlags: []string{"--disable-admission-plugins=ServiceAccount"}})
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = c.Stop() }()
	// Apply waits until the kind is served.
	if err := c.Apply(b.Context(), "", cacheCRD+"---\n{apiVersion: example.com/v1, kind: Cache, metadata: {name: idle}}"); err != nil {
		b.Fatal(err)
	}
	var group errgroup.Group
	group.SetLimit(16)
	for i := range 2000 {
		group.Go(func() error { return createCache(b, c, i) })
	}
	if err := group.Wait(); err != nil {
		b.Fatal(err)
	}
	if out, err := exec.CommandContext(b.Context(), podtailor, "learn", "--kubeconfig", c.Kubeconfig).CombinedOutput(); err != nil || strings.Count(string(out), "kind: PodProducer") != 2 {
		b.Fatalf("learn: %v\n%s", err, out)
	}

	var ours, theirs []time.Duration
	for b.Loop() {
		for range 3 {
			ours = append(ours, measure(b, podtailor, "learn", "--kubeconfig", c.Kubeconfig).elapsed)
			theirs = append(theirs, measure(b, kubectl, "get", "pods", "-A", "-o", "json", "--kubeconfig", c.Kubeconfig).elapsed)
		}
	}
	b.ReportMetric(median(ours).Seconds(), "learn-s")
	b.ReportMetric(float64(median(ours))/float64(median(theirs)), "×kubectl")
}

func createCache(b *testing.B, c *cluster.Cluster, i int) error {
	size, labels := fmt.Sprintf("resources: {requests: {cpu: %dm}}", 10+i), fmt.Sprintf("{app: c%d, mesh/inject: 'true'}", i)
	text := fmt.Sprintf("---\n{apiVersion: example.com/v1, kind: Cache, metadata: {name: c%d}, spec: {replicas: 5, %s}}\n", i, size) +
		fmt.Sprintf("---\n{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: c%d}, spec: {replicas: 5, selector: {matchLabels: %s},"+
			" template: {metadata: {labels: %[2]s}, spec: {containers: [{name: app, image: app, %s}]}}}}\n", i, labels, size)
	for n := range 5 {
		text += fmt.Sprintf("---\n{apiVersion: v1, kind: Pod, metadata: {name: c%d-%d, labels: %s}, spec: {containers: [{name: app, image: app, %s}, {name: proxy, image: proxy}]}}\n", i, n, labels, size)
	}
	objects, err := manifest.Read("cache", []byte(text))
	if err != nil {
		return err
	}
	var owners []metav1.OwnerReference
	for _, o := range objects {
		kind := o.GroupVersionKind()
		o.SetOwnerReferences(owners)
		resource := schema.GroupVersionResource{Group: kind.Group, Version: kind.Version, Resource: strings.ToLower(kind.Kind) + "s"}
		made, err := c.Dynamic.Resource(resource).Namespace(metav1.NamespaceDefault).Create(b.Context(), &o.Unstructured, metav1.CreateOptions{})
		if err != nil {
			return err
		}
		if kind.Kind != "Pod" {
			owners = []metav1.OwnerReference{*metav1.NewControllerRef(made, kind)}
		}
	}
	return nil
}
