// Package cluster runs a real Kubernetes control plane on loopback, for tests.
// Its programs come from the directory $KUBEBUILDER_ASSETS.
//
// There is no kubelet: pods are stored and scheduled but never run, and a Node
// is whatever a test says it is, with no taint for not being ready. Every
// process ends with the test binary, even one that is killed.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
)

// AssetsVariable names the directory that holds etcd, kube-apiserver,
// kube-controller-manager and kube-scheduler.
const AssetsVariable = "KUBEBUILDER_ASSETS"

// Options say what runs beside etcd and the API server. Extra flags come last,
// so they override those that Start sets.
type Options struct {
	// ControllerManager runs each controller as its own service account. Without
	// it, a namespace has no default service account and a quota no status.
	ControllerManager bool
	Scheduler         bool
	// Audit logs the metadata of every request to Cluster.AuditLog.
	Audit bool

	APIServerFlags         []string
	ControllerManagerFlags []string
	SchedulerFlags         []string
}

// Cluster is a running control plane, with RBAC. Its clients are those of an
// administrator.
type Cluster struct {
	Config *rest.Config
	// Kubeconfig is the path of a file that says the same as Config.
	Kubeconfig string
	Client     kubernetes.Interface
	Dynamic    dynamic.Interface
	// Version is the server's, such as "v1.34.3".
	Version string
	// AuditLog is the path of a file with one JSON event a line, when asked for.
	AuditLog string

	dir       string
	processes []*process
}

// Start returns once the cluster serves requests. The caller must Stop it.
func Start(ctx context.Context, options Options) (*Cluster, error) {
	if os.Getenv(AssetsVariable) == "" {
		return nil, fmt.Errorf("start a cluster: $%s is not set", AssetsVariable)
	}
	dir, err := os.MkdirTemp("", "podtailor-cluster-")
	if err != nil {
		return nil, err
	}
	c := &Cluster{dir: dir}
	if err := c.start(ctx, options); err != nil {
		return nil, errors.Join(fmt.Errorf("start a cluster: %w", err), c.Stop())
	}
	return c, nil
}

// Stop ends every process and removes the cluster's files.
func (c *Cluster) Stop() error {
	for _, p := range slices.Backward(c.processes) {
		p.stop()
	}
	c.processes = nil
	return os.RemoveAll(c.dir)
}

func (c *Cluster) path(name string) string { return filepath.Join(c.dir, name) }

func (c *Cluster) start(ctx context.Context, options Options) error {
	ports, err := FreePorts(3)
	if err != nil {
		return err
	}
	etcd := "http://127.0.0.1:" + ports[0]
	if err := c.writeCredentials("https://127.0.0.1:" + ports[2]); err != nil {
		return err
	}
	if err := c.run("etcd", "--data-dir="+c.path("etcd"), "--listen-client-urls="+etcd, "--advertise-client-urls="+etcd,
		"--listen-peer-urls=http://127.0.0.1:"+ports[1], "--unsafe-no-fsync"); err != nil {
		return err
	}
	if err := c.startAPIServer(ctx, etcd, ports[2], options); err != nil {
		return err
	}
	component := []string{"--kubeconfig=" + c.Kubeconfig, "--leader-elect=false", "--secure-port=0", "--kube-api-qps=500", "--kube-api-burst=1000"}
	if options.Scheduler {
		if err := c.run("kube-scheduler", slices.Concat(component, options.SchedulerFlags)...); err != nil {
			return err
		}
	}
	if !options.ControllerManager {
		return nil
	}
	// The node lifecycle controller would taint nodes that no kubelet keeps alive.
	if err := c.run("kube-controller-manager", slices.Concat(component, []string{
		"--controllers=*,-node-lifecycle-controller", "--use-service-account-credentials",
		"--service-account-private-key-file=" + c.path(keyFile), "--root-ca-file=" + c.path(certFile),
	}, options.ControllerManagerFlags)...); err != nil {
		return err
	}
	return c.Await(ctx, "the controller manager", func(ctx context.Context) error {
		_, err := c.Client.CoreV1().ServiceAccounts(metav1.NamespaceDefault).Get(ctx, "default", metav1.GetOptions{})
		return err
	})
}

func (c *Cluster) startAPIServer(ctx context.Context, etcd, port string, options Options) error {
	flags := []string{
		"--etcd-servers=" + etcd, "--bind-address=127.0.0.1", "--secure-port=" + port,
		"--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.96.0.0/16",
		"--tls-cert-file=" + c.path(certFile), "--tls-private-key-file=" + c.path(keyFile),
		"--token-auth-file=" + c.path(tokenFile), "--authorization-mode=RBAC",
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file=" + c.path(keyFile), "--service-account-signing-key-file=" + c.path(keyFile),
		"--allow-privileged", "--disable-admission-plugins=TaintNodesByCondition",
	}
	if options.Audit {
		const policy = `{"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "omitStages": ["RequestReceived"], "rules": [{"level": "Metadata"}]}`
		if err := os.WriteFile(c.path("audit-policy.json"), []byte(policy), 0o600); err != nil {
			return err
		}
		c.AuditLog = c.path("audit.log")
		flags = append(flags, "--audit-policy-file="+c.path("audit-policy.json"), "--audit-log-path="+c.AuditLog)
	}
	if err := c.run("kube-apiserver", append(flags, options.APIServerFlags...)...); err != nil {
		return err
	}
	return c.Await(ctx, "the API server", func(ctx context.Context) error {
		if err := c.Client.Discovery().RESTClient().Get().AbsPath("/readyz").Do(ctx).Error(); err != nil {
			return err
		}
		version, err := c.Client.Discovery().ServerVersion()
		if err != nil {
			return err
		}
		c.Version = version.GitVersion
		_, err = c.Client.CoreV1().Namespaces().Get(ctx, metav1.NamespaceDefault, metav1.GetOptions{})
		return err
	})
}
