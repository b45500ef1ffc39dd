package remedy_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/fix/fixtest"
	"podtailor.dev/podtailor/internal/fix/remedy"
	"podtailor.dev/podtailor/internal/image"
)

func setting(field, value string) remedy.Remedy {
	return func(context.Context, *remedy.Search, *remedy.Attempt) []edit.Edit {
		return []edit.Edit{{Path: fieldpath.Keys("spec", field), Value: value}}
	}
}

func TestRunKeepsOnlyWhatHelps(t *testing.T) {
	rules := fixtest.Policy("named", "has(object.spec.hostname)") + fixtest.Policy("grouped", "has(object.spec.subdomain)")
	answer := fixtest.Answer(t, "{containers: [{name: app, image: app}]}", rules,
		setting("schedulerName", "idle"), setting("hostname", "web"), setting("subdomain", "Not A Name"))
	if diff := cmp.Diff([]string{"hostname=web"}, fixtest.Spell(answer.Edits)); diff != "" {
		t.Error(diff)
	}
	if len(answer.Obstacles) != 1 || !strings.HasPrefix(answer.Obstacles[0].Reason, `the change would bring a new finding: Pod "p" is invalid: spec.subdomain`) {
		t.Errorf("obstacles: %+v", answer.Obstacles)
	}
}

// userInName reads the user from the image's tag.
func userInName(_ context.Context, name string) (image.User, error) {
	_, user, known := strings.Cut(name, ":")
	if !known {
		return "", errors.New("the registry is down")
	}
	return image.User(user), nil
}

func TestSecurity(t *testing.T) {
	nonRoot := fixtest.Policy("non-root", `object.spec.containers.all(c,
		c.?securityContext.?runAsNonRoot.orValue(object.spec.?securityContext.?runAsNonRoot.orValue(false)))`)
	for name, c := range map[string]struct {
		spec, rules string
		want        []string
	}{
		"a numeric user":  {"{containers: [{name: a, image: 'a:1000'}]}", nonRoot, []string{"a securityContext.runAsNonRoot=true"}},
		"an unknown user": {"{containers: [{name: a, image: a}]}", nonRoot, []string{"a securityContext.runAsNonRoot=true!"}},
		"a named user": {"{containers: [{name: a, image: 'a:nobody'}]}", nonRoot,
			[]string{"a securityContext.runAsNonRoot=true", "a securityContext.runAsUser=65534!"}},
		"one root among two": {"{containers: [{name: a, image: 'a:1000'}, {name: b, image: 'b:0'}]}", nonRoot,
			[]string{"securityContext.runAsNonRoot=true", "b securityContext.runAsUser=65532!"}},
		"two roots": {"{containers: [{name: a, image: 'a:root'}, {name: b, image: 'b:0'}]}", nonRoot,
			[]string{"securityContext.runAsNonRoot=true", "securityContext.runAsUser=65532!"}},
		"an init container that asks for root, and may": {
			"{initContainers: [{name: i, image: i, securityContext: {runAsUser: 0}}], containers: [{name: a, image: 'a:1'}]}", nonRoot,
			[]string{"a securityContext.runAsNonRoot=true"}},
		"runAsNonRoot: false":           {"{containers: [{name: a, image: 'a:1', securityContext: {runAsNonRoot: false}}]}", nonRoot, nil},
		"the same beside a chosen user": {"{containers: [{name: a, image: a, securityContext: {runAsNonRoot: false, runAsUser: 7}}]}", nonRoot, []string{"a securityContext.runAsNonRoot=true"}},
		"the image's own user": {"{containers: [{name: a, image: 'a:1000'}]}",
			fixtest.Policy("user", "object.spec.containers.all(c, c.?securityContext.?runAsUser.orValue(0) > 0)"), []string{"a securityContext.runAsUser=1000"}},
		"one capability by name": {"{containers: [{name: a, image: a}]}",
			fixtest.Policy("raw", "object.spec.containers.all(c, 'NET_RAW' in c.?securityContext.?capabilities.?drop.orValue([]))"),
			[]string{`a securityContext.capabilities.drop=["NET_RAW"]`}},
		"a low port with its capability": {
			"{securityContext: {runAsUser: 1, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}, containers: [{name: a, image: a, ports: [{containerPort: 80}]," +
				" securityContext: {allowPrivilegeEscalation: false, capabilities: {add: [NET_BIND_SERVICE]}}}]}", fixtest.Restricted,
			[]string{`a securityContext.capabilities.drop=["ALL"]`}},
		"Windows":     {"{os: {name: windows}, containers: [{name: a, image: a}]}", fixtest.Restricted, []string{"a securityContext.runAsNonRoot=true!"}},
		"a host port": {"{containers: [{name: a, image: a, ports: [{containerPort: 80, hostPort: 80}]}]}", fixtest.Restricted, nil},
	} {
		t.Run(name, func(t *testing.T) {
			answer := fixtest.Answer(t, c.spec, c.rules, remedy.Security{UserOf: userInName}.Remedy)
			if diff := cmp.Diff(c.want, fixtest.Spell(answer.Edits)); diff != "" {
				t.Error(diff)
			}
			if cured := len(answer.Left()) == 0; cured != (c.want != nil) || cured != (len(answer.Obstacles) == 0) {
				t.Errorf("left: %v, obstacles: %+v", answer.Left(), answer.Obstacles)
			}
		})
	}
}
