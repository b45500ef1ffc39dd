package live

import (
	"errors"
	"fmt"

	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage"
	"helm.sh/helm/v4/pkg/storage/driver"
)

// Release reads the revision of a Helm release that an upgrade would start from:
// the deployed one, else the last.
func (c *Client) Release(namespace, name string) (*releasev1.Release, error) {
	store := storage.Init(driver.NewSecrets(c.Typed.CoreV1().Secrets(namespace)))
	found, err := store.Deployed(name)
	if errors.Is(err, driver.ErrNoDeployedReleases) {
		found, err = store.Last(name)
	}
	if errors.Is(err, driver.ErrReleaseNotFound) {
		return nil, fmt.Errorf("namespace %q has no Helm release %q", namespace, name)
	} else if err != nil {
		return nil, fmt.Errorf("read Helm release %s/%s: %w", namespace, name, err)
	}
	release, ok := found.(*releasev1.Release)
	if !ok || release.Chart == nil || release.Chart.Metadata == nil {
		return nil, fmt.Errorf("read Helm release %s/%s: it holds no chart", namespace, name)
	}
	return release, nil
}
