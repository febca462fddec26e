//go:build unix

package browser

import (
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

// confine lowers the limits that each of Chromium's processes inherits. Linux counts all private memory as data, each
// thread's whole stack too, and a large machine has many threads.
const confine = `ulimit -c 0; ulimit -s 4096 2>/dev/null; ulimit -d ` + maxDataKB + ` 2>/dev/null; exec "$@"`

// undertake waits for its input to close, which it does however this process ends. The group's last writes may race the removal.
const undertake = `read -r _; kill -s KILL -- "-$1"; rm -rf -- "$2" || { sleep 1; rm -rf -- "$2"; }`

// spawn starts Chromium in dir, with the protocol's pipes and nothing of this process's environment but PATH. end kills
// all that it started and removes dir. If this process dies first, that happens by itself.
func spawn(dir string, command []string, commands, replies *os.File, output io.Writer) (end func(), err error) {
	path := "PATH=" + os.Getenv("PATH")
	chromium := exec.Command("/bin/sh", append([]string{"-c", confine, "sh"}, command...)...)
	chromium.Dir, chromium.Env = dir, []string{path, "HOME=" + dir, "TMPDIR=" + dir}
	chromium.ExtraFiles, chromium.Stderr, chromium.WaitDelay = []*os.File{commands, replies}, output, time.Second
	chromium.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := chromium.Start(); err != nil {
		return nil, err
	}
	kill := func() {
		// Until it is waited for, no other process can take the group's number.
		_ = syscall.Kill(-chromium.Process.Pid, syscall.SIGKILL)
		_ = chromium.Wait()
	}

	undertaker := exec.Command("/bin/sh", "-c", undertake, "sh", strconv.Itoa(chromium.Process.Pid), dir)
	// In a group of its own, it survives a signal to this process's.
	undertaker.Env, undertaker.SysProcAttr = []string{path}, &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := undertaker.StdinPipe()
	if err == nil {
		err = undertaker.Start()
	}
	if err != nil {
		kill()
		return nil, err
	}
	return func() {
		_ = lifeline.Close()
		_ = undertaker.Wait()
		kill()
	}, nil
}
