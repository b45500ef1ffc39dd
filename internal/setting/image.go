package setting

import (
	"reflect"
	"regexp"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/image"
	"podtailor.dev/podtailor/internal/manifest"
)

// images is the topic of an image's name, which a chart puts together from several
// values: a registry, a repository and a tag, each perhaps with a global fallback.
const images topic = "image"

var (
	// imageKeys are how the names of values end that may begin an image's name.
	imageKeys = strings.Fields("registry repository repo image imageName hub imagePrefix registryOverride")
	// imageInText is a name with a registry or a repository, alone or as a flag's value.
	imageInText = regexp.MustCompile(`^(-[\w-]+=)?[\w.:-]+(/[\w.-]+)+[:@][\w.:@-]+$`)
)

// isImage reports whether a place, which holds or is to hold a text, is an image's name.
func isImage(path fieldpath.Path, text string) bool {
	return text != "" && (path[len(path)-1].Key == string(images) || imageInText.MatchString(text))
}

// mayBeginImage reports whether a value may be an image's name, or the start of one.
func mayBeginImage(path fieldpath.Path, current any) bool {
	_, isText := current.(string)
	key := path[len(path)-1].Key
	inImage := len(path) > 1 && endsIn(path[len(path)-2].Key, "image", "images")
	return (isText || current == nil) && (endsIn(key, imageKeys...) || inImage && !endsIn(key, "tag", "digest", "sha", "policy", "secret", "secrets", "version"))
}

// aroundImage works out what stands around a value in an image's name, which is now
// old. The survey cannot tell, since the other parts of the name
// held markers too.
func aroundImage(e end, current any, old string) (end, bool) {
	part, _ := current.(string)
	if before, after, found := strings.Cut(old, part); found && part != "" && (before == "" || strings.HasSuffix(before, "=")) {
		e.before, e.after = before, after
		return e, true
	}
	// The value is not in use now, so the template has to say what it stands for.
	name, ok := strings.CutPrefix(old, e.before)
	_, repository := image.Split(name)
	switch {
	case !ok || strings.HasSuffix(e.before, "/"):
		return e, false
	case strings.HasPrefix(e.after, ":") || strings.HasPrefix(e.after, "@"):
		last := name[strings.LastIndex(name, "/")+1:]
		if i := strings.IndexAny(last, ":@"); i >= 0 {
			e.after = last[i:]
		}
	case e.after != "":
		// Docker Hub's "library/" is part of the registry for a chart that leaves it out.
		if !strings.HasSuffix(name, repository) {
			repository = strings.TrimPrefix(repository, "library/")
		}
		if strings.HasPrefix(e.after, "/") {
			repository = "/" + repository
		}
		e.after = repository
	}
	return e, true
}

// movesAll counts the images that a value reaches, if the goal changes each of them.
func (f *Finder) movesAll(r route, goal []*manifest.Object) int {
	for object, ends := range r.ends {
		for _, e := range ends {
			was, _ := e.path.Get(f.objects[object].Object)
			if is, _ := e.path.Get(goal[object].Object); reflect.DeepEqual(was, is) {
				return 0
			}
		}
	}
	return r.shared
}

// abandonTogether makes a value fail for all images when it fails for one. A global
// registry that the others kept would spoil that one's own value too.
func abandonTogether(tried []*wantPart, faults map[*wantPart]*failure) {
	for _, failed := range tried {
		if text, _ := failed.value.(string); faults[failed] != nil && isImage(failed.path, text) {
			for _, c := range tried {
				if c.options[0].link == failed.options[0].link && faults[c] == nil {
					faults[c] = faults[failed]
				}
			}
		}
	}
}

// isCopiedBy reports whether a difference is the part's image in another place, as
// in the variable by which an operator knows its own.
func (c *wantPart) isCopiedBy(d difference) bool {
	text, _ := c.value.(string)
	value, _ := d.path.Get(d.after.Object)
	return isImage(c.path, text) && value == text
}
