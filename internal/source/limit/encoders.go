package limit

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"text/template"

	"github.com/BurntSushi/toml"
	yamlv3 "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/manifest"
)

// encoders stand in for Helm's, which it does not export, and call the same
// libraries. As there, only those named must... report a failure.
func (r *run) encoders() template.FuncMap {
	type encoder = func(any) (string, error)
	weighed := func(maxEntries int, encode encoder) encoder {
		return func(value any) (string, error) {
			err := (&scale{maxEntries: maxEntries}).add(reflect.ValueOf(value), 0)
			switch {
			case errors.Is(err, errCycle):
				// Helm's toYaml and toJson survive this, so a chart may rely on it.
				return "", err
			case err != nil:
				return "", r.stop(err)
			}
			return encode(value)
		}
	}
	lenient := func(encode encoder, failure func(error) string) encoder {
		return func(value any) (string, error) {
			text, err := encode(value)
			if err != nil {
				text = failure(err)
			}
			return text, r.err()
		}
	}
	nothing := func(error) string { return "" }
	asYAML, asJSON, asTOML := weighed(MaxYAMLEntries, toYAML), weighed(MaxEntries, toJSON), weighed(MaxEntries, toTOML)
	return template.FuncMap{
		"mustToYaml": asYAML, "toYaml": lenient(asYAML, nothing),
		"mustToJson": asJSON, "toJson": lenient(asJSON, nothing),
		"mustToToml": asTOML, "toToml": lenient(asTOML, error.Error),
		"toYamlPretty": lenient(weighed(MaxYAMLEntries, toPrettyYAML), nothing),
		"fromYaml":     asMap(r, r.fromYAML), "fromYamlArray": asList(r, r.fromYAML),
		"fromJson": asMap(r, r.fromJSON), "fromJsonArray": asList(r, r.fromJSON),
		"fromToml": asMap(r, r.fromTOML),
	}
}

type decoder = func(text string, into any) error

func asMap(r *run, decode decoder) func(string) (map[string]any, error) {
	return func(text string) (map[string]any, error) {
		fields := map[string]any{}
		if err := decode(text, &fields); err != nil {
			fields["Error"] = err.Error()
		}
		return fields, r.err()
	}
}

func asList(r *run, decode decoder) func(string) ([]any, error) {
	return func(text string) ([]any, error) {
		list := []any{}
		if err := decode(text, &list); err != nil {
			list = []any{err.Error()}
		}
		return list, r.err()
	}
}

func (r *run) fromYAML(text string, into any) error {
	if err := r.decodes(text, MaxEntries); err != nil {
		return err
	}
	if manifest.CheckAliases([]byte(text)) != nil {
		return r.stop(errAliases)
	}
	return yaml.Unmarshal([]byte(text), into)
}

func (r *run) fromJSON(text string, into any) error {
	if err := r.decodes(text, MaxEntries); err != nil {
		return err
	}
	return json.Unmarshal([]byte(text), into)
}

func (r *run) fromTOML(text string, into any) error {
	if err := r.decodes(text, maxTOMLEntries); err != nil {
		return err
	}
	return toml.Unmarshal([]byte(text), into)
}

var errAliases = fmt.Errorf("%w of %d MiB that aliases may add to a document", ErrExceeded, manifest.MaxAliasGrowth>>20)

func toYAML(value any) (string, error) {
	data, err := yaml.Marshal(value)
	return strings.TrimSuffix(string(data), "\n"), err
}

func toPrettyYAML(value any) (string, error) {
	var out strings.Builder
	encoder := yamlv3.NewEncoder(&out)
	encoder.SetIndent(2)
	err := encoder.Encode(value)
	return strings.TrimSuffix(out.String(), "\n"), err
}

func toJSON(value any) (string, error) {
	data, err := json.Marshal(value)
	return string(data), err
}

func toTOML(value any) (string, error) {
	data, err := toml.Marshal(value)
	return string(data), err
}
