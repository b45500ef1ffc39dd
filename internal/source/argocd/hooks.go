package argocd

import (
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source"
)

// isIgnored reports whether an object is a hook that Argo CD has no phase for.
func isIgnored(o *manifest.Object) bool {
	own, helms := source.Annotation(o, "argocd.argoproj.io/hook"), source.Annotation(o, "helm.sh/hook")
	switch {
	case lists(own, "PreSync", "Sync", "PostSync", "SyncFail", "PreDelete", "PostDelete"):
		return false
	case lists(own, "Skip"):
		return true
	case own == "" && (helms == "" || helms == "crd-install"):
		return false
	}
	return !lists(helms, "pre-install", "post-install", "pre-upgrade", "post-upgrade", "pre-delete", "post-delete")
}

func lists(annotation string, events ...string) bool {
	return slices.ContainsFunc(strings.Split(annotation, ","), func(event string) bool { return slices.Contains(events, strings.TrimSpace(event)) })
}
