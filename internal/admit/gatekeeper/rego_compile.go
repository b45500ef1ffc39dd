package gatekeeper

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers/rego/schema"
	"github.com/open-policy-agent/frameworks/constraint/pkg/core/templates"
	"github.com/open-policy-agent/frameworks/constraint/pkg/regorewriter"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
)

func compileRego(ctx context.Context, code templates.Code, inventory func() storage.Store) (*regoProgram, error) {
	source, err := schema.GetSource(code)
	if err != nil {
		return nil, err
	}
	modules, err := parseRego(source)
	if err != nil {
		return nil, err
	}
	fence, err := fenceOff(modules)
	if err != nil {
		return nil, err
	}
	compiler := ast.NewCompiler().WithCapabilities(fence.capabilities)
	if compiler.Compile(modules); compiler.Failed() {
		return nil, fmt.Errorf("unable to compile modules: %w", compiler.Errors)
	}
	words := wordsOf(modules)
	p := &regoProgram{referential: words["inventory"]}
	if words["userInfo"] {
		p.user = []*ast.Term{ast.MustParseTerm("input.review.userInfo")}
	}
	if words["namespaceObject"] {
		const metadata = "input.review.namespaceObject.metadata"
		p.namespace = []*ast.Term{ast.MustParseTerm(metadata + ".labels"), ast.MustParseTerm(metadata + ".annotations")}
	}
	store := inmem.New()
	if p.referential {
		store = inventory()
		if words["Namespace"] {
			p.namespace = append(p.namespace, ast.MustParseTerm("data.inventory.cluster.v1.Namespace"))
		}
	}
	options := append(slices.Clip(fence.standIns), rego.Compiler(compiler), rego.Store(store), rego.Query("data.template.violation[_].msg = "+messageVar))
	if p.query, err = rego.New(options...).PrepareForEval(ctx); err != nil {
		return nil, err
	}
	if len(p.user)+len(p.namespace) > 0 {
		p.partial, err = rego.New(options...).PrepareForPartial(ctx)
	}
	return p, err
}

// parseRego returns a template's modules under the framework's own rules for
// what they may import and read.
func parseRego(source *schema.Source) (map[string]*ast.Module, error) {
	options := ast.ParserOptions{RegoVersion: ast.RegoV0}
	if source.Version == "v1" {
		options.RegoVersion = ast.RegoV1
	}
	rewriter, err := regorewriter.New(regorewriter.NewPackagePrefixer("libs"), []string{"data.lib"}, []string{"data.inventory"})
	if err != nil {
		return nil, err
	}
	entry, err := ast.ParseModuleWithOpts("template", source.Rego, options)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(entry.Rules, func(r *ast.Rule) bool { return r.Head.Name == "violation" }) {
		return nil, errors.New("invalid rego: missing required rules: [violation]")
	}
	entry.Package.Path = ast.MustParseRef("data.template")
	rewriter.AddEntryPointModule("template", entry)
	modules := map[string]*ast.Module{"template": entry}
	for i, text := range source.Libs {
		name := fmt.Sprintf(`libs["lib_%d"]`, i)
		if modules[name], err = ast.ParseModuleWithOpts(name, text, options); err != nil {
			return nil, err
		}
		if err := rewriter.AddLib(name, modules[name]); err != nil {
			return nil, err
		}
	}
	// The modules are rewritten in place.
	_, err = rewriter.Rewrite()
	return modules, err
}

// wordsOf collects the keys and strings that the modules spell out.
func wordsOf(modules map[string]*ast.Module) map[string]bool {
	words := map[string]bool{}
	for _, module := range modules {
		ast.WalkTerms(module, func(t *ast.Term) bool {
			if text, ok := t.Value.(ast.String); ok {
				// A path for json.filter and its like is one string.
				for word := range strings.SplitSeq(string(text), "/") {
					words[word] = true
				}
			}
			return false
		})
	}
	return words
}
