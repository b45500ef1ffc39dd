package producer_test

import (
	"strings"
	"testing"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/rules"
)

// A document is refused with its line, or else gives whole pods for any owner.
func FuzzDocument(f *testing.F) {
	const owner = "{apiVersion: example.com/v1, kind: Pool, metadata: {name: p, namespace: a}, spec: {items: [1, a], resources: {limits: {cpu: 1}}}}"
	f.Add(sound, owner)
	f.Add(strings.Replace(sound, "when: has(object.spec)", "forEach: object.spec.items", 1), owner)
	f.Add(strings.Replace(sound, "spec.resources", "spec.items[1].a[b]", 1), owner)
	f.Add(sound, "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: i, annotations: {cert-manager.io/issuer: a}}, spec: {tls: [{hosts: [a], secretName: s}]}}")
	f.Fuzz(func(t *testing.T, document, owner string) {
		documents, errDocument := manifest.Read("case.yaml", []byte(document))
		owners, errOwner := manifest.Read("owner.yaml", []byte(owner))
		if errDocument != nil || errOwner != nil {
			return
		}
		catalogue, err := producer.Load(rules.New(documents...), nil, "1.34")
		if err != nil {
			if !strings.HasPrefix(err.Error(), "case.yaml:") {
				t.Errorf("the error names no line: %v", err)
			}
			return
		}
		for _, o := range owners {
			spawned := catalogue.Spawn(o)
			for _, pod := range append(spawned.Pods, catalogue.Implied(o).Pods...) {
				if pod.Object["kind"] != "Pod" || pod.Count.Min < 0 {
					t.Errorf("got %d of %v", pod.Count.Min, pod.Object)
				}
			}
		}
	})
}
