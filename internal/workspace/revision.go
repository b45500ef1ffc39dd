package workspace

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
)

// editIndex is the edits by their files' real paths.
type editIndex struct {
	ids   []string
	edits map[string]Edit
	// digests has an entry for each edited file, and for each directory above one.
	digests map[string][]byte
}

func (f *Files) index() *editIndex {
	f.indexing.Do(func() {
		x := &f.indexed
		x.edits, x.digests = map[string]Edit{}, map[string][]byte{}
		for _, layer := range f.layers {
			maps.Copy(x.edits, layer)
		}
		x.ids = slices.Sorted(maps.Keys(x.edits))
		for _, id := range x.ids {
			digest := sha256.Sum256(fmt.Appendf(nil, "%q %s", id, x.edits[id].Data))
			for path := id; ; path = filepath.Dir(path) {
				x.digests[path] = append(x.digests[path], digest[:]...)
				if path == filepath.Dir(path) {
					break
				}
			}
		}
	})
	return &f.indexed
}

// Edits lists the edited files, ordered by path.
func (f *Files) Edits() []Edit {
	var out []Edit
	for _, id := range f.index().ids {
		out = append(out, f.indexed.edits[id])
	}
	return out
}

// Edited reports whether an edit lies at or below a path.
func (f *Files) Edited(path string) bool {
	return len(f.layers) > 0 && f.index().digests[f.Real(path)] != nil
}

// Revision is a digest of the edits at or below the paths, for use in the key of
// whatever is remembered about them.
func (f *Files) Revision(paths ...string) [sha256.Size]byte {
	digest := sha256.New()
	for i := 0; i < len(paths) && len(f.layers) > 0; i++ {
		digest.Write(f.index().digests[f.Real(paths[i])])
	}
	return [sha256.Size]byte(digest.Sum(nil))
}
