package testkit

import (
	"os"
	"os/exec"
	"testing"
)

// Browser returns the program that REFLEET_BROWSER names, or else the headless shell, which is the quicker, or Chromium.
func Browser(tb testing.TB) string {
	tb.Helper()
	Slow(tb)
	for _, name := range []string{os.Getenv("REFLEET_BROWSER"), "chromium-headless-shell", "chromium"} {
		if program, err := exec.LookPath(name); err == nil {
			return program
		}
	}
	Missing(tb, "chromium on the PATH")
	return ""
}
