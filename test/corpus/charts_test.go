package corpus

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"podtailor.dev/podtailor/test/chartlist"
)

// TestChartsGiveHelmsContainers requires every container of every workload that
// the helm on PATH renders, and no other.
func TestChartsGiveHelmsContainers(t *testing.T) {
	for _, chart := range chartlist.Read(t) {
		t.Run(chart.Name, func(t *testing.T) {
			args := append([]string{"--kube-version", "1.34.3"}, chart.Args...)
			rendered := helmTemplate(t, args...)
			r, _ := podtailor(t, append([]string{"check"}, args...)...)
			var got []string
			for _, pod := range r.Pods {
				for _, c := range pod.Containers {
					if pod.MadeBy == "" && c.AddedBy == "" {
						got = append(got, pod.Owner.Kind+"/"+pod.Owner.Name+"/"+c.Name)
					}
				}
			}
			slices.Sort(got)
			if diff := cmp.Diff(containersIn(t, rendered), got); diff != "" || len(r.Errors) > 0 {
				t.Errorf("-helm +podtailor:\n%s%v", diff, r.Errors)
			}
		})
	}
}

// podHolder has every level at which a built-in workload can hold containers.
type podHolder struct {
	Spec, Template *podHolder
	JobTemplate    *podHolder `yaml:"jobTemplate"`
	Containers     []struct{ Name string }
	InitContainers []struct{ Name string } `yaml:"initContainers"`
}

func (h *podHolder) names() []string {
	if h == nil {
		return nil
	}
	names := slices.Concat(h.Spec.names(), h.Template.names(), h.JobTemplate.names())
	for _, c := range slices.Concat(h.InitContainers, h.Containers) {
		names = append(names, c.Name)
	}
	return names
}

// containersIn reads manifests without any of podtailor's own code.
func containersIn(t *testing.T, manifests []byte) []string {
	t.Helper()
	var found []string
	for decoder := yaml.NewDecoder(bytes.NewReader(manifests)); ; {
		var object struct {
			Kind     string
			Metadata struct{ Name string }
			Spec     *podHolder
		}
		err := decoder.Decode(&object)
		if errors.Is(err, io.EOF) {
			slices.Sort(found)
			return found
		}
		if !slices.Contains([]string{"Pod", "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job", "CronJob"}, object.Kind) {
			continue
		}
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range object.Spec.names() {
			found = append(found, object.Kind+"/"+object.Metadata.Name+"/"+name)
		}
	}
}
