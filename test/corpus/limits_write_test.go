//go:build linux

package corpus

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const fixAll = "fix in --rules r --write --size limits.cpu=1"

// unfixed are pods that a quota refuses. The last file is the only large one.
func unfixed() files {
	in := files{"r": "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {limits.cpu: 100}}}"}
	for i := range 8 {
		in[fmt.Sprintf("in/%d.yaml", i)] = strings.Replace(plainPod, "web", fmt.Sprint("web", i), 1)
	}
	in["in/7.yaml"] += strings.Repeat("# padding\n", 10_000)
	return in
}

func readFile(t *testing.T, dir, name string) string {
	data, err := os.ReadFile(filepath.Join(dir, name))
	must(t, err)
	return string(data)
}

func TestWriteWithoutRoom(t *testing.T) {
	in := unfixed()
	cmd := capped(t, in, "ulimit -f 8", fixAll)
	expect(t, cmd, 2, `write "in/7.yaml": file too large`)
	for name, before := range in {
		if readFile(t, cmd.Dir, name) != before {
			t.Errorf("%s changed", name)
		}
	}
	if left, _ := filepath.Glob(filepath.Join(cmd.Dir, "in/.*")); left != nil {
		t.Errorf("left behind: %v", left)
	}
}

// TestKilledWrite kills the program after ever more of its changes to the directory.
func TestKilledWrite(t *testing.T) {
	in := unfixed()
	whole := capped(t, in, "", fixAll)
	expect(t, whole, 0, "")
	killed := 0
	for changes := 1; changes < 40; changes += 5 {
		cmd := capped(t, in, "", fixAll)
		fd, err := syscall.InotifyInit1(syscall.IN_CLOEXEC | syscall.IN_NONBLOCK)
		must(t, err)
		_, err = syscall.InotifyAddWatch(fd, filepath.Join(cmd.Dir, "in"), syscall.IN_CREATE|syscall.IN_MODIFY|syscall.IN_MOVED_TO)
		must(t, err)
		events := os.NewFile(uintptr(fd), "events")
		must(t, cmd.Start())
		go func() {
			for range changes {
				_, _ = events.Read(make([]byte, 64)) // It has room for one event, and fails once closed.
			}
			_ = cmd.Process.Kill()
		}()
		if cmd.Wait() != nil {
			killed++
		}
		must(t, events.Close())
		for name, before := range in {
			if got := readFile(t, cmd.Dir, name); got != before && got != readFile(t, whole.Dir, name) {
				t.Errorf("killed after %d changes, %s is neither old nor new: %.200q", changes, name, got)
			}
		}
	}
	if killed == 0 {
		t.Skip("every write ended before it could be killed")
	}
}
