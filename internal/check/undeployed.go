package check

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
	"podtailor.dev/podtailor/internal/source"
)

// blank is what scaffolds and bases leave for others to fill in.
var blank = regexp.MustCompile(`\$\{|\$\(|\{\{|<[\w -]+>`)

// whole returns the part of a judgement that holds for an app which nothing deploys:
// what the cluster would say of it, and not that it is unfinished. Sizes that
// contradict one another are no sign of that.
func (j Judgement) whole(in input) Judgement {
	isOwnFault := func(f result.Finding) bool {
		return slices.Contains([]result.Stage{result.StageValidation, result.StageValues, result.StageSource, result.StageQuantity, result.StageProducer}, f.Stage)
	}
	pods := slices.DeleteFunc(j.Pods, func(pod *Pod) bool {
		return slices.ContainsFunc(pod.Result.Findings, func(f result.Finding) bool {
			return f.Severity == result.Error && isOwnFault(f) && (!f.About("resources") || blank.MatchString(fmt.Sprint(in.object.Object)))
		})
	})
	for _, pod := range pods {
		if result.Has(pod.Result.Findings, result.Error) && !in.app.MaybeDeployed {
			pod.Result.Assumptions = append(pod.Result.Assumptions, "what no root deploys is still judged where it is whole, unless --exclude leaves it out")
		}
	}
	return Judgement{Pods: pods, Findings: slices.DeleteFunc(j.Findings, func(f result.Finding) bool { return f.Severity == result.Warning || isOwnFault(f) })}
}

// applied returns the objects that make up the cluster. One that nothing deploys
// never stands in the place of another.
func (cl *Cluster) applied(withUndeployed bool) []*manifest.Object {
	var deployed, others []*manifest.Object
	for _, in := range cl.inputs {
		if in.app.NotDeployed == "" {
			deployed = append(deployed, in.object)
		} else if withUndeployed {
			others = append(others, in.object)
		}
	}
	if len(others) == 0 {
		return deployed
	}
	taken := map[result.Ref]bool{}
	for _, o := range slices.Concat(cl.given.All(), deployed) {
		taken[o.Ref().Unversioned()] = true
	}
	return append(slices.DeleteFunc(others, func(o *manifest.Object) bool { return taken[o.Ref().Unversioned()] }), deployed...)
}

// checkAlone sets each app that nothing deploys against the quotas by itself.
func (cl *Cluster) checkAlone(run *Run, pods []*Pod) {
	for len(pods) > 0 {
		app := pods[0].App
		end := slices.IndexFunc(pods, func(pod *Pod) bool { return pod.App != app })
		if end < 0 {
			end = len(pods)
		}
		_, findings := Capacity(pods[:end]...)
		run.addFindings(app.Name, cl.Name, slices.DeleteFunc(findings, func(f result.Finding) bool { return f.Severity != result.Error }))
		pods = pods[end:]
	}
}

// surprisingRules returns notes on the rules among the inputs that the user may not
// expect to count: those that nothing deploys, and those that replace a given one.
func (cl *Cluster) surprisingRules(pods []*Pod) []string {
	inUse := map[string]bool{}
	for _, pod := range pods {
		if pod.Cluster == cl && pod.App.NotDeployed == "" {
			inUse[""], inUse[pod.Result.Namespace] = true, true
		}
	}
	given, counts := map[result.Ref]*manifest.Object{}, map[*manifest.Object]bool{}
	for _, o := range cl.given.All() {
		given[o.Ref().Unversioned()] = o
	}
	for _, o := range cl.Rules.Watched(nil).All() {
		counts[o] = true
	}
	var notes, stray []string
	for _, in := range cl.inputs {
		o, namespace := in.object, in.object.GetNamespace()
		if o.GetKind() == "Namespace" {
			namespace = o.GetName()
		}
		switch earlier := given[o.Ref().Unversioned()]; {
		case !counts[o] || !inUse[namespace] || !restricts(o.GroupVersionKind().GroupKind()):
		case in.app.NotDeployed != "" && !in.app.MaybeDeployed:
			stray = append(stray, fmt.Sprintf("%s (%s)", o.Ref(), o.Origin))
		case earlier != nil && earlier.Origin != result.InCluster && !reflect.DeepEqual(earlier.Object["spec"], o.Object["spec"]):
			notes = append(notes, rules.Replacements([]*manifest.Object{earlier, o})...)
		}
	}
	const shown = 5
	if len(stray) > shown {
		stray = append(stray[:shown], fmt.Sprintf("and %d more", len(stray)-shown))
	}
	if len(stray) > 0 {
		notes = append(notes, "rules that no root deploys count too, unless --exclude leaves them out: "+strings.Join(stray, ", "))
	}
	return notes
}

// isOnlyRules reports whether an app is a file of the rules that lies in the
// directory being checked.
func isOnlyRules(app *source.App, isRuleFile func(string) bool) bool {
	return app.NotDeployed != "" && app.Kind == source.KindManifests && isRuleFile(app.Path)
}
