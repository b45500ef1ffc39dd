//go:build linux

package corpus

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"
)

const (
	chartFile = "apiVersion: v2\nname: c\nversion: 1.0.0\n"
	plainPod  = "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec: {containers: [{name: app, image: app:1}]}\n"
)

func chartWith(template string) files {
	return files{"in/Chart.yaml": chartFile, "in/templates/a.yaml": template}
}

// packed is a chart's archive with n more files of a mebibyte each.
func packed(t *testing.T, n int) string {
	var out bytes.Buffer
	zipped, err := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	must(t, err)
	archive := tar.NewWriter(zipped)
	add := func(name string, data []byte) {
		must(t, archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(data))}))
		_, err := archive.Write(data)
		must(t, err)
	}
	add("c/Chart.yaml", []byte(chartFile))
	for i := range n {
		add(fmt.Sprint("c/", i), make([]byte, 1<<20))
	}
	must(t, archive.Close())
	must(t, zipped.Close())
	return out.String()
}

func application(name, source string) string {
	return fmt.Sprintf("{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: %s}, spec: {source: {repoURL: 'https://git.invalid/r', %s}}}\n", name, source)
}

// TestLimits holds the program to docs/limits.md, under a cap on memory and time.
func TestLimits(t *testing.T) {
	aliases := "a: &a " + strings.Repeat("x", 100_000) + "\nb: [" + strings.Repeat("*a,", 50_000) + "]\n"
	const doubled = "{{ $m := list 1 }}{{ range 60 }}{{ $m = list $m $m }}{{ end }}"
	list := "{list: {elements: [" + strings.Repeat("{a: b},", 2000) + "]}}"
	nested := files{"in/app.yaml": application("a0", "path: .a/1")}
	for i := 1; i < 30; i++ {
		nested[fmt.Sprintf("in/.a/%d/app.yaml", i)] = application(fmt.Sprint("a", i), fmt.Sprint("path: .a/", i+1))
	}
	for name, c := range map[string]struct {
		files files
		// args default to "check in", and exit to 2.
		args string
		exit int
		want string
	}{
		"file":              {args: "check /dev/zero", want: `read "/dev/zero": larger than the limit of 256 MiB`},
		"nesting":           {files: files{"in": plainPod + "a: " + strings.Repeat("[", 201) + strings.Repeat("]", 201)}, want: "line 1: nested deeper than the limit of 200 levels"},
		"nesting, unclosed": {files: files{"in": plainPod + "a: " + strings.Repeat("[", 1<<20)}, want: "nested deeper than the limit of 200 levels"},
		"aliases":           {files: files{"in": plainPod + aliases}, want: "line 1: aliases expand past the limit of 16 MiB"},
		"aliases in rules":  {files: files{"in": plainPod, "r": plainPod + aliases}, args: "check in --rules r", want: "aliases expand past the limit of 16 MiB"},
		"aliases in config": {files: files{"in": plainPod, ".podtailor.yaml": aliases}, want: "aliases expand past the limit of 16 MiB"},
		"aliases in a chart": {
			files: files{"in/Chart.yaml": chartFile, "in/values.yaml": aliases}, want: "values.yaml: line 1: aliases expand past the limit of 16 MiB",
		},
		"aliases in a template": {files: chartWith("{{ fromYaml `" + aliases + "` }}"), want: "the limit of 16 MiB that aliases may add to a document"},
		"aliases in a patch": {
			files: files{"in/kustomization.yaml": fmt.Sprintf("patches: [{patch: %q}]", plainPod+aliases)}, want: "in a patch, line 1: aliases expand past the limit of 16 MiB",
		},
		"file in a chart": {files: chartWith(strings.Repeat("#", 5<<20+1)), want: "is larger than Helm's limit of 5 MiB"},
		"archive":         {files: files{"in.tgz": packed(t, 101)}, args: "check in.tgz", want: "decompressed chart is larger than the maximum size 104857600"},
		"archives within": {
			files: files{"in/Chart.yaml": chartFile, "in/charts/a.tgz": packed(t, 60), "in/charts/b.tgz": packed(t, 60)},
			want:  "its subcharts unpack to more than the limit of 100 MiB",
		},
		"text":          {files: chartWith(`{{ repeat 2000000000 "ab" }}`), want: "rendering passed the limit of 64 MiB of text"},
		"memory":        {files: chartWith(`{{ $l := list }}{{ range 9999 }}{{ $l = append $l (repeat 9999999 "a") }}{{ end }}`), want: "rendering passed the limit of 512 MiB of memory"},
		"steps":         {files: chartWith("{{ range 2000000000 }}{{ end }}"), want: "rendering passed the limit of 2000000 loop passes and template calls"},
		"recursion":     {files: chartWith(`{{ $t := "{{ tpl . . }}" }}{{ tpl $t $t }}`), want: "a template calls itself without end"},
		"map in itself": {files: chartWith(`{{ $m := dict }}{{ set $m "m" $m }}`), want: "rendering passed the limit of 1000 levels in one value: a map holds itself"},
		"entries":       {files: chartWith(doubled + "{{ deepCopy $m }}"), want: "rendering passed the limit of 1000000 entries in one value"},
		"YAML entries":  {files: chartWith(doubled + "{{ toYaml $m }}"), want: "rendering passed the limit of 250000 entries in one value"},
		"matrix": {
			files: files{"in": "{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: s}, spec: {generators: [{matrix: {generators: [" + list + "," + list + "]}}]}}"},
			want:  "a generator makes more than the limit of 10000 Applications",
		},
		"nested apps": {files: nested, want: "apps are nested deeper than the limit of 20"},
		"shards": {
			files: files{"in": "{apiVersion: clickhouse.altinity.com/v1, kind: ClickHouseInstallation, metadata: {name: c}, spec: {configuration: {clusters: [{name: a, layout: {shardsCount: 2000000000}}]}}}"},
			exit:  3, want: `cluster "a" has more than the limit of 100000 hosts`,
		},
		"producer's list": {files: producing("object.spec.items"), args: "check in --rules r", exit: 3, want: "forEach needs a list of at most 1000 elements"},
		"producer's cost": {
			files: producing("object.spec.items.filter(a, object.spec.items.all(b, object.spec.items.all(c, c == b)))"), args: "check in --rules r", exit: 3, want: "2000000",
		},
		"request": {
			files: files{"in": strings.Replace(plainPod, "app:1", "app:1, args: ["+strings.Repeat("a", 3<<20)+"]", 1)}, exit: 1, want: "Request entity too large: limit is 3145728",
		},
		"replicas": {
			files: files{
				"in": "{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a}, spec: {replicas: 2000000000, selector: {matchLabels: {a: b}}, " +
					"template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}",
				"r": "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {pods: 10}}}",
			},
			args: "check in --rules r", exit: 1, want: "×2000000000",
		},
	} {
		t.Run(name, func(t *testing.T) { refuses(t, c.files, c.args, c.exit, c.want) })
	}
}

func producing(list string) files {
	return files{
		"in": "{apiVersion: example.com/v1, kind: Pool, metadata: {name: p}, spec: {items: [" + strings.Repeat("1,", 1001) + "]}}",
		"r": fmt.Sprintf("{apiVersion: podtailor.dev/v1alpha1, kind: PodProducer, metadata: {name: pool}, spec: {owners: [{group: example.com, kind: Pool}], "+
			"pods: [{name: a, forEach: %q, containers: [{name: app, add: {image: app}}]}]}}", list),
	}
}
