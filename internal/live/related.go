package live

import (
	"context"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// takeRelated adds what the rules taken so far refer to, and what tells the
// versions and settings of operators.
func (rd *reader) takeRelated(ctx context.Context) error {
	set := rules.New(rd.objects...)
	for _, take := range []func(context.Context, *rules.Set) error{rd.takeParameters, rd.takeKyvernoContext, rd.takeSynced, rd.takeOperators, rd.takeDeployers, rd.takeLearnt} {
		if err := take(ctx, set); err != nil {
			return err
		}
	}
	return nil
}

// takeData is take for a kind that a policy names, which may be any.
func (rd *reader) takeData(ctx context.Context, kind schema.GroupKind, r role, want func(*manifest.Object) bool) error {
	if kind == (schema.GroupKind{Kind: "Secret"}) {
		rd.hide(kind, r, "a policy reads them, and podtailor does not", nil)
		return nil
	}
	return rd.take(ctx, kind, r, want)
}

// takeKyvernoContext adds Kyverno's own configuration and the ConfigMaps that
// policies name. A name or namespace that holds a variable matches any.
func (rd *reader) takeKyvernoContext(ctx context.Context, set *rules.Set) error {
	policies := slices.Concat(set.InGroup("kyverno.io"), set.InGroup("policies.kyverno.io"))
	if len(policies) == 0 {
		return nil
	}
	var refs []map[string]any
	for _, policy := range policies {
		fieldpath.EachMap(policy.Object["spec"], func(fields map[string]any) {
			if _, isContext := fields["configMap"].(map[string]any); isContext && text(fields, "configMap", "name") != "" {
				refs = append(refs, fields)
			}
		})
	}
	matches := func(pattern, name string) bool {
		return pattern == "" || pattern == name || strings.Contains(pattern, "{{")
	}
	return rd.take(ctx, configMapKind, role{result.StageKyverno, len(refs) == 0}, func(o *manifest.Object) bool {
		return text(o.Object, "data", "resourceFilters") != "" || slices.ContainsFunc(refs, func(ref map[string]any) bool {
			return matches(text(ref, "configMap", "name"), o.GetName()) && matches(text(ref, "configMap", "namespace"), o.GetNamespace())
		})
	})
}

// takeSynced adds the kinds that Gatekeeper copies into data.inventory.
func (rd *reader) takeSynced(ctx context.Context, set *rules.Set) error {
	var kinds []schema.GroupKind
	for _, o := range slices.Concat(set.OfKind("config.gatekeeper.sh", "Config"), set.OfKind("syncset.gatekeeper.sh", "SyncSet")) {
		fieldpath.EachMap(o.Object["spec"], func(fields map[string]any) {
			kind := schema.GroupKind{Group: text(fields, "group"), Kind: text(fields, "kind")}
			if _, taken := roleOf(kind); !taken && text(fields, "version") != "" && !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		})
	}
	for _, kind := range kinds {
		if _, served := rd.served.kinds[kind]; served && kube.IsWorkload(kind) {
			rd.hide(kind, role{result.StageGatekeeper, true}, "Gatekeeper syncs them, and a snapshot holds no workloads", nil)
		} else if err := rd.takeData(ctx, kind, role{stage: result.StageGatekeeper}, nil); err != nil {
			return err
		}
	}
	return nil
}

func (rd *reader) takeOperators(ctx context.Context, _ *rules.Set) error {
	advisory := role{result.StageProducer, true}
	var workloads []*manifest.Object
	for _, kind := range []schema.GroupKind{{Group: "apps", Kind: "Deployment"}, {Group: "apps", Kind: "StatefulSet"}} {
		objects, whole, err := rd.read(ctx, kind, advisory, nil)
		if err != nil {
			return err
		}
		if whole {
			rd.workloads[kind] = objects
		}
		workloads = append(workloads, objects...)
	}
	catalogue, err := producer.Load(rules.New(workloads...), nil, rd.version)
	if err != nil {
		return err
	}
	if operators := catalogue.Operators(); len(operators) > 0 {
		rd.keep(operators...)
		if err := rd.take(ctx, configMapKind, advisory, catalogue.ReadsConfigMap); err != nil {
			return err
		}
	}
	owners, related := catalogue.Kinds()
	for _, kind := range related {
		if err := rd.takeData(ctx, kind, advisory, nil); err != nil {
			return err
		}
	}
	for _, kind := range owners {
		if err := rd.takeCRD(ctx, kind); err != nil {
			return err
		}
	}
	return nil
}

func (rd *reader) takeCRD(ctx context.Context, kind schema.GroupKind) error {
	served, ok := rd.served.kinds[kind]
	if !ok || kube.IsBuiltIn(kind.Group) {
		return nil
	}
	crd, err := rd.get(ctx, crdKind, served.GroupResource().String())
	switch {
	case err == nil:
		rd.keep(crd)
	case apierrors.IsForbidden(err):
		rd.hide(crdKind, role{result.StageValidation, true}, forbidden, nil)
	case !apierrors.IsNotFound(err):
		return err
	}
	return nil
}

func text(fields map[string]any, keys ...string) string {
	value, _, _ := unstructured.NestedString(fields, keys...)
	return value
}
