package quota

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

var amounts = regexp.MustCompile(`, requested: (\S+), used: (\S+), limited: (\S+)$`)

// ViolationsIn reads the plugin's two refusals: "must specify limits.cpu for: a,b;
// limits.memory for: a", and "requested: cpu=2,pods=1, used: …, limited: cpu=1,pods=0".
func ViolationsIn(message string) []result.Violation {
	var found []result.Violation
	if _, missing, ok := strings.Cut(message, ": must specify "); ok {
		for clause := range strings.SplitSeq(missing, "; ") {
			key, names, _ := strings.Cut(clause, " for: ")
			for name := range strings.SplitSeq(names, ",") {
				found = append(found, result.Violation{Reason: result.Missing, Container: name, Field: quantity.InQuota(key).Field(), Key: key})
			}
		}
	} else if m := amounts.FindStringSubmatch(message); m != nil {
		asked, used, limited := strings.Split(m[1], ","), strings.Split(m[2], ","), strings.Split(m[3], ",")
		// An event's message may be cut short.
		for i, pair := range asked[:min(len(asked), len(used), len(limited))] {
			key, _, _ := strings.Cut(pair, "=")
			found = append(found, overQuota(key, amountOf(limited[i]), amountOf(pair), amountOf(used[i])))
		}
	}
	return found
}

func amountOf(pair string) resource.Quantity {
	_, text, _ := strings.Cut(pair, "=")
	amount, _ := quantity.Parse(text) // zero for one that is cut short
	return amount
}

// overQuota has a field only for a key that sums the resources of containers.
func overQuota(key string, hard, asked, used resource.Quantity) result.Violation {
	excess := asked.DeepCopy()
	excess.Add(used)
	excess.Sub(hard)
	v := result.Violation{Reason: result.OverQuota, Key: key, Bound: hard.String(), Actual: asked.String(), Excess: excess.String()}
	_, prefixed := quantity.ParseKey(key)
	if prefixed && key != string(corev1.ResourceRequestsStorage) || strings.HasPrefix(key, corev1.ResourceHugePagesPrefix) ||
		slices.Contains([]string{"cpu", "memory", "ephemeral-storage"}, key) {
		v.Field = quantity.InQuota(key).Field()
	}
	return v
}
