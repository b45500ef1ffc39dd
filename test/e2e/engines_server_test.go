package e2e

import (
	"context"
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/test/cluster"
)

const engineNamespaces = "testdata/engines/namespaces.yaml"

// engineServer is an API server with Gatekeeper and Kyverno, each set up by the
// manifest of its default install. It has no controllers.
type engineServer struct {
	*cluster.Cluster
	// deadEnd answers every request with an error. It is the engines' proxy, so that
	// no policy reaches another host, and it takes Gatekeeper's metrics.
	deadEnd *httptest.Server
	// settings are the ConfigMaps of Kyverno's default install.
	settings string
}

func newEngineServer(t *testing.T) engineServer {
	t.Helper()
	path := func(variable string) string {
		if os.Getenv(variable) == "" {
			t.Skipf("$%s is not set; see mk/engines.mk", variable)
		}
		return os.Getenv(variable)
	}
	gatekeeper, gatekeeperManifest := path("PODTAILOR_GATEKEEPER_SERVER"), path("PODTAILOR_GATEKEEPER_MANIFEST")
	kyverno, kyvernoManifest := path("PODTAILOR_KYVERNO_SERVER"), path("PODTAILOR_KYVERNO_MANIFEST")
	s := engineServer{Cluster: ownCluster(t, cluster.Options{APIServerFlags: mutatingPolicyFlags()}), deadEnd: httptest.NewServer(http.NotFoundHandler())}
	t.Cleanup(s.deadEnd.Close)
	must(t, s.Apply(t.Context(), "", streamOf(readObjects(t, engineNamespaces)...)))
	ports, err := cluster.FreePorts(2)
	must(t, err)
	install := readObjects(t, kyvernoManifest)
	s.settings = streamOf(ofKinds(install, "ConfigMap")...)
	s.startKyverno(t, kyverno, install, ports[0])
	s.startGatekeeper(t, gatekeeper, readObjects(t, gatekeeperManifest), ports[1])
	// Kyverno registers this webhook once it holds its lease and has a certificate.
	must(t, s.Await(t.Context(), "Kyverno", func(ctx context.Context) error {
		_, err := s.Client.AdmissionregistrationV1().ValidatingWebhookConfigurations().Get(ctx, "kyverno-resource-validating-webhook-cfg", metav1.GetOptions{})
		return err
	}))
	return s
}

func (s engineServer) run(program string, env []string, args ...string) error {
	return s.Run(program, append(env, "HTTP_PROXY="+s.deadEnd.URL, "HTTPS_PROXY="+s.deadEnd.URL, "NO_PROXY=127.0.0.1"), args...)
}

func ofKinds(objects []*manifest.Object, kinds ...string) []*manifest.Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o *manifest.Object) bool { return !slices.Contains(kinds, o.GetKind()) })
}

func (s engineServer) startKyverno(t *testing.T, program string, install []*manifest.Object, port string) {
	t.Helper()
	must(t, s.Apply(t.Context(), "", streamOf(ofKinds(install, "CustomResourceDefinition", "ConfigMap", "ClusterRole")...)))
	must(t, s.run(program, []string{
		"KYVERNO_NAMESPACE=kyverno", "KYVERNO_POD_NAME=kyverno", "KYVERNO_DEPLOYMENT=kyverno-admission-controller", "KYVERNO_SVC=kyverno-svc",
		"KYVERNO_SERVICEACCOUNT_NAME=kyverno-admission-controller", "INIT_CONFIG=kyverno", "METRICS_CONFIG=kyverno-metrics",
	},
		"--kubeconfig="+s.Kubeconfig, "--serverIP=127.0.0.1:"+port, "--webhookServerHost=127.0.0.1", "--webhookServerPort="+port,
		"--disableMetrics", "--metricsHost=127.0.0.1", "--metricsPort=0", "--controllerRuntimeMetricsAddress=0", "--caSecretName=ca", "--tlsSecretName=pair", "--webhookTimeout=30",
		"--enablePolicyException", "--exceptionNamespace=*", "--generateValidatingAdmissionPolicy=true",
		"--admissionReports=false", "--clientRateLimitQPS=500", "--clientRateLimitBurst=1000", "--omitEvents=PolicyApplied,PolicySkipped,PolicyViolation,PolicyError",
		"--reportsServiceAccountName=system:serviceaccount:kyverno:kyverno-reports-controller",
	))
}

func (s engineServer) startGatekeeper(t *testing.T, program string, install []*manifest.Object, port string) {
	t.Helper()
	must(t, s.Apply(t.Context(), "", streamOf(ofKinds(install, "CustomResourceDefinition")...)))
	certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	must(t, err)
	dir := filepath.Dir(tempFile(t, "tls.crt", string(certificate)))
	must(t, os.WriteFile(filepath.Join(dir, "tls.key"), key, 0o600))
	// Metrics cannot be turned off, and the default backend listens on every interface.
	must(t, s.run(program, []string{"KUBECONFIG=" + s.Kubeconfig, "POD_NAME=gatekeeper", "POD_NAMESPACE=gatekeeper-system"},
		"--host=127.0.0.1", "--port="+port, "--health-addr=0", "--cert-dir="+dir, "--disable-cert-rotation", "--debug-use-fake-pod",
		"--metrics-backend=opentelemetry", "--otlp-endpoint="+s.deadEnd.Listener.Addr().String(), "--otlp-metric-interval=24h",
		"--operation=webhook", "--operation=mutation-webhook", "--operation=status", "--operation=mutation-status", "--operation=generate",
		// The API server learns of a new kind of constraint within 30 seconds. A binding made sooner refuses every request.
		"--default-wait-for-vapb-generation=35", "--disable-opa-builtin=http.send", "--enable-external-data=false",
	))
	configurations := ofKinds(install, "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration")
	for _, o := range configurations {
		for _, webhook := range o.Object["webhooks"].([]any) {
			w := webhook.(tree)
			path := w["clientConfig"].(tree)["service"].(tree)["path"].(string)
			w["clientConfig"] = tree{"url": "https://127.0.0.1:" + port + path, "caBundle": base64.StdEncoding.EncodeToString(certificate)}
			// A call that times out on a busy machine must not look like a pass.
			w["failurePolicy"], w["timeoutSeconds"] = "Fail", 30
		}
	}
	must(t, s.Apply(t.Context(), "", streamOf(configurations...)))
	must(t, s.Await(t.Context(), "Gatekeeper", func(ctx context.Context) error {
		return s.Apply(ctx, "default", "{apiVersion: v1, kind: ConfigMap, metadata: {name: probe}}")
	}))
}
