// Package licences gathers the licences that must go with podtailor's programs.
// It runs in the repository's root, and asks the go command what they link.
package licences

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	licenceFile = regexp.MustCompile(`(?i)^(\w+-)?((un)?licen[sc]e|copying|copyright|notice|patents)\b`)
	sourceFile  = regexp.MustCompile(`\.(go|sh)$`)
)

// withoutFile says where a module that has no licence file states its licence.
var withoutFile = map[string]string{
	"github.com/alibabacloud-go/cr-20160607 v1.0.1": "Apache-2.0, as its README says.",
	"github.com/openreports/reports-api v0.2.1":     "Apache-2.0, as the headers of its source files say.",
}

// File is a text to ship.
type File struct {
	Name string
	Text []byte
}

// Gather returns podtailor's licence, and those of all that the programs link on
// any of the platforms, each of which is OS/ARCH.
func Gather(platforms []string, programs ...Program) ([]File, error) {
	own, err := os.ReadFile("LICENSE")
	if err != nil {
		return nil, err
	}
	modules, err := linked(platforms, programs)
	if err != nil {
		return nil, err
	}
	others, err := thirdParty(modules)
	return []File{{"LICENSE", own}, {"THIRD_PARTY_LICENSES.txt", others}}, err
}

// thirdParty gives each distinct text once, under the modules that carry it.
func thirdParty(modules map[string]*module) ([]byte, error) {
	var texts []string
	carriers := map[string][]string{}
	add := func(carrier, text string) {
		if carriers[text] == nil {
			texts = append(texts, text)
		}
		carriers[text] = append(carriers[text], carrier)
	}
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		files, err := modules[name].licenceFiles()
		if err != nil {
			return nil, err
		}
		if len(files) == 0 {
			if withoutFile[name] == "" {
				return nil, fmt.Errorf("%s has no licence file: find its licence, and add it to withoutFile", name)
			}
			add(name, withoutFile[name])
		}
		for _, file := range files {
			text, err := os.ReadFile(filepath.Join(modules[name].root, file))
			if err != nil {
				return nil, err
			}
			add(name+": "+filepath.ToSlash(file), strings.Trim(string(text), "\r\n"))
		}
	}
	var page bytes.Buffer
	page.WriteString("These Go modules are linked in, unchanged. `go mod download PATH@VERSION` gets the source of each.\n")
	rule := strings.Repeat("=", 80)
	for _, text := range texts {
		fmt.Fprintf(&page, "\n%s\n%s\n%s\n\n%s\n", rule, strings.Join(carriers[text], "\n"), rule, text)
	}
	return page.Bytes(), nil
}

// licenceFiles looks from each linked package up to the module's root, since
// code that a module copied from elsewhere keeps its licence beside it.
func (m *module) licenceFiles() ([]string, error) {
	var files []string
	seen := map[string]bool{}
	for _, pkg := range m.packages {
		dir, err := filepath.Rel(m.root, pkg)
		if err != nil {
			return nil, err
		}
		for ; !seen[dir]; dir = filepath.Dir(dir) {
			seen[dir] = true
			found, err := os.ReadDir(filepath.Join(m.root, dir))
			if err != nil {
				return nil, err
			}
			for _, f := range found {
				if !f.IsDir() && licenceFile.MatchString(f.Name()) && !sourceFile.MatchString(f.Name()) {
					files = append(files, filepath.Join(dir, f.Name()))
				}
			}
		}
	}
	slices.Sort(files)
	return files, nil
}
