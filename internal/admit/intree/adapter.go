package intree

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"
	"k8s.io/client-go/tools/cache"
	api "k8s.io/kubernetes/pkg/apis/core"
	apiv1 "k8s.io/kubernetes/pkg/apis/core/v1"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

// step is a mutator that edits a pod in the server's internal form. It returns
// who to report the change by, and whether it may have changed anything.
type step func(ctx context.Context, req *admit.Request, pod *api.Pod) (out admit.Outcome, by string, changed bool)

func (step) Hook() admit.Hook { return admit.Hook{Phase: admit.InTree} }

func (s step) Mutate(ctx context.Context, req *admit.Request) admit.Mutation {
	if req.Pod == nil {
		return admit.Mutation{}
	}
	pod := internalPod(req.Pod)
	out, by, changed := s(ctx, req, pod)
	if !changed {
		return admit.Mutation{Outcome: out}
	}
	versioned := &corev1.Pod{}
	_ = apiv1.Convert_core_Pod_To_v1_Pod(pod, versioned, nil) // pods always convert
	return admit.Mutation{Outcome: out, Pod: versioned, By: by}
}

// internalPod returns a copy that shares nothing with pod.
func internalPod(pod *corev1.Pod) *api.Pod {
	internal := &api.Pod{}
	_ = apiv1.Convert_v1_Pod_To_core_Pod(pod.DeepCopy(), internal, nil) // pods always convert
	return internal
}

func refusal(stage result.Stage, rule string, err error) admit.Outcome {
	if err == nil {
		return admit.Outcome{}
	}
	field := map[result.Stage]string{
		result.StageServiceAccount: "spec.serviceAccountName", result.StagePriority: "spec.priorityClassName", result.StageRuntimeClass: "spec.runtimeClassName",
	}[stage]
	return admit.Outcome{Findings: []result.Finding{{
		Stage: stage, Severity: result.Error, Rule: rule, Message: err.Error(), Violations: []result.Violation{{Reason: result.Invalid, Field: field}},
	}}}
}

// fill decodes objects into an informer's store, through prepare if given.
func fill[T any](store cache.Store, objects []*manifest.Object, prepare func(*T) *T) error {
	for _, o := range objects {
		typed := new(T)
		if err := o.Decode(typed); err != nil {
			return err
		}
		if prepare != nil {
			typed = prepare(typed)
		}
		if err := store.Add(typed); err != nil {
			return o.Errorf(nil, "%w", err)
		}
	}
	return nil
}

// emptyCluster answers the live look-up that a plugin makes when its informer
// lacks an object.
func emptyCluster() *fake.Clientset {
	client := &fake.Clientset{}
	client.AddReactor("get", "*", func(action clienttesting.Action) (bool, runtime.Object, error) {
		get, _ := action.(clienttesting.GetAction)
		return true, nil, apierrors.NewNotFound(action.GetResource().GroupResource(), get.GetName())
	})
	return client
}
