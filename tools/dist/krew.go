package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"text/template"
)

// writeKrew writes the manifest for the archives, which must be there.
func (r release) writeKrew() error {
	type download struct{ OS, Arch, URL, SHA256, Program string }
	plugin := struct {
		Version   string
		Downloads []download
	}{Version: r.version}
	for _, p := range r.platforms {
		sum, err := checksum(r.archiveName(p))
		if err != nil {
			return err
		}
		url := strings.TrimSuffix(r.url, "/") + "/" + r.archiveName(p)
		plugin.Downloads = append(plugin.Downloads, download{p.OS, p.Arch, url, sum, p.executable("podtailor")})
	}
	form, err := template.ParseFiles("packaging/krew/podtailor.yaml.tmpl")
	if err != nil {
		return err
	}
	var manifest bytes.Buffer
	if err := form.Execute(&manifest, plugin); err != nil {
		return err
	}
	// Krew wants the file named after the plugin.
	return os.WriteFile(filepath.Join(out, "podtailor.yaml"), manifest.Bytes(), 0o644)
}
