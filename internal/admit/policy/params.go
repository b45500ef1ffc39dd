package policy

import (
	"fmt"
	"slices"
	"strings"

	v1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission/plugin/policy/generic"
	"k8s.io/client-go/tools/cache"
)

// params finds the parameters of one binding among the rules. To upstream it
// is an informer that has already synced.
type params struct {
	kind  *v1.ParamKind
	ref   *v1.ParamRef
	scope meta.RESTScope
	store cache.Indexer
}

func newParams(kinds *kinds, kind *v1.ParamKind, ref *v1.ParamRef) (params, error) {
	p := params{kind: kind, ref: ref}
	if kind == nil || ref == nil {
		return p, nil
	}
	groupKind := schema.FromAPIVersionAndKind(kind.APIVersion, kind.Kind).GroupKind()
	p.scope = kinds.scope(groupKind, ref)
	p.store = cache.NewIndexer(cache.MetaNamespaceKeyFunc, cache.Indexers{cache.NamespaceIndex: cache.MetaNamespaceIndexFunc})
	selector, _ := metav1.LabelSelectorAsSelector(ref.Selector) // The binding is valid.
	for _, source := range kinds.set.OfKind(groupKind.Group, groupKind.Kind) {
		// A fault in an object that is no parameter is not this binding's concern.
		if source.GetName() != ref.Name && (ref.Selector == nil || !selector.Matches(labels.Set(source.GetLabels()))) {
			continue
		}
		param, err := kinds.asStored(source)
		if err != nil {
			return p, err
		}
		if p.scope == meta.RESTScopeRoot {
			param.SetNamespace("")
		}
		if err := p.store.Add(param); err != nil {
			return p, source.Errorf(nil, "%w", err)
		}
	}
	return p, nil
}

// collect returns one nil for a policy that takes no parameters.
func (p params) collect(namespace string) ([]runtime.Object, error) {
	found, err := generic.CollectParams(p.kind, p, p.scope, p.ref, namespace)
	slices.SortFunc(found, func(a, b runtime.Object) int { return strings.Compare(nameOf(a), nameOf(b)) })
	return found, err
}

// contents gives what the parameters hold, unless they are Secrets.
func (p params) contents() []any {
	if p.store == nil || p.kind.Kind == "Secret" {
		return nil
	}
	var all []any
	for _, key := range slices.Sorted(slices.Values(p.store.ListKeys())) {
		item, _, _ := p.store.GetByKey(key) // The key is the store's own.
		if param, ok := item.(runtime.Unstructured); ok {
			all = append(all, param.UnstructuredContent()["data"], param.UnstructuredContent()["spec"])
		}
	}
	return all
}

func nameOf(param runtime.Object) string {
	name, _ := meta.NewAccessor().Name(param) // The store holds only objects with metadata.
	return name
}

// describe names the parameters that were not found: `no ConfigMap "limits" in namespace "ci"`.
func (p params) describe(namespace string) string {
	what := fmt.Sprintf("no %s %q", p.kind.Kind, p.ref.Name)
	if p.ref.Selector != nil {
		what = fmt.Sprintf("no %s with labels %s", p.kind.Kind, metav1.FormatLabelSelector(p.ref.Selector))
	}
	if p.scope == meta.RESTScopeRoot {
		return what
	}
	if p.ref.Namespace != "" {
		namespace = p.ref.Namespace
	}
	return fmt.Sprintf("%s in namespace %q", what, namespace)
}

func (p params) Lister() cache.GenericLister {
	return cache.NewGenericLister(p.store, schema.GroupResource{})
}

func (params) Informer() cache.SharedIndexInformer { return synced{} }

type synced struct{ cache.SharedIndexInformer }

func (synced) HasSynced() bool { return true }
