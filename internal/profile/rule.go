package profile

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/quantity"
)

// amounts are what a rule or an annotation asks for. Nil asks for removal.
type amounts map[quantity.Key]*resource.Quantity

// rule is one entry of a profile's containers.
type rule struct {
	glob     string
	roles    []v1alpha1.Role
	forced   amounts
	defaults amounts
	security *v1alpha1.SecurityContext
}

func (r *rule) matches(c *container) bool {
	named, _ := path.Match(r.glob, c.name) // containerGlob admits no bad pattern
	return named && (len(r.roles) == 0 || slices.Contains(r.roles, c.role))
}

var containerGlob = regexp.MustCompile(`^[a-z0-9*?-]{1,63}$`)

// rules orders the entries from the strongest: exact names, then globs, each
// from the last.
func (c *checker) rules(at fieldpath.Path, entries []v1alpha1.ContainerRule) []rule {
	c.require(len(entries) <= v1alpha1.MaxContainerRules, at,
		fmt.Sprintf("has %d entries, past the limit of %d: use a glob, or a second profile", len(entries), v1alpha1.MaxContainerRules))
	var exact, globs []rule
	for i, entry := range entries {
		if r := c.rule(at.Index(i), entry); strings.ContainsAny(r.glob, "*?") {
			globs = append(globs, r)
		} else {
			exact = append(exact, r)
		}
	}
	out := slices.Concat(globs, exact)
	slices.Reverse(out)
	return out
}

func (c *checker) rule(at fieldpath.Path, entry v1alpha1.ContainerRule) rule {
	c.require(entry.Name != "", at.Key("name"), `is missing: write "*" for every container`)
	c.require(containerGlob.MatchString(entry.Name), at.Key("name"),
		fmt.Sprintf("is invalid: %q is not a container's name, with or without * and ?", entry.Name))
	for i, role := range entry.Roles {
		c.oneOf(at.Key("roles").Index(i), string(role), string(v1alpha1.RoleInit), string(v1alpha1.RoleSidecar), string(v1alpha1.RoleRegular))
	}
	r := rule{glob: entry.Name, roles: entry.Roles, security: c.securityContext(at.Key("securityContext"), entry.SecurityContext)}
	r.defaults, r.forced = c.amounts(at.Key("default"), entry.Default), c.amounts(at.Key("override"), entry.Override)
	for i, text := range entry.Remove {
		k, err := parseKey(text)
		c.succeeded(at.Key("remove").Index(i), err)
		c.require(r.forced[k] == nil, at.Key("remove").Index(i), "removes "+text+", which override sets")
		r.forced[k] = nil
	}
	return r
}

func (c *checker) amounts(at fieldpath.Path, resources v1alpha1.Resources) amounts {
	out := amounts{}
	read := func(list string, given v1alpha1.ResourceList) {
		for _, name := range sortedKeys(given) {
			at := at.Key(list, string(name))
			c.succeeded(at, checkResource(name))
			amount, err := checkAmount(name, given[name])
			c.succeeded(at, err)
			out[quantity.Key{List: list, Resource: name}] = amount
			c.succeeded(at, checkPair(name, out[quantity.Request(name)], out[quantity.Limit(name)]))
		}
	}
	read(quantity.Limits, resources.Limits)
	read(quantity.Requests, resources.Requests)
	return out
}

func (c *checker) succeeded(at fieldpath.Path, err error) {
	if err != nil {
		c.require(false, at, "is invalid: "+err.Error())
	}
}

// parseAnnotation reads "requests.cpu=50m,limits.cpu-".
func parseAnnotation(text string) (amounts, error) {
	out := amounts{}
	for entry := range strings.SplitSeq(text, ",") {
		if entry = strings.TrimSpace(entry); entry == "" {
			continue
		}
		k, amount, err := parseEntry(entry)
		if err != nil {
			return nil, err
		}
		if _, repeated := out[k]; repeated {
			return nil, fmt.Errorf("%s is given twice", k)
		}
		if out[k] = amount; len(out) > v1alpha1.MaxEntries {
			return nil, fmt.Errorf("it has more than the limit of %d entries", v1alpha1.MaxEntries)
		}
		if err := checkPair(k.Resource, out[quantity.Request(k.Resource)], out[quantity.Limit(k.Resource)]); err != nil {
			return nil, err
		}
	}
	return out, nil
}

func parseEntry(entry string) (quantity.Key, *resource.Quantity, error) {
	name, value, sets := strings.Cut(entry, "=")
	if !sets {
		name, removes := strings.CutSuffix(entry, "-")
		if !removes {
			return quantity.Key{}, nil, fmt.Errorf("%.80q is not KEY=QUANTITY or KEY-", entry)
		}
		k, err := parseKey(name)
		return k, nil, err
	}
	k, err := parseKey(strings.TrimSpace(name))
	if err != nil {
		return k, nil, err
	}
	parsed, err := quantity.Parse(value)
	if err != nil {
		return k, nil, err
	}
	amount, err := checkAmount(k.Resource, parsed)
	return k, amount, err
}
