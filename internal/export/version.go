package export

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"podtailor.dev/podtailor/internal/rules"
)

// The API versions of MutatingAdmissionPolicy whose CEL has all that a policy needs.
const (
	beta   = admissionv1.GroupName + "/v1beta1"
	stable = admissionv1.GroupName + "/v1"
)

// Served returns the best API version that a cluster is known to serve, if any.
func Served(set *rules.Set) string {
	for _, apiVersion := range []string{stable, beta} {
		if slices.Contains(set.APIVersions, apiVersion+"/MutatingAdmissionPolicy") {
			return apiVersion
		}
	}
	return ""
}

// APIVersionFor returns the API version that a snapshot shows, else that of a
// Kubernetes version, which may be empty.
func APIVersionFor(set *rules.Set, kubeVersion string) (string, error) {
	if served := Served(set); served != "" {
		return served, nil
	}
	if len(set.APIVersions) > 0 {
		return "", errors.New("the cluster of the snapshot does not serve MutatingAdmissionPolicies, which are beta in Kubernetes 1.34 and must be turned on before 1.36")
	}
	switch v, err := version.ParseGeneric(cmp.Or(kubeVersion, "1.34")); {
	case err != nil:
		return "", fmt.Errorf("%q is not a Kubernetes version, such as 1.34", kubeVersion)
	case v.LessThan(version.MajorMinor(1, 34)):
		return "", fmt.Errorf("an exported policy needs Kubernetes 1.34 or later, not %s", kubeVersion)
	case v.LessThan(version.MajorMinor(1, 36)):
		return beta, nil
	}
	return stable, nil
}
