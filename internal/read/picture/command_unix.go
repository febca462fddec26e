//go:build unix

package picture

import (
	"os/exec"
	"syscall"
)

// ownGroup lets one signal kill a script's whole pipeline, and keeps a terminal's Ctrl-C from failing the image.
func ownGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
