package gatekeeper

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"

	templatesv1 "github.com/open-policy-agent/frameworks/constraint/pkg/apis/templates/v1"
	templatesv1beta1 "github.com/open-policy-agent/frameworks/constraint/pkg/apis/templates/v1beta1"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client"
	regoschema "github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers/rego/schema"
	"github.com/open-policy-agent/frameworks/constraint/pkg/core/templates"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/drivers/k8scel"
	celschema "github.com/open-policy-agent/gatekeeper/v3/pkg/drivers/k8scel/schema"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/target"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/util"
	"github.com/open-policy-agent/opa/v1/storage"
	"golang.org/x/sync/errgroup"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
)

// template is a compiled ConstraintTemplate.
type template struct {
	crd     *apiextensions.CustomResourceDefinition
	program program
	// native says that Gatekeeper makes a ValidatingAdmissionPolicy of the template's CEL.
	native bool
	// referential marks Rego that reads data.inventory.
	referential bool
	onCreate    bool
}

// program is a template's code.
type program interface {
	run(ctx context.Context, r *review, c *constraint) answer
}

// answer is what one constraint says about one object.
type answer struct {
	violations []string
	// undecided says why there may be further violations.
	undecided string
}

// unless is the answer of a constraint that, for the given doubt, may not apply.
// That does not matter where the object satisfies it.
func (a answer) unless(doubt string) answer {
	if doubt != "" && len(a.violations) > 0 {
		return answer{undecided: doubt}
	}
	return a
}

// compileTemplates returns the templates by the kind of their constraints.
func compileTemplates(ctx context.Context, objects []*manifest.Object, inventory func() storage.Store) (map[string]*template, error) {
	driver, err := k8scel.New()
	if err != nil {
		return nil, err
	}
	framework, err := client.NewClient(client.Targets(&target.K8sValidationTarget{}), client.Driver(driver), client.EnforcementPoints(util.WebhookEnforcementPoint))
	if err != nil {
		return nil, err
	}
	compiled, errs := make([]*template, len(objects)), make([]error, len(objects))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, o := range objects {
		group.Go(func() error {
			compiled[i], errs[i] = compileTemplate(ctx, o, framework, inventory)
			return errs[i]
		})
	}
	if group.Wait() != nil {
		// The first in the files, which need not be the first to fail.
		return nil, cmp.Or(errs...)
	}
	byKind := map[string]*template{}
	for _, t := range compiled {
		byKind[t.crd.Spec.Names.Kind] = t
	}
	return byKind, nil
}

func compileTemplate(ctx context.Context, o *manifest.Object, framework *client.Client, inventory func() storage.Store) (*template, error) {
	source, err := decodeTemplate(o)
	if err != nil {
		return nil, err
	}
	t := &template{}
	if t.crd, err = framework.CreateCRD(ctx, source); err != nil {
		return nil, o.Errorf(nil, "%w", err)
	}
	code := source.Spec.Targets[0]
	t.onCreate = len(code.Operations) == 0 || slices.Contains(code.Operations, admissionregistrationv1.Create) ||
		slices.Contains(code.Operations, admissionregistrationv1.OperationAll)
	rego := slices.IndexFunc(code.Code, func(c templates.Code) bool { return c.Engine == regoschema.Name })
	switch {
	case celschema.HasCELEngine(source): // Gatekeeper prefers CEL where a template has both.
		var p *celProgram
		if p, err = compileCEL(source); err == nil {
			t.program, t.native = p, p.generatesPolicy
		}
	case rego >= 0:
		var p *regoProgram
		if p, err = compileRego(ctx, code.Code[rego], inventory); err == nil {
			t.program, t.referential = p, p.referential
		}
	default:
		err = errors.New("has code for neither Rego nor K8sNativeValidation")
	}
	if err != nil {
		return nil, o.Errorf(fieldpath.Keys("spec", "targets").Index(0), "%w", err)
	}
	return t, nil
}

func decodeTemplate(o *manifest.Object) (*templates.ConstraintTemplate, error) {
	var versioned interface {
		ToVersionless() (*templates.ConstraintTemplate, error)
	}
	switch version := o.GroupVersionKind().Version; version {
	case "v1":
		versioned = &templatesv1.ConstraintTemplate{}
	case "v1beta1", "v1alpha1": // These two have one schema.
		versioned = &templatesv1beta1.ConstraintTemplate{}
	default:
		return nil, o.Errorf(fieldpath.Keys("apiVersion"), "Gatekeeper has no version %q", version)
	}
	if err := o.Decode(versioned); err != nil {
		return nil, err
	}
	source, err := versioned.ToVersionless()
	if err != nil {
		return nil, o.Errorf(nil, "%w", err)
	}
	return source, nil
}
