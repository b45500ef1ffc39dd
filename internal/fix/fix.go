// Package fix turns findings into proven edits. Faulty values are repaired
// first; then each pod's smallest change is searched for, routed into the user's
// files, and proven by a whole check of the edited bytes.
//
// Nothing here writes to disk.
package fix

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/advice"
	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fix/proof"
	"podtailor.dev/podtailor/internal/fix/remedy"
	"podtailor.dev/podtailor/internal/fix/repair"
	"podtailor.dev/podtailor/internal/fix/resize"
	"podtailor.dev/podtailor/internal/fix/route"
	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/profile"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/waiver"
	"podtailor.dev/podtailor/internal/workspace"
)

// maxRepairRounds bounds how often one repair may uncover the next.
const maxRepairRounds = 4

// Options say how to fix.
type Options struct {
	// Out is the directory for new files, by default the current one.
	Out   string
	Sizes size.Stated
	// Mirrors are where images may be taken from.
	Mirrors []v1alpha1.Mirror
	Beyond
	// Want are files and directories of profiles to reach through settings.
	Want []string
	// Ignore covers the findings to leave alone. Those in the Baseline file are
	// fixed where they can be, and otherwise may stand.
	Ignore   []waiver.Ignore
	Baseline string
	// Routes are those that may be taken. With none, all may.
	Routes []result.Route
	// Progress, when set, is told of each long step.
	Progress func(what string)
}

// Outcome is the proven fixes.
type Outcome struct {
	// Files has the fixes as edits, ready to write.
	Files *workspace.Files
	// Run is the check after them, and its result holds the fixes.
	*check.Run
}

// fixer is the state of one call of Run, after the fixes so far.
type fixer struct {
	Options
	checker  *check.Checker
	files    *workspace.Files
	profiles route.Profiles
	run      *check.Run
	// kept is the values file in Out that was read though no -f names it.
	kept string

	report    result.Fixing
	conflicts []result.Finding
	// unrepaired holds the repairs that failed, and obstacles what stands in the
	// way of each pod of run.
	unrepaired []failure
	obstacles  map[*check.Pod][]result.Unfixed
	// addressed are the rules that a pod's obstacles account for.
	addressed map[*check.Pod]map[tally.Rule]bool
}

type failure struct {
	finding result.Finding
	result.Unfixed
}

// Run finds and proves the fixes for a checker's inputs.
func Run(ctx context.Context, checker *check.Checker, files *workspace.Files, o Options) (*Outcome, error) {
	if o.Out = cmp.Or(o.Out, "."); o.Progress == nil {
		o.Progress = func(string) {}
	}
	if slices.Contains(o.Advice, AllAdvice) {
		o.Advice = curable
	}
	if err := route.CheckLinks(o.Out); err != nil {
		return nil, err
	}
	earlier := route.Written(files, o.Out)
	f := &fixer{Options: o, checker: checker, files: files, profiles: earlier, report: result.Fixing{Fixes: []result.Fix{}}}
	aim := aim{Options: resize.Options{Sizes: o.Sizes}, mirrors: o.Mirrors, security: remedy.Security{UserOf: fetch.NewImages(checker.Options().Inputs.Fetch).User}}
	var err error
	if aim.want, err = readProfiles(files, o.Want); err != nil {
		return nil, fmt.Errorf("--want: %w", err)
	}
	if aim.deployed, err = readProfiles(files, slices.Concat(earlier.Webhook, earlier.PostRender)); err != nil {
		return nil, err
	}
	if f.run, err = checker.RunWith(ctx, files, earlier.InCluster(), earlier.PostRender); err != nil {
		return nil, err
	}
	if err := route.CheckOut(o.Out, f.run.Apps); err != nil {
		return nil, err
	}
	f.kept = f.keptValuesFile()
	advice.Add(ctx, f.run)
	if err := f.measure(ctx, &aim); err != nil {
		return nil, err
	}
	first := f.run
	waiver.Apply(&f.run.Result, o.Ignore)
	for range maxRepairRounds {
		if progress, err := f.repair(ctx); err != nil {
			return nil, err
		} else if !progress {
			break
		}
	}
	o.Progress("finding the smallest change for each pod")
	if err := f.tailor(ctx, aim); err != nil {
		return nil, err
	}
	aim.Measured.Show(&f.run.Result)
	if f.Resize {
		f.report.Totals = totals(first, f.run)
	}
	checker.Conceal(f.run)
	if err := waiver.ApplyBaseline(files, o.Baseline, &f.run.Result); err != nil {
		return nil, err
	}
	f.run.Result = f.result(earlier)
	return &Outcome{Files: f.files, Run: f.run}, nil
}

func readProfiles(files *workspace.Files, paths []string) ([]*profile.Profile, error) {
	var profiles []*profile.Profile
	for _, path := range paths {
		set, err := rules.LoadAs("profiles", files, []string{path}, "")
		if err != nil {
			return nil, err
		}
		objects := slices.DeleteFunc(slices.Clone(set.All()), func(o *manifest.Object) bool { return !profile.Is(o) })
		if len(objects) == 0 {
			return nil, fmt.Errorf("read profiles %q: it holds no PodProfile or ClusterPodProfile", path)
		}
		for _, o := range objects {
			p, err := profile.Read(o)
			if err != nil {
				return nil, err
			}
			profiles = append(profiles, p)
		}
	}
	return profiles, nil
}

// router writes on top of the fixes so far.
func (f *fixer) router() *route.Router {
	return route.New(f.files, route.Options{
		Out: f.Out, Deployed: f.profiles, Routes: f.Routes, Apps: f.run.Graph.Apps,
		Scope: route.NewScope(f.files, f.checker.Options().Inputs.Inputs), Secrets: f.checker.Secrets(f.run),
	})
}

// settle proves jobs, and goes on from the state after those that stand.
func (f *fixer) settle(ctx context.Context, router *route.Router, jobs []*proof.Job) error {
	if len(jobs) == 0 {
		return nil
	}
	prover := proof.Prover{Checker: f.checker, Router: router, Files: f.files, Before: f.run, Progress: f.Progress}
	draft, after, err := prover.Settle(ctx, jobs)
	if err == nil {
		if after != f.run {
			advice.Add(ctx, after)
		}
		f.files, f.profiles, f.run = draft.Files, draft.Profiles, after
		waiver.Apply(&f.run.Result, f.Ignore)
	}
	return err
}

// repair mends faulty values, and reports whether that may have uncovered more.
func (f *fixer) repair(ctx context.Context) (bool, error) {
	repairs := slices.DeleteFunc(repair.Find(ctx, f.files, f.run), func(r repair.Repair) bool {
		return r.Finding.Waived != "" || f.unasked(r) || f.leaves(r.Finding) || slices.ContainsFunc(f.unrepaired, func(failed failure) bool { return failed.finding.Same(r.Finding) })
	})
	jobs := make([]*proof.Job, len(repairs))
	for i, r := range repairs {
		jobs[i] = &proof.Job{Parts: []*route.Part{r.Part}, Mends: r.Finding, Uncovers: r.Uncovers}
	}
	if err := f.settle(ctx, f.router(), jobs); err != nil {
		return false, err
	}
	uncovered := false
	for i, job := range jobs {
		r, way := repairs[i], job.Ways[0]
		if job.Dropped || way.Route == "" {
			f.unrepaired = append(f.unrepaired, failure{r.Finding, unrepaired(r, job)})
			continue
		}
		uncovered = uncovered || r.Uncovers
		fix := way.Fix()
		fix.Subject, fix.Edits, fix.Causes = r.Subject, []result.Edit{r.Edit}, []string{tally.RuleOf(r.Finding).String()}
		f.report.Fixes = append(f.report.Fixes, fix)
	}
	return uncovered, nil
}

// unasked reports whether a repair would only respell, on a warning, an object of
// which nothing is known. One in a file that the user names is respelled all the same.
func (f *fixer) unasked(r repair.Repair) bool {
	if r.Finding.Stage != result.StageQuantity || r.Finding.Severity == result.Error {
		return false
	}
	return !slices.Contains(f.checker.Options().Inputs.Inputs, r.Finding.Origin.File) &&
		!slices.ContainsFunc(f.run.Pods, func(pod *check.Pod) bool {
			return pod.App == r.Part.App && route.Same(pod.Owner, r.Part.Writes[0].Object)
		})
}
