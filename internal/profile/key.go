package profile

import (
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"

	"podtailor.dev/podtailor/internal/quantity"
)

func parseKey(text string) (quantity.Key, error) {
	k, ok := quantity.ParseKey(text)
	if !ok {
		return quantity.Key{}, fmt.Errorf("%q is not requests.NAME or limits.NAME", text)
	}
	return k, checkResource(k.Resource)
}

// checkResource refuses a name that a container cannot have.
func checkResource(name corev1.ResourceName) error {
	valid := name == corev1.ResourceCPU || name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage
	switch text := string(name); {
	case extended(name):
		// A quota must be able to name it, too.
		valid = !strings.HasPrefix(text, corev1.DefaultResourceRequestsPrefix) &&
			len(validation.IsQualifiedName(text))+len(validation.IsQualifiedName(corev1.DefaultResourceRequestsPrefix+text)) == 0
	case strings.Contains(text, "/"), pageSize(name) > 0:
		valid = len(validation.IsQualifiedName(text)) == 0
	}
	if !valid {
		return fmt.Errorf("%q is not cpu, memory, ephemeral-storage, hugepages-SIZE or DOMAIN/NAME", name)
	}
	return nil
}

// checkAmount refuses a quantity that a container cannot have. It returns the
// quantity rounded as an API server stores it, so that comparing finds no change.
func checkAmount(name corev1.ResourceName, amount resource.Quantity) (*resource.Quantity, error) {
	amount.RoundUp(resource.Milli)
	switch size := pageSize(name); {
	case amount.Sign() < 0:
		return nil, errors.New("a quantity must not be negative")
	case extended(name) && amount.MilliValue()%1000 != 0:
		return nil, errors.New("an extended resource takes a whole number")
	case size > 0 && amount.Value()%size != 0:
		return nil, errors.New("huge pages come in multiples of their size")
	}
	return &amount, nil
}

// checkPair refuses a request and a limit that cannot stand together.
func checkPair(name corev1.ResourceName, request, limit *resource.Quantity) error {
	switch {
	case request == nil || limit == nil || same(request, limit):
		return nil
	case !overcommittable(name):
		return fmt.Errorf("the request of %s for %s must equal the limit of %s", spell(request), name, spell(limit))
	case above(request, limit):
		return fmt.Errorf("the request of %s for %s is above the limit of %s", spell(request), name, spell(limit))
	}
	return nil
}

func extended(name corev1.ResourceName) bool {
	return strings.Contains(string(name), "/") && !strings.Contains(string(name), corev1.ResourceDefaultNamespacePrefix)
}

// pageSize is zero for anything but huge pages.
func pageSize(name corev1.ResourceName) int64 {
	text, isPages := strings.CutPrefix(string(name), corev1.ResourceHugePagesPrefix)
	if !isPages {
		return 0
	}
	size, err := quantity.Parse(text)
	if err != nil || size.MilliValue()%1000 != 0 {
		return 0
	}
	return size.Value()
}

// overcommittable reports whether a request may be below its limit.
func overcommittable(name corev1.ResourceName) bool { return !extended(name) && pageSize(name) == 0 }

// A Quantity writes to itself when it is compared or printed, and those of a
// profile are shared between requests, so these three work on copies.

func above(a, b *resource.Quantity) bool {
	own := a.DeepCopy()
	return own.Cmp(b.DeepCopy()) > 0
}

func same(a, b *resource.Quantity) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.DeepCopy().Equal(b.DeepCopy())
}

func spell(q *resource.Quantity) string {
	own := q.DeepCopy()
	return own.String()
}
