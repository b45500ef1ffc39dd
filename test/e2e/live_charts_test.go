package e2e

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"podtailor.dev/podtailor/test/chartlist"
)

// TestStuckCharts installs public charts that get stuck, each in its own way, and
// runs only what doctor prints. A script has the name of its chart.
func TestStuckCharts(t *testing.T) {
	if testing.Short() {
		t.Skip("it installs six charts")
	}
	charts := map[string]string{}
	for _, chart := range chartlist.Read(t) {
		charts[chart.Name] = chart.Args[0]
	}
	c := workingCluster(t)
	params := scriptParams(t, c, filepath.Join("testdata", "live-charts"))
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		err := setup(env)
		if charts[env.Getenv("NS")] == "" {
			env.T().Skip("PODTAILOR_CHARTS lacks this chart")
		}
		env.Setenv("CHART", charts[env.Getenv("NS")])
		return err
	}
	t.Run("cure", func(t *testing.T) { testscript.Run(t, params) })
	if out := podtailor(t, c.Kubeconfig, "doctor"); out.exit != 0 {
		t.Errorf("exit %d\n%s%s", out.exit, out.stdout, out.stderr)
	}
}
