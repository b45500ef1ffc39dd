// Package certificate keeps the webhook's serving certificate: in a Secret that
// all replicas watch, and trusted by the webhook's configuration.
//
// No call fails during a change of certificate, whoever made it, because a
// replica serves a new one only once the API server has had time to trust it,
// and the old one stays trusted until all replicas have had time to move on. The
// Secret is watched rather than mounted, as a mount lags by up to two minutes.
package certificate

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"podtailor.dev/podtailor/api/v1alpha1"
)

const (
	// settle is how long API servers get to see a change of the CA bundle.
	settle = 3 * time.Second
	// overlap is how long the previous certificate stays trusted.
	overlap = 10 * time.Minute
	// recheck is how often time alone is a reason to look again.
	recheck = time.Minute
	// MinLifetime is the shortest life that leaves room for a renewal.
	MinLifetime = time.Hour
)

// Options say where the certificate is, and who makes it.
type Options struct {
	// Namespace holds the Secret.
	Namespace, Secret string
	// Configuration names the MutatingWebhookConfiguration.
	Configuration string
	// External leaves the Secret and the CA bundle to another, such as cert-manager.
	External bool
	Lifetime time.Duration
}

// Keeper holds the certificate of one replica.
type Keeper struct {
	opts Options
	log  *slog.Logger
	now  func() time.Time
	// reader bypasses the cache: on a stale Secret, we would distrust the new one.
	reader client.Reader
	writer client.Writer

	serving atomic.Pointer[tls.Certificate]
	// next has been trusted since trustedAt, and is not served yet.
	next      *tls.Certificate
	trustedAt time.Time
}

// NewKeeper returns a keeper that has no certificate until it watches.
func NewKeeper(opts Options, log *slog.Logger) *Keeper {
	return &Keeper{opts: opts, log: log, now: time.Now}
}

// Get is a tls.Config's GetCertificate.
func (k *Keeper) Get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	if c := k.serving.Load(); c != nil {
		return c, nil
	}
	return nil, errors.New("no certificate that the API server trusts yet")
}

// Expiry is a gauge of when the served certificate ends.
func (k *Keeper) Expiry() prometheus.Collector {
	return prometheus.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "podtailor_certificate_expiry_timestamp_seconds",
		Help: "When the served certificate expires, or 0 while there is none.",
	}, func() float64 {
		if c := k.serving.Load(); c != nil {
			return float64(c.Leaf.NotAfter.Unix())
		}
		return 0
	})
}

// Watch makes mgr run the keeper. Its cache must hold no other Secret or
// configuration.
func (k *Keeper) Watch(mgr manager.Manager) error {
	k.reader, k.writer = mgr.GetAPIReader(), mgr.GetClient()
	one := handler.EnqueueRequestsFromMapFunc(func(context.Context, client.Object) []reconcile.Request {
		return []reconcile.Request{{NamespacedName: k.secretKey()}}
	})
	return builder.ControllerManagedBy(mgr).Named("certificate").
		Watches(&corev1.Secret{}, one).
		Watches(&admissionregistrationv1.MutatingWebhookConfiguration{}, one).
		Complete(k)
}

func (k *Keeper) secretKey() client.ObjectKey {
	return client.ObjectKey{Namespace: k.opts.Namespace, Name: k.opts.Secret}
}

// Reconcile takes one step towards serving the Secret's certificate.
func (k *Keeper) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	wait, err := k.step(ctx)
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) {
		wait, err = time.Second, nil // another replica was first
	}
	if err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: wait}, nil
}

func (k *Keeper) step(ctx context.Context) (wait time.Duration, err error) {
	// The configuration is read first, so that its version check also covers the Secret.
	var configuration admissionregistrationv1.MutatingWebhookConfiguration
	if err := k.reader.Get(ctx, client.ObjectKey{Name: k.opts.Configuration}, &configuration); client.IgnoreNotFound(err) != nil {
		return 0, err
	}
	i := slices.IndexFunc(configuration.Webhooks, func(w admissionregistrationv1.MutatingWebhook) bool { return w.Name == v1alpha1.WebhookName })
	if i < 0 {
		k.log.Warn("waiting for the webhook's configuration", "configuration", k.opts.Configuration, "webhook", v1alpha1.WebhookName)
		return recheck, nil
	}
	var secret corev1.Secret
	if err := k.reader.Get(ctx, k.secretKey(), &secret); client.IgnoreNotFound(err) != nil {
		return 0, err
	}
	if !k.opts.External {
		if err := k.maintain(ctx, &secret, &configuration, i); err != nil {
			return 0, err
		}
	}
	config := &configuration.Webhooks[i].ClientConfig
	stored, err := keyPair(&secret)
	if err == nil {
		err = k.verify(stored, config)
	}
	if err != nil {
		k.next = nil
		k.log.Warn("waiting for a certificate that the API server trusts", "secret", k.secretKey().String(), "error", err)
		return recheck, nil
	}
	return k.adopt(stored, config), nil
}

// adopt serves a trusted certificate once it has settled, or at once when the
// present one fails anyway. It returns when to look again.
func (k *Keeper) adopt(stored *tls.Certificate, config *admissionregistrationv1.WebhookClientConfig) time.Duration {
	serving := k.serving.Load()
	if serving != nil && serving.Leaf.Equal(stored.Leaf) {
		return recheck
	}
	if k.next == nil || !k.next.Leaf.Equal(stored.Leaf) {
		k.next, k.trustedAt = stored, k.now()
	}
	if wait := settle - k.now().Sub(k.trustedAt); wait > 0 && (serving == nil || k.verify(serving, config) == nil) {
		return wait
	}
	k.serving.Store(stored)
	k.log.Info("serving certificate", "serial", stored.Leaf.SerialNumber.Text(16), "expires", stored.Leaf.NotAfter)
	return recheck
}

func keyPair(secret *corev1.Secret) (*tls.Certificate, error) {
	pair, err := tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
	return &pair, err
}

// verify judges a certificate as the API server will.
func (k *Keeper) verify(c *tls.Certificate, config *admissionregistrationv1.WebhookClientConfig) error {
	opts := x509.VerifyOptions{DNSName: hostOf(config), CurrentTime: k.now(), Roots: x509.NewCertPool(), Intermediates: x509.NewCertPool()}
	opts.Roots.AppendCertsFromPEM(config.CABundle)
	for _, der := range c.Certificate[1:] {
		if intermediate, err := x509.ParseCertificate(der); err == nil {
			opts.Intermediates.AddCert(intermediate)
		}
	}
	_, err := c.Leaf.Verify(opts)
	return err
}
