//go:build unix

package fetch

import (
	"os"
	"os/exec"
	"syscall"
)

// stopAsGroup makes cancelling git end its helpers too, which would else go on
// waiting for their server. On a terminal Ctrl-C reaches them anyway, and in a
// group of its own ssh could not ask for a passphrase.
func stopAsGroup(cmd *exec.Cmd) {
	if terminal, err := os.Open("/dev/tty"); err == nil {
		_ = terminal.Close()
		return
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
