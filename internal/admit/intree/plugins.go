// Package intree runs the API server's own pod plugins: NamespaceLifecycle,
// LimitRanger, ServiceAccount, Priority, DefaultTolerationSeconds,
// DefaultStorageClass, RuntimeClass and, for a managed cluster, ExtendedResourceToleration. Their informers are
// filled from the rules and never started.
package intree

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	"k8s.io/client-go/informers"
	api "k8s.io/kubernetes/pkg/apis/core"
	schedulinghelpers "k8s.io/kubernetes/pkg/apis/scheduling/v1"
	"k8s.io/kubernetes/plugin/pkg/admission/defaulttolerationseconds"
	"k8s.io/kubernetes/plugin/pkg/admission/priority"
	"k8s.io/kubernetes/plugin/pkg/admission/runtimeclass"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// New returns the plugins in the server's order.
func New(set *rules.Set) (admit.Engine, error) {
	ranges, err := loadLimitRanges(set)
	if err != nil {
		return admit.Engine{}, err
	}
	p, err := loadPlugins(set)
	if err != nil {
		return admit.Engine{}, err
	}
	mutators := []admit.Mutator{namespaceGate{}, ranges, step(p.routine), findDefaultClass(set)}
	if isManaged(set) {
		devices, err := tolerateDevices()
		if err != nil {
			return admit.Engine{}, err
		}
		mutators = append(mutators, devices)
	}
	return admit.Engine{Mutators: append(mutators, step(p.applyRuntimeClass)), Validators: []admit.Validator{ranges, p}}, nil
}

type plugins struct {
	rules           *rules.Set
	knownAccounts   accounts
	assumedAccounts accounts
	priority        *priority.Plugin
	tolerations     *defaulttolerationseconds.Plugin
	runtimeClass    *runtimeclass.RuntimeClass
}

func loadPlugins(set *rules.Set) (*plugins, error) {
	client := emptyCluster()
	factory := informers.NewSharedInformerFactory(client, 0)
	p := &plugins{
		rules:           set,
		knownAccounts:   newAccounts(),
		assumedAccounts: newAccounts(),
		priority:        priority.NewPlugin(),
		tolerations:     defaulttolerationseconds.NewDefaultTolerationSeconds(),
		runtimeClass:    runtimeclass.NewRuntimeClass(),
	}
	p.tolerations.InspectFeatureGates(utilfeature.DefaultFeatureGate) // builds the tolerations
	p.priority.SetExternalKubeInformerFactory(factory)
	p.runtimeClass.SetExternalKubeClientSet(client)
	p.runtimeClass.SetExternalKubeInformerFactory(factory)

	classes := factory.Scheduling().V1().PriorityClasses().Informer().GetStore()
	for _, class := range schedulinghelpers.SystemPriorityClasses() {
		if err := classes.Add(defaultedClass(class)); err != nil {
			return nil, err
		}
	}
	if err := fill(classes, set.OfKind(schedulingv1.GroupName, "PriorityClass"), defaultedClass); err != nil {
		return nil, err
	}
	if err := fill[corev1.ServiceAccount](p.knownAccounts.store, set.OfKind("", "ServiceAccount"), nil); err != nil {
		return nil, err
	}
	runtimes := factory.Node().V1().RuntimeClasses().Informer().GetStore()
	return p, fill[nodev1.RuntimeClass](runtimes, set.OfKind(nodev1.GroupName, "RuntimeClass"), nil)
}

// routine runs the three plugins whose changes every pod undergoes.
func (p *plugins) routine(ctx context.Context, req *admit.Request, pod *api.Pod) (admit.Outcome, string, bool) {
	out := p.applyAccount(ctx, req, pod)
	attributes := req.Attributes(pod)
	class := pod.Spec.PriorityClassName
	if class != "" && !strings.HasPrefix(class, "system-") && p.assumed(schedulingv1.GroupName, "PriorityClass", class) {
		out.Assumptions = append(out.Assumptions, fmt.Sprintf("PriorityClass %q is assumed to exist", class))
	} else {
		out.Add(refusal(result.StagePriority, class, p.priority.Admit(ctx, attributes, nil)))
	}
	out.Add(refusal(result.StageValidation, "", p.tolerations.Admit(ctx, attributes, nil)))
	return out, "", true
}

func (p *plugins) assumed(group, kind, name string) bool {
	return !p.rules.Snapshot && p.rules.Get(group, kind, "", name) == nil
}

func (p *plugins) applyRuntimeClass(ctx context.Context, req *admit.Request, pod *api.Pod) (admit.Outcome, string, bool) {
	if pod.Spec.RuntimeClassName == nil {
		return admit.Outcome{}, "", false
	}
	name := *pod.Spec.RuntimeClassName
	if p.assumed(nodev1.GroupName, "RuntimeClass", name) {
		return admit.Outcome{Assumptions: []string{fmt.Sprintf("RuntimeClass %q is assumed to exist, with no overhead or placement of its own", name)}}, "", false
	}
	return refusal(result.StageRuntimeClass, name, p.runtimeClass.Admit(ctx, req.Attributes(pod), nil)), "RuntimeClass " + name, true
}

// Validate catches an overhead that no runtime class accounts for.
func (p *plugins) Validate(ctx context.Context, req *admit.Request) admit.Outcome {
	if req.Pod == nil || req.Pod.Spec.Overhead == nil {
		return admit.Outcome{}
	}
	var name string
	if class := req.Pod.Spec.RuntimeClassName; class != nil {
		if name = *class; p.rules.Get(nodev1.GroupName, "RuntimeClass", "", name) == nil {
			return admit.Outcome{}
		}
	}
	return refusal(result.StageRuntimeClass, name, p.runtimeClass.Validate(ctx, req.Attributes(internalPod(req.Pod)), nil))
}

func defaultedClass(class *schedulingv1.PriorityClass) *schedulingv1.PriorityClass {
	class = class.DeepCopy()
	schedulinghelpers.SetDefaults_PriorityClass(class)
	return class
}
