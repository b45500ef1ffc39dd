// Package kustomize builds overlays with Kustomize's own library.
//
// Kustomize sees a view of the user's files rather than the disk. Everything that
// would make it start a program or use the network is done beforehand: charts are
// rendered and remote bases fetched, and the view holds the results.
package kustomize

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"text/template"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/memo"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/limit"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/workspace"
)

// Builder builds, and remembers its builds. It is safe for concurrent use.
type Builder struct {
	env       *source.Env
	builds    memo.Map[string, *built]
	markables memo.Map[[sha256.Size]byte, []markable]
	patched   memo.Map[[sha256.Size]byte, []*manifest.Object]
}

// NewBuilder returns a builder.
func NewBuilder(env *source.Env) *Builder { return &Builder{env: env} }

// Request is one directory to build.
type Request struct {
	Tree tree.Tree `json:"-"`
	Dir  string
	// Charts has the namespace and the versions for charts that are given none.
	Charts helm.Settings
	// ByFlux says that Flux builds it, which runs no Helm, and takes an empty
	// kustomization.
	ByFlux bool
	// Extra is laid over the directory's kustomization, as Argo CD and Flux do.
	// Its Resources stand in when the directory has none.
	Extra types.Kustomization
}

type built struct {
	apps     []*source.App
	revision [sha256.Size]byte
	files    *workspace.Files
}

// schemaLock guards Kustomize's OpenAPI schema, which is process-wide.
var schemaLock sync.Mutex

// File returns the kustomization in dir, or nothing.
func File(t tree.Tree, dir string) string {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if path := filepath.Join(dir, name); t.Has(path) {
			return path
		}
	}
	return ""
}

// IsFile reports whether a file is named like a kustomization.
func IsFile(path string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path))
}

// Build returns the apps of an overlay: first its own objects, then one app for
// each chart. The first is there even after an error, with what could be built. The
// caller may set their fields, but not change what those point to.
func (b *Builder) Build(ctx context.Context, r Request) ([]*source.App, error) {
	request, err := json.Marshal(r)
	if err != nil {
		return []*source.App{{}}, err
	}
	// Which files matter is known only after a build. So a build is looked up
	// again, under the edits to its files, until it has seen those very edits.
	for key := r.Tree.Root + string(request); ; {
		out, err := b.builds.Get(key, func() (*built, error) {
			r := r
			r.Tree.Files = r.Tree.Files.Shared()
			apps, err := b.build(ctx, r)
			return &built{apps, r.Tree.Files.Revision(apps[0].Reads...), r.Tree.Files}, err
		})
		if now := r.Tree.Files.Revision(out.apps[0].Reads...); now != out.revision {
			key += string(now[:])
			continue
		}
		r.Tree.Files.Use(out.files)
		apps := make([]*source.App, len(out.apps))
		for i, app := range out.apps {
			own := *app
			own.Objects, own.Reads = slices.Clip(own.Objects), slices.Clip(own.Reads)
			own.Findings, own.Assumptions = slices.Clip(own.Findings), slices.Clip(own.Assumptions)
			apps[i] = &own
		}
		return apps, err
	}
}

func (b *Builder) build(ctx context.Context, r Request) ([]*source.App, error) {
	top := &source.App{Route: source.Kustomize, Namespace: r.Charts.Namespace}
	v := newView(b, r, top)
	var objects []*manifest.Object
	err := v.prepare(ctx, r.Tree, r.Dir, "", &r.Extra)
	if err == nil {
		objects, err = objectsOf(v.output(ctx))
	}
	top.Reads = v.allReads()
	failure := cmp.Or(v.failure(), err)
	if failure != nil {
		failure = fmt.Errorf("build %q: %w", r.Tree.Name(r.Dir), v.conceal(failure))
	}
	if err != nil {
		return []*source.App{top}, failure
	}
	v.place(objects)
	apps := append([]*source.App{top}, v.charts...)
	if file := File(r.Tree, r.Dir); file != "" && r.Tree.Remote == "" {
		for _, app := range apps {
			app.PatchWriters, app.Origin, app.OverlayDir = []source.PatchWriter{patchWriter(app, fieldpath.Keys("patches"), source.FileWriter(file))}, result.Origin{File: file, Line: 1}, r.Dir
		}
	}
	return apps, failure
}

func run(ctx context.Context, fs filesys.FileSystem, dir string, customSchema bool) (*output, error) {
	schemaLock.Lock()
	defer schemaLock.Unlock()
	// Kustomize writes its warnings of deprecated fields there, and has no setting
	// for it. Writes to a nil file fail quietly.
	defer func(stderr *os.File) { os.Stderr = stderr }(os.Stderr)
	os.Stderr = nil
	if customSchema {
		openapi.ResetOpenAPI()
		defer openapi.ResetOpenAPI()
	}
	out := &output{}
	err := limit.Run(ctx, func(template.FuncMap) error {
		options := &krusty.Options{LoadRestrictions: types.LoadRestrictionsNone, PluginConfig: types.DisabledPluginConfig(), Reorder: krusty.ReorderOptionNone}
		resources, err := krusty.MakeKustomizer(options).Run(fs, dir)
		if err != nil {
			return err
		}
		for _, resource := range resources.Resources() {
			name := resource.GetKind() + " " + cmp.Or(resource.GetName(), "without a name")
			data, err := resource.MarshalJSON()
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			out.Objects, out.Names = append(out.Objects, data), append(out.Names, name)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return out, nil
}

// objectsOf takes the outcome of a run, and returns objects that still bear their marks.
func objectsOf(out *output, err error) ([]*manifest.Object, error) {
	switch {
	case err == nil:
	case strings.Contains(err.Error(), "external plugins disabled"), strings.Contains(err.Error(), "--enable-helm"):
		return nil, source.Undecided("it uses a Kustomize plugin, which is a program")
	default:
		return nil, err
	}
	var objects []*manifest.Object
	for i, data := range out.Objects {
		read, err := manifest.Read("", data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", out.Names[i], err)
		}
		objects = append(objects, read...)
	}
	return objects, nil
}
