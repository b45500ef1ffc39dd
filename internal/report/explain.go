package report

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/result"
)

// Explain writes every pod and container for people: each value, where it comes
// from, and where to change it.
func Explain(w io.Writer, r *result.Result, o TextOptions) error {
	p := &page{colour: o.Colour}
	for _, pod := range r.Pods {
		p.explainPod(pod)
	}
	p.looseFindings(r, o.All)
	p.notes(r, math.MaxInt)
	p.gap()
	p.line(p.paint(bold, Summary(r)), " ", p.paint(plain, advice(r, o)))
	_, err := io.WriteString(w, p.String())
	return err
}

func (p *page) explainPod(pod *result.Pod) {
	p.gap()
	p.heading(pod)
	p.row(faint, "made by", plain, maker(pod))
	p.row(faint, "QoS", plain, string(pod.QOS))
	if pod.Resources != nil {
		p.line("  ", p.paint(bold, "the pod as a whole"))
		p.resources(*pod.Resources, nil)
	}
	for _, c := range pod.Containers {
		title := map[result.Role]string{result.Init: "init container ", result.Sidecar: "sidecar ", result.Regular: "container "}[c.Role]
		addedBy := ""
		if c.AddedBy != "" {
			addedBy = "   added by " + c.AddedBy
		}
		p.line("  ", p.paint(bold, title+c.Name), p.paint(faint, addedBy))
		p.resources(c.Resources, c.Sources)
		p.usages(pod, c)
		p.setting(c.Setting)
		p.fields(pod, c.Name)
	}
	if len(pod.Fields) > 0 {
		p.line("  ", p.paint(bold, "the pod"))
		p.fields(pod, "")
	}
	for _, placement := range pod.Placement {
		p.placement(placement)
	}
}

// detail writes a line below a container or a placement field.
func (p *page) detail(labelStyle style, label, text, remark string) {
	if remark != "" {
		text = fmt.Sprintf("%-6s   ", text)
	}
	p.line("    ", p.paint(labelStyle, fmt.Sprintf("%-15s", label)), " ", p.paint(plain, text), p.paint(faint, remark))
}

func (p *page) resources(r corev1.ResourceRequirements, sources []result.Source) {
	if len(r.Requests)+len(r.Limits) == 0 {
		p.detail(faint, "resources", "none", "")
	}
	for i, list := range []corev1.ResourceList{r.Requests, r.Limits} {
		for _, name := range slices.Sorted(maps.Keys(list)) {
			field, amount, from := []string{"requests.", "limits."}[i]+string(name), list[name], ""
			if j := slices.IndexFunc(sources, func(s result.Source) bool { return s.Field == field }); j >= 0 {
				from = sourceText(sources[j])
			}
			p.detail(plain, field, amount.String(), from)
		}
	}
}

func (p *page) setting(s *result.Setting) {
	if s.Route == result.RouteNone {
		p.detail(yellow, "no setting", s.Note, "")
		return
	}
	where := ""
	if s.File != "" {
		where = "in " + s.File
	}
	p.detail(green, "set it at", s.Path, where)
	if s.Note != "" {
		p.detail(plain, "", s.Note, "")
	}
}

func (p *page) placement(placement result.Placement) {
	p.line("  ", p.paint(bold, placement.Field))
	var lines []string
	switch value := placement.Value.(type) {
	case []any:
		for _, element := range value {
			lines = append(lines, tolerationText(element))
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			text, isText := value[key].(string)
			if !isText {
				data, _ := json.Marshal(value[key]) // it was decoded from JSON
				text = string(data)
			}
			lines = append(lines, key+": "+text)
		}
	}
	for _, line := range lines {
		p.line("    ", p.paint(plain, line))
	}
	for _, s := range placement.Sources {
		p.detail(faint, "from", sourceText(s), "")
	}
	p.setting(placement.Setting)
}

// tolerationText spells a toleration as `kubectl describe` does.
func tolerationText(toleration any) string {
	fields, _ := toleration.(map[string]any)
	var b strings.Builder
	for _, part := range [][2]string{{"key", "%v"}, {"value", "=%v"}, {"effect", ":%v"}, {"operator", " op=%v"}, {"tolerationSeconds", " for %vs"}} {
		if value, ok := fields[part[0]]; ok && (part[0] != "operator" || value != "Equal") {
			fmt.Fprintf(&b, part[1], value)
		}
	}
	return strings.TrimSpace(b.String())
}

func sourceText(s result.Source) string {
	var parts []string
	switch s.From {
	case result.FromChartDefault:
		parts = []string{"chart default", s.Origin.String()}
	case result.FromTemplate:
		parts = []string{"the chart's template", s.Origin.String()}
	case result.FromFlag:
		parts = []string{s.By + " " + s.Path, s.Origin.String()}
	case result.FromProducer:
		parts = []string{"default of " + s.By}
	case result.FromServer:
		parts = []string{"Kubernetes", s.By}
	case result.FromFile, result.FromAdmission:
		parts = []string{s.By, s.Origin.String()}
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}
