package certificate

import (
	"context"
	"crypto/tls"
	"log/slog"
	"testing"
	"time"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	certutil "k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"podtailor.dev/podtailor/api/v1alpha1"
)

// server is the two objects that keepers share, and their clock.
type server struct {
	client.Client
	secret        corev1.Secret
	configuration admissionregistrationv1.MutatingWebhookConfiguration
	now           time.Time
	writes        int
}

func newServer() *server {
	s := &server{now: time.Now()}
	s.configuration.Webhooks = []admissionregistrationv1.MutatingWebhook{{Name: v1alpha1.WebhookName}}
	s.config().Service = &admissionregistrationv1.ServiceReference{Name: "podtailor", Namespace: "tools"}
	return s
}

func (s *server) config() *admissionregistrationv1.WebhookClientConfig {
	return &s.configuration.Webhooks[0].ClientConfig
}

func (s *server) Get(_ context.Context, _ client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	switch into := into.(type) {
	case *corev1.Secret:
		s.secret.DeepCopyInto(into)
	case *admissionregistrationv1.MutatingWebhookConfiguration:
		s.configuration.DeepCopyInto(into)
	}
	return nil
}

func (s *server) Create(_ context.Context, o client.Object, _ ...client.CreateOption) error {
	s.writes++
	switch o := o.(type) {
	case *corev1.Secret:
		o.DeepCopyInto(&s.secret)
	case *admissionregistrationv1.MutatingWebhookConfiguration:
		o.DeepCopyInto(&s.configuration)
	}
	return nil
}

func (s *server) Patch(ctx context.Context, o client.Object, _ client.Patch, _ ...client.PatchOption) error {
	return s.Create(ctx, o)
}

func (s *server) keeper(external bool) *Keeper {
	k := NewKeeper(Options{Namespace: "tools", Secret: "tls", External: external, Lifetime: 3 * time.Hour}, slog.New(slog.DiscardHandler))
	k.reader, k.writer, k.now = s, s, func() time.Time { return s.now }
	return k
}

func step(t *testing.T, k *Keeper) *tls.Certificate {
	t.Helper()
	if _, err := k.Reconcile(t.Context(), reconcile.Request{}); err != nil {
		t.Fatal(err)
	}
	return k.serving.Load()
}

func TestReplicasStayTrustedThroughRenewalAndDeletion(t *testing.T) {
	s := newServer()
	replicas := []*Keeper{s.keeper(false), s.keeper(false)}
	served := map[string]bool{}
	for tick := range 480 {
		// The API server acts on the bundle of one tick ago.
		lagging := s.config().DeepCopy()
		if tick == 60 {
			s.secret = corev1.Secret{}
		}
		for i, k := range replicas {
			c := step(t, k)
			if tick == 0 && c == nil {
				continue
			}
			if tick == 0 || k.verify(c, lagging) != nil || k.verify(c, s.config()) != nil {
				t.Fatalf("at tick %d, replica %d serves a certificate that is not trusted", tick, i)
			}
			served[c.Leaf.SerialNumber.String()] = true
		}
		s.now = s.now.Add(30 * time.Second)
	}
	// The first, one after the deletion, and one two hours later.
	if bundle, _ := certutil.ParseCertsPEM(s.config().CABundle); len(served) != 3 || len(bundle) != 1 || s.writes != 8 {
		t.Errorf("served %d certificates in %d writes, and %d are still trusted", len(served), s.writes, len(bundle))
	}
}

func TestDamageIsRepaired(t *testing.T) {
	for name, damage := range map[string]func(*server){
		"garbled key":     func(s *server) { s.secret.Data[corev1.TLSPrivateKeyKey] = []byte("oops") },
		"emptied bundle":  func(s *server) { s.config().CABundle = nil },
		"renamed Service": func(s *server) { s.config().Service.Name = "other" },
		"long outage":     func(s *server) { s.now = s.now.Add(24 * time.Hour) },
	} {
		s := newServer()
		k := s.keeper(false)
		step(t, k)
		s.now = s.now.Add(settle)
		step(t, k)
		damage(s)
		if err := k.verify(step(t, k), s.config()); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestExternalCertificateIsServedOnceTrusted(t *testing.T) {
	s := newServer()
	k := s.keeper(true)
	s.secret.Data, _ = issue("podtailor.tools.svc", s.now, time.Hour)
	step(t, k)
	s.now = s.now.Add(settle)
	if step(t, k) != nil {
		t.Error("it was served before it was in the bundle")
	}
	s.config().CABundle = s.secret.Data[corev1.TLSCertKey]
	step(t, k)
	s.now = s.now.Add(settle)
	if step(t, k) == nil || s.writes > 0 {
		t.Errorf("it is not served, or was written %d times", s.writes)
	}
}
