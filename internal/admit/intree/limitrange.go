package intree

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	"k8s.io/apiserver/pkg/admission"
	api "k8s.io/kubernetes/pkg/apis/core"
	apiv1 "k8s.io/kubernetes/pkg/apis/core/v1"
	"k8s.io/kubernetes/pkg/apis/core/validation"
	"k8s.io/kubernetes/plugin/pkg/admission/limitranger"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

type limitRange struct {
	corev1.LimitRange
	origin result.Origin
}

// limitRanges holds each namespace's ranges, ordered by name.
type limitRanges map[string][]*limitRange

func loadLimitRanges(set *rules.Set) (limitRanges, error) {
	ranges := limitRanges{}
	for _, o := range set.OfKind("", "LimitRange") {
		r := &limitRange{origin: o.Origin}
		if err := kube.Stored(o, &r.LimitRange); err != nil {
			return nil, err
		}
		var internal api.LimitRange
		_ = apiv1.Convert_v1_LimitRange_To_core_LimitRange(&r.LimitRange, &internal, nil) // ranges always convert
		if errs := validation.ValidateLimitRange(&internal); len(errs) > 0 {
			return nil, o.Errorf(nil, "%w", errs.ToAggregate())
		}
		ranges[r.Namespace] = append(ranges[r.Namespace], r)
	}
	for _, list := range ranges {
		slices.SortFunc(list, func(a, b *limitRange) int { return strings.Compare(a.Name, b.Name) })
	}
	return ranges, nil
}

func (limitRanges) Hook() admit.Hook { return admit.Hook{Phase: admit.InTree} }

func (l limitRanges) Mutate(ctx context.Context, req *admit.Request) admit.Mutation {
	if len(l[req.Namespace.Name]) == 0 {
		return admit.Mutation{}
	}
	mutation := step(l.applyDefaults).Mutate(ctx, req)
	mutation.Rule.Stage = result.StageLimitRange
	return mutation
}

func (l limitRanges) applyDefaults(_ context.Context, req *admit.Request, pod *api.Pod) (admit.Outcome, string, bool) {
	ranges := l[req.Namespace.Name]
	out := admit.Outcome{Findings: ambiguity(req, ranges)}
	var names []string
	for _, r := range ranges {
		before := pod.Spec.DeepCopy()
		_ = limitranger.PodMutateLimitFunc(&r.LimitRange, pod) // never fails
		if !equality.Semantic.DeepEqual(before, &pod.Spec) {
			names = append(names, r.Name)
		}
	}
	return out, "LimitRange " + strings.Join(names, ", "), len(names) > 0
}

// ambiguity reports ranges that would give a container different defaults. A
// server applies them in no fixed order. That is a warning, unless one of the
// orders breaks a range's own bounds, when the verdict itself is open.
func ambiguity(req *admit.Request, ranges []*limitRange) []result.Finding {
	if len(ranges) < 2 {
		return nil
	}
	outcome := func(first *limitRange) (*api.Pod, bool) {
		pod := internalPod(req.Pod)
		for _, r := range append([]*limitRange{first}, ranges...) {
			_ = limitranger.PodMutateLimitFunc(&r.LimitRange, pod) // never fails
		}
		return pod, withinBounds(pod, ranges)
	}
	var findings []result.Finding
	ours, oursFits := outcome(ranges[0])
	for _, r := range ranges[1:] {
		theirs, theirsFits := outcome(r)
		if equality.Semantic.DeepEqual(ours.Spec, theirs.Spec) {
			continue
		}
		f := result.Finding{
			Stage: result.StageLimitRange, Severity: result.Warning, Rule: r.Name, Origin: r.origin,
			Message: fmt.Sprintf("LimitRanges %s and %s give different defaults, and the server applies them in no fixed order; this verdict takes %[1]s first", ranges[0].Name, r.Name),
		}
		if oursFits != theirsFits {
			f.Severity, f.Hint = result.Undecided, "one order gives a pod that is refused"
		}
		findings = append(findings, f)
	}
	return findings
}

func withinBounds(pod *api.Pod, ranges []*limitRange) bool {
	for _, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		for name, limit := range c.Resources.Limits {
			if limit.Cmp(c.Resources.Requests[name]) < 0 {
				return false
			}
		}
	}
	return !slices.ContainsFunc(ranges, func(r *limitRange) bool { return limitranger.PodValidateLimitFunc(&r.LimitRange, pod) != nil })
}

// Validate checks bounds on a pod or a claim.
func (l limitRanges) Validate(_ context.Context, req *admit.Request) admit.Outcome {
	var out admit.Outcome
	for _, r := range l[req.Namespace.Name] {
		refuse := func(err error, violations []result.Violation) {
			out.Findings = append(out.Findings, result.Finding{
				Stage: result.StageLimitRange, Severity: result.Error, Rule: r.Name, Origin: r.origin, Message: err.Error(),
				Violations: violations, Containers: result.ContainersOf(violations),
			})
		}
		if req.Pod != nil {
			pod := internalPod(req.Pod)
			if err := limitranger.PodValidateLimitFunc(&r.LimitRange, pod); err != nil {
				refuse(admission.NewForbidden(req.Attributes(pod), sorted(err)), r.violations(pod, err))
			}
		}
		if claim := req.Claim; claim != nil {
			var internal api.PersistentVolumeClaim
			_ = apiv1.Convert_v1_PersistentVolumeClaim_To_core_PersistentVolumeClaim(claim, &internal, nil) // claims always convert
			if err := limitranger.PersistentVolumeClaimValidateLimitFunc(&r.LimitRange, &internal); err != nil {
				refuse(apierrors.NewForbidden(api.Resource("persistentvolumeclaims"), claim.Name, sorted(err)), broken(err, corev1.LimitTypePersistentVolumeClaim, ""))
			}
		}
	}
	return out
}

// violations lists the bounds that each container breaks by itself, since the
// server's message names none, and then those in err that the whole pod breaks.
func (r *limitRange) violations(pod *api.Pod, err error) []result.Violation {
	var found []result.Violation
	for _, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		alone := limitranger.PodValidateLimitFunc(&r.LimitRange, &api.Pod{Spec: api.PodSpec{Containers: []api.Container{c}}})
		found = append(found, broken(alone, corev1.LimitTypeContainer, c.Name)...)
	}
	return append(found, broken(err, corev1.LimitTypePod, "")...)
}

// complaint is each of the plugin's sentences.
var complaint = regexp.MustCompile(`(?:(minimum|maximum) (\S+) usage|([^\s\[]+) max limit to request ratio) per (\w+) is (\S+)(?:\. |, but) ([Nn]o )?(request|limit|provided ratio) is ([^\s,\]]+)`)

// broken reads the plugin's complaints about one type of limit.
func broken(err error, per corev1.LimitType, container string) []result.Violation {
	var found []result.Violation
	for _, m := range complaint.FindAllStringSubmatch(fmt.Sprint(sorted(err)), -1) {
		key := quantity.Limit(corev1.ResourceName(m[2] + m[3]))
		if m[7] == "request" {
			key.List = quantity.Requests
		}
		v := result.Violation{
			Reason:    map[string]result.Reason{"minimum": result.BelowMinimum, "maximum": result.AboveMaximum, "": result.AboveRatio}[m[1]],
			Container: container, Field: key.Field(), Bound: m[5], Actual: m[8],
		}
		if m[6] != "" {
			v.Reason, v.Bound, v.Actual = result.Missing, "", ""
		}
		if per == corev1.LimitTypePersistentVolumeClaim {
			v.Field, v.Key = "", quantity.Request(key.Resource).String()
		}
		if m[4] == string(per) && !slices.Contains(found, v) {
			found = append(found, v)
		}
	}
	return found
}

// sorted fixes the order of the plugin's complaints, which follows a Go map.
func sorted(err error) error {
	aggregate, ok := errors.AsType[utilerrors.Aggregate](err)
	if !ok {
		return err
	}
	byText := map[string]error{}
	for _, e := range aggregate.Errors() {
		byText[e.Error()] = e
	}
	var errs []error
	for _, text := range slices.Sorted(maps.Keys(byText)) {
		errs = append(errs, byText[text])
	}
	return utilerrors.NewAggregate(errs)
}
