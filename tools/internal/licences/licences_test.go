package licences

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func TestThirdParty(t *testing.T) {
	dir, files := t.TempDir(), fstest.MapFS{}
	for name, text := range map[string]string{
		"a/LICENSE": "MIT\n", "a/NOTICE.txt": "By A.", "a/license.go": "code", "a/copied/GO-LICENSE": "BSD", "a/copied/deep/x.go": "code",
		"a/unlinked/LICENSE": "GPL", "fork/License.md": "MIT", "bare/x.go": "code",
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	listed := func(pkg, module string) string {
		return strings.ReplaceAll(fmt.Sprintf(`{"Dir": "@/%s", "Module": %s}`, pkg, module), "@", filepath.ToSlash(dir))
	}
	modules := map[string]*module{}
	err := addPackages(modules, []byte(listed("std", "null")+listed("own", `{"Path": "own"}`)+
		listed("sibling", `{"Path": "sibling", "Version": "v0.0.0", "Replace": {"Path": "../"}}`)+
		listed("a/copied/deep", `{"Path": "a", "Version": "v1.0.0", "Dir": "@/a"}`)+
		listed("fork", `{"Path": "b", "Version": "v1.0.0", "Replace": {"Path": "fork", "Version": "v2.0.0", "Dir": "@/fork"}}`)))
	page, failed := thirdParty(modules)
	if err = errors.Join(err, failed); err != nil {
		t.Fatal(err)
	}
	_, got, _ := strings.Cut(strings.ReplaceAll(string(page), strings.Repeat("=", 79), ""), "\n")
	want := "\n=\na v1.0.0: LICENSE\nfork v2.0.0: License.md\n=\n\nMIT\n" +
		"\n=\na v1.0.0: NOTICE.txt\n=\n\nBy A.\n" +
		"\n=\na v1.0.0: copied/GO-LICENSE\n=\n\nBSD\n"
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}

	bare := filepath.Join(dir, "bare")
	_, err = thirdParty(map[string]*module{"bare v1.0.0": {bare, []string{bare}}})
	if fmt.Sprint(err) != "bare v1.0.0 has no licence file: find its licence, and add it to withoutFile" {
		t.Error(err)
	}
}
