package fetch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"helm.sh/helm/v4/pkg/registry"
	"helm.sh/helm/v4/pkg/repo/v1"
	orasregistry "oras.land/oras-go/v2/registry"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
)

// ociClient is Helm's, with what it takes to list tags that Helm would drop.
type ociClient struct {
	*registry.Client
	auth      auth.Client
	plainHTTP bool
}

// registry finds credentials as Helm does: the given ones, else Helm's, else Docker's.
func (c *Client) registry(access repo.Entry, plainHTTP bool, t *http.Transport) (*ociClient, error) {
	o := &ociClient{auth: auth.Client{Client: &http.Client{Transport: t}, Cache: auth.NewCache()}, plainHTTP: plainHTTP}
	o.auth.Credential = func(ctx context.Context, host string) (auth.Credential, error) {
		if access.Username != "" && access.Password != "" {
			return auth.Credential{Username: access.Username, Password: access.Password}, nil
		}
		native := credentials.StoreOptions{DetectDefaultNativeStore: true}
		store, err := credentials.NewStore(c.settings.RegistryConfig, native)
		if err != nil {
			return auth.Credential{}, err
		}
		var fallbacks []credentials.Store
		if docker, err := credentials.NewStoreFromDocker(native); err == nil {
			fallbacks = append(fallbacks, docker)
		}
		return credentials.Credential(credentials.NewStoreWithFallbacks(store, fallbacks...))(ctx, host)
	}
	options := []registry.ClientOption{
		registry.ClientOptWriter(io.Discard), registry.ClientOptCredentialsFile(c.settings.RegistryConfig), registry.ClientOptAuthorizer(o.auth),
	}
	if plainHTTP {
		options = append(options, registry.ClientOptPlainHTTP())
	}
	var err error
	o.Client, err = registry.NewClient(options...)
	return o, err
}

// pin returns the reference with the tag that ref means now. For Argo CD and Flux,
// a range takes in tags that start with v.
func (o *ociClient) pin(location string, ref Chart) (string, error) {
	location = strings.TrimPrefix(location, "oci://")
	repository, err := remote.NewRepository(location)
	_, errVersion := semver.NewVersion(ref.Version)
	switch {
	case err != nil:
		return "", err
	case repository.Reference.Reference != "":
		return location, nil
	case strings.HasPrefix(ref.Version, "sha256:"):
		return location + "@" + ref.Version, nil
	case ref.TagFilter == "" && (ref.isTag() || errVersion == nil):
		return location + ":" + ref.Version, nil
	}
	filter, err := regexp.Compile(ref.TagFilter)
	if err != nil {
		return "", fmt.Errorf("its filter for tags: %w", err)
	}
	repository.Client, repository.PlainHTTP = &o.auth, o.plainHTTP
	tags, err := orasregistry.Tags(context.Background(), repository)
	if err != nil {
		return "", err
	}
	tags = slices.DeleteFunc(tags, func(tag string) bool { return !filter.MatchString(tag) })
	for i, tag := range tags {
		// A tag cannot hold a plus. Helm's client turns it back.
		tags[i] = strings.ReplaceAll(tag, "_", "+")
	}
	// A build number or a date would pass for a high version.
	tags = slices.DeleteFunc(tags, func(tag string) bool { return strings.Count(tag, ".") < 2 })
	tag, err := newest(tags, ref.Version)
	return location + ":" + tag, err
}

// pinAsHelm is pin for what Helm's command line takes.
func (o *ociClient) pinAsHelm(location string, ref Chart) (string, error) {
	parsed, err := url.Parse(location)
	if err != nil {
		return "", err
	}
	if _, parsed, err = o.ValidateReference(location, ref.Version, parsed); err != nil {
		return "", err
	}
	return strings.TrimPrefix(parsed.String(), "oci://"), nil
}

// newest returns the tag with the highest version in a range.
func newest(tags []string, constraint string) (string, error) {
	var versions []*semver.Version
	for _, tag := range tags {
		if version, err := semver.NewVersion(tag); err == nil {
			versions = append(versions, version)
		}
	}
	slices.SortStableFunc(versions, func(a, b *semver.Version) int { return b.Compare(a) })
	sorted := make([]string, len(versions))
	for i, version := range versions {
		sorted[i] = version.Original()
	}
	return registry.GetTagMatchingVersionOrConstraint(sorted, constraint)
}

func (o *ociClient) chart(location string, ref Chart) ([]byte, error) {
	pin := o.pin
	if ref.Direct && !ref.isTag() {
		pin = o.pinAsHelm
	}
	reference, err := pin(location, ref)
	if err != nil {
		return nil, err
	}
	pulled, err := o.Pull(reference)
	if err != nil {
		return nil, err
	}
	return pulled.Chart.Data, nil
}

// layer returns an artifact's first layer of the wanted type, or else of packed files.
func (o *ociClient) layer(ref Chart) ([]byte, error) {
	reference, err := o.pin(ref.Name, ref)
	if err != nil {
		return nil, err
	}
	client := o.Generic()
	pulled, err := client.PullGeneric(reference, registry.GenericPullOptions{})
	if err != nil {
		return nil, err
	}
	// The order of pulled.Descriptors is that in which they arrived.
	data, err := client.GetDescriptorData(pulled.MemoryStore, pulled.Manifest)
	var manifest ocispec.Manifest
	if err == nil {
		err = json.Unmarshal(data, &manifest)
	}
	if err != nil {
		return nil, err
	}
	for _, layer := range manifest.Layers {
		if layer.MediaType == ref.Layer || (ref.Layer == "" && strings.HasSuffix(layer.MediaType, "gzip")) {
			return client.GetDescriptorData(pulled.MemoryStore, layer)
		}
	}
	return nil, errors.New("it has no layer of " + cmp.Or(ref.Layer, "packed files"))
}
