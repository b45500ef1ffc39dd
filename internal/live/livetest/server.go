// Package livetest serves fixed objects as an API server does, for the tests that
// need a cluster in a state which a real one passes through only briefly, or never.
package livetest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"podtailor.dev/podtailor/internal/live"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

// usual is in every cluster. The objects without a name only have their kinds served.
const usual = `
{apiVersion: v1, kind: Namespace, metadata: {name: default}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: default}}
---
{apiVersion: v1, kind: Pod, metadata: {namespace: default}}
---
{apiVersion: v1, kind: Event, metadata: {namespace: default}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: default}}
---
`

// Server is a cluster, with a client of it.
type Server struct {
	Client *live.Client

	mutex    sync.Mutex
	requests map[string]int
}

// Requests counts those for a path so far.
func (s *Server) Requests(path string) int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.requests[path]
}

// Connect is Serve for a test that needs only the client.
func Connect(t *testing.T, objects, refusal string) *live.Client {
	t.Helper()
	return Serve(t, objects, refusal).Client
}

// Serve starts a cluster with the given objects, of which those
// without a namespace are cluster-wide. It refuses each new pod with refusal, unless
// that is empty.
func Serve(t *testing.T, objects, refusal string) *Server {
	t.Helper()
	all, err := manifest.Read("cluster", []byte(usual+objects))
	if err != nil {
		t.Fatal(err)
	}
	answers, s := answersFor(all), &Server{requests: map[string]int{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		s.requests[r.URL.Path]++
		s.mutex.Unlock()
		w.Header().Set("Content-Type", "application/json")
		answer, found := answers[r.URL.Path]
		failure := apierrors.NewNotFound(schema.GroupResource{}, path.Base(r.URL.Path)).ErrStatus
		switch {
		case r.Method == http.MethodPost && refusal != "" && path.Base(r.URL.Path) == "pods":
			failure = metav1.Status{Status: metav1.StatusFailure, Code: http.StatusForbidden, Reason: metav1.StatusReasonForbidden, Message: refusal}
		case r.Method != http.MethodGet:
			body, _ := io.ReadAll(r.Body) // the client reports a broken answer
			_, _ = w.Write(body)
			return
		case found:
			_ = json.NewEncoder(w).Encode(answer)
			return
		}
		failure.APIVersion, failure.Kind = "v1", "Status"
		w.WriteHeader(int(failure.Code))
		_ = json.NewEncoder(w).Encode(failure)
	}))
	t.Cleanup(server.Close)
	overrides := &clientcmd.ConfigOverrides{ClusterInfo: clientcmdapi.Cluster{Server: server.URL}}
	s.Client, err = live.Connect(t.Context(), clientcmd.NewDefaultClientConfig(clientcmdapi.Config{}, overrides), live.Flags{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// answersFor gives discovery, lists and objects by their paths.
func answersFor(objects []*manifest.Object) map[string]any {
	groups := &metav1.APIGroupList{}
	answers := map[string]any{"/version": map[string]string{"gitVersion": "v1.36.3"}, "/api": metav1.APIVersions{Versions: []string{"v1"}}, "/apis": groups}
	for _, o := range objects {
		kind, root := o.GroupVersionKind(), "/api/v1"
		if kind.Group != "" {
			root = "/apis/" + o.GetAPIVersion()
		}
		served, ok := answers[root].(*metav1.APIResourceList)
		if !ok {
			served = &metav1.APIResourceList{GroupVersion: o.GetAPIVersion()}
			if answers[root] = served; kind.Group != "" {
				groups.Groups = append(groups.Groups, metav1.APIGroup{Name: kind.Group, Versions: []metav1.GroupVersionForDiscovery{{GroupVersion: o.GetAPIVersion(), Version: kind.Version}}})
			}
		}
		resource, _ := meta.UnsafeGuessKindToResource(kind)
		if !slices.ContainsFunc(served.APIResources, func(r metav1.APIResource) bool { return r.Kind == kind.Kind }) {
			served.APIResources = append(served.APIResources, metav1.APIResource{Name: resource.Resource, Kind: kind.Kind, Namespaced: o.GetNamespace() != "", Verbs: []string{"list"}})
		}
		own := strings.Replace(path.Join(root, "namespaces", o.GetNamespace(), resource.Resource), "/namespaces/"+resource.Resource, "/"+resource.Resource, 1)
		for _, at := range result.Distinct([]string{path.Join(root, resource.Resource), own}) {
			list, _ := answers[at].(map[string]any)
			items, _ := list["items"].([]any)
			if o.GetName() != "" {
				items, answers[path.Join(own, o.GetName())] = append(items, o.Object), o.Object
			}
			answers[at] = map[string]any{"apiVersion": o.GetAPIVersion(), "kind": kind.Kind + "List", "items": append([]any{}, items...)}
		}
	}
	return answers
}
