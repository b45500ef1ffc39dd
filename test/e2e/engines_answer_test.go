package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/transport"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/predict"
	"podtailor.dev/podtailor/internal/result"
)

// deployment is what the server did with a workload and its descendants.
type deployment struct {
	// last is the admitted pod, or else the object that was refused.
	last     *unstructured.Unstructured
	refusal  string
	warnings []string
}

// deploy sends a workload as a dry run, and then what its controller would make
// of the answer, as that controller, down to the pod.
func (s engineServer) deploy(t *testing.T, workload tree) deployment {
	t.Helper()
	var d deployment
	for next := (predict.Child{Object: workload}); ; {
		d.last = &unstructured.Unstructured{Object: next.Object}
		body, err := json.Marshal(next.Object)
		must(t, err)
		prefix := "/apis/"
		if d.last.GetAPIVersion() == "v1" {
			prefix = "/api/"
		}
		request := s.Client.CoreV1().RESTClient().Post().
			AbsPath(prefix+d.last.GetAPIVersion(), "namespaces", d.last.GetNamespace(), strings.ToLower(d.last.GetKind())+"s").
			Param("dryRun", metav1.DryRunAll).Param("fieldValidation", metav1.FieldValidationStrict).
			SetHeader("Content-Type", "application/json").SetHeader("Accept", "application/json").Body(body)
		if next.User != nil {
			request.SetHeader(transport.ImpersonateUserHeader, next.User.Username)
		}
		response := request.Do(t.Context())
		if refusal, ok := errors.AsType[*apierrors.StatusError](response.Error()); ok {
			d.refusal = refusal.Error()
			return d
		}
		for _, warning := range response.Warnings() {
			d.warnings = append(d.warnings, warning.Text)
		}
		body, err = response.Raw()
		must(t, err)
		d.last = &unstructured.Unstructured{}
		if must(t, d.last.UnmarshalJSON(body)); d.last.GetKind() == "Pod" {
			return d
		}
		next, err = predict.ChildOf(d.last)
		must(t, err)
	}
}

// random matches the names and IDs that a server draws, with the part to keep.
var random = regexp.MustCompile(`(case-\d+|kube-api-access)(-[a-z0-9]+)+|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

func steady(text string) string {
	return strings.Join(strings.Fields(random.ReplaceAllString(text, "$1")), " ")
}

// differenceFrom is empty when podtailor gave the server's answer. Else it begins with
// the kind of difference and a colon.
func (d deployment) differenceFrom(pod *check.Pod, policies []*manifest.Object) string {
	refusals := withSeverity(&pod.Result, result.Error)
	switch {
	case d.refusal == "" && len(refusals) > 0:
		return "false alarm: the server admits it, and podtailor says: " + refusals[0].Message
	case d.refusal != "" && len(refusals) == 0:
		return fmt.Sprintf("wrong fits: the server refuses the %s: %s", d.last.GetKind(), d.refusal)
	case d.refusal != "":
		return d.refusalDifference(pod.Result.Findings, policies)
	}
	if diff := cmp.Diff(contentOf(d.last), contentOf(pod.Admitted.Object)); diff != "" {
		return "other pod: the admitted pods differ (-server +podtailor):\n" + diff
	}
	return d.warningDifference(withSeverity(&pod.Result, result.Warning), policies)
}

func contentOf(pod *unstructured.Unstructured) string {
	text, _ := yaml.Marshal(tree{"labels": pod.GetLabels(), "annotations": pod.GetAnnotations(), "spec": pod.Object["spec"]}) // It came from JSON.
	return random.ReplaceAllString(string(text), "$1")
}
