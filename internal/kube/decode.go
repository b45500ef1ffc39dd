package kube

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	kjson "sigs.k8s.io/json"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
)

// maxRequest is the size of the largest request that an API server reads.
const maxRequest = 3 << 20

// decodeBuiltIn decodes what fits the kind's Go type and reports the rest: one
// finding for each wrong type, where a server names only the first, then one
// for all unknown fields.
func decodeBuiltIn(req request.Request, strict bool) (runtime.Object, []result.Finding) {
	kind := req.Object.GroupVersionKind()
	typed := newObject(kind)
	content, faults := manifest.Conform(req.Object.Object, typed)

	var findings []result.Finding
	var unknown []string
	for _, fault := range faults {
		if fault.Unknown {
			unknown = append(unknown, fault.Path.String())
			continue
		}
		findings = append(findings, result.Finding{
			Stage: result.StageValidation, Severity: result.Error,
			Message: cannotHandle(kind, decoderSays(kind, fault)),
			Path:    fault.Path.String(), Hint: fault.String(), Violations: []result.Violation{at(req, fault.Path.String(), fault.Violation())},
		})
	}
	data, err := json.Marshal(content)
	if len(data) > maxRequest {
		findings = append(findings, refusal(req, apierrors.NewRequestEntityTooLargeError(fmt.Sprintf("limit is %d", maxRequest)))...)
	}
	if err = cmp.Or(err, kjson.UnmarshalCaseSensitivePreserveInts(data, typed)); err != nil {
		findings = append(findings, result.Finding{Stage: result.StageValidation, Severity: result.Error, Message: cannotHandle(kind, err.Error())})
	}
	return typed, append(findings, unknownFields(req, unknown, strict)...)
}

func newObject(kind schema.GroupVersionKind) runtime.Object {
	typed, _ := legacyscheme.Scheme.New(kind) // only called for kinds that have a strategy
	return typed
}

// decoderSays gets the decoder's own words for a fault, by giving it a document
// that holds nothing else.
func decoderSays(kind schema.GroupVersionKind, fault manifest.Fault) string {
	err := manifest.Convert(fault.Path.Set(nil, fault.Value), newObject(kind))
	if err == nil { // past one of podtailor's own limits
		return fault.String()
	}
	return err.Error()
}

func cannotHandle(kind schema.GroupVersionKind, cause string) string {
	return fmt.Sprintf("%s in version %q cannot be handled as a %s: %s", kind.Kind, kind.Version, kind.Kind, cause)
}

func unknownFields(req request.Request, paths []string, strict bool) []result.Finding {
	if len(paths) == 0 {
		return nil
	}
	f := result.Finding{Stage: result.StageValidation, Severity: result.Warning, Path: paths[0]}
	for i, field := range paths {
		f.Causes = append(f.Causes, fmt.Sprintf("unknown field %q", field))
		v := result.Violation{Reason: result.UnknownField}
		if path, err := fieldpath.Parse(field); err == nil && len(path) > 1 && path[len(path)-1] == path[len(path)-2] {
			if v.Reason, field = result.RepeatedKey, path[:len(path)-1].String(); i == 0 {
				f.Hint = field + " repeats its own key"
			}
		}
		f.Violations = append(f.Violations, at(req, field, v))
	}
	f.Message = strings.Join(f.Causes, ", ")
	if strict {
		f.Severity, f.Message = result.Error, cannotHandle(req.Object.GroupVersionKind(), "strict decoding error: "+f.Message)
	}
	return []result.Finding{f}
}
