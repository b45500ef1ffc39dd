package gatekeeper

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers/rego"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/drivers/k8scel"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/types"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/target"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/util"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/request"
)

// TestSameMessagesAsTheFramework runs each template through the drivers that
// Gatekeeper itself uses, and expects their very words.
func TestSameMessagesAsTheFramework(t *testing.T) {
	for name, template := range map[string]string{
		"v0":       regoTemplate(limitsRego),
		"request":  regoTemplate(`violation[{"msg": json.marshal(object.filter(input.review, ["kind", "name", "namespace", "operation", "object", "oldObject", "userInfo"]))}] { true }`),
		"defaults": regoTemplate(`violation[{"msg": sprintf("at most %v", [input.parameters.most])}] { true }`),
		"conflict": regoTemplate("x = 1 { true }\nx = 2 { true }\n" + `violation[{"msg": "x"}] { x }`),
		"v1 with a library": templateOf(fmt.Sprintf("code: [{engine: Rego, source: {version: v1, rego: %q, libs: [%q]}}]",
			"package check\nimport data.lib.names\nviolation contains {\"msg\": n} if { some n in names.all }",
			"package lib.names\nall contains c.name if { some c in input.review.object.spec.containers }")),
		"CEL": celTemplate(`variables: [{name: count, expression: "size(variables.anyObject.spec.containers)"}],
    validations: [{expression: "variables.count <= variables.params.most", messageExpression: "string(variables.count) + ' containers'"}, {expression: "false"}]`),
		"CEL error":       celTemplate(`validations: [{expression: "object.spec.absent == 1"}]`),
		"CEL before Rego": templateOf(fmt.Sprintf(`rego: %q, code: [{engine: K8sNativeValidation, source: {validations: [{expression: "false", message: cel}]}}]`, "package check"+limitsRego)),
	} {
		t.Run(name, func(t *testing.T) {
			constraint := constraintWith("parameters: {}")
			engine, req := setUp(t, time.Minute, pod, template, constraint, shop)
			req.User = request.ServiceAccount("ci", "builder")
			want := frameworkSays(t, req, template, constraint)
			if len(want) == 0 {
				t.Fatal("the template finds nothing")
			}
			if diff := cmp.Diff(want, validate(t, engine, req)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func frameworkSays(t *testing.T, req *admit.Request, template, constraint string) []string {
	t.Helper()
	must := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	cel, err := k8scel.New()
	must(nil, err)
	opa, err := rego.New()
	must(nil, err)
	framework, err := client.NewClient(client.Targets(&target.K8sValidationTarget{}), client.Driver(cel), client.Driver(opa), client.EnforcementPoints(util.WebhookEnforcementPoint))
	must(nil, err)
	objects := read(t, template, constraint)
	source, err := decodeTemplate(objects[0])
	must(nil, err)
	must(framework.AddTemplate(t.Context(), source))
	must(framework.AddConstraint(t.Context(), &objects[1].Unstructured))
	raw, err := json.Marshal(req.Object)
	must(nil, err)
	responses, err := framework.Review(t.Context(), &target.AugmentedReview{
		Namespace: req.Namespace.Namespace, Source: types.SourceTypeOriginal, IsAdmission: true,
		AdmissionRequest: &admissionv1.AdmissionRequest{
			Kind: metav1.GroupVersionKind(req.Object.GroupVersionKind()), Name: req.Object.GetName(), Namespace: req.Namespace.Name,
			Operation: admissionv1.Create, UserInfo: *req.User, Object: runtime.RawExtension{Raw: raw},
		},
	})
	must(nil, err)
	var said []string
	for _, r := range responses.Results() {
		said = append(said, "error [c] "+r.Msg)
	}
	slices.Sort(said)
	return said
}
