package gatekeeper

import (
	"sync"

	"github.com/open-policy-agent/gatekeeper/v3/pkg/controller/config/process"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/target"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/rules"
)

// inventory returns the store behind data.inventory. It is built on first use,
// since few templates read it.
func (in *installation) inventory(set *rules.Set) func() storage.Store {
	return sync.OnceValue(func() storage.Store {
		root := map[string]any{}
		for _, o := range set.All() {
			if len(in.synced) > 0 && !in.synced[o.GroupVersionKind().GroupKind()] || in.excludes(process.Sync, &o.Unstructured) {
				continue
			}
			_, path, _, err := (&target.K8sValidationTarget{}).ProcessData(&o.Unstructured)
			if err != nil {
				continue
			}
			parent := root
			for _, key := range path[:len(path)-1] {
				child, ok := parent[key].(map[string]any)
				if !ok {
					child = map[string]any{}
					parent[key] = child
				}
				parent = child
			}
			parent[path[len(path)-1]] = admit.WithoutSecrets(kube.Defaulted(o))
		}
		return inmem.NewFromObjectWithOpts(map[string]any{"inventory": root}, inmem.OptReturnASTValuesOnRead(true))
	})
}
