package picture

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"example.com/refleet/internal/read/picture/codec"
	"example.com/refleet/internal/slow"
)

const (
	// childVariable holds the order of a child, which reads the image from stdin and writes a reply to stdout.
	childVariable = "REFLEET_CONVERT_CHILD"
	// childMemory is what a child needs before it decodes anything.
	childMemory = 40 << 20
	// thriftyAbove is the size from which a child returns garbage to the system at once.
	thriftyAbove = 128 << 20

	// exitCrashed is the Go runtime's status after a fatal error, such as a stack overflow.
	exitCrashed = 2
	exitOverran = 3
)

type order struct {
	Task   task
	Bytes  int
	Memory int64
}

type reply struct {
	Result  result
	Refusal refusal
}

// servesChildren keeps a binary that never calls ServeChild from being started again, to do who knows what.
var servesChildren atomic.Bool

// ServeChild must be the first call of main, and of TestMain, in a program that converts images. In a child it does
// one conversion and exits. In any other process it returns at once.
func ServeChild() {
	servesChildren.Store(true)
	text, isChild := os.LookupEnv(childVariable)
	if !isChild {
		return
	}
	// A decoder's own output must not mix with the reply.
	out := os.Stdout
	os.Stdout = os.Stderr
	if err := serve(text, os.Stdin, out); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func serve(text string, in io.Reader, out io.Writer) error {
	var o order
	if err := json.Unmarshal([]byte(text), &o); err != nil {
		return fmt.Errorf("%s: %w", childVariable, err)
	}
	debug.SetMemoryLimit(min(o.Memory/2, thriftyAbove))
	go exitOnOverrun(o.Memory)
	data := make([]byte, o.Bytes)
	if _, err := io.ReadFull(in, data); err != nil {
		return err
	}
	file, err := codec.Sniff(data).Open(data)
	if err != nil {
		return err
	}
	var r reply
	if r.Result, err = o.Task.perform(context.Background(), file); err != nil {
		r.Refusal = refusal(printable(err.Error()))
	}
	return json.MarshalWrite(out, r)
}

// exitOnOverrun ends a child that takes more memory than its header told, or that outlives a killed parent.
func exitOnOverrun(memory int64) {
	const interval = 10 * time.Millisecond
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for start, parent := time.Now(), os.Getppid(); os.Getppid() == parent && time.Since(start) < 2*slow.Stretch*timeLimit; time.Sleep(interval) {
		metrics.Read(samples)
		if int64(samples[0].Value.Uint64()-samples[1].Value.Uint64()) > memory {
			break
		}
	}
	os.Exit(exitOverran)
}

func (t task) performInChild(ctx context.Context, data []byte, memory int64) (result, error) {
	if !servesChildren.Load() {
		return result{}, errors.New("convert: this program does not call ServeChild")
	}
	self, err := executable()
	if err != nil {
		return result{}, fmt.Errorf("find this program, to decode an image: %w", err)
	}
	text, err := json.Marshal(order{t, len(data), memory})
	if err != nil {
		return result{}, err
	}
	debug.FreeOSMemory() // The child's share of the budget may still be the garbage of conversions in this process.
	var stdout bytes.Buffer
	child := command(ctx, self, data, &stdout)
	// The race detector would otherwise wait a second before it lets a child exit.
	child.Env = append(child.Env, childVariable+"="+string(text), "GORACE=atexit_sleep_ms=0")
	err = child.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		switch exit.ExitCode() {
		case exitCrashed:
			return result{}, refusal("the decoder crashed")
		case exitOverran:
			return result{}, refusal("decoding it took more memory than its size explains")
		}
	}
	var r reply
	if err == nil {
		err = json.Unmarshal(stdout.Bytes(), &r)
	}
	if err != nil {
		return result{}, fmt.Errorf("decode an image in a child process: %w", err)
	}
	if r.Refusal != "" {
		return result{}, r.Refusal
	}
	return r.Result, nil
}

// executable names the running binary. On Linux that holds even after an upgrade has replaced its file.
func executable() (string, error) {
	if runtime.GOOS == "linux" {
		return "/proc/self/exe", nil
	}
	return os.Executable()
}
