package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"podtailor.dev/podtailor/internal/admit/kyverno"
	"podtailor.dev/podtailor/internal/cache"
	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/tree"
)

// worthKeeping is true for scans of directories. Anything smaller takes less time
// than listing them.
func worthKeeping(o check.Options) bool {
	in := o.Inputs
	isScanned := func(input string) bool {
		info, err := os.Stat(input)
		return err == nil && info.IsDir() && !helm.IsChart(tree.Tree{}, input)
	}
	// A stand-in's files are not read through the workspace.
	return in.Fetch.Results != nil && o.Live == nil && len(in.Charts) == 0 && (slices.ContainsFunc(in.Inputs, isScanned) || len(in.Installed) > 0)
}

// reportSlot returns the place in the cache for the command's report, or nil. The
// files are further ones that the command reads.
func (s *session) reportSlot(cmd *cobra.Command, files ...string) *cache.Slot {
	o := s.Options()
	in := o.Inputs
	if !in.Keep {
		return nil
	}
	settings, _ := json.Marshal(s.config)
	key := cache.NewKey("report").Add(os.Args...).Add(tree.Real("."), string(settings), fmt.Sprint(wantsColour(cmd.OutOrStdout())), cache.ProgramID(kyverno.Program()))
	in.Fetch.AddDownloads(key)

	trees, paths := slices.Clone(in.Inputs), slices.Concat(files, o.Rules, o.PostRender, in.ValueFiles, []string{s.config.File, s.config.Baseline})
	for _, installed := range in.Installed {
		trees, paths = append(trees, installed.Path), append(paths, installed.Values...)
	}
	for _, checkout := range in.Checkouts {
		_, dir, _ := strings.Cut(checkout, "=")
		trees = append(trees, dir)
	}
	for _, cluster := range o.Clusters {
		paths = append(paths, cluster.Rules...)
	}
	roots := map[string]bool{}
	for _, path := range trees {
		roots[tree.Real(tree.Around(nil, path).Root)] = true
	}
	for _, root := range slices.Sorted(maps.Keys(roots)) {
		key.Add(source.GitRefs(root)).Add(source.GitSetup(root)...)
	}
	for _, path := range paths {
		if path != "" {
			roots[tree.Real(path)] = true
		}
	}
	return in.Fetch.Results.Slot(key, slices.Collect(maps.Keys(roots)))
}

// replay prints a report again, and returns its exit code.
func replay(cmd *cobra.Command, report cache.Report) error {
	if _, err := cmd.OutOrStdout().Write(report.Stdout); err != nil {
		return fmt.Errorf("write the report: %w", err)
	}
	if _, _ = cmd.ErrOrStderr().Write(report.Stderr); report.Code != 0 {
		return exitCode(report.Code)
	}
	return nil
}

// recorder passes on what is written, and keeps a copy.
type recorder struct {
	to   io.Writer
	kept bytes.Buffer
}

func (r *recorder) Write(data []byte) (int, error) {
	r.kept.Write(data)
	return r.to.Write(data)
}

// record keeps in a slot the report that write prints.
func (s *session) record(cmd *cobra.Command, slot *cache.Slot, write func() error) error {
	if slot == nil {
		return write()
	}
	stdout, stderr := &recorder{to: cmd.OutOrStdout()}, &recorder{to: cmd.ErrOrStderr()}
	cmd.SetOut(stdout)
	cmd.SetErr(stderr)
	err := write()
	if code, ok := errors.AsType[exitCode](err); (ok || err == nil) && cmd.Context().Err() == nil {
		slot.Put(s.files, cache.Report{Stdout: stdout.kept.Bytes(), Stderr: stderr.kept.Bytes(), Code: int(code)})
	}
	return err
}
