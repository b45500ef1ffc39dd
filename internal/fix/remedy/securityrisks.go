package remedy

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/image"
	"podtailor.dev/podtailor/internal/result"
)

// firstUnprivilegedPort is the lowest port that needs no capability to listen on.
const firstUnprivilegedPort = 1024

// withRisks marks the edits that could stop a container of the edited pod, and
// gives a user to each container that could not start without one.
func (sec Security) withRisks(ctx context.Context, pod *check.Pod, edits []edit.Edit) (all []edit.Edit) {
	for _, e := range edits {
		var users []edit.Edit
		switch c := (securityContext{pod, e.Container}); e.Path[len(e.Path)-1].Key {
		case "runAsNonRoot":
			users = sec.weighUsers(ctx, pod, &e)
		case "readOnlyRootFilesystem":
			e.Risk = "a read-only root filesystem stops a container that writes outside its volumes"
		case "type":
			if e.Old == unconfined {
				e.Guess, e.Comment = true, "podtailor: a guess, was Unconfined"
				e.Risk = "a container that asked to be Unconfined may need something that RuntimeDefault blocks"
			}
		case "drop":
			for _, port := range c.spec().Ports {
				if port.ContainerPort < firstUnprivilegedPort && !c.adds("NET_BIND_SERVICE") {
					e.Risk = "a container without capabilities may be unable to listen on a port below 1024"
					e.Note = fmt.Sprintf("container %s listens on port %d, which takes the capability NET_BIND_SERVICE on some nodes", e.Container, port.ContainerPort)
				}
			}
		}
		all = append(append(all, e), users...)
	}
	return all
}

// weighUsers looks at the user of each image that an edit of runAsNonRoot reaches.
// The kubelet starts none that runs as root, or whose user is a name.
func (sec Security) weighUsers(ctx context.Context, pod *check.Pod, e *edit.Edit) (users []edit.Edit) {
	var unknown []string
	reached := slices.DeleteFunc(contextsOf(pod, e.Container), func(c securityContext) bool { return e.Container == "" && c.own("runAsNonRoot") != nil })
	for _, c := range reached {
		if c.hasOtherUser() {
			continue
		}
		name := c.spec().Image
		switch user, err := sec.UserOf(ctx, name); {
		case err != nil:
			e.Risk = "runAsNonRoot stops a container whose image runs as root or names its user"
			unknown = append(unknown, fmt.Sprintf("the user of image %s is unknown: %v", name, err))
		case !user.NonRoot():
			users = append(users, userFor(c, name, user))
		}
	}
	e.Note = strings.Join(result.Distinct(unknown), "\n")
	if e.Container == "" && len(users) == len(pod.Result.Containers) && !slices.ContainsFunc(users, func(u edit.Edit) bool { return u.Value != users[0].Value }) {
		users[0].Container, users[0].Path = "", securityContext{pod: pod}.set("runAsUser", nil).Path
		return users[:1]
	}
	return users
}

// userFor chooses the user of a container whose image has none that will do.
func userFor(c securityContext, name string, user image.User) edit.Edit {
	const nobody = 65534
	e := chosen(c, "runAsUser", someUser)
	account, _, _ := strings.Cut(string(user), ":")
	e.Note = fmt.Sprintf("image %s names its user, %q, and runAsNonRoot starts it only with a number; check that this is that user's", name, account)
	switch account {
	case "", "0", "root":
		e.Note = fmt.Sprintf("image %s runs as root, and runAsNonRoot starts it only with another user", name)
	case "nobody":
		e.Value = int64(nobody)
	}
	return e
}

func (c securityContext) spec() *corev1.Container {
	for container := range result.Containers(&c.pod.Admitted.Pod.Spec) {
		if container.Name == c.container {
			return container
		}
	}
	return &corev1.Container{}
}
