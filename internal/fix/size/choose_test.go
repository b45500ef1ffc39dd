package size

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/quantity"
)

func TestChooseTakesTheFirstSourceThatFits(t *testing.T) {
	request, limit := quantity.Request(corev1.ResourceMemory), quantity.Limit(corev1.ResourceMemory)
	from := func(source, amount string) map[quantity.Key]Number {
		n := Number{Value: resource.MustParse(amount), Source: source}
		return map[quantity.Key]Number{request: n, limit: n}
	}
	own := Set{request: resource.MustParse("1Gi")}
	cpu := func(amount string) Set { return Set{quantity.Request("cpu"): resource.MustParse(amount)} }
	stated, namespace, producer := from("--size", "2Gi"), from("the namespace", "3Gi"), from("the producer", "4Gi")
	for _, test := range []struct {
		name        string
		sources     Sources
		key         quantity.Key
		other, want string
	}{
		{"stated", Sources{stated, own, namespace, producer, nil, false}, limit, "1Gi", "2Gi: --size"},
		{"other half", Sources{nil, own, namespace, producer, nil, false}, limit, "1Gi", "1Gi: a copy of the container's request"},
		{"namespace", Sources{nil, nil, namespace, producer, nil, false}, limit, "", "3Gi: the namespace"},
		{"producer", Sources{Producer: producer}, limit, "", "4Gi: the producer"},
		{"guess", Sources{}, limit, "", "512Mi: a guess"},
		{"no copy of a token", Sources{Own: cpu("10m")}, quantity.Limit("cpu"), "10m", "500m: a guess"},
		{"a copy of a token if need be", Sources{Own: cpu("1m"), CopyToken: true}, quantity.Limit("cpu"), "1m", "1m: a copy of the container's request"},
		{"a copy of more than a token", Sources{Own: cpu("11m")}, quantity.Limit("cpu"), "11m", "11m: a copy of the container's request"},
		{"no zero", Sources{Own: Set{request: {}}}, limit, "0", "512Mi: a guess"},
		{"no limit below the request", Sources{Stated: from("--size", "64Mi"), Own: own}, limit, "1Gi", "1Gi: a copy of the container's request"},
		{"no request above the limit", Sources{Stated: stated}, request, "64Mi", "64Mi: the limit"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var other *Number
			if test.other != "" {
				other = &Number{Value: resource.MustParse(test.other)}
			}
			n, _ := test.sources.Choose(test.key, other)
			if got := Spell(n.Value) + ": " + n.Source; got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestChooseGuessesNoDevice(t *testing.T) {
	if n, ok := (Sources{}).Choose(quantity.Limit("example.com/gpu"), nil); ok {
		t.Errorf("got %v", n)
	}
}
