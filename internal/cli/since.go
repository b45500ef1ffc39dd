package cli

import (
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/since"
)

// judgeSince checks the base as the same command would have, and waives in head
// what it finds there too.
func (f checkFlags) judgeSince(cmd *cobra.Command, inputs []string, base *since.Base, head *check.Run, run func(*session) (*check.Run, error)) error {
	f.options.Inputs.Inputs = inputs
	// The copy has a new absolute path each time, under which nothing is found again.
	f.keep = !slices.ContainsFunc(inputs, filepath.IsAbs)
	f.options = base.Options(f.options)
	if base.Has(f.configFile) {
		f.configFile = base.Path(f.configFile)
	} else {
		f.configFile = ""
	}
	return base.Judge(cmd.Context(), head, func() (*check.Run, error) {
		s, err := f.open(cmd, f.options.Inputs.Inputs)
		if err != nil {
			return nil, err
		}
		defer s.close()
		return run(s)
	})
}
