package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/advice"
	"podtailor.dev/podtailor/internal/fix/remedy"
	"podtailor.dev/podtailor/internal/measure"
	"podtailor.dev/podtailor/internal/result"
)

// rollout names, among the rules of advice, the warning of a stuck rollout.
const rollout = "rollout"

// AllAdvice in Options.Advice names all that is curable.
const AllAdvice = "all"

// curable lists the advice that Options.Advice may name.
var curable = []string{advice.HPAWithoutRequests, advice.QOSLost, advice.UnusedValue, advice.DefaultsDropped, rollout}

// Beyond asks for changes to pods that fit.
type Beyond struct {
	// Prometheus, and the autoscalers among the rules, also size what is refused.
	Prometheus measure.Prometheus
	// Resize brings containers to their measured sizes.
	Resize bool
	// Advice are the rules of advice to cure.
	Advice []string
}

func (b Beyond) asked() bool { return b.Resize || len(b.Advice) > 0 }

// leaves reports whether a finding is a warning that nobody asked to have cured.
func (b Beyond) leaves(f result.Finding) bool {
	return f.Stage == result.StageCapacity && f.Severity == result.Warning && !slices.Contains(b.Advice, rollout)
}

// measure takes the measurements, and gives the aim the remedies that were asked for.
func (f *fixer) measure(ctx context.Context, a *aim) (err error) {
	for _, rule := range f.Advice {
		if !slices.Contains(curable, rule) {
			return fmt.Errorf("--advice %q: use one of %s", rule, strings.Join(curable, ", "))
		}
	}
	if a.Measured, err = measure.Take(ctx, f.run.Pods, f.Prometheus); err != nil {
		return err
	}
	if f.Resize && a.Measured.Empty() && f.Prometheus.URL == "" {
		return errors.New("--resize needs measurements: give --prometheus, or VerticalPodAutoscalers with recommendations for these pods among the rules")
	}
	a.beyond = f.Beyond
	return nil
}

// beyondFitting is the remedies that Beyond asks for.
func (a aim) beyondFitting() (remedies []remedy.Remedy) {
	if len(a.beyond.Advice) > 0 {
		remedies = append(remedies, a.Advice(a.beyond.Advice))
	}
	if a.beyond.Resize {
		remedies = append(remedies, a.ToUse)
	}
	return remedies
}
