package testkit

import (
	"bytes"
	"maps"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"
)

// Deadline bounds every wait in a test. It is generous, because tests assert what happens and never how fast.
const Deadline = 2 * time.Minute

// Env is the settings of a process under test, which sees no others of Refleet's.
type Env map[string]string

// Get is os.Getenv for an Env.
func (e Env) Get(name string) string { return e[name] }

// With returns a copy with more settings. An empty value unsets one.
func (e Env) With(more Env) Env {
	merged := Env{}
	maps.Copy(merged, e)
	maps.Copy(merged, more)
	return merged
}

// List returns the settings in the form of exec.Cmd's Env.
func (e Env) List() []string {
	var list []string
	for name, value := range e {
		list = append(list, name+"="+value)
	}
	return list
}

// Output collects what a process writes.
type Output struct {
	mu      sync.Mutex
	written bytes.Buffer
}

func (o *Output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.written.Write(data)
}

func (o *Output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.written.String()
}

// Process is a program that a test started.
type Process struct {
	*os.Process
	Stdout, Stderr Output
	// Exited is closed once Status is set.
	Exited chan struct{}
	Status int
}

// Spawn starts a program, and kills it when the test ends.
func Spawn(tb testing.TB, env Env, stdin, program string, args ...string) *Process {
	tb.Helper()
	process, err := spawn(env, stdin, program, args...)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(process.Kill)
	return process
}

func spawn(env Env, stdin, program string, args ...string) (*Process, error) {
	p, command := &Process{Exited: make(chan struct{})}, exec.Command(program, args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &p.Stdout, &p.Stderr
	command.WaitDelay = time.Second
	for _, name := range []string{"PATH", "HOME", "TMPDIR", "SYSTEMROOT"} {
		command.Env = append(command.Env, name+"="+os.Getenv(name))
	}
	command.Env = append(command.Env, env.List()...)
	if err := command.Start(); err != nil {
		return nil, err
	}
	p.Process = command.Process
	go func() {
		_ = command.Wait()
		p.Status = command.ProcessState.ExitCode()
		close(p.Exited)
	}()
	return p, nil
}

// Kill is kill -9. It returns when the process is gone.
func (p *Process) Kill() {
	_ = p.Process.Kill()
	<-p.Exited
}

// Wait returns the exit status.
func (p *Process) Wait(tb testing.TB) int {
	tb.Helper()
	Await(tb, p.Exited, "the process to exit")
	return p.Status
}

// Await receives from a channel, or fails the test at the Deadline.
func Await[T any](tb testing.TB, events <-chan T, what string) (event T) {
	tb.Helper()
	select {
	case event = <-events:
	case <-time.After(Deadline):
		tb.Fatalf("gave up waiting for %s", what)
	}
	return event
}

// Until waits for something that gives no event, such as another process's state. It looks less often the longer it
// waits, so that tests which sit out a heartbeat leave the processors to the others.
func Until(tb testing.TB, what string, holds func() bool) {
	tb.Helper()
	const shortestPause, longestPause = 5 * time.Millisecond, 200 * time.Millisecond
	for began := time.Now(); !holds(); time.Sleep(min(shortestPause+time.Since(began)/10, longestPause)) {
		if time.Since(began) > Deadline {
			tb.Fatalf("gave up waiting for %s", what)
		}
	}
}
