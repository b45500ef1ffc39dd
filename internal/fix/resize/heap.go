package resize

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/measure"
	"podtailor.dev/podtailor/internal/result"
)

// heapHeadroom is for what a runtime needs beside its heap.
const heapHeadroom = 1.25

// heapFlag matches the largest heap as Java, Node.js and Go are told it.
var heapFlag = regexp.MustCompile(`(-Xmx|-XX:MaxHeapSize=|--max[-_]old[-_]space[-_]size[= ]|\bGOMEMLIMIT=)(\d+)([kKmMgGtT]?)`)

// heapFloor is the least memory limit for the heap that a container states, if it states one.
func heapFloor(pod *check.Pod, name string) (size.Number, bool) {
	var words []string
	for c := range result.Containers(&pod.Admitted.Pod.Spec) {
		if c.Name == name {
			words = slices.Concat(c.Command, c.Args)
			for _, variable := range c.Env {
				words = append(words, variable.Name+"="+variable.Value)
			}
		}
	}
	largest, flag := 0.0, ""
	for _, m := range heapFlag.FindAllStringSubmatch(strings.Join(words, " "), -1) {
		bytes, _ := strconv.ParseFloat(m[2], 64) // they are digits
		if strings.HasPrefix(m[1], "--max") {
			m[3] = "m"
		}
		if m[3] != "" {
			bytes *= float64(int64(1024) << (10 * strings.Index("kmgt", strings.ToLower(m[3]))))
		}
		if bytes > largest && bytes < 1<<50 {
			largest, flag = bytes, m[0]
		}
	}
	return size.Number{Value: measure.Round(corev1.ResourceMemory, largest*heapHeadroom), Source: "25% above the heap of " + flag}, largest > 0
}
