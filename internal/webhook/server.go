// Package webhook is podtailor's in-cluster server. It applies profiles to pods
// as they are created, and never refuses one: whatever goes wrong, the pod is
// admitted unchanged.
//
// Replicas are equal and elect no leader. What they write, the certificate and
// the profiles' status, each would write alike, and the API server's version
// check picks one.
//
// It links no Helm, OPA or k8s.io/kubernetes.
package webhook

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/go-logr/logr"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	ctrlwebhook "sigs.k8s.io/controller-runtime/pkg/webhook"

	"podtailor.dev/podtailor/internal/webhook/certificate"
)

// Path is where the API server sends pods.
const Path = "/pods"

// Options configure one replica.
type Options struct {
	// Certificate also names the replica's namespace and webhook configuration.
	Certificate certificate.Options
	// Host is the address to listen on, or empty for all.
	Host                          string
	Port, MetricsPort, HealthPort int
	// ShutdownDelay is how long the replica goes on serving once it is unready.
	ShutdownDelay time.Duration
}

// Run serves until ctx is done, and then drains.
func Run(ctx context.Context, config *rest.Config, opts Options, log *slog.Logger) error {
	keeper := certificate.NewKeeper(opts.Certificate, log)
	mgr, err := newManager(config, opts, keeper, log)
	if err != nil {
		return fmt.Errorf("reach the API server: %w", err)
	}
	cluster, err := watchCluster(ctx, mgr.GetCache())
	if err != nil {
		return fmt.Errorf("watch profiles (are their CRDs installed?): %w", err)
	}
	handler := NewHandler(cluster, opts.Certificate.Namespace, log)
	server := mgr.GetWebhookServer()
	server.Register(Path, handler)
	err = errors.Join(
		keeper.Watch(mgr),
		watchStatus(mgr, opts.Certificate.Configuration, handler),
		metrics.Registry.Register(handler.metrics),
		metrics.Registry.Register(cluster),
		metrics.Registry.Register(keeper.Expiry()),
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("serving", func(*http.Request) error {
			switch {
			case handler.draining.Load():
				return errors.New("shutting down")
			case !cluster.Synced():
				return errors.New("profiles are not synced")
			}
			_, err := keeper.Get(nil)
			return err
		}),
	)
	if err != nil {
		return err
	}

	// The Service takes a while to notice that a replica is unready, and a call
	// that it sends to a closed port is a pod without its profile.
	serving, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	defer context.AfterFunc(ctx, func() {
		log.Info("draining", "delay", opts.ShutdownDelay.String())
		handler.draining.Store(true)
		time.AfterFunc(opts.ShutdownDelay, stop)
	})()
	return mgr.Start(serving)
}

func newManager(config *rest.Config, opts Options, keeper *certificate.Keeper, log *slog.Logger) (manager.Manager, error) {
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), admissionregistrationv1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	// RBAC grants these two by name, and so a watch only with the name as its filter.
	named := func(name string) fields.Selector { return fields.OneTermEqualSelector("metadata.name", name) }
	return manager.New(config, manager.Options{
		Scheme: scheme,
		Logger: logr.FromSlogHandler(log.Handler()),
		Cache: cache.Options{
			DefaultTransform:            slim,
			ReaderFailOnMissingInformer: true,
			ByObject: map[client.Object]cache.ByObject{
				&admissionregistrationv1.MutatingWebhookConfiguration{}: {Field: named(opts.Certificate.Configuration)},
				&corev1.Secret{}: {Field: named(opts.Certificate.Secret), Namespaces: map[string]cache.Config{opts.Certificate.Namespace: {}}},
			},
		},
		Metrics:                metricsserver.Options{BindAddress: net.JoinHostPort(opts.Host, strconv.Itoa(opts.MetricsPort))},
		HealthProbeBindAddress: net.JoinHostPort(opts.Host, strconv.Itoa(opts.HealthPort)),
		WebhookServer: ctrlwebhook.NewServer(ctrlwebhook.Options{Host: opts.Host, Port: opts.Port, TLSOpts: []func(*tls.Config){
			func(c *tls.Config) {
				// An API server calls a Service over HTTP/1.1, so HTTP/2 would serve only abuse.
				c.GetCertificate, c.MinVersion, c.NextProtos = keeper.Get, tls.VersionTLS12, []string{"http/1.1"}
			},
		}}),
	})
}
