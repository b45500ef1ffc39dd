package route

import (
	"fmt"
	"maps"
	"slices"

	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/workspace"
	"podtailor.dev/podtailor/internal/yamledit"
)

// commit adds the writes of all requests to the draft, or returns the requests whose
// texts cannot be edited. Each file is edited once, from its content in base, since
// that is where the lines of all writes are.
func (d *Draft) commit(base *workspace.Files, requests []*request) map[*request]error {
	byFile, askers := map[string][]source.Write{}, map[string][]*request{}
	for _, q := range requests {
		for _, w := range slices.Concat(q.writes, q.defaults) {
			id := base.Real(w.At.File)
			if byFile[id] == nil {
				byFile[id] = slices.Clone(d.written[id])
			}
			byFile[id], askers[id] = append(byFile[id], w), append(askers[id], q)
		}
	}
	files, failed := d.Files, map[*request]error{}
	for _, id := range slices.Sorted(maps.Keys(byFile)) {
		data, err := apply(base, byFile[id])
		if err == nil {
			files = files.With(byFile[id][0].At.File, data)
			continue
		}
		own, before := byFile[id][len(d.written[id]):], len(failed)
		for i, w := range own {
			if _, err := apply(base, []source.Write{w}); err != nil {
				failed[askers[id][i]] = err
			}
		}
		if len(failed) == before { // they fail only together
			failed[askers[id][len(own)-1]] = err
		}
	}
	if len(failed) == 0 {
		d.Files = files
		maps.Copy(d.written, byFile)
	}
	return failed
}

// apply returns a file with some writes made. An edit that several ask for is made once.
func apply(base *workspace.Files, writes []source.Write) ([]byte, error) {
	file := writes[0].At.File
	var targets []yamledit.Target
	for _, writes := range result.GroupBy(writes, textOf) {
		target, made := yamledit.Target{At: writes[0].At}, map[string]bool{}
		for _, w := range writes {
			fresh := slices.DeleteFunc(slices.Clone(w.Edits), func(e yamledit.Edit) bool { return made[spell(e)] })
			for i := 0; len(writes) > 1 && i < len(fresh); i++ {
				made[spell(fresh[i])] = true
			}
			target.Edits = append(target.Edits, fresh...)
		}
		targets = append(targets, target)
	}
	data, _ := base.Read(file) // it was read before, or is new
	data, failed := yamledit.ApplyAll(data, targets)
	if len(failed) > 0 {
		return nil, fmt.Errorf("edit %q: %w", file, failed[slices.Min(slices.Collect(maps.Keys(failed)))])
	}
	return data, nil
}

// textOf tells apart the texts within one file. JSON may have many on one line.
func textOf(w source.Write) string {
	return fmt.Sprint(w.At.Line, w.At.Kind, " ", w.At.Name, " ", w.At.Within)
}

// spell is the same for edits that do the same.
func spell(e yamledit.Edit) string {
	return fmt.Sprintf("%s %t %T %s", e.Path, e.Delete, e.Value, quantity.Text(e.Value))
}

// identity is the same for writes that do the same to one text.
func (r *Router) identity(w source.Write) string {
	parts := []string{r.files.Real(w.At.File), textOf(w)}
	for _, e := range w.Edits {
		parts = append(parts, spell(e))
	}
	return fmt.Sprintf("%q", parts)
}
