package judge

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strings"

	"github.com/go-logr/logr"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/kyverno/kyverno/pkg/cel/libs"
	"github.com/kyverno/kyverno/pkg/toggle"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"podtailor.dev/podtailor/internal/admit/kyverno/wire"
	"podtailor.dev/podtailor/kyverno/internal/mask"
)

// reason says why a policy cannot be decided. It completes a sentence about
// the policy, and is empty when there is none.
type reason string

const fenced = ", and policies may not reach the network or the disk"

const (
	unknownUser reason = wire.UserReason
	// unknownNamespace is worded by the parent.
	unknownNamespace reason = "namespace"

	callsAPI        reason = "makes an API call" + fenced
	callsHTTP       reason = "makes an HTTP request" + fenced
	readsRegistry   reason = "reads an image registry" + fenced
	readsGlobal     reason = "reads a GlobalContextEntry" + fenced
	checksImages    reason = "verifies images" + fenced
	checksSignature reason = "verifies the manifest's signature" + fenced
)

func (r reason) Error() string { return string(r) }

// reasonIn finds the reason behind an evaluation error. Kyverno passes errors
// on as text only.
func reasonIn(message string) reason {
	switch mask.Cause(message) {
	case mask.User:
		return unknownUser
	case mask.Namespace:
		return unknownNamespace
	}
	for _, r := range []reason{callsAPI, readsRegistry, readsGlobal} {
		if strings.Contains(message, string(r)) {
			return r
		}
	}
	// A request through http.Client fails on the last, before any address is checked.
	for _, sign := range []string{string(callsHTTP), "no matching allowlist entry", "mockAwareHTTPContext"} {
		if strings.Contains(message, sign) {
			return callsHTTP
		}
	}
	return ""
}

// goOffline cuts Kyverno's CEL libraries off from the outside, and silences its logs.
func goOffline() error {
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	libs.LibraryContext = offlineLibraries{libs.NewFakeContextProvider()}
	// The HTTP library cannot be replaced, but it refuses any address outside
	// its allowlist before it dials, and nothing speaks this scheme. The
	// transport is a second fence, for whatever else might dial.
	http.DefaultTransport = &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return nil, callsHTTP }}
	return errors.Join(toggle.HTTPAllowlist.Parse("offline://podtailor.invalid"), toggle.HTTPBlocklist.Parse(""))
}

// offlineLibraries backs the CEL libraries that ask the cluster or a registry.
type offlineLibraries struct{ libs.Context }

func (offlineLibraries) GetGlobalReference(_, _ string) (any, error) { return nil, readsGlobal }

func (offlineLibraries) GetImageData(string, []remote.Option) (map[string]any, error) {
	return nil, readsRegistry
}

func (offlineLibraries) ListResources(_, _, _ string, _ map[string]string) (*unstructured.UnstructuredList, error) {
	return nil, callsAPI
}

func (offlineLibraries) GetResource(_, _, _, _ string) (*unstructured.Unstructured, error) {
	return nil, callsAPI
}

func (offlineLibraries) PostResource(_, _, _ string, _ map[string]any) (*unstructured.Unstructured, error) {
	return nil, callsAPI
}

func (offlineLibraries) ToGVR(_, _ string) (*schema.GroupVersionResource, error) {
	return nil, callsAPI
}

func (o offlineLibraries) Clone() libs.Context { return o }
