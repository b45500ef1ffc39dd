package bench

import (
	"fmt"
	"os"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtailor.dev/podtailor/test/cluster"
)

// BenchmarkDoctor sets `doctor` beside `kubectl get pods -A -o json` on 10,000
// pods in 200 namespaces with quotas. Half belong to ReplicaSets of five, and
// half are bare, each of which doctor must judge by itself. Those of one namespace
// in ten are stuck. Growth is from the first 1,000 pods.
func BenchmarkDoctor(b *testing.B) {
	podtailor, kubectl := program(b, "podtailor"), peer(b, "kubectl")
	if os.Getenv(cluster.AssetsVariable) == "" {
		b.Skipf("$%s is not set", cluster.AssetsVariable)
	}
	c, err := cluster.Start(b.Context(), cluster.Options{APIServerFlags: []string{"--disable-admission-plugins=ServiceAccount,ResourceQuota"}})
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = c.Stop() }()
	fill := func(from, to int) {
		var group errgroup.Group
		group.SetLimit(16)
		for i := from; i < to; i++ {
			group.Go(func() error { return fillNamespace(b, c, fmt.Sprint("team-", i), i%10 == 0) })
		}
		if err := group.Wait(); err != nil {
			b.Fatal(err)
		}
	}
	fill(0, 20)
	var small []time.Duration
	for range 3 {
		small = append(small, measure(b, podtailor, "doctor", "--kubeconfig", c.Kubeconfig).elapsed)
	}
	fill(20, 200)

	var ours, theirs []time.Duration
	var peak float64
	for b.Loop() {
		for range 3 {
			doctor := measure(b, podtailor, "doctor", "--kubeconfig", c.Kubeconfig)
			ours, peak = append(ours, doctor.elapsed), max(peak, doctor.peakMiB)
			theirs = append(theirs, measure(b, kubectl, "get", "pods", "-A", "-o", "json", "--kubeconfig", c.Kubeconfig).elapsed)
		}
	}
	b.ReportMetric(median(ours).Seconds(), "doctor-s")
	b.ReportMetric(float64(median(ours))/float64(median(theirs)), "×kubectl")
	b.ReportMetric(float64(median(ours))/float64(median(small)), "×growth")
	b.ReportMetric(peak, "peak-MiB")
}

func fillNamespace(b *testing.B, c *cluster.Cluster, namespace string, stuck bool) error {
	ctx, create := b.Context(), metav1.CreateOptions{}
	if err := c.Apply(ctx, namespace, "{apiVersion: v1, kind: Namespace, metadata: {name: "+namespace+"}}\n---\n"+
		"{apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, spec: {hard: {requests.cpu: '99'}}}"); err != nil {
		return err
	}
	for i := range 10 {
		template := corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{GenerateName: "app-", Labels: map[string]string{"app": fmt.Sprint("app-", i)}},
			Spec: corev1.PodSpec{Containers: []corev1.Container{{
				Name: "app", Image: "app:1", Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{"cpu": resource.MustParse("100m")}},
			}}},
		}
		pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
		if stuck {
			pod.Spec.SchedulerName = "absent"
		} else {
			pod.Spec.NodeName = "node"
		}
		if i%2 == 0 {
			set, err := c.Client.AppsV1().ReplicaSets(namespace).Create(ctx, &appsv1.ReplicaSet{
				ObjectMeta: template.ObjectMeta,
				Spec:       appsv1.ReplicaSetSpec{Replicas: new(int32(5)), Selector: &metav1.LabelSelector{MatchLabels: template.Labels}, Template: template},
			}, create)
			if err != nil {
				return err
			}
			pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(set, appsv1.SchemeGroupVersion.WithKind("ReplicaSet"))}
		}
		for range 5 {
			if _, err := c.Client.CoreV1().Pods(namespace).Create(ctx, pod.DeepCopy(), create); err != nil {
				return err
			}
		}
	}
	return nil
}
