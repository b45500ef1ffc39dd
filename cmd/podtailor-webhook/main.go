// Command podtailor-webhook applies PodProfiles to pods as they are created.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"podtailor.dev/podtailor/internal/webhook"
	"podtailor.dev/podtailor/internal/webhook/certificate"
)

func main() {
	var opts webhook.Options
	var level slog.Level
	kubeconfig := clientcmd.NewDefaultClientConfigLoadingRules()
	flags := flag.NewFlagSet("podtailor-webhook", flag.ExitOnError)
	flags.StringVar(&kubeconfig.ExplicitPath, "kubeconfig", "", "kubeconfig `file`, when not running in the cluster")
	flags.StringVar(&opts.Certificate.Namespace, "namespace", "podtailor-system", "the webhook's own namespace, whose pods it leaves alone")
	flags.StringVar(&opts.Certificate.Configuration, "configuration", "podtailor", "name of its MutatingWebhookConfiguration")
	flags.StringVar(&opts.Certificate.Secret, "secret", "podtailor-tls", "name of the Secret that holds its certificate")
	flags.BoolVar(&opts.Certificate.External, "external-certificate", false, "leave the Secret and the CA bundle to another, such as cert-manager")
	flags.DurationVar(&opts.Certificate.Lifetime, "certificate-lifetime", 365*24*time.Hour, "life of a certificate that it makes; it renews after two thirds")
	flags.StringVar(&opts.Host, "host", "", "address to listen on (default all)")
	flags.IntVar(&opts.Port, "port", 10250, "port of the webhook")
	flags.IntVar(&opts.MetricsPort, "metrics-port", 8080, "port of /metrics")
	flags.IntVar(&opts.HealthPort, "health-port", 8081, "port of /healthz and /readyz")
	flags.DurationVar(&opts.ShutdownDelay, "shutdown-delay", 10*time.Second, "how long to go on serving, unready, after SIGTERM")
	flags.TextVar(&level, "log-level", level, "debug, info, warn or error; debug logs each patch")
	_ = flags.Parse(os.Args[1:]) // it exits on an error
	if err := check(flags, opts); err != nil {
		fmt.Fprintln(os.Stderr, "podtailor-webhook:", err)
		os.Exit(2)
	}

	log := slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
	slog.SetDefault(log)
	klog.SetSlogLogger(log)
	ctrllog.SetLogger(logr.FromSlogHandler(log.Handler()))
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(kubeconfig, &clientcmd.ConfigOverrides{}).ClientConfig()
	if err == nil {
		config.QPS = -1 // the API server's priority and fairness paces us
		err = webhook.Run(signals.SetupSignalHandler(), config, opts, log)
	}
	if err != nil {
		log.Error("stopped", "error", err)
		os.Exit(1)
	}
}

func check(flags *flag.FlagSet, opts webhook.Options) error {
	switch {
	case flags.NArg() > 0:
		return fmt.Errorf("unexpected argument %q", flags.Arg(0))
	case opts.Certificate.Lifetime < certificate.MinLifetime:
		return fmt.Errorf("--certificate-lifetime must be at least %s", certificate.MinLifetime)
	case opts.Certificate.Namespace == "" || opts.Certificate.Configuration == "" || opts.Certificate.Secret == "":
		return errors.New("--namespace, --configuration and --secret must not be empty")
	}
	return nil
}
