// Package postrender applies profiles to the pod templates in manifests, for when
// the webhook cannot help: a policy refuses the workload itself, so no pod is ever
// made.
//
// Unlike the webhook, it excludes no namespace and knows no LimitRange.
package postrender

import (
	"cmp"
	"fmt"
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/memo"
	"podtailor.dev/podtailor/internal/profile"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
	"podtailor.dev/podtailor/internal/workspace"
)

// Renderer applies a set of profiles. It is safe for concurrent use.
type Renderer struct {
	profiles   []*profile.Profile
	namespaces map[string]profile.Namespace
	// sets holds the profiles as they stand in each default namespace.
	sets memo.Map[string, *profile.Set]
}

// Load reads the profiles in files and directories, and the Namespaces beside
// them. With no path, the renderer changes nothing.
func Load(files *workspace.Files, paths []string) (*Renderer, error) {
	set, err := rules.LoadAs("profiles", files, paths, "")
	if err != nil {
		return nil, err
	}
	r := &Renderer{}
	for _, o := range set.All() {
		if !profile.Is(o) {
			continue
		}
		p, err := profile.Read(o)
		if err != nil {
			return nil, err
		}
		r.profiles = append(r.profiles, p)
	}
	if len(paths) > 0 && len(r.profiles) == 0 {
		return nil, fmt.Errorf("read profiles %q: it holds no PodProfile or ClusterPodProfile", paths[0])
	}
	return r.Knowing(set.All()), nil
}

// Knowing returns a renderer that also knows the labels of the Namespaces among
// objects, as Stream knows those in its input.
func (r *Renderer) Knowing(objects []*manifest.Object) *Renderer {
	out := &Renderer{profiles: r.profiles, namespaces: map[string]profile.Namespace{}}
	maps.Copy(out.namespaces, r.namespaces)
	for _, o := range objects {
		if o.Group() == "" && o.GetKind() == "Namespace" {
			out.namespaces[o.GetName()] = profile.Namespace{Name: o.GetName(), Labels: o.GetLabels(), Known: true}
		}
	}
	return out
}

// Object returns o with the profiles applied to its pod template, or o itself
// when nothing changes. Objects and PodProfiles that name no namespace are in
// defaultNamespace.
func (r *Renderer) Object(o *manifest.Object, defaultNamespace string) (*manifest.Object, error) {
	out, _, err := r.in(defaultNamespace).object(o)
	return out, err
}

// run is a renderer at work in one default namespace.
type run struct {
	*Renderer
	namespace string
	set       *profile.Set
	used      map[result.Ref]bool
}

func (r *Renderer) in(namespace string) *run {
	namespace = cmp.Or(namespace, metav1.NamespaceDefault)
	set, _ := r.sets.Get(namespace, func() (_ *profile.Set, never error) {
		placed := make([]*profile.Profile, len(r.profiles))
		for i, p := range r.profiles {
			placed[i] = p.InNamespace(namespace)
		}
		return profile.NewSet(placed), nil
	})
	return &run{Renderer: r, namespace: namespace, set: set, used: map[result.Ref]bool{}}
}

func (r *run) object(o *manifest.Object) (*manifest.Object, []profile.Warning, error) {
	at, ownerKinds, isWorkload := template(o)
	value, _ := at.Get(o.Object)
	pod, isMap := value.(map[string]any)
	if !isWorkload || !isMap || len(r.profiles) == 0 {
		return o, nil, nil
	}
	name := o.InNamespace(r.namespace).GetNamespace()
	ns := r.namespaces[name]
	ns.Name = name
	selected, undecided := r.set.Select(pod, ownerKinds, ns)
	if len(undecided) > 0 {
		return nil, nil, fmt.Errorf("%s: whether %s selects it depends on the labels of namespace %q: put that Namespace beside the profile",
			o.Ref(), undecided[0].Ref, name)
	}
	for _, p := range selected {
		r.used[p.Ref] = true
	}
	applied := profile.Apply(pod, selected, profile.Options{Template: true})
	if len(applied.Changes) > 0 {
		o = o.With(at, applied.Pod)
	}
	return o, applied.Warnings, nil
}

// template says where a workload keeps its pod, and by which owner kinds the
// webhook would know that pod.
func template(o *manifest.Object) (at fieldpath.Path, ownerKinds []string, ok bool) {
	at, kind := fieldpath.Keys("spec", "template"), o.GetKind()
	switch (schema.GroupKind{Group: o.Group(), Kind: kind}).String() {
	case "Pod":
		return nil, profile.OwnerKinds(o.Object), true
	case "Deployment.apps":
		return at, []string{"ReplicaSet", kind}, true
	case "ReplicationController", "ReplicaSet.apps", "StatefulSet.apps", "DaemonSet.apps", "Job.batch":
		return at, []string{kind}, true
	case "CronJob.batch":
		return fieldpath.Keys("spec", "jobTemplate").Join(at), []string{"Job"}, true
	}
	return nil, nil, false
}
