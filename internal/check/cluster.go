package check

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/admit/inject"
	"podtailor.dev/podtailor/internal/admit/intree"
	"podtailor.dev/podtailor/internal/admit/podsecurity"
	"podtailor.dev/podtailor/internal/admit/profiles"
	"podtailor.dev/podtailor/internal/admit/quota"
	"podtailor.dev/podtailor/internal/admit/scheduler"
	"podtailor.dev/podtailor/internal/admit/unevaluated"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/postrender"
	"podtailor.dev/podtailor/internal/predict"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
	"podtailor.dev/podtailor/internal/source"
)

// Cluster is one cluster with the inputs applied to it. It is safe for
// concurrent use until its Checker runs again.
type Cluster struct {
	Name string
	// Rules holds the rules and every object of the cluster's apps.
	Rules     *rules.Set
	Chain     *admit.Chain
	Catalogue *producer.Catalogue
	Scheduler *scheduler.Scheduler

	checker *Checker
	// given is the rules without the inputs.
	given       *rules.Set
	producers   map[string]string
	assumptions []string
	// replacements say which inputs stand in the place of others.
	replacements []string
	inputs       []input
	// policiesOnly is the chain of validating policies, or nil without any.
	policiesOnly *admit.Chain
	// withoutProfiles is Chain without podtailor's webhook.
	withoutProfiles *admit.Chain
	quotas          *quota.Quotas
	unevaluated     *unevaluated.Validator
	namespaces      map[string]request.Namespace
	autoscalers     predict.Autoscalers
	targets         predict.Targets
	postRender      *postrender.Renderer
	// asked is what has been read of Rules. It is nil unless the cache is in use.
	asked  *rules.Questions
	keeper *keeper
	// isTrial marks the copy that judges a changed pod.
	isTrial  bool
	hasRules bool
}

// input is an object of an app, in its namespace.
type input struct {
	app    *source.App
	object *manifest.Object
}

// cluster takes the cluster's name, and then its former ones.
func (c *Checker) cluster(ctx context.Context, names []string, apps []*source.App) (*Cluster, error) {
	cl := &Cluster{Name: names[0], checker: c}
	if c.options.Inputs.Keep && len(c.options.PostRender) == 0 {
		cl.asked = &rules.Questions{}
	}
	cl.given, cl.producers = c.settingsFor(names)
	cl.replacements = slices.Clone(cl.given.Notes)
	if v := cl.given.KubeVersion; v != "" && !c.version.SameMinor(v) {
		cl.assumptions = append(cl.assumptions, fmt.Sprintf("the snapshot is of Kubernetes %s, but the check ran as %s", v, c.version))
	}
	var written []*manifest.Object
	for _, app := range apps {
		written = append(written, app.Objects...)
	}
	scopes := cl.given.With(written...)
	// One cluster's rules may lie in the repository, and must not count as manifests too.
	forOtherClusters := filesOf(c.clusterRules)
	for _, app := range apps {
		// Of two objects with one name in an app, only the later is deployed.
		objects := scopes.Place(app.Objects, app.Namespace)
		cl.replacements = append(cl.replacements, rules.Replacements(objects)...)
		for _, o := range rules.New(objects...).All() {
			if app.Name != "" || !forOtherClusters(o.Origin.File) {
				cl.inputs = append(cl.inputs, input{app, o})
			}
		}
	}
	err := cl.load(ctx, cl.applied(true))
	if deployed := cl.applied(false); err != nil && len(deployed) < len(cl.inputs) {
		// The fault may be in a rule that nothing deploys.
		cl.replacements = append(cl.replacements, fmt.Sprintf("the rules that no root deploys are left out, since one is faulty: %v", err))
		err = cl.load(ctx, deployed)
	}
	return cl, err
}

// load applies objects over the given rules, and starts the engines on them.
func (cl *Cluster) load(ctx context.Context, placed []*manifest.Object) error {
	cl.Rules, cl.namespaces = cl.given.With(placed...).Watched(cl.asked), map[string]request.Namespace{}
	cl.autoscalers = predict.FindAutoscalers(cl.Rules)
	cl.targets = predict.FindTargets(cl.Rules)
	cl.postRender = cl.checker.postRender.Knowing(placed)
	cl.hasRules = cl.given.KubeVersion != "" || len(cl.Rules.Watched(nil).OfKinds(restricts)) > 0
	if err := cl.loadNamespaces(); err != nil {
		return err
	}
	return cl.loadEngines(ctx)
}

// noRules is the assumption for a cluster without any.
func (cl *Cluster) noRules() string {
	const text = "no rules were given, so only validation ran"
	if cl.Name == "" {
		return text
	}
	return fmt.Sprintf("%s in cluster %q", text, cl.Name)
}

// restricts leaves out the webhook configurations that many charts install.
func restricts(kind schema.GroupKind) bool {
	return rules.IsRule(kind) && kind.Kind != "MutatingWebhookConfiguration" && kind.Kind != "ValidatingWebhookConfiguration"
}

func (cl *Cluster) loadNamespaces() error {
	// A Namespace among the inputs is applied over the cluster's, not in its place.
	for _, o := range slices.Concat(cl.given.OfKind("", "Namespace"), cl.Rules.OfKind("", "Namespace")) {
		namespace, ok := cl.namespaces[o.GetName()]
		if !ok {
			namespace = request.Namespace{Namespace: &corev1.Namespace{}, Known: true}
		}
		if err := kube.Stored(o, namespace.Namespace); err != nil {
			return err
		}
		cl.namespaces[o.GetName()] = namespace
	}
	return nil
}

// Namespace returns what is known of a namespace.
func (cl *Cluster) Namespace(name string) request.Namespace {
	if namespace, ok := cl.namespaces[name]; ok {
		return namespace
	}
	return request.UnknownNamespace(name)
}

// deploys tells the objects that the inputs will replace.
func (cl *Cluster) deploys() map[result.Ref]bool {
	refs := map[result.Ref]bool{}
	for _, in := range cl.inputs {
		refs[in.object.Ref().Unversioned()] = true
	}
	return refs
}

func (cl *Cluster) loadEngines(ctx context.Context) error {
	c, set := cl.checker, cl.Rules
	policies, err := c.policyEngines(ctx, cl.Name, set)
	if err != nil {
		return err
	}
	inTree, err := intree.New(set)
	if err != nil {
		return err
	}
	webhook, err := profiles.New(ctx, set)
	if err != nil {
		return err
	}
	if cl.Catalogue, err = producer.Load(set, cl.producers, c.options.Inputs.KubeVersion); err != nil {
		return err
	}
	if cl.quotas, err = quota.New(set, cl.deploys()); err != nil {
		return err
	}
	if cl.Scheduler, err = scheduler.New(set); err != nil {
		return err
	}
	if cl.unevaluated, err = unevaluated.New(set, cl.given, cl.Catalogue); err != nil {
		return err
	}
	server := kube.NewServer(set, c.version).Sharing(c.schemas)
	var validators []admit.Validator
	for _, engine := range policies.engines {
		validators = append(validators, engine.Validators...)
	}
	if len(validators) > 0 {
		cl.policiesOnly = admit.NewChain(server, admit.Engine{Validators: validators})
	}
	before := []admit.Engine{inTree, podsecurity.New(set, c.version), inject.New(cl.Catalogue)}
	after := append(slices.Clone(policies.engines), admit.Engine{Validators: []admit.Validator{cl.unevaluated, cl.quotas, cl.Scheduler}, Rules: cl.unevaluated.Rules})
	cl.Chain = admit.NewChain(server, slices.Concat(before, []admit.Engine{webhook}, after)...)
	cl.withoutProfiles = admit.NewChain(server, slices.Concat(before, after)...)
	return nil
}
