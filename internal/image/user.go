package image

import (
	"strconv"
	"strings"
)

// User is the USER of an image, such as 65532:65532 or nginx. The empty one is root.
type User string

// NonRoot reports whether the kubelet starts the image under runAsNonRoot. It takes
// only a number other than 0, since a name could stand for anything.
func (u User) NonRoot() bool {
	name, _, _ := strings.Cut(string(u), ":")
	id, err := strconv.ParseInt(name, 10, 32)
	return err == nil && id > 0
}
