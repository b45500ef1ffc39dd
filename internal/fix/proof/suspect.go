package proof

import (
	"path/filepath"
	"slices"

	"podtailor.dev/podtailor/internal/fix/route"
	"podtailor.dev/podtailor/internal/source"
)

// suspect is one write of a draft, with a part that it is made for.
type suspect struct {
	part  *route.Part
	way   *route.Way
	write source.Write
}

// byName holds suspects by the names of the objects that their writes are about.
type byName map[string][]suspect

// writeIndex finds the writes of a draft by who reads them.
type writeIndex struct {
	// inFile is keyed by real paths, and inDir by each directory above those.
	inFile, inDir map[string]byName
	read          map[*source.App][2]byName
}

func (t *trial) indexWrites() *writeIndex {
	x := &writeIndex{inFile: map[string]byName{}, inDir: map[string]byName{}, read: map[*source.App][2]byName{}}
	add := func(index map[string]byName, path string, s suspect) {
		if index[path] == nil {
			index[path] = byName{}
		}
		index[path][s.write.Name] = append(index[path][s.write.Name], s)
	}
	for _, job := range t.jobs {
		for _, part := range job.Parts {
			way := t.draft.Ways[part]
			for _, w := range way.Writes {
				path := t.draft.Files.Real(w.At.File)
				add(x.inFile, path, suspect{part, way, w})
				for ; path != filepath.Dir(path); path = filepath.Dir(path) {
					add(x.inDir, filepath.Dir(path), suspect{part, way, w})
				}
			}
		}
	}
	return x
}

// readBy lists the writes to the files that an app reads, and then those to files in
// the directories that it reads.
func (t *trial) readBy(app *source.App) [2]byName {
	x := t.writes()
	found, known := x.read[app]
	if known {
		return found
	}
	paths := slices.Concat([]string{app.Origin.File}, app.Reads, app.Consults)
	for _, object := range app.Objects {
		if app.Release == nil && (len(paths) == 0 || paths[len(paths)-1] != object.Origin.File) {
			paths = append(paths, object.Origin.File)
		}
	}
	found, seen := [2]byName{{}, {}}, map[string]bool{}
	for _, path := range paths {
		if id := t.draft.Files.Real(path); path != "" && !seen[id] {
			seen[id] = true
			for i, index := range []map[string]byName{x.inFile, x.inDir} {
				for name, suspects := range index[id] {
					// In a chart's directory lie the values files of other apps too.
					found[i][name] = append(found[i][name], slices.DeleteFunc(slices.Clone(suspects), func(s suspect) bool {
						return i == 1 && app.Release != nil && filepath.Base(s.write.At.File) != "values.yaml"
					})...)
				}
			}
		}
	}
	x.read[app] = found
	return found
}

// suspects lists the nearest writes of other apps that may have caused a harm: to what
// the harmed app reads, or else to what its deployers read.
func (t *trial) suspects(h *harm) []suspect {
	names := []string{""}
	if h.object != nil {
		names = append(names, h.object.GetName())
		for _, text := range h.app.Overlays[h.object] {
			names = append(names, text.GetName())
		}
	}
	for app := h.app; app != nil; app = app.DeployedBy {
		names = append(names, app.Name)
		if declaration := t.declaration(app); declaration != nil {
			for _, text := range app.DeployedBy.Overlays[declaration] {
				names = append(names, text.GetName())
			}
		}
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	for app := h.app; app != nil; app = app.DeployedBy {
		for _, read := range t.readBy(app) {
			var found []suspect
			for _, name := range names {
				found = append(found, read[name]...)
			}
			if found = slices.DeleteFunc(found, func(s suspect) bool { return s.part.App == h.app }); len(found) > 0 {
				return found
			}
		}
	}
	return nil
}

// jobsByApp lists the drafted jobs that edit each app.
func (t *trial) jobsByApp() map[*source.App][]*Job {
	jobs := map[*source.App][]*Job{}
	for _, job := range t.jobs {
		for _, part := range job.Parts {
			if own := jobs[part.App]; slices.Contains(byEdit, t.draft.Ways[part].Route) && (len(own) == 0 || own[len(own)-1] != job) {
				jobs[part.App] = append(own, job)
			}
		}
	}
	return jobs
}
