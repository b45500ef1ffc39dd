package kube

import (
	"context"
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	apirequest "k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/apiserver/pkg/storage/names"
	"k8s.io/apiserver/pkg/warning"
	"k8s.io/kubernetes/pkg/api/legacyscheme"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
)

// NameSuffix stands for the random end of a generated name, so that output is
// the same from run to run.
const NameSuffix = "xxxxx"

const placeholderUID = "00000000-0000-4000-8000-000000000000"

// Create implements admit.Server.
func (s *Server) Create(ctx context.Context, req request.Request) (request.Request, []result.Finding) {
	kind := req.Object.GroupVersionKind()
	strategy, builtIn := strategyFor(kind)
	if !builtIn {
		return s.createCustom(ctx, req)
	}
	if longestList(req.Object.Object) > maxElements {
		return req, []result.Finding{{
			Stage: result.StageValidation, Severity: result.Undecided,
			Message: fmt.Sprintf("a list in it has more elements than the limit of %d, so it is not validated", maxElements),
		}}
	}
	typed := newObject(kind)
	if req.Pod != nil {
		typed = req.Pod
	} else if err := manifest.Convert(req.Object.Object, typed); err != nil {
		return req, refusal(req, err)
	}
	internal, err := legacyscheme.Scheme.ConvertToVersion(typed, runtime.InternalGroupVersioner)
	if err != nil {
		return req, refusal(req, err)
	}
	findings := s.beforeCreate(ctx, req, strategy, internal)
	if typed, err = legacyscheme.Scheme.UnsafeConvertToVersion(internal, kind.GroupVersion()); err != nil {
		return req, refusal(req, err)
	}
	return withTyped(req, typed), findings
}

// maxElements bounds one list, since Kubernetes joins the faults in it in time that
// grows with the square of their number.
const maxElements = 5000

func longestList(content map[string]any) (longest int) {
	fieldpath.EachMap(content, func(fields map[string]any) {
		for _, value := range fields {
			list, _ := value.([]any)
			longest = max(longest, len(list))
		}
	})
	return longest
}

// beforeCreate does to object what a server's storage layer does before it asks
// the validating plugins.
func (s *Server) beforeCreate(ctx context.Context, req request.Request, strategy rest.RESTCreateStrategy, object runtime.Object) []result.Finding {
	metadata, err := meta.Accessor(object)
	if err != nil {
		return refusal(req, err)
	}
	metadata.SetCreationTimestamp(s.started)
	// An exported Job's selector holds its old UID, so that one is kept.
	if metadata.GetUID() == "" {
		metadata.SetUID(placeholderUID)
	}
	if base := metadata.GetGenerateName(); base != "" && metadata.GetName() == "" {
		metadata.SetName(base[:min(len(base), names.MaxGeneratedNameLength)] + NameSuffix)
	}

	var warnings warningList
	ctx = warning.WithWarningRecorder(apirequest.WithNamespace(ctx, req.Namespace.Name), &warnings)
	ctx = apirequest.WithRequestInfo(ctx, &apirequest.RequestInfo{
		IsResourceRequest: true, Verb: "create",
		APIGroup: req.Resource.Group, APIVersion: req.Resource.Version, Resource: req.Resource.Resource,
	})
	if err := rest.BeforeCreate(strategy, ctx, object); err != nil {
		return refusal(req, err)
	}
	var findings []result.Finding
	for _, text := range warnings {
		field, detail, found := strings.Cut(text, ": ")
		if !found {
			field, detail = "", text
		}
		findings = append(findings, result.Finding{
			Stage: result.StageValidation, Severity: result.Warning, Message: text, Causes: []string{text},
			Violations: []result.Violation{at(req, field, result.Violation{Reason: result.Discouraged, Detail: detail})},
		})
	}
	return findings
}

func refusal(req request.Request, err error) []result.Finding {
	f := result.Finding{Stage: result.StageValidation, Severity: result.Error, Message: err.Error()}
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok && status.ErrStatus.Details != nil {
		for _, cause := range status.ErrStatus.Details.Causes {
			f.Causes = append(f.Causes, cause.Field+": "+cause.Message)
			f.Violations = append(f.Violations, violation(req, cause))
		}
	}
	if len(f.Causes) > 0 {
		f.Path = f.Violations[0].Path
	}
	return []result.Finding{f}
}

type warningList []string

func (l *warningList) AddWarning(_, text string) { *l = append(*l, text) }
