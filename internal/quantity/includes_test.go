package quantity

import (
	"testing"

	"sigs.k8s.io/yaml"
)

func TestIncludes(t *testing.T) {
	for _, c := range []struct {
		got, want string
		includes  bool
	}{
		{`100m`, `0.1`, true},
		{`100m`, `200m`, false},
		{`"true"`, `true`, true},
		{`null`, `null`, true},
		{`null`, `"null"`, false},
		{`1`, `null`, false},
		{`{a: 1}`, `1`, false},
		{`{limits: {cpu: "1", memory: 1Gi}}`, `{limits: {cpu: 1000m}}`, true},
		{`{limits: {memory: 1Gi}}`, `{limits: {cpu: null}}`, true},
		{`{limits: {cpu: "1"}}`, `{limits: {cpu: null}}`, false},
		{`[{key: a}, {key: b, operator: Equal}]`, `[{key: b}, {key: a}]`, true},
		{`[{key: a}]`, `[{key: a}, {key: b}]`, false},
		{`null`, `[a]`, false},
	} {
		var values [2]any
		if err := yaml.Unmarshal([]byte("["+c.got+", "+c.want+"]"), &values); err != nil {
			t.Fatal(err)
		}
		if Includes(values[0], values[1]) != c.includes {
			t.Errorf("Includes(%s, %s) = %t", c.got, c.want, !c.includes)
		}
	}
}
