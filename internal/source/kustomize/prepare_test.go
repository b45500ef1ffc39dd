package kustomize

import "testing"

func TestParseRemote(t *testing.T) {
	for entry, want := range map[string]remote{
		"../base":                                        {},
		"github.com/org/repo/deploy/base?ref=v1":         {url: "https://github.com/org/repo", path: "deploy/base", revision: "v1"},
		"https://git.example/org/repo":                   {url: "https://git.example/org/repo"},
		"https://git.example/a/b/c//deploy?version=main": {url: "https://git.example/a/b/c", path: "deploy", revision: "main"},
		"git::https://git.example/a/b/c.git/deploy":      {url: "https://git.example/a/b/c.git", path: "deploy"},
		"git@git.example:org/repo/deploy?ref=v1":         {url: "git@git.example:org/repo", path: "deploy", revision: "v1"},
		"ssh://git@git.example:22/org/repo.git//deploy":  {url: "ssh://git@git.example:22/org/repo.git", path: "deploy"},
		"https://files.example/install.yaml":             {isFile: true},
	} {
		got, _ := parseRemote(entry)
		if got.isFile {
			got = remote{isFile: true}
		}
		if got != want {
			t.Errorf("%s: got %+v, want %+v", entry, got, want)
		}
	}
}
