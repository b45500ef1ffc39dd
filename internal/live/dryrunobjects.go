package live

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
)

var errNotServed = errors.New("the cluster does not serve its kind")

// sendObject sends an object as the creation or the update that it would be.
func (c *Client) sendObject(ctx context.Context, d check.Deployed, deletedFirst bool) error {
	objects, served := c.resource(d.Object.GroupVersionKind(), d.Object.GetNamespace())
	if !served {
		return errNotServed
	}
	existing, err := c.metadataOf(ctx, d.Object)
	if err != nil {
		return err
	}
	content := d.Object.Object
	// An export from a cluster holds these.
	for _, key := range []string{"resourceVersion", "uid", "managedFields", "creationTimestamp", "generation"} {
		content = fieldpath.Keys("metadata", key).Delete(content)
	}
	object := &unstructured.Unstructured{Object: content}
	switch {
	case existing == nil && d.Object.GetKind() == "Pod":
		return nil // it is sent as a predicted pod
	case existing == nil:
		_, err = objects.Create(ctx, object, metav1.CreateOptions{DryRun: dryRun})
		return err
	case deletedFirst || isRecreated(d) || d.Object.GetKind() == "Secret":
		// A Secret's random values differ from one render to the next, and an update returns the real ones.
		return nil
	}
	manager, known := applier(existing)
	_, err = objects.Apply(ctx, object.GetName(), object, metav1.ApplyOptions{DryRun: dryRun, Force: true, FieldManager: manager})
	if known || !apierrors.IsInvalid(err) {
		return err
	}
	// Under a new manager, an apply keeps the fields that the user's own tool would
	// remove. A replacement keeps none, and the truth lies between the two.
	object = object.DeepCopy()
	object.SetResourceVersion(existing.ResourceVersion)
	if _, again := objects.Update(ctx, object, metav1.UpdateOptions{DryRun: dryRun}); again == nil {
		return nil
	}
	return err
}

// applier names the field manager that deploys an object by server-side apply, if one does.
func applier(existing *metav1.PartialObjectMetadata) (manager string, known bool) {
	for _, entry := range existing.ManagedFields {
		deploys := slices.Contains([]string{"helm", "kubectl", "argocd-controller", "kustomize-controller", "helm-controller"}, entry.Manager)
		if deploys && entry.Operation == metav1.ManagedFieldsOperationApply && entry.Subresource == "" {
			return entry.Manager, true
		}
	}
	return "podtailor", false
}

// isRecreated tells an object that its deploy tool deletes, where an update would fail.
func isRecreated(d check.Deployed) bool {
	return d.Hook || strings.Contains(source.Annotation(d.Object, "argocd.argoproj.io/sync-options"), "Force=true") ||
		strings.EqualFold(source.Annotation(d.Object, "kustomize.toolkit.fluxcd.io/force"), "enabled")
}

// objectRefused brings the server's answer on an object into the result.
func objectRefused(run *check.Run, d check.Deployed, err error) error {
	ref := d.Object.Ref()
	assume := func(what, why string) error {
		run.Result.Assumptions = result.Distinct(append(run.Result.Assumptions, fmt.Sprintf("the dry run gave no verdict on %s, since %s", what, why)))
		return nil
	}
	status, answered := errors.AsType[*apierrors.StatusError](err)
	switch {
	case errors.Is(err, errNotServed):
		return assume(ref.Kind+" objects", "the cluster does not serve them in "+ref.APIVersion+" yet")
	case !answered || apierrors.IsUnauthorized(err):
		return fmt.Errorf("dry-run %s: %w", ref, err)
	case isRBAC(err):
		return assume(ref.Kind+" objects", "RBAC forbids you to send them")
	case apierrors.IsNotFound(err) && status.ErrStatus.Details != nil && status.ErrStatus.Details.Kind == "namespaces":
		return assume(fmt.Sprintf("the objects of namespace %q", ref.Namespace), "it does not exist yet")
	case apierrors.IsNotFound(err), isPassing(err):
		return assume(ref.String(), "the server answered: "+err.Error())
	}
	f := Refusal(err.Error())
	f.Object, f.Message = ref, brief(d.Object, status)
	if strings.Contains(f.Message, "field is immutable") || strings.Contains(f.Message, "updates to statefulset spec") || strings.Contains(f.Message, "pod updates may not change") {
		f.Hint = "an update cannot change this, so the " + ref.Kind + " must be deleted first"
	}
	if len(d.Pods) == 0 {
		f.App, f.Cluster, f.At = d.App, d.Cluster, d.Object.Origin
		if !Explains(slices.DeleteFunc(slices.Clone(run.Result.Findings), func(other result.Finding) bool { return other.Object != ref }), f) {
			run.Result.Findings = append(run.Result.Findings, f)
		}
	}
	for _, pod := range d.Pods {
		if !Explains(pod.Result.Findings, f) {
			pod.Result.Findings = slices.Insert(pod.Result.Findings, 0, f)
			pod.Settle()
		}
	}
	return nil
}

// brief is the server's message without the values that it quotes whole: a pod
// template that is immutable, or anything of a Secret.
func brief(o *manifest.Object, status *apierrors.StatusError) string {
	message := status.Error()
	if o.GetKind() == "Secret" && StageOf(message) != result.StageQuota {
		return fmt.Sprintf("the server refused %s as %s; its message is left out, since it may quote a value", o.Ref(), status.ErrStatus.Reason)
	}
	if details := status.ErrStatus.Details; details != nil {
		for _, cause := range details.Causes {
			if len(cause.Message) > 200 && strings.HasSuffix(cause.Message, ": field is immutable") {
				message = strings.Replace(message, cause.Message, "field is immutable", 1)
			}
		}
	}
	return message
}
