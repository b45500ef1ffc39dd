package fix_test

import (
	"errors"
	"io"
	"log"
	"net/http/httptest"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	ggcr "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"podtailor.dev/podtailor/internal/fix"
	"podtailor.dev/podtailor/internal/fix/fixtest"
	"podtailor.dev/podtailor/internal/result"
)

// runAsNonRoot needs no acceptance for an image whose registry says that it is safe.
func TestImageUserDecidesTheRisk(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	host := server.Listener.Addr().String()
	for repository, user := range map[string]string{"numeric": "1000:1000", "root": ""} {
		ref, refErr := name.ParseReference(host + "/" + repository)
		built, err := mutate.ConfigFile(empty.Image, &ggcr.ConfigFile{OS: "linux", Architecture: "amd64", Config: ggcr.Config{User: user}})
		if err = errors.Join(refErr, err, remote.Write(ref, built)); err != nil {
			t.Fatal(err)
		}
	}
	for repository, want := range map[string]string{"numeric": "", "root": "securityContext.runAsUser", "absent": "securityContext.runAsNonRoot"} {
		checker, files := fixtest.Checker(t, "{containers: [{name: a, image: '"+host+"/"+repository+"'}]}", fixtest.Restricted)
		outcome, err := fix.Run(t.Context(), checker, files, fix.Options{Out: t.TempDir()})
		if err != nil || outcome.Result.Has(result.Error) {
			t.Fatalf("%s: %v, %+v", repository, err, outcome)
		}
		risky := ""
		for _, e := range outcome.Result.Fixes[0].Edits {
			if e.NeedsAcceptance {
				risky += e.Field
			}
		}
		if risky != want {
			t.Errorf("%s: %q needs acceptance, want %q", repository, risky, want)
		}
	}
}
