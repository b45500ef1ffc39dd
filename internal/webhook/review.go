package webhook

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtailor.dev/podtailor/internal/profile"
)

// Cluster is what a review needs to know. Each method answers from memory.
type Cluster interface {
	// Synced reports whether the other answers are complete.
	Synced() bool
	Profiles() *profile.Set
	Namespace(ctx context.Context, name string) profile.Namespace
	LimitRanges(ctx context.Context, namespace string) []*corev1.LimitRange
}

// namespaceWait is how long a pod waits for its brand-new namespace to reach the
// cache, when a profile depends on the namespace's labels.
const namespaceWait = 500 * time.Millisecond

// review always allows the request.
func (h *Handler) review(ctx context.Context, req *request) (response *admissionv1.AdmissionResponse, result string) {
	failOpen := func(cause error, details ...any) {
		h.log.Error("pod admitted unchanged", append(details, "namespace", req.Namespace, "name", req.Name, "uid", req.UID, "error", cause)...)
		response = &admissionv1.AdmissionResponse{UID: req.UID, Allowed: true, Warnings: []string{
			"podtailor: no profile was applied to this pod: " + cause.Error(),
		}}
		result = resultFailed
	}
	defer func() {
		if cause := recover(); cause != nil {
			failOpen(errors.New("the webhook has a bug; see its log"), "panic", fmt.Sprint(cause), "stack", string(debug.Stack()))
		}
	}()
	response = &admissionv1.AdmissionResponse{UID: req.UID, Allowed: true}
	result, err := h.mutate(ctx, req, response)
	if err != nil {
		failOpen(err)
	}
	return response, result
}

func (h *Handler) mutate(ctx context.Context, req *request, response *admissionv1.AdmissionResponse) (string, error) {
	// The configuration says all this too, but anyone with the right can edit it.
	pods := metav1.GroupVersionResource{Version: "v1", Resource: "pods"}
	if req.Operation != admissionv1.Create || req.Resource != pods || req.SubResource != "" {
		return resultSkipped, nil
	}
	if req.Pod == nil {
		return "", errors.New("the request holds no pod")
	}
	pod := req.Pod.content()
	if h.exempt(pod, req.Namespace) {
		return resultSkipped, nil
	}
	if !h.cluster.Synced() {
		return "", errors.New("the webhook has not read the profiles yet")
	}

	selected, undecided := h.selectProfiles(ctx, pod, req.Namespace)
	for _, p := range undecided {
		response.Warnings = append(response.Warnings,
			fmt.Sprintf("podtailor: %s was not applied: the labels of namespace %q are not known yet", p.Ref, req.Namespace))
	}
	applied := profile.Apply(pod, selected, profile.Options{LimitRanges: h.cluster.LimitRanges(ctx, req.Namespace)})
	for _, warning := range applied.Warnings {
		response.Warnings = append(response.Warnings, "podtailor: "+warning.Message)
	}
	h.metrics.warnings.Add(float64(len(response.Warnings)))
	if len(applied.Changes) == 0 {
		return resultUnchanged, nil
	}
	patch, err := patchBetween(pod, applied.Pod)
	if err != nil {
		return "", err
	}
	response.Patch, response.PatchType = patch, new(admissionv1.PatchTypeJSONPatch)
	h.log.Debug("pod patched", "namespace", req.Namespace, "name", req.Name, "uid", req.UID, "changes", applied.Changes)
	return resultPatched, nil
}

func (h *Handler) exempt(pod map[string]any, namespace string) bool {
	return namespace == h.namespace || profile.Exempt(pod, namespace)
}

func (h *Handler) selectProfiles(ctx context.Context, pod map[string]any, namespace string) (selected, undecided []*profile.Profile) {
	set, ownerKinds := h.cluster.Profiles(), profile.OwnerKinds(pod)
	for deadline := time.Now().Add(namespaceWait); ; time.Sleep(5 * time.Millisecond) {
		selected, undecided = set.Select(pod, ownerKinds, h.cluster.Namespace(ctx, namespace))
		if len(undecided) == 0 || time.Now().After(deadline) {
			return selected, undecided
		}
	}
}
