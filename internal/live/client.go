// Package live reads a running cluster, and sends it dry runs. It makes no other
// write. It pages through every list, waits when the server throttles it, and
// takes a missing CRD for a kind with no objects.
package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // the auth providers that kubectl has, such as oidc
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"podtailor.dev/podtailor/internal/memo"
	"podtailor.dev/podtailor/internal/version"
)

// requestTimeout holds for each request, unless --request-timeout gives another.
var requestTimeout = 30 * time.Second

// parallelRequests bounds the load on the server, in place of a rate limit.
const parallelRequests = 8

// Flags are those of kubectl's that the user chose the cluster with.
type Flags struct{ Kubeconfig, Context string }

// Client is a connection to one cluster.
type Client struct {
	// Namespace is the one that the kubeconfig or -n names.
	Namespace string
	// Name is the kubeconfig's context, if any, and the server's address.
	Name  string
	Typed kubernetes.Interface

	dynamic  dynamic.Interface
	metadata metadata.Interface
	version  string
	served   *served
	flags    Flags
	lookups  memo.Map[lookupKey, map[string]any]
	// pods holds the unfinished pods by namespace once all were listed, so that they are not
	// listed again. They are encoded, which takes a fraction of the memory.
	pods map[string][][]byte
}

// Connect reaches the cluster and learns what it serves.
func Connect(ctx context.Context, loader clientcmd.ClientConfig, flags Flags) (*Client, error) {
	raw, err := loader.RawConfig()
	if err != nil {
		return nil, fmt.Errorf("read the kubeconfig: %w", err)
	}
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) || err == nil && len(raw.Clusters) == 0 && config.Host == clientcmd.ClusterDefaults.Server {
		return nil, errors.New("found no kubeconfig: set KUBECONFIG or pass --kubeconfig")
	} else if err != nil {
		return nil, fmt.Errorf("read the kubeconfig: %w", err)
	}
	config.QPS, config.UserAgent, config.WarningHandler = -1, "podtailor/"+version.String(), rest.NoWarnings{}
	if config.Timeout == 0 {
		config.Wrap(func(next http.RoundTripper) http.RoundTripper { return deadline{next, requestTimeout} })
	}
	c := &Client{Name: redacted(config.Host), flags: flags}
	if name := cmp.Or(flags.Context, raw.CurrentContext); name != "" {
		c.Name = name + " (" + c.Name + ")"
	}
	if c.Namespace, _, err = loader.Namespace(); err != nil {
		return nil, fmt.Errorf("read the kubeconfig: %w", err)
	}
	if err := c.dial(ctx, config); err != nil {
		if cause, ok := errors.AsType[*url.Error](err); ok {
			err = cause.Err
		}
		return nil, fmt.Errorf("reach the cluster at %s: %w", redacted(config.Host), err)
	}
	return c, nil
}

func redacted(host string) string {
	if address, err := url.Parse(host); err == nil {
		return address.Redacted()
	}
	return host
}

func (c *Client) dial(ctx context.Context, config *rest.Config) error {
	transport, err := rest.HTTPClientFor(config)
	if err != nil {
		return err
	}
	if c.Typed, err = kubernetes.NewForConfigAndClient(config, transport); err != nil {
		return err
	}
	if c.dynamic, err = dynamic.NewForConfigAndClient(config, transport); err != nil {
		return err
	}
	if c.metadata, err = metadata.NewForConfigAndClient(config, transport); err != nil {
		return err
	}
	info, err := c.Typed.Discovery().ServerVersion()
	if err != nil {
		return err
	}
	c.version = info.GitVersion
	if c.served, err = discover(c.Typed.Discovery()); err != nil {
		return err
	}
	return ctx.Err()
}
