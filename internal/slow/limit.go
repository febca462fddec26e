package slow

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// sampling is how often limited work is looked at.
	sampling = 250 * time.Millisecond
	// Stretch is the most by which a busy processor lengthens a limit.
	Stretch = 30
)

// Limit returns a context that ends with the cause context.DeadlineExceeded when the calling goroutine's work has taken
// limit, leaving out the time that it waited for a processor. The work is that goroutine's own, or the programs that it
// starts. The same goroutine must call stop. Only Linux tells what a thread has had: elsewhere the limit is by the clock.
func Limit(ctx context.Context, limit time.Duration) (limited context.Context, stop context.CancelFunc) {
	runtime.LockOSThread()
	meter := newMeter()
	limited, cancel := context.WithCancelCause(ctx)
	if limit <= 0 {
		cancel(context.DeadlineExceeded)
	}
	var mu sync.Mutex
	mu.Lock()
	defer mu.Unlock()
	var timer *time.Timer
	timer = time.AfterFunc(min(limit, sampling), func() {
		mu.Lock()
		defer mu.Unlock()
		if limit -= meter.read(); limit <= 0 {
			cancel(context.DeadlineExceeded)
		} else if limited.Err() == nil {
			timer.Reset(min(limit, sampling))
		}
	})
	return limited, func() {
		cancel(nil)
		timer.Stop()
		runtime.UnlockOSThread()
	}
}

// meter follows one thread, and the programs that it has started, by their folders in /proc.
type meter struct {
	// thread is empty where that cannot be done.
	thread string
	// older are the processes that other work has started on this thread, such as a browser.
	older []string
	at    time.Time
	last  map[string]usage
}

// usage is how long a thread has run, how long it has waited for a processor, and how often it has had one.
type usage struct {
	ran, waited time.Duration
	turns       int64
}

// charge returns how much of the time that has passed counts against a program. Its sleep does, since it may hang.
func (u usage) charge(passed time.Duration) time.Duration { return max(u.ran, passed-u.waited) }

func newMeter() *meter {
	m := &meter{at: time.Now(), last: map[string]usage{}}
	if self, err := os.Readlink("/proc/thread-self"); err == nil {
		thread := filepath.Join("/proc", self)
		// A kernel that keeps no account gives zeros. A new thread's times are zero too, but not its turns.
		if older, err := children(thread); err == nil && m.since(thread).turns > 0 {
			m.thread, m.older = thread, older
		}
	}
	return m
}

// read returns the time that counts since the last reading.
func (m *meter) read() time.Duration {
	passed := time.Since(m.at)
	if m.at = time.Now(); m.thread == "" {
		return passed
	}
	counted := m.since(m.thread).ran
	if threads := descendants(m.thread, m.older); len(threads) > 0 {
		var all usage
		for _, thread := range threads {
			used := m.since(thread)
			all.ran, all.waited = all.ran+used.ran, all.waited+used.waited
		}
		counted = all.charge(passed)
	}
	return min(max(counted, passed/Stretch), passed)
}

// since returns a thread's usage since it was last looked at.
func (m *meter) since(thread string) usage {
	var now usage
	text, _ := os.ReadFile(filepath.Join(thread, "schedstat"))
	if _, err := fmt.Sscan(string(text), &now.ran, &now.waited, &now.turns); err != nil { // It has ended.
		return usage{}
	}
	before := m.last[thread]
	m.last[thread] = now
	return usage{now.ran - before.ran, now.waited - before.waited, now.turns - before.turns}
}

// children returns the ids of the processes that a thread has started.
func children(thread string) ([]string, error) {
	pids, err := os.ReadFile(filepath.Join(thread, "children"))
	return strings.Fields(string(pids)), err
}

// descendants returns the threads of the processes that a thread has started, at any remove, but for those left out.
func descendants(thread string, leftOut []string) (all []string) {
	pids, _ := children(thread)
	for _, pid := range pids {
		if slices.Contains(leftOut, pid) {
			continue
		}
		threads, _ := filepath.Glob("/proc/" + pid + "/task/*")
		for _, thread := range threads {
			all = append(append(all, thread), descendants(thread, nil)...)
		}
	}
	return all
}
