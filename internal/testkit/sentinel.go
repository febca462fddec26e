package testkit

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Sentinel starts a Redis Sentinel for this test alone, which watches primary under the given name and is its own
// quorum. settings are further lines of its configuration.
func Sentinel(tb testing.TB, name string, primary *Server, settings ...string) *Server {
	tb.Helper()
	need(tb, "redis-server")
	s := &Server{Dir: tb.TempDir()}
	config, monitor := filepath.Join(s.Dir, "sentinel.conf"), "sentinel monitor "+name+" "+strings.Replace(primary.Addr, ":", " ", 1)+" 1\n"
	if err := os.WriteFile(config, []byte(monitor+strings.Join(settings, "\n")), 0o600); err != nil {
		tb.Fatal(err)
	}
	s.launch = func() (*Process, error) {
		_, port, _ := net.SplitHostPort(s.Addr)
		s.Env = Env{"REDIS_URL": "redis://" + s.Addr + "?master_name=" + name}
		return spawn(nil, "", "redis-server", config, "--sentinel", "--bind", "127.0.0.1", "--port", port, "--dir", s.Dir)
	}
	s.ready = func() bool { return strings.Contains(s.Stdout.String(), "+monitor") && pongs(s.Addr) }
	s.firstStart(tb)
	tb.Cleanup(func() { s.Kill() })
	return s
}
