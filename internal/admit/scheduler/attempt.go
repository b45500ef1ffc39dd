package scheduler

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/result"
)

// attempt is what stands between one pod and one target. Its reasons are in the
// past tense, as the scheduler's are, and follow a subject such as "3 nodes".
type attempt struct {
	// pool is the name of the NodePool, or empty for a node.
	pool   string
	origin result.Origin
	// unselected is the reason why the pod does not select the target. When it
	// is set, nothing else was looked at.
	unselected string
	taints     []corev1.Taint
	short      []shortage
	others     []string
	// assumptions are what a fit rests on.
	assumptions []string
}

// shortage is a resource of which a node has less than the pod requests.
type shortage struct {
	name corev1.ResourceName
	has  resource.Quantity
}

// eligible reports whether the pod selects the target and tolerates its taints.
func (a attempt) eligible() bool { return a.unselected == "" && len(a.taints) == 0 }

// hasRoom reports whether a selected target could hold the pod, taints aside.
func (a attempt) hasRoom() bool { return len(a.short) == 0 && len(a.others) == 0 }

func (a attempt) fits() bool { return a.eligible() && a.hasRoom() }
