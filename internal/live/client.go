// Package live reads a running cluster, and sends it dry runs. It makes no other
// write. It pages through every list, waits when the server throttles it, and
// takes a missing CRD for a kind with no objects.
package live

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/pager"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/version"
)

const (
	// requestTimeout holds for each request, unless --request-timeout gives another.
	requestTimeout = 30 * time.Second
	// parallelRequests bounds the load on the server, in place of a rate limit.
	parallelRequests = 8
)

// Client is a connection to one cluster.
type Client struct {
	// Namespace is the one that the kubeconfig or -n names.
	Namespace string
	Typed     kubernetes.Interface

	dynamic  dynamic.Interface
	metadata metadata.Interface
	version  string
	served   *served
}

// Connect reaches the cluster and learns what it serves.
func Connect(ctx context.Context, loader clientcmd.ClientConfig) (*Client, error) {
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
		config.Timeout = requestTimeout
	}
	c := &Client{}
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
	groups, resources, err := discovery.ServerGroupsAndResources(c.Typed.Discovery())
	// An aggregated API that is down, as metrics often is, holds no rule.
	if err != nil && !discovery.IsGroupDiscoveryFailedError(err) {
		return err
	}
	c.served = index(groups, resources)
	return ctx.Err()
}

// Each pages through a typed list, calling visit for every item.
func Each[Item any, List runtime.Object](ctx context.Context, list func(context.Context, metav1.ListOptions) (List, error), options metav1.ListOptions, visit func(*Item)) error {
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return list(ctx, options)
	})
	pages.PageBufferSize = 1
	return pages.EachListItemWithAlloc(ctx, options, func(item runtime.Object) error {
		if typed, ok := any(item).(*Item); ok {
			visit(typed)
		}
		return nil
	})
}

// List returns the objects of a kind in a namespace, or in all for "". A kind
// that the cluster does not serve has none.
func (c *Client) List(ctx context.Context, kind schema.GroupKind, namespace string) ([]*manifest.Object, error) {
	resource, ok := c.served.kinds[kind]
	if !ok {
		return nil, nil
	}
	if !resource.namespaced {
		namespace = ""
	}
	var objects []*manifest.Object
	err := Each(ctx, c.dynamic.Resource(resource.GroupVersionResource).Namespace(namespace).List, metav1.ListOptions{}, func(item *unstructured.Unstructured) {
		item.SetManagedFields(nil)
		objects = append(objects, manifest.New(item.Object, result.InCluster))
	})
	if err != nil && !apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("list %s: %w", resource.GroupResource(), err)
	}
	return objects, nil
}

// get returns one cluster-scoped object of a served kind.
func (c *Client) get(ctx context.Context, kind schema.GroupKind, name string) (*manifest.Object, error) {
	object, err := c.dynamic.Resource(c.served.kinds[kind].GroupVersionResource).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	return manifest.New(object.Object, result.InCluster), nil
}
