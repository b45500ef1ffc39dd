package judge

import (
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestPoliciesStayOffline(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ConnState = func(net.Conn, http.ConnState) { t.Error("the server was reached") }
	server.StartTLS()
	defer server.Close()
	url, host := server.URL, server.Listener.Addr().String()
	image := host + "/app:1"
	local := strings.Replace(pod, "registry.test/app:1", image, 1)
	authority := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))

	entry := func(source, reason string) scene {
		return scene{policies: clusterPolicy(enforcing, pods, "context: [{name: x, "+source+"}]", denyIf("x || ''")), want: one(inDoubt + reason + offTheNet)}
	}
	expression := func(text, reason string) scene {
		return scene{policies: celPolicy("ValidatingPolicy", validation(text)), want: one(celInDoubt + reason + offTheNet)}
	}
	verify := func(references string) []string {
		return clusterPolicy(enforcing, pods, fmt.Sprintf("verifyImages: [{imageReferences: [%q], attestors: [{entries: [{keyless: {subject: s, issuer: i, rekor: {url: %q}}}]}]}]", references, url))
	}
	signed := func(glob string) []string {
		return celPolicy("ImageValidatingPolicy", fmt.Sprintf("matchImageReferences: [{glob: %q}]", glob),
			validation("images.containers.map(i, verifyImageSignatures(i, [attestors.a])).all(e, e > 0)"))
	}
	playAll(t, map[string]scene{
		"service call":   entry(fmt.Sprintf("apiCall: {service: {url: %q}, default: fine}", url), "makes an API call"),
		"API call":       entry("apiCall: {urlPath: /api/v1/pods}", "makes an API call"),
		"registry":       entry(fmt.Sprintf("imageRegistry: {reference: %q}", image), "reads an image registry"),
		"global context": entry("globalReference: {name: g}", "reads a GlobalContextEntry"),
		"in a variable with a default": {
			policies: clusterPolicy(enforcing, pods, "context: [{name: x, apiCall: {urlPath: /api}}, {name: v, variable: {jmesPath: x, default: fine}}]", denyIf("v")),
			want:     one(inDoubt + "makes an API call" + offTheNet),
		},
		"in a mutation": {
			policies: clusterPolicy(auditing, pods, "context: [{name: x, apiCall: {urlPath: /api}}]", `mutate: {patchStrategicMerge: {metadata: {labels: {a: "{{ x }}"}}}}`),
			want:     one(inDoubt + "makes an API call" + offTheNet),
		},
		"audit":      {policies: clusterPolicy(auditing, pods, "context: [{name: x, apiCall: {urlPath: /api}}]", denyIf("x"))},
		"authorizer": {policies: clusterPolicy(enforcing, pods, `validate: {cel: {expressions: [{expression: "!authorizer.group('').resource('pods').check('get').allowed()"}]}}`), want: one(inDoubt + "makes an API call" + offTheNet)},

		"verifyImages":                      {policies: verify("*"), object: local, want: one(inDoubt + "verifies images" + offTheNet)},
		"verifyImages, other image":         {policies: verify("other.test/*"), object: local},
		"ImageValidatingPolicy":             {policies: signed("*"), object: local, want: one(celInDoubt + "verifies images" + offTheNet)},
		"ImageValidatingPolicy, other glob": {policies: signed("other.test/*"), object: local},
		"ImageValidatingPolicy that asks more": {
			policies: celPolicy("ImageValidatingPolicy", `matchImageReferences: [{glob: "other.test/*"}]`, validation("images.containers.all(i, true) && 0 < size(images.containers)")),
			want:     one(celInDoubt + "verifies images" + offTheNet),
		},

		"CEL GET":      expression(fmt.Sprintf("http.Get(%q).ok == true", url), "makes an HTTP request"),
		"CEL POST":     expression(fmt.Sprintf("http.Post(%q, {'a': 'b'}).ok == true", url), "makes an HTTP request"),
		"CEL client":   expression(fmt.Sprintf("http.Client(%q).Get(%q).ok == true", authority, url), "makes an HTTP request"),
		"CEL resource": expression("resource.Get('v1', 'configmaps', 'shop', 'm').data.a == 'b'", "makes an API call"),
		"CEL list":     expression("size(resource.List('v1', 'pods', 'shop').items) == 0", "makes an API call"),
		"CEL registry": expression(fmt.Sprintf("image.GetMetadata(%q).digest != ''", image), "reads an image registry"),
		"CEL global":   expression("globalContext.Get('g', '') != null", "reads a GlobalContextEntry"),
		"CEL condition": {
			policies: celPolicy("ValidatingPolicy", validation("false"), condition(fmt.Sprintf("http.Get(%q).ok == true", url)), "failurePolicy: Ignore"),
			want:     one(celInDoubt + "makes an HTTP request" + offTheNet),
		},
	})
}
