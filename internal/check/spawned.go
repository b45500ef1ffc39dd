package check

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/predict"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// spawnedPods admits a custom resource, then the pods that its operator makes of it.
func (cl *Cluster) spawnedPods(ctx context.Context, owner *manifest.Object) (Judgement, func(fieldpath.Path) bool) {
	if owner.GetName() == "" && owner.GetGenerateName() != "" { // the operator sees it named
		owner = owner.With(fieldpath.Keys("metadata", "name"), owner.GetGenerateName()+kube.NameSuffix)
	}
	kind := owner.GroupVersionKind().GroupKind()
	if !cl.Catalogue.Takes(owner) {
		return Judgement{NotPredicted: !producer.MakesNoPods(kind) && !restricts(owner)}, nil
	}
	stored := cl.submit(ctx, owner)
	if cl.Rules.CRD(kind) == nil {
		stored.Assumptions = append(stored.Assumptions, fmt.Sprintf("the CRD of %s is not among the rules or inputs, and is assumed to accept it", owner.GetKind()))
	}
	// The operator sees the resource as mutated, pruned and defaulted.
	spawned := cl.Catalogue.Spawn(owner.Holding(stored.Object.Object))

	j := Judgement{Findings: spawned.Findings}
	for _, made := range spawned.Pods {
		pod := &Pod{Spawned: &made, ancestors: []*admit.Admitted{stored}}
		cl.admitSpawned(ctx, pod, made.Object)
		pod.Result.Name, pod.Result.Count, pod.Result.MadeBy = made.Name, made.Count, made.MadeBy
		if len(spawned.Pods) == 1 {
			pod.Result.Count = cl.autoscalers.Count(owner.Ref(), made.Count)
		}
		pod.demand.Surge = surge(made.Surge, pod.Result.Count)
		j.Pods = append(j.Pods, pod)
	}
	return j, spawned.LoopsAt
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

// admitSpawned admits content as the pod that an operator makes.
func (cl *Cluster) admitSpawned(ctx context.Context, pod *Pod, content map[string]any) {
	namespace := cl.Namespace(manifest.New(content, result.Origin{}).GetNamespace())
	req := admit.Request{Namespace: namespace, User: pod.Spawned.User, Spawned: true}
	pod.Submitted, pod.Admitted, pod.viaFindings = content, cl.Chain.Admit(ctx, req, content), nil
	if pod.Spawned.Via != "" && cl.policiesOnly != nil {
		pod.viaFindings = cl.judgeVia(ctx, req, pod.Spawned, content)
	}
}

// judgeVia finds the policies on pods that also refuse the workload between an
// operator and its pod, as Kyverno's autogen does. No default or webhook on the
// pod can cure those. Only the workload's template is known, so a policy that
// does not refuse that template as a pod has no say.
func (cl *Cluster) judgeVia(ctx context.Context, req admit.Request, made *producer.Pod, content map[string]any) []result.Finding {
	onTemplate := cl.policiesOnly.Admit(ctx, req, content).Findings
	onTemplate = slices.DeleteFunc(onTemplate, func(f result.Finding) bool { return f.Severity != result.Error || f.Stage == result.StageValidation })
	if len(onTemplate) == 0 {
		return nil
	}
	req.User = nil
	workload := manifest.New(predict.Around(made.Via, made.Name, content), result.Origin{})
	var findings []result.Finding
	for _, f := range cl.Chain.Admit(ctx, req, workload.Object).Findings {
		if f.Severity == result.Error && slices.ContainsFunc(onTemplate, func(t result.Finding) bool { return t.Stage == f.Stage && t.Rule == f.Rule }) {
			f.Object = workload.Ref()
			findings = append(findings, f)
		}
	}
	return findings
}
