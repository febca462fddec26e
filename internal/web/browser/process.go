package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"
)

const (
	// browserTime is what Chromium has to start, or to open or close a tab, before it counts as hung.
	browserTime = 30 * time.Second
	// maxHeapMB is for a page's JavaScript objects, and maxDataKB for all of one process's memory.
	maxHeapMB = "512"
	maxDataKB = "1572864"
)

// process is one running Chromium. It is started here and handed to chromedp, whose own way of starting one can neither
// bound its messages nor clean up after a kill -9.
type process struct {
	*chromedp.Browser
	// ctx is the parent of its tabs' contexts.
	ctx      context.Context
	identity *identity
	version  string
	// stop returns when the process and its files are gone. It may be called again.
	stop func()
}

func start(ctx context.Context, config Config) (*process, error) {
	var complaints lastWords
	p, err := launch(config, &complaints)
	if err != nil {
		return nil, fmt.Errorf("the browser did not start: %w", err)
	}
	if err = p.greet(ctx, config); err == nil {
		return p, nil
	}
	exited := !p.alive()
	p.stop()
	if !exited {
		return nil, fmt.Errorf("the browser did not start: %w", err)
	}
	said := complaints.String()
	if !config.NoSandbox && strings.Contains(strings.ToLower(said), "sandbox") {
		return nil, fmt.Errorf("%w (%s said %q)", ErrSandbox, config.Program, said)
	}
	return nil, fmt.Errorf("the browser did not start: %s exited, and said %q", config.Program, said)
}

// ErrSandbox says that Chromium cannot have its sandbox here, and was not allowed to do without.
var ErrSandbox = errors.New("the browser cannot run in its sandbox: run the worker as a user other than root, " +
	"with user namespaces allowed, or set REFLEET_BROWSER_SANDBOX=off")

func launch(config Config, complaints *lastWords) (p *process, err error) {
	program, err := exec.LookPath(config.Program)
	if err != nil {
		return nil, err
	}
	if program, err = filepath.Abs(program); err != nil {
		return nil, err
	}
	p = new(process)
	if p.identity, err = newIdentity(); err != nil {
		return nil, err
	}
	pipes, err := openPipes()
	if err != nil {
		return nil, err
	}
	defer pipes.closeFarEnds()
	dir, err := os.MkdirTemp("", "refleet-browser-")
	var end func()
	if err == nil {
		end, err = spawn(dir, append([]string{program}, flags(config, dir, p.identity)...), pipes.commands, pipes.replies, complaints)
	}
	if err != nil {
		return nil, errors.Join(err, pipes.Close(), os.RemoveAll(dir))
	}

	ctx, cancel := chromedp.NewAllocatorContext(context.Background(), p)
	p.stop = sync.OnceFunc(func() {
		end()
		cancel()
		_ = pipes.Close()
		<-p.LostConnection
	})
	p.Browser, _ = chromedp.NewBrowserTransport(ctx, pipes, chromedp.WithBrowserLogf(func(string, ...any) {})) // it never fails
	p.ctx = ctx
	chromedp.FromContext(ctx).Browser = p.Browser
	return p, nil
}

// greet waits for Chromium's first answer. A launcher script may have added flags of its own.
func (p *process) greet(ctx context.Context, config Config) error {
	ctx, cancel := context.WithTimeout(ctx, browserTime)
	defer cancel()
	version, err := cdp.Call(ctx, p, browser.GetVersion, cdp.Empty{})
	if err != nil {
		return err
	}
	p.version = version.Product
	line, err := cdp.Call(ctx, p, browser.GetBrowserCommandLine, cdp.Empty{})
	if err != nil {
		return err
	}
	if !config.NoSandbox && slices.Contains(line.Arguments, noSandbox) {
		return fmt.Errorf("%s adds %s: remove that, or set REFLEET_BROWSER_SANDBOX=off", config.Program, noSandbox)
	}
	return nil
}

func (p *process) alive() bool {
	select {
	case <-p.LostConnection:
		return false
	default:
		return true
	}
}

// Allocate makes a process the [chromedp.Allocator] of its own tabs.
func (p *process) Allocate(context.Context, ...chromedp.BrowserOption) (*chromedp.Browser, error) {
	return p.Browser, nil
}

// Wait is the rest of [chromedp.Allocator].
func (p *process) Wait() { <-p.LostConnection }

// lastWords keeps the end of what is written to it.
type lastWords struct {
	mu   sync.Mutex
	tail []byte
}

func (w *lastWords) Write(data []byte) (int, error) {
	const kept = 1500
	w.mu.Lock()
	defer w.mu.Unlock()
	w.tail = append(w.tail, data...)
	w.tail = w.tail[max(len(w.tail)-kept, 0):]
	return len(data), nil
}

func (w *lastWords) String() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return strings.TrimSpace(string(w.tail))
}
