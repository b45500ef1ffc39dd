package e2e

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
)

// install puts policies in force until the test ends. It returns those that the
// server refuses, with its reasons.
func (s engineServer) install(t *testing.T, policies []*manifest.Object) map[*manifest.Object]error {
	t.Helper()
	refused := map[*manifest.Object]error{}
	var installed []*manifest.Object
	t.Cleanup(func() { s.remove(t, installed) })
	for _, p := range policies {
		err := s.Await(t.Context(), "the policy webhooks", func(ctx context.Context) error {
			err := s.Apply(ctx, "", streamOf(p))
			if err != nil && strings.Contains(err.Error(), "failed calling webhook") {
				return err
			}
			if err != nil {
				refused[p] = err
			}
			return nil
		})
		if must(t, err); refused[p] == nil {
			installed = append(installed, p)
			if p.GetKind() == "ConstraintTemplate" {
				s.awaitReady(t, p)
			}
		}
	}
	for _, p := range installed {
		s.awaitReady(t, p)
	}
	// Both engines hand some policies to the API server.
	must(t, s.AwaitPolicies(t.Context()))
	return refused
}

func (s engineServer) awaitReady(t *testing.T, p *manifest.Object) {
	t.Helper()
	client, err := s.Resource(t.Context(), &p.Unstructured, "")
	must(t, err)
	must(t, s.Await(t.Context(), p.Ref().String(), func(ctx context.Context) error {
		stored, err := client.Get(ctx, p.GetName(), metav1.GetOptions{})
		if err == nil && !isReady(stored) {
			return fmt.Errorf("its status is %v", stored.Object["status"])
		}
		return err
	}))
}

// isReady reads the status that an engine gives an object once it has loaded it.
func isReady(o *unstructured.Unstructured) bool {
	status, group := o.Object["status"], o.GroupVersionKind().Group
	admits, stated, _ := unstructured.NestedBool(o.Object, "spec", "evaluation", "admission", "enabled")
	switch {
	case stated && !admits:
	case strings.HasSuffix(group, "gatekeeper.sh") && o.GetKind() != "SyncSet":
		return len(fieldpath.Under(status, "observedGeneration")) > 0 && !slices.Contains(fieldpath.Under(status, "state"), any("waiting"))
	case strings.HasSuffix(group, "kyverno.io") && strings.HasSuffix(o.GetKind(), "Policy"):
		return slices.ContainsFunc(fieldpath.Under(status, "conditions"), func(conditions any) bool {
			return slices.ContainsFunc(conditions.([]any), func(c any) bool {
				return c.(tree)["status"] == "True" && (c.(tree)["type"] == "Ready" || c.(tree)["type"] == "WebhookConfigured")
			})
		}) || slices.Contains(fieldpath.Under(status, "generated"), any(true))
	}
	return true
}

// remove also does the garbage collector's part, and puts Kyverno's settings back.
func (s engineServer) remove(t *testing.T, installed []*manifest.Object) {
	t.Helper()
	ctx := context.WithoutCancel(t.Context())
	for _, p := range slices.Backward(installed) {
		client, err := s.Resource(ctx, &p.Unstructured, "")
		must(t, err)
		must(t, s.Await(ctx, "the removal of "+p.Ref().String(), func(ctx context.Context) error {
			return client.Delete(ctx, p.GetName(), metav1.DeleteOptions{})
		}))
	}
	must(t, s.Apply(ctx, "", s.settings))
	admission := s.Client.AdmissionregistrationV1()
	must(t, admission.ValidatingAdmissionPolicyBindings().DeleteCollection(ctx, metav1.DeleteOptions{}, metav1.ListOptions{}))
	must(t, admission.ValidatingAdmissionPolicies().DeleteCollection(ctx, metav1.DeleteOptions{}, metav1.ListOptions{}))
}
