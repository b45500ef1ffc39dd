package kube

import (
	"regexp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
)

// schemaType is how a CRD's schema refuses a value of the wrong type.
var schemaType = regexp.MustCompile(`^Invalid value: .* in body must be of type (\w+)`)

// inPod restates the paths in a complaint about a pod template as those of a pod.
var inPod = strings.NewReplacer("spec.jobTemplate.spec.template.", "", "spec.template.", "")

// violation restates one cause of a refusal by validation.
func violation(req request.Request, cause metav1.StatusCause) result.Violation {
	v := result.Violation{Reason: result.Invalid, Detail: cause.Message}
	switch needed := schemaType.FindStringSubmatch(cause.Message); {
	case needed != nil:
		v.Reason, v.Bound = result.WrongType, needed[1]
	case cause.Type == metav1.CauseTypeFieldValueRequired:
		v.Reason = result.Missing
	case cause.Type == metav1.CauseTypeForbidden:
		v.Reason = result.Forbidden
	}
	return at(req, cause.Field, v)
}

// at places a violation at a path of the request's object.
func at(req request.Request, field string, v result.Violation) result.Violation {
	v.Path, v.Detail = field, inPod.Replace(v.Detail)
	path, err := fieldpath.Parse(field)
	if err != nil {
		v.Field = inPod.Replace(field)
		return v
	}
	return req.Locate(v, path)
}
