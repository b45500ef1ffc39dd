package kyverno

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

func describe(policies []*manifest.Object) []admit.RuleInfo {
	var infos []admit.RuleInfo
	for _, p := range policies {
		spec := p.Object["spec"]
		has := func(keys ...string) bool { return len(fieldpath.Under(spec, keys...)) > 0 }
		info := admit.RuleInfo{
			Stage: result.StageKyverno, Name: p.GetName(), Origin: p.Origin, Own: admit.TermsIn(spec), ReadsUnnamed: has("podSecurity", "paramKind"),
			Reads: admit.FieldsUnder(spec, "validate", "preconditions", "celPreconditions", "context", "validations", "variables", "matchConditions", "selector", "objectSelector"),
			Match: admit.TermsIn(fieldpath.Under(spec, "exclude", "selector", "objectSelector", "preconditions", "celPreconditions", "matchConditions")),
		}
		if has("mutate", "mutations") {
			info.Writes = admit.WrittenUnder(spec, "mutate", "mutations", "variables")
		}
		if has("verifyImages") || strings.HasSuffix(p.GetKind(), "ImageValidatingPolicy") {
			info.Reads.Insert("image")
			// Verification also pins an image to its digest.
			if pins := fieldpath.Under(spec, "mutateDigest"); len(pins) == 0 || slices.Contains(pins, any(true)) {
				info.Writes = info.Writes.Clone().Insert("image")
			}
		}
		infos = append(infos, info)
	}
	return infos
}

// failedPath is how Kyverno says where a pattern does not match. It does not escape
// the slash in a label's key.
var failedPath = regexp.MustCompile(`failed at path /(\S*)/`)

// withViolations gives a policy's finding the fields at which its patterns failed:
// one, or one for each alternative of an anyPattern.
func withViolations(f result.Finding, req *admit.Request) result.Finding {
	for _, m := range failedPath.FindAllStringSubmatch(f.Message, -1) {
		var path fieldpath.Path
		for rest := m[1]; rest != ""; {
			var key string
			if n := len(path); n > 0 && slices.Contains([]string{"labels", "annotations", "nodeSelector", "limits", "requests"}, path[n-1].Key) {
				key, rest = rest, ""
			} else {
				key, rest, _ = strings.Cut(rest, "/")
			}
			if i, err := strconv.Atoi(key); err == nil && i >= 0 {
				path = path.Index(i)
			} else {
				path = path.Key(key)
			}
		}
		v := result.Violation{Reason: result.Missing, Detail: f.Message}
		if _, present := path.Get(req.Object.Object); present {
			v.Reason = result.Forbidden
		}
		if v = req.Locate(v, path); v.Field != "" {
			f.Violations = append(f.Violations, v)
		}
	}
	if len(f.Violations) == 0 {
		return admit.Deny(f, f.Message, req.Object.Object)
	}
	f.Violations = result.Distinct(f.Violations)
	return f
}
