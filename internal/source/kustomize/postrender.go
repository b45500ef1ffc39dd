package kustomize

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"podtailor.dev/podtailor/internal/manifest"
)

// PostRender applies patches and images to rendered objects, as one of Flux's
// post-renderers does. The objects keep their origins.
func (b *Builder) PostRender(ctx context.Context, objects []*manifest.Object, patches []types.Patch, images []types.Image) ([]*manifest.Object, error) {
	if err := checkPatches(patches); err != nil {
		return nil, err
	}
	k := types.Kustomization{Images: images}
	for _, patch := range patches {
		k.Patches = append(k.Patches, types.Patch{Patch: patch.Patch, Target: patch.Target})
	}
	for i := range objects {
		k.Resources = append(k.Resources, strconv.Itoa(i))
	}
	config, err := json.Marshal(k)
	if err != nil {
		return nil, err
	}
	// Charts keep their objects for good, so an address stands for one.
	key := config
	for _, object := range objects {
		key = fmt.Appendf(key, " %p", object)
	}
	return b.patched.Get(sha256.Sum256(key), func() ([]*manifest.Object, error) {
		fs := filesys.MakeFsInMemory()
		err := fs.WriteFile("/kustomization.yaml", config)
		for i, object := range objects {
			data, marshalErr := marked(object, strconv.Itoa(i))
			err = errors.Join(err, marshalErr, fs.WriteFile("/"+strconv.Itoa(i), data))
		}
		if err != nil {
			return nil, err
		}
		patched, err := objectsOf(run(ctx, fs, "/", false))
		for i, object := range patched {
			if index, content := takeMark(object, len(objects)); index >= 0 {
				patched[i] = objects[index].Holding(keepEmpty(objects[index].Object, content))
			} else {
				patched[i] = manifest.New(content, objects[0].Origin)
			}
		}
		return patched, err
	})
}
