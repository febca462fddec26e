package testkit

import (
	"bufio"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"
)

// Server is a real Redis or MinIO on a loopback port of its own, which it keeps across restarts.
type Server struct {
	*Process
	Addr, Dir string
	// Env is the settings that lead to it.
	Env Env

	launch func() (*Process, error)
	ready  func() bool
}

// FreeAddr returns a loopback address that nothing listens on.
func FreeAddr(tb testing.TB) string {
	tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

// Redis starts a redis-server that persists, for this test alone. options go on its command line.
func Redis(tb testing.TB, options ...string) *Server {
	tb.Helper()
	need(tb, "redis-server")
	s := &Server{Dir: tb.TempDir()}
	s.launch = func() (*Process, error) {
		_, port, _ := net.SplitHostPort(s.Addr)
		s.Env = Env{"REDIS_URL": "redis://" + s.Addr}
		return spawn(nil, "", "redis-server", append([]string{"--bind", "127.0.0.1", "--port", port, "--dir", s.Dir, "--appendonly", "yes", "--save", ""}, options...)...)
	}
	s.ready = func() bool { return strings.Contains(s.Stdout.String(), "Ready to accept") && pongs(s.Addr) }
	s.firstStart(tb)
	tb.Cleanup(func() { s.Kill() })
	return s
}

func pongs(addr string) bool {
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		return false
	}
	defer conn.Close()
	_, _ = io.WriteString(conn, "PING\r\n")
	reply, _ := bufio.NewReader(conn).ReadString('\n')
	return reply == "+PONG\r\n" || strings.HasPrefix(reply, "-NOAUTH")
}

// MinIO starts a minio for this test alone, which may stop it. Other tests use Bucket.
func MinIO(tb testing.TB) *Server {
	tb.Helper()
	s := startMinIO(tb, tb.TempDir())
	tb.Cleanup(func() { s.Kill() })
	return s
}

func startMinIO(tb testing.TB, dir string) *Server {
	tb.Helper()
	need(tb, "minio")
	s, user, password := &Server{Dir: dir}, rand.Text(), rand.Text()
	s.launch = func() (*Process, error) {
		s.Env = Env{"S3_ENDPOINT": "http://" + s.Addr, "S3_BUCKET": "refleet", "AWS_ACCESS_KEY_ID": user, "AWS_SECRET_ACCESS_KEY": password}
		env := Env{"MINIO_ROOT_USER": user, "MINIO_ROOT_PASSWORD": password, "MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "HOME": dir}
		return spawn(env, "", "minio", "server", "--quiet", "--address", s.Addr, dir+"/data")
	}
	s.ready = func() bool {
		reply, err := (&http.Client{Timeout: time.Second}).Get("http://" + s.Addr + "/minio/health/cluster")
		return err == nil && reply.Body.Close() == nil && reply.StatusCode == http.StatusOK
	}
	s.firstStart(tb)
	return s
}

var shared struct {
	sync.Mutex
	minio *Server
	// dir is set by Main.
	dir string
}

// Bucket returns the settings of a bucket that does not exist yet, on a MinIO that the package's tests share. The
// package's TestMain must call Main.
func Bucket(tb testing.TB) Env {
	tb.Helper()
	dir := SharedDir(tb)
	shared.Lock()
	defer shared.Unlock()
	if shared.minio == nil {
		shared.minio = startMinIO(tb, dir)
	}
	return shared.minio.Env.With(Env{"S3_BUCKET": "test-" + strings.ToLower(rand.Text())})
}

// SharedDir returns a folder that lasts until Main returns.
func SharedDir(tb testing.TB) string {
	tb.Helper()
	if shared.dir == "" {
		tb.Fatal("this package's TestMain must call testkit.Main")
	}
	return shared.dir
}

// Main runs a package's tests, and then removes what they shared.
func Main(m *testing.M) {
	var err error
	if shared.dir, err = os.MkdirTemp("", "refleet-test-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(shared.dir)
	m.Run()
	if shared.minio != nil {
		shared.minio.Kill()
	}
}

func need(tb testing.TB, program string) {
	tb.Helper()
	Slow(tb)
	if _, err := exec.LookPath(program); err != nil {
		Missing(tb, program+" on the PATH")
	}
}

// firstStart tries other ports when another test has taken the free one first.
func (s *Server) firstStart(tb testing.TB) {
	tb.Helper()
	var err error
	for range 5 {
		s.Addr = FreeAddr(tb)
		if err = s.start(); err == nil {
			return
		}
	}
	tb.Fatal(err)
}

// Restart kills the server if it runs, and starts it again on what it had saved.
func (s *Server) Restart(tb testing.TB) {
	tb.Helper()
	s.Kill()
	Until(tb, "the server's port to be free again", func() bool { return s.start() == nil })
}

func (s *Server) start() (err error) {
	if s.Process, err = s.launch(); err != nil {
		return err
	}
	for deadline := time.After(Deadline); !s.ready(); {
		select {
		case <-s.Exited:
			return fmt.Errorf("the server exited: %s%s", &s.Stdout, &s.Stderr)
		case <-deadline:
			s.Kill()
		case <-time.After(20 * time.Millisecond):
		}
	}
	return nil
}
