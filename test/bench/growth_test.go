package bench

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const growthRules = `apiVersion: v1
kind: ResourceQuota
metadata: {name: compute, namespace: shop}
spec: {hard: {requests.cpu: "100000"}}
`

func growthWorkload(name, resources string) string {
	return `---
apiVersion: apps/v1
kind: Deployment
metadata: {name: "` + name + `"}
spec:
  selector: {matchLabels: {app: "` + name + `"}}
  template:
    metadata: {labels: {app: "` + name + `"}}
    spec:
      containers:
      - name: app
        image: web
        resources: ` + resources + "\n"
}

func growthApp(name, namespace, helm string) string {
	return `---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: "` + name + `", namespace: argocd}
spec:
  destination: {server: "https://kubernetes.default.svc", namespace: ` + namespace + `}
  source:
    repoURL: https://git.example.com/fleet.git
    path: chart
    helm: ` + helm + "\n"
}

// growthShapes each add one unit of work to a repository. Namespace shop refuses
// every pod, and namespace free none.
var growthShapes = []struct {
	name  string
	chart bool
	add   func(files map[string]string, i int)
}{
	{"apps", true, func(files map[string]string, i int) {
		files["apps.yaml"] += growthApp(fmt.Sprint("a", i), []string{"free", "shop"}[min(i%10, 1)], "{}")
	}},
	{"shared-files", true, func(files map[string]string, i int) {
		helm := fmt.Sprintf("{valueFiles: [../values/%d.yaml]}", i)
		files[fmt.Sprintf("apps/%d.yaml", i)] = growthApp(fmt.Sprint("a", i), "shop", helm) + growthApp(fmt.Sprint("b", i), "free", helm)
		files[fmt.Sprintf("values/%d.yaml", i)] = "replicas: 1\n"
	}},
	{"root-chart", true, func(files map[string]string, i int) {
		if i == 0 {
			files["root/Chart.yaml"], files["root/values-prod.yaml"] = "apiVersion: v2\nname: root\nversion: 1.0.0\n", "apps:\n- {name: other, namespace: free}\n"
			files["root/templates/apps.yaml"] = "{{- range .Values.apps }}\n" + growthApp("{{ .name }}", "{{ .namespace }}", "{valuesObject: {{ .values | default dict | toJson }}}") + "{{- end }}\n"
		}
		files["root/values-prod.yaml"] += fmt.Sprintf("- name: a%d\n  namespace: shop\n", i)
	}},
	{"overlays", false, func(files map[string]string, i int) {
		files["base/kustomization.yaml"], files["base/web.yaml"] = "resources: [web.yaml]\n", growthWorkload("web", "{}")
		files[fmt.Sprintf("overlays/%d/kustomization.yaml", i)] = fmt.Sprintf("resources: [../../base]\nnameSuffix: -v%d\nnamespace: %s\n", i, []string{"shop", "free"}[i%2])
	}},
	{"one-overlay", false, func(files map[string]string, i int) {
		files["base/kustomization.yaml"], files["prod/kustomization.yaml"] = "resources: [all.yaml]\n", "resources: [../base]\nnamespace: shop\n"
		files["base/all.yaml"] += growthWorkload(fmt.Sprint("w", i), "{}")
	}},
	{"faults", false, func(files map[string]string, i int) {
		if i == 0 {
			files["web.yaml"] = growthWorkload("web", "{}") + "        env:\n"
		}
		for j := range 3 {
			files["web.yaml"] += fmt.Sprintf("        - {name: V%d_%d, value: %d}\n", i, j, i)
		}
	}},
}

// BenchmarkFixGrowth sets the CPU time of `fix` on a repository beside that on one
// of ten times the size, and `fix` and `explain` on the larger beside `check`.
func BenchmarkFixGrowth(b *testing.B) {
	const small = 30
	podtailor := program(b, "podtailor")
	for _, shape := range growthShapes {
		b.Run(shape.name, func(b *testing.B) {
			args := map[int][]string{}
			for _, n := range []int{small, 10 * small} {
				files, dir := map[string]string{".git/HEAD": "", "../rules.yaml": growthRules}, filepath.Join(b.TempDir(), "fleet")
				if shape.chart {
					files["chart/Chart.yaml"], files["chart/values.yaml"] = "apiVersion: v2\nname: web\nversion: 1.0.0\n", "resources: {}\n"
					files["chart/templates/web.yaml"] = strings.TrimPrefix(growthWorkload("{{ .Release.Name }}", "{{ toJson .Values.resources }}"), "---\n")
				}
				for i := range n {
					shape.add(files, i)
				}
				for name, text := range files {
					path := filepath.Join(dir, name)
					if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
						b.Fatal(err)
					}
				}
				args[n] = []string{dir, "-n", "shop", "--rules", filepath.Join(dir, "../rules.yaml"), "--offline", "-o", "json"}
			}
			var few, many, check, explain []time.Duration
			cpu := func(command string, n int) time.Duration {
				return measure(b, podtailor, append([]string{command}, args[n]...)...).cpu
			}
			for b.Loop() {
				few, many = append(few, cpu("fix", small)), append(many, cpu("fix", 10*small))
				check, explain = append(check, cpu("check", 10*small)), append(explain, cpu("explain", 10*small))
			}
			b.ReportMetric(float64(median(many))/float64(median(few)), "×growth")
			b.ReportMetric(float64(median(many))/float64(median(check)), "fix×check")
			b.ReportMetric(float64(median(explain))/float64(median(check)), "explain×check")
		})
	}
}
