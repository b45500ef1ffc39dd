package helm

import (
	"bytes"
	"context"
	"path"
	"reflect"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"

	"podtailor.dev/podtailor/internal/manifest"
)

const leastSaved = 16 << 10

// Part returns a release that is cheaper to experiment on. It holds the given
// objects, and perhaps not the others. No value switches a subchart of it on or
// off.
func (r *Release) Part(ctx context.Context, objects []*manifest.Object) *Release {
	files := filesOf(objects)
	whole := *r
	whole.isPart = true
	needed, saved := r.templatesFor(files)
	// Proving a part takes a render of it, which only much less text wins back.
	if saved < leastSaved {
		return &whole
	}
	part := whole
	part.Chart = withTemplates(r.Chart, needed)
	// A template that is left out may have changed the values for those after it.
	isOther := func(o *manifest.Object) bool { return !files[o.Origin.File] }
	var err error
	part.Objects, err = part.Probe(ctx, r.Values)
	if err != nil || !reflect.DeepEqual(slices.DeleteFunc(slices.Clone(part.Objects), isOther), slices.DeleteFunc(slices.Clone(r.Objects), isOther)) {
		return &whole
	}
	return &part
}

func filesOf(objects []*manifest.Object) map[string]bool {
	files := map[string]bool{}
	for _, object := range objects {
		files[object.Origin.File] = true
	}
	return files
}

func withTemplates(chart *chartv2.Chart, needed map[*common.File]bool) *chartv2.Chart {
	return clone(chart, func(template *common.File) *common.File {
		if needed[template] {
			return template
		}
		return nil
	})
}

// templatesFor finds the templates that the files of output may need. Saved is by
// how many bytes the others are longer.
func (r *Release) templatesFor(files map[string]bool) (needed map[*common.File]bool, saved int) {
	var kept, others []*common.File
	eachChart(r.Chart, func(chart *chartv2.Chart) {
		for _, template := range chart.Templates {
			if strings.HasPrefix(path.Base(template.Name), "_") || bytes.Contains(template.Data, []byte(`define "`)) ||
				files[r.Source.pathOf(chart.ChartFullPath()+"/"+template.Name)] {
				kept = append(kept, template)
			} else {
				others = append(others, template)
			}
		}
	})
	needed = map[*common.File]bool{}
	for i := 0; i < len(kept); i++ {
		needed[kept[i]], saved = true, saved-len(kept[i].Data)
		// One file includes another by its path, as a rule for a checksum.
		for line := range bytes.Lines(kept[i].Data) {
			if bytes.Contains(line, []byte(".Template.BasePath")) {
				others = slices.DeleteFunc(others, func(other *common.File) bool {
					isNamed := bytes.Contains(line, []byte(path.Base(other.Name)))
					if isNamed {
						kept = append(kept, other)
					}
					return isNamed
				})
			}
		}
	}
	for _, other := range others {
		saved += len(other.Data)
	}
	return needed, saved
}
