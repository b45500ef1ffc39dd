// Package check is the whole pipeline as one function: inputs into objects,
// objects into the pods they cause, pods into verdicts.
package check

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"podtailor.dev/podtailor/internal/admit/kyverno"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/postrender"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/discover"
	"podtailor.dev/podtailor/internal/workspace"
)

// Options say what to check, and against what.
type Options struct {
	Inputs discover.Options
	// Rules and PostRender are files and directories.
	Rules, PostRender []string
	// Live is the cluster's own rules, which those in files are applied over.
	Live *rules.Set
	// Producers maps a producer's name to the version that the user states.
	Producers map[string]string
	// Clusters add rules and versions for some clusters only.
	Clusters []ClusterOptions
	// Only narrows the run.
	Only Selection
	// AssumePass names the rules whose undecided findings become assumptions.
	AssumePass []string
	// Tests makes Helm's test pods count as any other.
	Tests bool
	// ServerSide is nil unless the user says how their own helm or kubectl applies.
	ServerSide *bool
}

// Checker checks one set of inputs, as often as asked. Between runs it keeps
// charts, rules and running engines. Runs must not overlap.
type Checker struct {
	options Options
	rules   *rules.Set
	// clusterRules are those of options.Clusters, in order.
	clusterRules []*rules.Set
	version      kube.Version
	loader       *discover.Loader
	postRender   *postrender.Renderer
	assumptions  []string
	policies     map[string]*policyEngines
	schemas      *kube.Schemas
	kyverno      *kyverno.Spare
}

// New reads the rules and settles the Kubernetes version, for the whole process.
func New(files *workspace.Files, o Options) (*Checker, error) {
	o.Inputs.Namespace = cmp.Or(o.Inputs.Namespace, "default")
	c := &Checker{policies: map[string]*policyEngines{}, schemas: &kube.Schemas{}}
	go func() {
		producer.Preload()
		kube.Preload()
	}()
	var err error
	loader := ruleLoader(files, o.Inputs)
	if c.rules, err = loader.Load(files, o.Rules); err != nil {
		return nil, err
	}
	if o.Live != nil {
		c.rules = o.Live.Join(c.rules)
	}
	o.Inputs.APIVersions = slices.Concat(c.rules.APIVersions, o.Inputs.APIVersions)
	if c.postRender, err = postrender.Load(files, o.PostRender); err != nil {
		return nil, err
	}
	statesVersion := o.Inputs.KubeVersion != ""
	o.Inputs.KubeVersion = cmp.Or(o.Inputs.KubeVersion, c.rules.KubeVersion)
	for _, cluster := range o.Clusters {
		set, err := loader.Load(files, cluster.Rules)
		if err != nil {
			return nil, err
		}
		c.clusterRules = append(c.clusterRules, set)
		o.Inputs.KubeVersion = cmp.Or(o.Inputs.KubeVersion, set.KubeVersion)
	}
	o.Inputs.KubeVersion = cmp.Or(o.Inputs.KubeVersion, kube.EmbeddedVersion)
	if c.version, err = kube.ParseVersion(o.Inputs.KubeVersion); err != nil {
		return nil, fmt.Errorf("--kube-version: %w", err)
	}
	assumption, err := kube.Emulate(c.version)
	if err != nil {
		return nil, err
	}
	if assumption != "" {
		c.assumptions = append(c.assumptions, assumption)
	}
	o.Inputs.ServerSide = o.ServerSide != nil && *o.ServerSide
	o.Inputs.Given = func(names []string) *source.Given { return c.given(names, statesVersion) }
	c.options, c.loader = o, discover.NewLoader(o.Inputs)
	c.kyverno = kyverno.Prestart(c.rules)
	return c, nil
}

// Close stops the engines.
func (c *Checker) Close() {
	c.kyverno.Close()
	for _, engines := range c.policies {
		engines.close()
	}
}

// Run is one check: its result, and what led to it.
type Run struct {
	Result result.Result
	// Apps are those that were checked, and Graph also knows the others.
	Apps  []*source.App
	Graph *source.Graph
	// Pods hold the results that Result.Pods points at.
	Pods []*Pod
	// Others are the counted pods of the apps outside the selection.
	Others []*Pod

	// failures are the errors of objects that could not be judged.
	failures map[*source.App][]error
	clusters []*Cluster
	parts    map[*source.App]*part
}

// Run checks the inputs as files has them.
func (c *Checker) Run(ctx context.Context, files *workspace.Files) (*Run, error) {
	apps, err := c.loader.Apps(ctx, files)
	if err != nil {
		return nil, err
	}
	return c.RunApps(ctx, apps)
}

// WorkTree loads every app of the Git work trees around the inputs, whatever the
// inputs name. The apps of the inputs are among them, loaded as Run loads them.
func (c *Checker) WorkTree(ctx context.Context, files *workspace.Files) (*source.Graph, error) {
	apps, err := c.loader.WorkTree().Apps(ctx, files)
	return source.NewGraph(apps), err
}

// RunApps checks apps that are already loaded.
func (c *Checker) RunApps(ctx context.Context, apps []*source.App) (*Run, error) {
	run := &Run{Graph: source.NewGraph(apps), failures: map[*source.App][]error{}, parts: map[*source.App]*part{}, Result: result.Result{
		SchemaVersion: result.SchemaVersion,
		Pods:          []*result.Pod{}, Findings: []result.Finding{}, NotPredicted: []result.Ref{},
		Assumptions: slices.Concat(c.assumptions, c.rules.Notes), SkippedRules: slices.Clone(c.rules.Skipped),
	}}
	run.addFindings("", "", locate(&source.App{}, nil, c.rules.Warnings))
	for _, set := range c.clusterRules {
		run.addFindings("", "", locate(&source.App{}, nil, set.Warnings))
		run.Result.SkippedRules = append(run.Result.SkippedRules, set.Skipped...)
		run.Result.Assumptions = append(run.Result.Assumptions, set.Notes...)
	}
	var names clusterNames
	names, run.Result.Former = namesOf(apps)
	run.Apps = c.options.Only.apply(run, apps)
	byCluster, selected, wanted := map[string][]*source.App{}, map[*source.App]bool{}, map[string]bool{}
	for _, app := range apps {
		byCluster[app.Cluster] = append(byCluster[app.Cluster], app)
	}
	for _, app := range run.Apps {
		selected[app], wanted[app.Cluster] = true, true
		run.addFindings(app.Name, app.Cluster, locate(app, nil, app.Findings))
	}
	run.Result.Assumptions = append(run.Result.Assumptions, c.unusedSettings(names)...)
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		cluster, err := c.cluster(ctx, names[name], byCluster[name])
		if err != nil {
			return nil, err
		}
		if err := cluster.check(ctx, run, selected); err != nil {
			return nil, err
		}
	}
	run.noteAppsWithoutPods()
	run.listApps(filesOf(append(slices.Clip(c.clusterRules), c.rules)))
	run.Result.Findings, run.Result.Assumptions = c.assumePass(run.Result.Findings, run.Result.Assumptions)
	return run, ctx.Err()
}

// Advise calls give for each app and its pods, on all cores, unless the cache holds
// its advice. give may add to the pods' findings, and returns any others.
func (r *Run) Advise(give func(*source.App, []*Pod) []result.Finding) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, p := range r.parts {
		var pods []*Pod
		for _, j := range p.judged {
			pods = append(pods, j.Pods...)
		}
		if p.selected && !p.restored && len(pods) > 0 {
			group.Go(func() error {
				p.advice = give(p.app, pods)
				return nil
			})
		}
	}
	_ = group.Wait() // no function fails
	for _, app := range r.Apps {
		if p := r.parts[app]; p != nil {
			r.Result.Findings = append(r.Result.Findings, p.advice...)
		}
	}
}

// noteAppsWithoutPods keeps the assumptions that no pod carries.
func (r *Run) noteAppsWithoutPods() {
	hasPods := map[*source.App]bool{}
	for _, pod := range r.Pods {
		hasPods[pod.App] = true
	}
	for _, app := range r.Apps {
		if !hasPods[app] {
			r.Result.Assumptions = append(r.Result.Assumptions, app.Assumptions...)
		}
	}
}

func (r *Run) addFindings(app, cluster string, findings []result.Finding) {
	for _, f := range findings {
		f.App, f.Cluster = cmp.Or(f.App, app), cmp.Or(f.Cluster, cluster)
		r.Result.Findings = append(r.Result.Findings, f)
	}
}

// assumePass turns the undecided findings that the user vouches for into
// assumptions.
func (c *Checker) assumePass(findings []result.Finding, assumptions []string) ([]result.Finding, []string) {
	kept := []result.Finding{}
	for _, f := range findings {
		if f.Severity == result.Undecided && slices.Contains(c.options.AssumePass, f.Rule) {
			assumptions = append(assumptions, fmt.Sprintf("%s rule %s is assumed to pass (--assume-pass)", f.Stage, f.Rule))
		} else {
			kept = append(kept, f)
		}
	}
	return kept, result.Distinct(assumptions)
}
