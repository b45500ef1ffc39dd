package live

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/component-helpers/storage/volume"

	"podtailor.dev/podtailor/internal/admit/scheduler"
	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// storageState is what a cluster has for volume claims to be bound to.
type storageState struct {
	// claims are those of the pods' namespaces, by NAMESPACE/NAME.
	claims     map[string]*corev1.PersistentVolumeClaim
	volumes    map[string]*corev1.PersistentVolume
	classes    map[string]bool
	hasDefault bool
	// unclaimed holds the classes of the volumes that no claim has yet.
	unclaimed map[string]bool
}

func (c *Client) readStorage(ctx context.Context, pods []*check.Pod) (*storageState, error) {
	s := &storageState{map[string]*corev1.PersistentVolumeClaim{}, map[string]*corev1.PersistentVolume{}, map[string]bool{}, false, map[string]bool{}}
	for namespace := range byNamespace(pods) {
		if err := Each(ctx, c.Typed.CoreV1().PersistentVolumeClaims(namespace).List, metav1.ListOptions{}, func(claim *corev1.PersistentVolumeClaim) {
			s.claims[namespace+"/"+claim.Name] = claim
		}); err != nil {
			return nil, fmt.Errorf("list persistentvolumeclaims: %w", err)
		}
	}
	if err := Each(ctx, c.Typed.StorageV1().StorageClasses().List, metav1.ListOptions{}, func(class *storagev1.StorageClass) {
		s.classes[class.Name] = true
		s.hasDefault = s.hasDefault || class.Annotations["storageclass.kubernetes.io/is-default-class"] == "true" ||
			class.Annotations["storageclass.beta.kubernetes.io/is-default-class"] == "true"
	}); err != nil {
		return nil, fmt.Errorf("list storageclasses: %w", err)
	}
	if err := Each(ctx, c.Typed.CoreV1().PersistentVolumes().List, metav1.ListOptions{}, func(pv *corev1.PersistentVolume) {
		if s.volumes[pv.Name] = pv; pv.Status.Phase != corev1.VolumeBound {
			s.unclaimed[volume.GetPersistentVolumeClass(pv)] = true
		}
	}); err != nil {
		return nil, fmt.Errorf("list persistentvolumes: %w", err)
	}
	return s, nil
}

// warnOfClaims looks at the claims of each pod's first replica.
func (c *Client) warnOfClaims(ctx context.Context, pods []*check.Pod, set *rules.Set) error {
	pods = slices.DeleteFunc(slices.Clone(pods), func(pod *check.Pod) bool { return len(pod.Claims()) == 0 })
	if len(pods) == 0 {
		return nil
	}
	s, err := c.readStorage(ctx, pods)
	if err != nil {
		return err
	}
	for _, pod := range pods {
		for _, wanted := range pod.Claims() {
			claim := s.claims[pod.Result.Namespace+"/"+wanted.Name]
			if claim == nil {
				claim = wanted.Claim
			}
			switch {
			case claim == nil && pod.Spawned != nil: // its operator may make it
			case claim == nil:
				warn(pod, "persistentvolumeclaim %q is neither in the cluster nor among the inputs, and the pod stays pending without it", wanted.Name)
			case claim.Spec.VolumeName == "":
				s.warnOfClass(pod, wanted.Name, claim)
			default:
				if err := warnOfZone(ctx, pod, s.volumes[claim.Spec.VolumeName], set); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (s *storageState) warnOfClass(pod *check.Pod, name string, claim *corev1.PersistentVolumeClaim) {
	switch class := volume.GetPersistentVolumeClaimClass(claim); {
	case s.classes[class] || s.unclaimed[class] || pod.Awaits(storagev1.GroupName, "StorageClass", "", class) || pod.AwaitsAny("", "PersistentVolume"):
	case class != "":
		warn(pod, "persistentvolumeclaim %q asks for StorageClass %q, which the cluster lacks", name, class)
	case volume.PersistentVolumeClaimHasClass(claim):
		warn(pod, "persistentvolumeclaim %q asks for a volume with no class, and the cluster has none free", name)
	case !s.hasDefault && !pod.AwaitsAny(storagev1.GroupName, "StorageClass"):
		warn(pod, "persistentvolumeclaim %q names no StorageClass, and the cluster has no default one", name)
	}
}

// warnOfZone places a pod on the nodes that can reach its volume.
func warnOfZone(ctx context.Context, pod *check.Pod, pv *corev1.PersistentVolume, set *rules.Set) error {
	all := set.OfKind("", "Node")
	if pv == nil || pv.Spec.NodeAffinity == nil || pv.Spec.NodeAffinity.Required == nil || len(all) == 0 {
		return nil
	}
	selector := nodeaffinity.NewLazyErrorNodeSelector(pv.Spec.NodeAffinity.Required)
	near := slices.DeleteFunc(slices.Clone(all), func(o *manifest.Object) bool {
		matches, _ := selector.Match(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: o.GetName(), Labels: o.GetLabels()}}) // the server has validated it
		return !matches
	})
	nodes, err := scheduler.New(rules.New(near...))
	if err != nil {
		return err
	}
	if len(near) == 0 || result.Has(nodes.Validate(ctx, &pod.Admitted.Request).Findings, result.Error) {
		warn(pod, "no node that takes the pod can reach its PersistentVolume %s today, because of that volume's node affinity", pv.Name)
	}
	return nil
}
