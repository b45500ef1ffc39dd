package explain

import (
	"context"
	"slices"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/producer/settings"
	"podtailor.dev/podtailor/internal/result"
)

// field is one field of a container, or of the pod, whose setting is asked for.
type field struct {
	pod       *check.Pod
	container string
	path      fieldpath.Path
	// into takes the answer. It is nil for a field that is only prepared for.
	into *[]result.FieldSetting
}

var (
	imagePath       = fieldpath.Keys("image")
	securityPath    = fieldpath.Keys("securityContext")
	podSecurityPath = fieldpath.Keys("spec", "securityContext")
	// podPaths are the fields of a pod that a refusal may be about, and fix can set.
	podPaths = []fieldpath.Path{
		podSecurityPath, fieldpath.Keys("spec", "tolerations"), fieldpath.Keys("spec", "imagePullSecrets"),
		fieldpath.Keys("metadata", "labels"), fieldpath.Keys("metadata", "annotations"),
	}
)

// allFields lists the fields that explain gives for every pod, and those of the pod
// that its errors are about.
func allFields(pod *check.Pod) (fields []field) {
	for _, c := range pod.Result.Containers {
		fields = append(fields, field{pod, c.Name, imagePath, &pod.Result.Fields}, field{pod, c.Name, securityPath, &pod.Result.Fields})
	}
	for _, name := range placementFields {
		fields = append(fields, field{pod: pod, path: fieldpath.Keys("spec", name)})
	}
	for _, path := range podPaths {
		name := path[1].Key
		if name == "securityContext" || !slices.Contains(placementFields, name) && slices.ContainsFunc(pod.Result.Findings, func(f result.Finding) bool { return asksFor(f, name) }) {
			fields = append(fields, field{pod, "", path, &pod.Result.Fields})
		}
	}
	return fields
}

// asksFor reports whether a finding is an error that one field of a pod might cure.
// Other rules than these only say that a field is invalid.
func asksFor(f result.Finding, name string) bool {
	return f.Severity == result.Error && f.Waived == "" && f.CausedBy == nil && f.About(name) &&
		(f.Stage.IsPolicy() || f.Stage == result.StagePodSecurity || f.Stage == result.StageScheduler)
}

// askedFields lists the fields that the errors of a run ask to change.
func askedFields(ctx context.Context, run *check.Run) (fields []field) {
	for _, pod := range run.Pods {
		for i := range pod.Result.Findings {
			fields = append(fields, curingFields(ctx, pod, &pod.Result.Findings[i])...)
		}
	}
	return append(fields, heavyFields(run)...)
}

// curingFields lists the fields, other than resources, that a finding asks to change.
func curingFields(ctx context.Context, pod *check.Pod, f *result.Finding) (fields []field) {
	for _, path := range []fieldpath.Path{imagePath, securityPath} {
		if !asksFor(*f, path[0].Key) {
			continue
		}
		names := result.ContainersOf(f.Violations)
		if f.Stage.IsPolicy() {
			names = pod.Guilty(ctx, *f, path[0].Key)
		}
		for _, name := range names {
			fields = append(fields, field{pod, name, path, &f.Settings})
		}
	}
	for _, path := range podPaths {
		// Pod Security names the fields, and some are only a container's.
		onPod := f.Stage != result.StagePodSecurity || slices.ContainsFunc(f.Violations, func(v result.Violation) bool {
			return v.Container == "" || slices.Contains([]string{"securityContext.runAsNonRoot", "securityContext.seccompProfile.type"}, v.Field)
		})
		// A policy may read labels only to choose its pods.
		if asksFor(*f, path[1].Key) && onPod && (path[0].Key != "metadata" || len(fields) == 0 && !f.About("resources") && readsPod(pod, *f)) {
			fields = append(fields, field{pod, "", path, &f.Settings})
		}
	}
	return fields
}

// readsPod reports whether a refusal may be of the pod's metadata. A policy that refuses
// a workload, and speaks of neither pods nor templates, reads the workload's own.
func readsPod(pod *check.Pod, f result.Finding) bool {
	rule := admit.Rules{pod.Cluster.Chain.Rules().Behind(f)}
	return f.Object.Kind == "" || f.Object.Kind == "Pod" || rule.Name("pod") || rule.Name("template")
}

// heavyFields lists the resources of the containers that capacity errors name.
func heavyFields(run *check.Run) (fields []field) {
	for j := range run.Result.Findings {
		f := &run.Result.Findings[j]
		for _, share := range f.Heaviest {
			if i := slices.IndexFunc(run.Pods, func(p *check.Pod) bool {
				return p.Result.Name == share.Pod && p.Result.Namespace == f.Namespace && p.Result.Cluster == f.Cluster
			}); i >= 0 && f.Waived == "" {
				fields = append(fields, field{run.Pods[i], share.Container, settings.Resources, &f.Settings})
			}
		}
	}
	return fields
}

func (e *explainer) controlsOf(fields []field) (controls []control) {
	for _, f := range fields {
		controls = append(controls, e.controlOf(f.pod, f.container, f.path))
	}
	return controls
}

// answer gives each field its setting, once the charts have been asked about them.
func (e *explainer) answer(ctx context.Context, fields []field) {
	for i, c := range e.controlsOf(fields) {
		f := fields[i]
		if f.into == nil {
			continue
		}
		out := result.FieldSetting{Container: f.container, Field: f.path[len(f.path)-1].Key, Setting: *e.setting(ctx, c)}
		for container := range result.Containers(&f.pod.Admitted.Pod.Spec) {
			if container.Name == f.container && slices.Equal(f.path, imagePath) {
				out.Image = container.Image
			}
		}
		*f.into = append(*f.into, out)
	}
}
