package judge

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtailor.dev/podtailor/internal/admit/kyverno/wire"
)

// webhookName gives a mutating webhook the name that Kyverno does, since the API server
// calls them in the order of their names. It applies defaults after each.
func webhookName(kind wire.Step, failsClosed bool, suffix string) wire.Step {
	if failsClosed {
		return kind + wire.Step("-fail"+suffix)
	}
	return kind + wire.Step("-ignore"+suffix)
}

// ownSuffix ends the name of a webhook that runs one policy.
func ownSuffix(policy metav1.Object) string {
	return "-finegrained-" + strings.TrimPrefix(policy.GetNamespace()+"-"+policy.GetName(), "-")
}

// selectorSuffix ends the name of the webhook of all CEL policies with the same selectors.
func (c *cluster) selectorSuffix(namespace string, constraints admissionregistrationv1.MatchResources) string {
	if namespace != "" {
		constraints.NamespaceSelector = &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
			{Key: "kubernetes.io/metadata.name", Operator: metav1.LabelSelectorOpIn, Values: []string{namespace}},
		}}
	}
	configured := c.config.GetWebhook()
	selectors, _ := json.Marshal([]*metav1.LabelSelector{ // A selector holds only strings.
		merged(constraints.NamespaceSelector, configured.NamespaceSelector), merged(constraints.ObjectSelector, configured.ObjectSelector),
	})
	return fmt.Sprintf("-%.4x", sha256.Sum256(selectors))
}

func merged(a, b *metav1.LabelSelector) *metav1.LabelSelector {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	both := &metav1.LabelSelector{MatchLabels: map[string]string{}, MatchExpressions: slices.Concat(a.MatchExpressions, b.MatchExpressions)}
	maps.Copy(both.MatchLabels, a.MatchLabels)
	maps.Copy(both.MatchLabels, b.MatchLabels)
	return both
}
