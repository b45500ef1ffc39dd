// Package predict turns an admitted object into what its controller creates:
// pods, or the ReplicaSet or Job that leads to them. It knows the built-in
// workloads; package producer knows the operators.
package predict

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	daemonutil "k8s.io/kubernetes/pkg/controller/daemon/util"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
)

// Placeholders for what a controller derives from a template's hash or the
// clock. They are as long as the real ones, since names have limits.
const (
	templateHash  = "xxxxxxxxxx"
	scheduledTime = "00000000"
)

// Child is what a controller creates for its owner.
type Child struct {
	Object map[string]any
	// User is the controller's service account.
	User  *authenticationv1.UserInfo
	Count result.Count
	// Surge is how far a rollout may exceed the count.
	Surge intstr.IntOrString
	// Transient pods run to completion.
	Transient bool
}

// TemplatePath is where a built-in workload keeps its pod's metadata and spec.
func TemplatePath(kind string) fieldpath.Path {
	switch kind {
	case "Pod":
		return nil
	case "CronJob":
		return fieldpath.Keys("spec", "jobTemplate", "spec", "template")
	}
	return fieldpath.Keys("spec", "template")
}

// ChildOf returns what the controller of a decoded, defaulted workload creates.
func ChildOf(owner *unstructured.Unstructured) (Child, error) {
	switch owner.GetKind() {
	case "Deployment":
		return as(owner, "deployment-controller", ofDeployment)
	case "ReplicaSet":
		return as(owner, "replicaset-controller", ofReplicaSet)
	case "ReplicationController":
		return as(owner, "replication-controller", ofReplicationController)
	case "StatefulSet":
		return as(owner, "statefulset-controller", ofStatefulSet)
	case "DaemonSet":
		return as(owner, "daemon-set-controller", ofDaemonSet)
	case "Job":
		return as(owner, "job-controller", ofJob)
	case "CronJob":
		return as(owner, "cronjob-controller", ofCronJob)
	}
	return Child{}, fmt.Errorf("%s is no built-in workload", owner.GetKind())
}

type object interface {
	metav1.Object
	runtime.Object
}

func as[T any](owner *unstructured.Unstructured, controller string, create func(*T) (object, Child)) (Child, error) {
	typed := new(T)
	if err := manifest.Convert(owner.Object, typed); err != nil {
		return Child{}, err
	}
	made, child := create(typed)
	made.SetNamespace(owner.GetNamespace())
	made.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(owner, owner.GroupVersionKind())})
	if made.GetName() == "" {
		prefix := owner.GetName() + "-"
		made.SetGenerateName(prefix[:min(len(prefix), validation.DNS1123SubdomainMaxLength)])
	}
	child.User = request.ServiceAccount(metav1.NamespaceSystem, controller)
	err := manifest.Convert(made, &child.Object)
	return child, err
}

func podOf(t *corev1.PodTemplateSpec, labels map[string]string) *corev1.Pod {
	return &corev1.Pod{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{Labels: merged(t.Labels, labels), Annotations: t.Annotations, Finalizers: t.Finalizers},
		Spec:       t.Spec,
	}
}

func merged(base, more map[string]string) map[string]string {
	out := map[string]string{}
	maps.Copy(out, base)
	maps.Copy(out, more)
	return out
}

func replicas(n *int32) result.Count { return result.Exactly(int64(max(*n, 0))) }

func ofDeployment(d *appsv1.Deployment) (object, Child) {
	hash := map[string]string{appsv1.DefaultDeploymentUniqueLabelKey: templateHash}
	name := d.Name[:min(len(d.Name), validation.DNS1123SubdomainMaxLength-len("-"+templateHash))]
	set := &appsv1.ReplicaSet{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "ReplicaSet"},
		ObjectMeta: metav1.ObjectMeta{Name: name + "-" + templateHash, Labels: merged(d.Spec.Template.Labels, hash), Annotations: d.Annotations},
		Spec:       appsv1.ReplicaSetSpec{Replicas: d.Spec.Replicas, MinReadySeconds: d.Spec.MinReadySeconds, Selector: d.Spec.Selector, Template: d.Spec.Template},
	}
	set.Spec.Template.Labels = set.Labels
	if selector := set.Spec.Selector; selector != nil {
		selector.MatchLabels = merged(selector.MatchLabels, hash)
	}
	child := Child{Count: replicas(d.Spec.Replicas)}
	if rolling := d.Spec.Strategy.RollingUpdate; rolling != nil && rolling.MaxSurge != nil {
		child.Surge = *rolling.MaxSurge
	}
	return set, child
}

func ofReplicaSet(set *appsv1.ReplicaSet) (object, Child) {
	return podOf(&set.Spec.Template, nil), Child{Count: replicas(set.Spec.Replicas)}
}

func ofReplicationController(rc *corev1.ReplicationController) (object, Child) {
	if rc.Spec.Template == nil {
		rc.Spec.Template = &corev1.PodTemplateSpec{}
	}
	return podOf(rc.Spec.Template, nil), Child{Count: replicas(rc.Spec.Replicas)}
}

func ofStatefulSet(set *appsv1.StatefulSet) (object, Child) {
	ordinal := "0"
	if set.Spec.Ordinals != nil {
		ordinal = strconv.Itoa(int(set.Spec.Ordinals.Start))
	}
	name := set.Name + "-" + ordinal
	pod := podOf(&set.Spec.Template, map[string]string{
		appsv1.StatefulSetPodNameLabel:        name,
		appsv1.PodIndexLabel:                  ordinal,
		appsv1.ControllerRevisionHashLabelKey: set.Name + "-" + templateHash,
	})
	pod.Name, pod.GenerateName = name, set.Name+"-"
	pod.Spec.Hostname, pod.Spec.Subdomain = name, set.Spec.ServiceName

	// A claim's volume comes first, and replaces a template volume of its name.
	var volumes []corev1.Volume
	claimed := map[string]bool{}
	for _, claim := range set.Spec.VolumeClaimTemplates {
		source := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name + "-" + name}
		volumes = append(volumes, corev1.Volume{Name: claim.Name, VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: source}})
		claimed[claim.Name] = true
	}
	for _, volume := range pod.Spec.Volumes {
		if !claimed[volume.Name] {
			volumes = append(volumes, volume)
		}
	}
	pod.Spec.Volumes = volumes
	return pod, Child{Count: replicas(set.Spec.Replicas)}
}

// ofDaemonSet leaves out the affinity that pins each pod to its node, and the
// count open: both depend on the nodes.
func ofDaemonSet(set *appsv1.DaemonSet) (object, Child) {
	template := daemonutil.CreatePodTemplate(set.Spec.Template, new(int64(1)), templateHash)
	child := Child{Count: result.Count{Min: 1}}
	if rolling := set.Spec.UpdateStrategy.RollingUpdate; rolling != nil && rolling.MaxSurge != nil {
		child.Surge = *rolling.MaxSurge
	}
	return podOf(&template, nil), child
}

func ofJob(job *batchv1.Job) (object, Child) {
	pod := podOf(&job.Spec.Template, nil)
	pod.Finalizers = append(pod.Finalizers, batchv1.JobTrackingFinalizer)
	if mode := job.Spec.CompletionMode; mode != nil && *mode == batchv1.IndexedCompletion {
		const key, variable = batchv1.JobCompletionIndexAnnotation, "JOB_COMPLETION_INDEX"
		pod.Labels[key], pod.Annotations = "0", merged(pod.Annotations, map[string]string{key: "0"})
		pod.Spec.Hostname = job.Name + "-0"
		for c := range result.Containers(&pod.Spec) {
			if slices.ContainsFunc(c.Env, func(e corev1.EnvVar) bool { return e.Name == variable }) {
				continue
			}
			c.Env = append(c.Env, corev1.EnvVar{Name: variable, ValueFrom: &corev1.EnvVarSource{
				FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.labels['" + key + "']"},
			}})
		}
	}
	return pod, Child{Count: running(&job.Spec), Transient: true}
}

// running is how many of a Job's pods run at once.
func running(spec *batchv1.JobSpec) result.Count {
	n := int32(1)
	if spec.Parallelism != nil {
		n = *spec.Parallelism
	}
	if spec.Completions != nil {
		n = min(n, *spec.Completions)
	}
	count := replicas(&n)
	if spec.Suspend != nil && *spec.Suspend {
		count.Min = 0
	}
	return count
}

// ofCronJob counts one run at a time, though runs may be allowed to overlap.
func ofCronJob(cron *batchv1.CronJob) (object, Child) {
	template := cron.Spec.JobTemplate
	job := &batchv1.Job{
		TypeMeta:   metav1.TypeMeta{APIVersion: "batch/v1", Kind: "Job"},
		ObjectMeta: metav1.ObjectMeta{Name: cron.Name + "-" + scheduledTime, Labels: template.Labels, Annotations: template.Annotations},
		Spec:       template.Spec,
	}
	return job, Child{Count: result.Count{Max: running(&template.Spec).Max}, Transient: true}
}
