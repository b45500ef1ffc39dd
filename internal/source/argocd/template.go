package argocd

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source/limit"
)

func replaceTexts(value any, replace func(string) (string, error)) (any, error) {
	switch value := value.(type) {
	case string:
		if strings.Contains(value, "{{") {
			return replace(value)
		}
	case []any:
		out := make([]any, len(value))
		for i, element := range value {
			var err error
			if out[i], err = replaceTexts(element, replace); err != nil {
				return nil, err
			}
		}
		return out, nil
	case map[string]any:
		return replaceAll(value, replace)
	}
	return value, nil
}

func replaceAll(fields map[string]any, replace func(string) (string, error)) (map[string]any, error) {
	out := make(map[string]any, len(fields))
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		name, errKey := replaceTexts(key, replace)
		child, err := replaceTexts(fields[key], replace)
		if err = cmp.Or(errKey, err); err != nil {
			return nil, err
		}
		out[fmt.Sprint(name)] = child
	}
	return out, nil
}

var tag = regexp.MustCompile(`(?s)\{\{.*?\}\}`)

// replaceTags is the templating without goTemplate. An unknown tag stays.
func replaceTags(p params) func(string) (string, error) {
	size := 0
	return func(text string) (string, error) {
		text = tag.ReplaceAllStringFunc(text, func(whole string) string {
			value, ok := p[strings.TrimSpace(whole[2:len(whole)-2])].(string)
			if size += len(value); !ok || size > limit.MaxOutput {
				return whole
			}
			return value
		})
		if size > limit.MaxOutput {
			return "", limit.ErrOutput
		}
		return text, nil
	}
}

// goTemplate has the functions that Argo CD gives. None reads the environment
// or the network.
func goTemplate(options []string, bounded template.FuncMap, p params) func(string) (string, error) {
	functions := sprig.TxtFuncMap()
	for _, name := range []string{"env", "expandenv", "getHostByName"} {
		delete(functions, name)
	}
	base := template.New("").Option(options...).Funcs(functions).Funcs(bounded).Funcs(template.FuncMap{
		"normalize":     normalize,
		"slugify":       slugify,
		"toYaml":        bounded["mustToYaml"],
		"fromYaml":      fromYAML[map[string]any],
		"fromYamlArray": fromYAML[[]any],
	})
	return func(text string) (string, error) {
		parsed, err := base.New("field").Option(options...).Parse(limit.Guard(text))
		if err != nil {
			return "", err
		}
		var out strings.Builder
		err = parsed.Execute(&out, p)
		return out.String(), err
	}
}

func fromYAML[T any](text string) (T, error) {
	var value T
	err := manifest.CheckAliases([]byte(text))
	if err == nil {
		err = yaml.Unmarshal([]byte(text), &value)
	}
	return value, err
}

var (
	notInName = regexp.MustCompile(`[^-a-z0-9.]`)
	notInSlug = regexp.MustCompile(`[^a-z0-9]+`)
)

func normalize(name string) string {
	name = notInName.ReplaceAllString(strings.ToLower(name), "-")
	return strings.Trim(name[:min(len(name), 253)], "-.")
}

// slugify takes an optional length, an optional choice of cutting between words,
// and last the name.
func slugify(args ...any) string {
	length, betweenWords, name := 50, true, ""
	for _, arg := range args {
		switch arg := arg.(type) {
		case int:
			length = max(arg, 0)
		case bool:
			betweenWords = arg
		case string:
			name = arg
		}
	}
	slug := strings.Trim(notInSlug.ReplaceAllString(normalize(name), "-"), "-")
	if len(slug) <= length {
		return slug
	}
	if i := strings.LastIndex(slug[:length+1], "-"); betweenWords && i > 0 {
		length = i
	}
	return strings.Trim(slug[:length], "-")
}

// flatten gives every leaf as text, under its keys and positions joined by dots.
func flatten(p params) map[string]string {
	flat := map[string]string{}
	var visit func(string, any)
	visit = func(name string, value any) {
		switch value := value.(type) {
		case map[string]string:
			visit(name, untyped(value))
		case map[string]any:
			for key, child := range value {
				visit(name+"."+key, child)
			}
		case []any:
			for i, child := range value {
				visit(name+"."+strconv.Itoa(i), child)
			}
		default:
			flat[name] = fmt.Sprint(value)
		}
	}
	for key, value := range p {
		visit(key, value)
	}
	return flat
}

func untyped(texts map[string]string) params {
	out := params{}
	for key, text := range texts {
		out[key] = text
	}
	return out
}

// shaped returns parameters as the set's kind of templating takes them.
func (s *set) shaped(p params) params {
	if s.spec.GoTemplate {
		return p
	}
	return untyped(flatten(p))
}
