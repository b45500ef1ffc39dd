package config

import "podtailor.dev/podtailor/internal/workspace"

// Open loads the config that the user named, or without a name finds that of the inputs.
func Open(files *workspace.Files, path string, inputs []string) (*Config, error) {
	if path != "" {
		return Load(files, path)
	}
	return Find(files, inputs)
}
