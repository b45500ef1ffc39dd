package check

import (
	"context"
	"fmt"
	"slices"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/admit/quota"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/predict"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
)

// admitClaims takes the volume claims that a pod cannot do without through the
// chain: those that a controller or an operator makes for it, and those among the
// inputs that it mounts by name.
func (cl *Cluster) admitClaims(ctx context.Context, pod *Pod) {
	namespace := pod.Admitted.Namespace.Name
	controller := func(name string) *authenticationv1.UserInfo {
		return request.ServiceAccount(metav1.NamespaceSystem, name)
	}
	add := func(volume string, scope quota.ClaimScope, o *manifest.Object, a *admit.Admitted) {
		if a.Claim != nil {
			pod.claims.Add(cl.aboutClaim(a, o, volume, scope, pod.Spawned != nil && scope == quota.PerReplica))
			pod.demand.Claims = append(pod.demand.Claims, quota.Claim{PersistentVolumeClaim: a.Claim, Scope: scope})
		}
	}
	create := func(volume string, scope quota.ClaimScope, user *authenticationv1.UserInfo, claim *corev1.PersistentVolumeClaim) {
		o := manifest.New(map[string]any{}, result.Origin{})
		_ = manifest.Convert(claim, &o.Object) // API types always convert
		o.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaim"))
		o.SetNamespace(namespace)
		add(volume, scope, o, cl.Chain.Admit(ctx, admit.Request{Namespace: pod.Admitted.Namespace, User: user, Spawned: true}, o.Object))
	}

	var templates map[string]*corev1.PersistentVolumeClaim
	if pod.Spawned != nil {
		for _, claim := range pod.Spawned.Claims {
			create(volumeOf(pod.Admitted.Pod, claim.Name), quota.PerReplica, pod.Admitted.User, claim)
		}
	} else if len(pod.ancestors) > 0 {
		templates = predict.StatefulClaims(pod.ancestors[0].Object)
	}
	for _, volume := range pod.Admitted.Pod.Spec.Volumes {
		if claim := templates[volume.Name]; claim != nil {
			create(volume.Name, quota.PerReplica, controller("statefulset-controller"), claim)
		} else if claim := predict.EphemeralClaim(pod.Admitted.Pod, volume); claim != nil {
			create(volume.Name, quota.PerPod, controller("ephemeral-volume-controller"), claim)
		} else if named := volume.PersistentVolumeClaim; named != nil {
			// One that only the rules hold exists already. One of an app that is rendered only
			// in part may have blanks, and that app is reported by itself.
			o := cl.Rules.Get("", "PersistentVolumeClaim", namespace, named.ClaimName)
			if i := slices.IndexFunc(cl.inputs, func(in input) bool { return in.object == o }); i >= 0 && !cl.inputs[i].app.Incomplete() {
				cl.inputs[i].app.Complete()
				pod.needsOtherApp = pod.needsOtherApp || cl.inputs[i].app != pod.App
				add(volume.Name, quota.Shared, o, cl.submit(ctx, cl.inputs[i].app, o))
			}
		}
	}
}

// volumeOf names the volume that mounts a claim, or gives the claim's own name.
func volumeOf(pod *corev1.Pod, claim string) string {
	for _, volume := range pod.Spec.Volumes {
		if volume.PersistentVolumeClaim != nil && volume.PersistentVolumeClaim.ClaimName == claim {
			return volume.Name
		}
	}
	return claim
}

// aboutClaim restates what admission said of a claim as findings of the pod that needs
// it. Of one that an operator makes, little but the size and class is known.
func (cl *Cluster) aboutClaim(a *admit.Admitted, claim *manifest.Object, volume string, scope quota.ClaimScope, byOperator bool) admit.Outcome {
	out := admit.Outcome{Assumptions: a.Assumptions}
	for _, f := range cl.doubtCurable(a.Findings, nil) {
		switch rule := cl.Chain.Rules().Behind(f); {
		case f.Stage == result.StageValidation && scope != quota.Shared:
			continue // its template has been validated
		case f.Stage == result.StageValidation:
			path, _ := fieldpath.Parse(f.Path) // an unreadable one stands for the claim's first line
			f.Origin, f.Path = claim.Locate(path), ""
		case f.Stage == result.StageQuota && scope == quota.PerReplica:
			continue // it outlives the pod and may exist already, so it is left to Capacity
		case byOperator && f.Severity == result.Error && rule.Reads.HasAny("labels", "annotations"):
			f.Severity, f.Hint, f.Violations = result.Undecided, "it may say: "+f.Message, nil
			f.Message = fmt.Sprintf("its answer depends on the labels or annotations of claim %s, which podtailor knows only in part", claim.GetName())
		case f.Severity == result.Error && a.Claim.Spec.StorageClassName == nil && (rule.Own.Names("storageClass") || rule.Shared.Names("storageClass")):
			out.Assumptions = append(out.Assumptions, "no default StorageClass is among the rules, so a claim that names no class is assumed to get none")
		}
		f.Object, f.Mentions, f.Violations = claim.Ref(), nil, slices.Clone(f.Violations)
		for i := range f.Violations {
			f.Violations[i].Field, f.Violations[i].Path = fieldpath.Keys("spec", "volumes").Named(volume).String(), ""
		}
		out.Findings = append(out.Findings, f)
	}
	return out
}
