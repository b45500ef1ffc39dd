package licences

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Program is a main package, and the directory of its module.
type Program struct{ Module, Package string }

// module is third-party code of which some is linked into a program.
type module struct {
	root     string
	packages []string // the directories of the linked packages
}

// linked returns the modules that the programs link on any of the platforms, by
// path and version. Go's own library counts as one.
func linked(platforms []string, programs []Program) (map[string]*module, error) {
	env, err := goCommand(".", "", "env", "GOVERSION", "GOROOT")
	if err != nil {
		return nil, err
	}
	version, root, _ := strings.Cut(strings.TrimSpace(string(env)), "\n")
	modules := map[string]*module{"Go " + version: {root: root, packages: []string{root}}}
	for _, p := range platforms {
		for _, prog := range programs {
			list, err := goCommand(prog.Module, p, "list", "-deps", "-json=Dir,Module", prog.Package)
			if err != nil {
				return nil, err
			}
			if err := addPackages(modules, list); err != nil {
				return nil, err
			}
		}
	}
	return modules, nil
}

func addPackages(modules map[string]*module, list []byte) error {
	type listedModule struct {
		Path, Version, Dir string
		Replace            *listedModule
	}
	for decoder := json.NewDecoder(bytes.NewReader(list)); decoder.More(); {
		var pkg struct {
			Dir    string
			Module *listedModule
		}
		if err := decoder.Decode(&pkg); err != nil {
			return err
		}
		m := pkg.Module
		if m != nil && m.Replace != nil {
			m = m.Replace
		}
		// Without a version, it is a directory of this repository.
		if m == nil || m.Version == "" {
			continue
		}
		name := m.Path + " " + m.Version
		if modules[name] == nil {
			modules[name] = &module{root: filepath.Clean(m.Dir)}
		}
		modules[name].packages = append(modules[name].packages, pkg.Dir)
	}
	return nil
}

func goCommand(dir, platform string, args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	system, architecture, _ := strings.Cut(platform, "/")
	cmd.Env = append(os.Environ(), "GOOS="+system, "GOARCH="+architecture)
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w", strings.Join(args, " "), err)
	}
	return output, nil
}
