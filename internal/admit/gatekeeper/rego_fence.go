package gatekeeper

import (
	"context"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/types"
)

// outsideBuiltins lists the functions that can reach the network or the disk.
// The schema functions do so through $ref.
func outsideBuiltins() []*ast.Builtin {
	externalData := &ast.Builtin{Name: "external_data", Decl: types.NewFunction(types.Args(types.A), types.A)}
	return []*ast.Builtin{ast.HTTPSend, ast.NetLookupIPAddr, ast.JSONMatchSchema, ast.JSONSchemaVerify, externalData}
}

// fence keeps a template inside the process.
type fence struct {
	// capabilities lack the real functions, so that a use which escaped
	// renaming does not compile.
	capabilities *ast.Capabilities
	standIns     []func(*rego.Rego)
}

// fenceOff renames the modules' calls of outside functions to stand-ins, as OPA
// lets no query override a function of its own. A stand-in notes that it was
// reached and ends the evaluation.
func fenceOff(modules map[string]*ast.Module) (fence, error) {
	f := fence{capabilities: ast.CapabilitiesForThisVersion()}
	f.capabilities.AllowNet = []string{}
	renamed := map[string]ast.Ref{}
	for _, outside := range outsideBuiltins() {
		standIn := &ast.Builtin{Name: "offline_" + strings.ReplaceAll(outside.Name, ".", "_"), Decl: outside.Decl}
		renamed[outside.Name] = standIn.Ref()
		f.capabilities.Builtins = slices.DeleteFunc(f.capabilities.Builtins, func(b *ast.Builtin) bool { return b.Name == outside.Name })
		f.capabilities.Builtins = append(f.capabilities.Builtins, standIn)
		f.standIns = append(f.standIns, rego.FunctionDyn(&rego.Function{Name: standIn.Name, Decl: standIn.Decl},
			func(call rego.BuiltinContext, _ []*ast.Term) (*ast.Term, error) {
				if reached, ok := call.Context.Value(reachedKey{}).(*string); ok {
					*reached = outside.Name
				}
				return nil, rego.NewHaltError(context.Canceled)
			}))
	}
	for _, module := range modules {
		_, err := ast.TransformRefs(module, func(ref ast.Ref) (ast.Value, error) {
			if standIn, ok := renamed[ref.String()]; ok {
				return standIn.Copy(), nil
			}
			return ref, nil
		})
		if err != nil {
			return f, err
		}
	}
	return f, nil
}

// reachedKey is the context key under which a stand-in leaves the name of the
// function that it stands in for.
type reachedKey struct{}
