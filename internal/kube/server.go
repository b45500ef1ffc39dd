package kube

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"k8s.io/kubernetes/pkg/capabilities"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// Server is the admit.Server for built-in workloads and custom resources.
type Server struct {
	rules   *rules.Set
	version Version
	started metav1.Time
	schemas *Schemas
}

// NewServer returns a server that knows the CRDs among the rules.
func NewServer(set *rules.Set, v Version) *Server {
	// Without this, validation refuses every privileged container.
	capabilities.Setup(true, 0)
	return &Server{rules: set, version: v, schemas: &Schemas{}, started: metav1.NewTime(time.Now().Truncate(time.Second))}
}

// Sharing returns the server with the compiled CRDs of earlier ones.
func (s *Server) Sharing(schemas *Schemas) *Server {
	shared := *s
	shared.schemas = schemas
	return &shared
}

// Decode implements admit.Server.
func (s *Server) Decode(req request.Request, content map[string]any, strict bool) (request.Request, []result.Finding) {
	content, findings := s.upgrade(content)
	req.Object, req.Pod, req.Claim = &unstructured.Unstructured{Object: content}, nil, nil
	kind := req.Object.GroupVersionKind()
	req.Resource, _ = meta.UnsafeGuessKindToResource(kind)
	if _, builtIn := strategyFor(kind); !builtIn {
		return s.decodeCustom(req, strict)
	}
	typed, faults := decodeBuiltIn(req, strict)
	legacyscheme.Scheme.Default(typed)
	return withTyped(req, typed), append(findings, faults...)
}

// WithPod implements admit.Server.
func (s *Server) WithPod(req request.Request, pod *corev1.Pod) request.Request {
	return withTyped(req, pod)
}

// withTyped replaces the request's object by one of the same kind.
func withTyped(req request.Request, typed runtime.Object) request.Request {
	typed.GetObjectKind().SetGroupVersionKind(req.Object.GroupVersionKind())
	req.Object = &unstructured.Unstructured{}
	_ = manifest.Convert(typed, &req.Object.Object) // API types always convert
	req.Pod, _ = typed.(*corev1.Pod)
	req.Claim, _ = typed.(*corev1.PersistentVolumeClaim)
	return req
}
