package argocd

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/gobwas/glob"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/tree"
)

type directorySpec struct {
	Recurse                bool        `json:"recurse"`
	Include                string      `json:"include"`
	Exclude                string      `json:"exclude"`
	DisableExtensionFilter bool        `json:"disableExtensionFilter"`
	Jsonnet                jsonnetSpec `json:"jsonnet"`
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
			objects, err = a.evaluate(ctx, s, spec.Jsonnet, e.Path, app)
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
