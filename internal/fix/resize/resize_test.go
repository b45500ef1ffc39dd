package resize_test

import (
	"context"
	"testing"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/fix/fixtest"
	"podtailor.dev/podtailor/internal/fix/remedy"
	"podtailor.dev/podtailor/internal/fix/resize"
)

func TestRemedy(t *testing.T) {
	quota := func(hard string) string {
		return "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {" + hard + "}}}\n"
	}
	noCPULimit := fixtest.Policy("no-limit", "object.spec.containers.all(c, !c.?resources.?limits.?cpu.hasValue())")
	for name, c := range map[string]struct {
		resources, rules string
		want             []string
		conflicts        int
	}{
		"only the missing key":    {resources: "{requests: {cpu: 50m}}", rules: quota("cpu: 9, limits.memory: 9Gi"), want: []string{"a limits.memory=512Mi!"}},
		"a guess that is lowered": {resources: "{}", rules: quota("cpu: 30m"), want: []string{"a requests.cpu=25m"}},
		"a forbidden limit":       {resources: "{limits: {cpu: 2}}", rules: noCPULimit, want: []string{"a requests.cpu=2", "a limits.cpu=null"}},
		"a policy's bound": {resources: "{limits: {memory: 4Gi}}", want: []string{"a limits.memory=1Gi"},
			rules: fixtest.Policy("cap", "object.spec.containers.all(c, !quantity(c.resources.limits.memory).isGreaterThan(quantity('1Gi')))")},
		"two rules that disagree": {resources: "{}", rules: quota("limits.cpu: 9") + noCPULimit, conflicts: 1},
	} {
		t.Run(name, func(t *testing.T) {
			answer := fixtest.Answer(t, "{containers: [{name: a, image: a, resources: "+c.resources+"}]}", c.rules, resize.Options{}.Remedy)
			if diff := cmp.Diff(c.want, fixtest.Spell(answer.Edits)); diff != "" || len(answer.Conflicts) != c.conflicts {
				t.Error(diff, answer.Conflicts)
			}
		})
	}
}

func TestOtherRefusalsCostNoTrial(t *testing.T) {
	trials := -1
	count := func(_ context.Context, s *remedy.Search, _ *remedy.Attempt) []edit.Edit {
		trials = s.Trials()
		return nil
	}
	rules := fixtest.Restricted + "\n" + fixtest.Policy("team", "has(object.metadata.labels) && 'team' in object.metadata.labels")
	if answer := fixtest.Answer(t, "{containers: [{name: rate-limit, image: memory}]}", rules, resize.Options{}.Remedy, count); trials != 0 || len(answer.Left()) == 0 {
		t.Errorf("%d trials for %v", trials, answer.Left())
	}
}
