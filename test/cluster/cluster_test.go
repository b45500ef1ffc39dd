package cluster

import (
	"os"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"
)

func TestMissingProgramIsNamed(t *testing.T) {
	t.Setenv(AssetsVariable, t.TempDir())
	_, err := Start(t.Context(), Options{})
	if err == nil || !strings.Contains(err.Error(), " ended:") {
		t.Fatalf("Start() = %v, want the end of a program", err)
	}
}

func TestCluster(t *testing.T) {
	if os.Getenv(AssetsVariable) == "" {
		t.Skipf("$%s is not set", AssetsVariable)
	}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	ctx := t.Context()
	c, err := Start(ctx, Options{Audit: true})
	check(err)
	t.Cleanup(func() { check(c.Stop()) })
	check(c.Apply(ctx, "", "{apiVersion: v1, kind: ServiceAccount, metadata: {name: visitor}}"))
	check(c.AwaitPolicies(ctx))

	kubeconfig, err := c.KubeconfigFor(ctx, "default", "visitor")
	check(err)
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	check(err)
	if _, err := kubernetes.NewForConfigOrDie(config).CoreV1().Pods("").List(ctx, metav1.ListOptions{}); !apierrors.IsForbidden(err) {
		t.Errorf("an account without roles listed pods: %v", err)
	}
	audit, err := os.ReadFile(c.AuditLog)
	check(err)
	if !strings.Contains(string(audit), "serviceaccounts/visitor") {
		t.Error("the audit log lacks the service account's creation")
	}

	check(c.Stop())
	if _, err := c.Client.Discovery().ServerVersion(); err == nil {
		t.Error("the server answers after Stop")
	}
}
