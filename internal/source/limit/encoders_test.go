package limit

import (
	"strconv"
	"testing"
	"text/template"

	"github.com/google/go-cmp/cmp"
	"helm.sh/helm/v4/pkg/chart/common"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/engine"
)

func TestEncodersAgreeWithHelm(t *testing.T) {
	values := common.Values{"Values": map[string]any{"all": []any{
		`{"a": [1]}`, "[1, {}]", "a = 1\n[b]\nc = 'd'", nil, "a: [1, {b: 1e3}]", "- a\n- 010", "<a>\nb", "a: [", 1.5, []any{nil}, map[string]any{"a": []any{int64(1), "y"}, "b": map[string]any{"c": "d\n"}},
	}}}
	render := func(text string, functions template.FuncMap) (string, bool) {
		chart := &chartv2.Chart{Metadata: &chartv2.Metadata{Name: "c"}, Templates: []*common.File{{Name: "templates/a", Data: []byte(text)}}}
		files, err := engine.Engine{CustomTemplateFuncs: functions}.Render(chart, values)
		return files["c/templates/a"], err == nil
	}
	functions := (newRun()).encoders()
	for name := range functions {
		for i := range 11 {
			text := "{{ " + name + " (index .Values.all " + strconv.Itoa(i) + ") }}"
			want, wantOK := render(text, nil)
			got, gotOK := render(text, functions)
			if diff := cmp.Diff(want, got); diff != "" || wantOK != gotOK {
				t.Errorf("%s succeeds in Helm: %t, here: %t\n%s", text, wantOK, gotOK, diff)
			}
		}
	}
}
