package fetch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/registry/remote"

	"podtailor.dev/podtailor/internal/image"
	"podtailor.dev/podtailor/internal/memo"
)

// The limits of reading one image's user.
const (
	imageTimeout = 15 * time.Second
	// tagLifetime is how long a tag is assumed to name the same image.
	tagLifetime      = 24 * time.Hour
	maxPlatforms     = 32
	maxImageDocument = 4 << 20
)

// Images reads from registries as whom images run. It is safe for concurrent use.
type Images struct {
	client *Client
	users  memo.Map[string, image.User]
	// down holds the error of each registry that gave no answer, which is not
	// waited for again.
	down sync.Map
}

// NewImages returns a reader with Helm's and Docker's credentials. Those among the
// options are for a chart's server, and are not sent.
func NewImages(o Options) *Images {
	client := New(o)
	client.timeout = imageTimeout
	return &Images{client: client}
}

// User gives an image's user. Where Linux platforms differ, it gives one that is not
// known to be non-root, if there is any. An error says why the user is unknown.
func (im *Images) User(ctx context.Context, name string) (image.User, error) {
	registry, rest := image.Split(name)
	return im.users.Get(registry+"/"+rest, func() (image.User, error) {
		repository, err := remote.NewRepository(registry + "/" + rest)
		if err != nil {
			return "", err
		}
		// Without a cache the registry can still answer.
		path, noCache := im.client.cachePath("image-users", repository.Reference.String())
		if noCache == nil {
			if user, ok := cachedUser(path, repository.Reference.ValidateReferenceAsDigest() == nil); ok {
				return user, nil
			}
		}
		if im.client.options.Offline {
			return "", ErrOffline
		}
		if earlier, ok := im.down.Load(registry); ok {
			return "", fmt.Errorf("%v", earlier)
		}
		user, err := im.ask(ctx, repository, im.client.options.PlainHTTP)
		if errors.Is(err, http.ErrSchemeMismatch) && isLoopback(registry) { // as container runtimes do
			user, err = im.ask(ctx, repository, true)
		}
		if silent, ok := errors.AsType[unreachable](err); ok {
			err = fmt.Errorf("%s does not answer", silent.host)
			im.down.Store(registry, err)
		}
		if data, _ := json.Marshal(user); err == nil && noCache == nil {
			_ = store(path, data) // the next run asks again
		}
		return user, err
	})
}

func cachedUser(path string, pinned bool) (user image.User, ok bool) {
	info, err := os.Stat(path)
	if err != nil || !pinned && time.Since(info.ModTime()) > tagLifetime {
		return "", false
	}
	data, err := os.ReadFile(path)
	ok = err == nil && json.Unmarshal(data, &user) == nil
	return user, ok
}

func isLoopback(registry string) bool {
	host, _, _ := net.SplitHostPort(registry) // without a port, HTTP is not tried
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}

func (im *Images) ask(ctx context.Context, repository *remote.Repository, plainHTTP bool) (image.User, error) {
	access := im.client.access(Chart{Repo: "oci://" + repository.Reference.Registry})
	user, err := im.client.transfer(access, func(t *http.Transport) ([]byte, error) {
		o, err := im.client.registry(access, plainHTTP, t)
		if err != nil {
			return nil, err
		}
		repository.Client, repository.PlainHTTP = &o.auth, plainHTTP
		root, err := repository.Resolve(ctx, repository.Reference.ReferenceOrDefault())
		if err != nil {
			return nil, err
		}
		users, err := usersOf(ctx, repository, root)
		if err != nil || len(users) == 0 {
			return nil, cmp.Or(err, errors.New("it is no image for Linux"))
		}
		return []byte(users[max(0, slices.IndexFunc(users, func(u image.User) bool { return !u.NonRoot() }))]), nil
	})
	return image.User(user), err
}

// usersOf follows an index to its manifests, and those to their configurations.
func usersOf(ctx context.Context, from content.Fetcher, root ocispec.Descriptor) ([]image.User, error) {
	var users []image.User
	queue := []ocispec.Descriptor{root}
	for i := 0; i < len(queue); i++ {
		var document struct {
			Manifests []ocispec.Descriptor
			Config    ocispec.Descriptor
		}
		if err := decode(ctx, from, queue[i], &document); err != nil {
			return nil, err
		}
		// An index also lists attestations, whose platform is "unknown".
		queue = append(queue, slices.DeleteFunc(document.Manifests, func(d ocispec.Descriptor) bool { return d.Platform != nil && d.Platform.OS != "linux" })...)
		if len(queue) > maxPlatforms {
			return nil, fmt.Errorf("it has more than the limit of %d manifests", maxPlatforms)
		}
		if document.Config.Digest == "" {
			continue
		}
		var configuration ocispec.Image
		if err := decode(ctx, from, document.Config, &configuration); err != nil {
			return nil, err
		}
		if configuration.OS == "linux" {
			users = append(users, image.User(configuration.Config.User))
		}
	}
	return users, nil
}

func decode(ctx context.Context, from content.Fetcher, d ocispec.Descriptor, into any) error {
	if err := d.Digest.Validate(); err != nil {
		return err
	}
	if d.Size > maxImageDocument {
		return fmt.Errorf("%s is larger than the limit of %d MiB", d.Digest, maxImageDocument>>20)
	}
	data, err := content.FetchAll(ctx, from, d)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}
