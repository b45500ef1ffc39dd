package flux

import (
	"path"
	"strings"

	"podtailor.dev/podtailor/internal/source"
)

// generated follows an ExternalArtifact back to the source that an
// ArtifactGenerator copies it from, and to its directory there.
func (r renderer) generated(d *source.Declared, ref reference) (reference, string, error) {
	for _, generator := range r.Pool.All(d.Cluster, "ArtifactGenerator") {
		var spec struct {
			Sources []struct {
				reference
				Alias string `json:"alias"`
			} `json:"sources"`
			Artifacts []struct {
				Name string     `json:"name"`
				Copy []copyRule `json:"copy"`
			} `json:"artifacts"`
		}
		if (&source.Declared{Object: generator}).Spec(&spec) != nil {
			continue
		}
		for _, made := range spec.Artifacts {
			if made.Name != ref.Name {
				continue
			}
			alias, offset, _ := strings.Cut(commonOrigin(made.Copy), "/")
			for _, s := range spec.Sources {
				if "@"+s.Alias == alias {
					return s.from(ref.Namespace), offset, nil
				}
			}
			return ref, "", source.Undecided("%s is put together from several directories", ref)
		}
	}
	return ref, "", source.Undecided("nothing among the inputs makes %s", ref)
}

type copyRule struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// commonOrigin is the directory that all rules copy from without changing its
// layout, or nothing.
func commonOrigin(rules []copyRule) string {
	origin := ""
	for i, rule := range rules {
		from, whole := strings.CutSuffix(rule.From, "/**")
		if !whole && strings.HasSuffix(rule.To, "/") {
			from = path.Dir(strings.TrimSuffix(from, "/"))
		}
		dir, ok := strings.CutSuffix(from, strings.TrimSuffix(strings.TrimPrefix(rule.To, "@artifact"), "/"))
		if !ok || (i > 0 && dir != origin) {
			return ""
		}
		origin = dir
	}
	return origin
}
