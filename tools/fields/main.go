// Command fields writes the table of field names that internal/spelling embeds.
// It takes files of CRDs, and joins the fields of all versions of each kind.
//
// Each line is a name, then fields. A field that has fields of its own is
// FIELD=NUMBER, where NUMBER names an earlier line, and * stands for any key. A
// line named GROUP/KIND is a whole object.
package main

import (
	"cmp"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"podtailor.dev/podtailor/internal/manifest"
)

// fields is empty for a scalar.
type fields map[string]fields

func (f fields) add(schema *apiextensionsv1.JSONSchemaProps) {
	child := func(name string) fields {
		if f[name] == nil {
			f[name] = fields{}
		}
		return f[name]
	}
	if schema.Items != nil && schema.Items.Schema != nil {
		f.add(schema.Items.Schema)
	}
	for name, property := range schema.Properties {
		child(name).add(&property)
	}
	if others := schema.AdditionalProperties; others != nil {
		child("*").add(cmp.Or(others.Schema, &apiextensionsv1.JSONSchemaProps{}))
	}
	if schema.XPreserveUnknownFields != nil || schema.XEmbeddedResource {
		child("*")
	}
}

// table numbers the lines that it has printed.
type table map[string]int

// line prints the lines that f refers to, and returns its own.
func (t table) line(f fields) string {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if below := t.line(f[name]); below != "" && below != "*" {
			if t[below] == 0 {
				t[below] = len(t) + 1
				fmt.Println(t[below], below)
			}
			name = fmt.Sprintf("%s=%d", name, t[below])
		}
		words = append(words, name)
	}
	return strings.Join(words, " ")
}

func read(path string, kinds fields) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	objects, err := manifest.Read(path, data)
	if err != nil {
		return err
	}
	for _, o := range objects {
		var crd apiextensionsv1.CustomResourceDefinition
		if err := o.Decode(&crd); err != nil {
			return err
		}
		name := crd.Spec.Group + "/" + crd.Spec.Names.Kind
		for _, version := range crd.Spec.Versions {
			if kinds[name] == nil {
				kinds[name] = fields{}
			}
			kinds[name].add(version.Schema.OpenAPIV3Schema)
		}
	}
	return nil
}

func main() {
	kinds := fields{}
	for _, path := range os.Args[1:] {
		if err := read(path, kinds); err != nil {
			log.Fatalf("read CRDs %q: %v", path, err)
		}
	}
	fmt.Println("# Written by tools/fields. CONTRIBUTING.md says from what.")
	t := table{}
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		for _, common := range []string{"apiVersion", "kind", "metadata", "status"} {
			delete(kinds[name], common)
		}
		fmt.Println(name, t.line(kinds[name]))
	}
}
