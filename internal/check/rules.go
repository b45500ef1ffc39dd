package check

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/discover"
	"podtailor.dev/podtailor/internal/workspace"
)

// ruleLoader reads rules with the help of producers and of Kustomize.
func ruleLoader(files *workspace.Files, inputs discover.Options) rules.Loader {
	build := func(kustomization string) (objects []*manifest.Object, read []string, err error) {
		apps, err := discover.NewLoader(discover.Options{
			Inputs: []string{kustomization}, Namespace: inputs.Namespace, KubeVersion: cmp.Or(inputs.KubeVersion, kube.EmbeddedVersion),
			Charts: inputs.Charts, Checkouts: inputs.Checkouts, Fetch: inputs.Fetch,
		}).Apps(context.Background(), files)
		for _, app := range apps {
			objects, read, err = append(objects, app.Objects...), append(read, app.Reads...), cmp.Or(err, app.Err)
			if i := slices.IndexFunc(app.Findings, func(f result.Finding) bool { return f.Severity == result.Undecided }); i >= 0 {
				err = cmp.Or(err, errors.New(app.Findings[i].Message))
			}
		}
		return objects, read, err
	}
	return rules.Loader{What: "rules", Namespace: inputs.Namespace, Serves: serves, Build: build, Validate: kube.ValidateRule}
}

func serves(set *rules.Set) bool {
	return source.NewGiven(set.All()).ServesApps() || servesProducers(set)
}

// servesProducers reports whether a set holds a known operator, or an object
// that one looks up.
func servesProducers(set *rules.Set) bool {
	catalogue, err := producer.Load(set, nil, kube.EmbeddedVersion)
	if err != nil {
		return false
	}
	owners, related := catalogue.Kinds()
	return len(catalogue.Operators()) > 0 || slices.ContainsFunc(related, func(kind schema.GroupKind) bool {
		return !slices.Contains(owners, kind) && len(set.OfKind(kind.Group, kind.Kind)) > 0
	})
}
