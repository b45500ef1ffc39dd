package quantity_test

import (
	"encoding/json"
	"fmt"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
)

// The advice to operator authors in docs/quantities.md.
func Example_semanticEquality() {
	desired := corev1.ResourceList{"cpu": resource.MustParse("0.1")}

	var lastApplied corev1.ResourceList
	stored, _ := json.Marshal(desired)
	_ = json.Unmarshal(stored, &lastApplied)

	fmt.Println(reflect.DeepEqual(desired, lastApplied))
	fmt.Println(equality.Semantic.DeepEqual(desired, lastApplied))
	// Output:
	// false
	// true
}
