package argocd

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/gobwas/glob"
	"github.com/google/go-jsonnet"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/limit"
	"podtailor.dev/podtailor/internal/source/tree"
)

type directorySpec struct {
	Recurse                bool   `json:"recurse"`
	Include                string `json:"include"`
	Exclude                string `json:"exclude"`
	DisableExtensionFilter bool   `json:"disableExtensionFilter"`
	Jsonnet                struct {
		ExtVars []jsonnetVar `json:"extVars"`
		TLAs    []jsonnetVar `json:"tlas"`
		Libs    []string     `json:"libs"`
	} `json:"jsonnet"`
}

type jsonnetVar struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	Code  bool   `json:"code"`
}

func (a *application) renderDirectory(ctx context.Context, s *appSource, app *source.App) error {
	spec := cmp.Or(s.Directory, &directorySpec{})
	include, errInclude := glob.Compile(cmp.Or(spec.Include, "*"))
	exclude, errExclude := glob.Compile(spec.Exclude)
	if err := cmp.Or(errInclude, errExclude); err != nil {
		return source.At(s.at.Key("directory"), fmt.Errorf("include or exclude: %w", err))
	}
	var failures []error
	err := s.tree.Walk(s.dir, func(e tree.Entry) error {
		isJsonnet := strings.HasSuffix(e.Name, ".jsonnet")
		switch {
		case e.Info.IsDir() && (!spec.Recurse || e.IsLink || e.Info.Name() == ".git"):
			return fs.SkipDir
		case e.Info.IsDir() || errors.Is(e.Err, fs.ErrNotExist) || (!isJsonnet && !tree.IsManifest(e.Name) && !spec.DisableExtensionFilter):
			return nil
		case !include.Match(e.Name) || (spec.Exclude != "" && exclude.Match(e.Name)):
			app.Omits = append(app.Omits, e.Path)
			return nil
		}
		app.Reads = append(app.Reads, e.Path)
		data, err := s.tree.Read(e.Path)
		var objects []*manifest.Object
		switch {
		case err != nil || bytes.Contains(data, []byte("+argocd:skip-file-rendering")):
		case isJsonnet:
			objects, err = a.evaluate(ctx, s, e.Path, data)
		default:
			if objects, err = a.Env.Objects(s.tree, e.Path); err != nil && !source.MeantAsManifest(data, err) {
				err = nil
			}
		}
		app.Objects, failures = append(app.Objects, objects...), append(failures, err)
		return nil
	})
	return errors.Join(append(failures, err)...)
}

func (a *application) evaluate(ctx context.Context, s *appSource, path string, code []byte) ([]*manifest.Object, error) {
	spec := cmp.Or(s.Directory, &directorySpec{}).Jsonnet
	vm := jsonnet.MakeVM()
	imports := &importer{tree: s.tree, dirs: []string{s.dir}, loaded: map[string]jsonnet.Contents{path: jsonnet.MakeContentsRaw(code)}}
	for _, lib := range spec.Libs {
		imports.dirs = append(imports.dirs, filepath.Join(s.tree.Root, lib))
	}
	vm.Importer(imports)
	set := func(variables []jsonnetVar, asText, asCode func(name, value string)) {
		for _, v := range variables {
			if v.Code {
				asCode(v.Name, a.expand(s, v.Value))
			} else {
				asText(v.Name, a.expand(s, v.Value))
			}
		}
	}
	set(spec.ExtVars, vm.ExtVar, vm.ExtCode)
	set(spec.TLAs, vm.TLAVar, vm.TLACode)
	var objects []*manifest.Object
	name := s.tree.Name(path)
	err := limit.Run(ctx, func(template.FuncMap) error {
		output, err := vm.EvaluateFile(path)
		if err != nil {
			return errors.New(strings.Join(strings.Fields(err.Error()), " "))
		}
		if strings.HasPrefix(output, "[") {
			output = `{"apiVersion": "v1", "kind": "List", "items": ` + output + "}"
		}
		read, err := manifest.Read(name, []byte(output))
		for _, object := range read {
			objects = append(objects, manifest.New(object.Object, result.Origin{File: name}))
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("evaluate %q: %w", name, err)
	}
	return objects, nil
}

// importer gives Jsonnet the files of one repository.
type importer struct {
	tree   tree.Tree
	dirs   []string
	loaded map[string]jsonnet.Contents
}

// Import implements jsonnet.Importer.
func (i *importer) Import(from, name string) (jsonnet.Contents, string, error) {
	if contents, ok := i.loaded[name]; ok && from == "" {
		return contents, name, nil
	}
	var err error
	for _, dir := range append([]string{filepath.Dir(from)}, i.dirs...) {
		path := filepath.Join(dir, name)
		if contents, ok := i.loaded[path]; ok {
			return contents, path, nil
		}
		var data []byte
		if data, err = i.tree.Read(path); err == nil {
			i.loaded[path] = jsonnet.MakeContentsRaw(data)
			return i.loaded[path], path, nil
		}
	}
	return jsonnet.Contents{}, "", err
}
