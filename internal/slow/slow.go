// Package slow keeps slow kinds of work, such as PDFs and conversions in a child, out of the way of quick ones. Such
// work first gives back the slot that it came in, and then waits at its engine, where scopes take turns.
package slow

import (
	"context"
	"slices"
	"sync"
)

// Work says whose work a context carries.
type Work struct {
	Scope string
	// StepAside gives back the work's slot. If it fails, the work is not done now.
	StepAside func() error
}

type workKey struct{}

// As returns a context that carries work.
func As(ctx context.Context, work Work) context.Context {
	return context.WithValue(ctx, workKey{}, work)
}

// Engine lets a few pieces of work run at once.
type Engine struct {
	mu   sync.Mutex
	free int
	// lines holds each scope's waiters, and order the scopes that have any, next first.
	lines map[string][]chan struct{}
	order []string
}

// NewEngine returns an engine with so many places.
func NewEngine(places int) *Engine {
	return &Engine{free: places, lines: map[string][]chan struct{}{}}
}

// Take steps aside, and waits for a place for as long as ctx lasts.
func (e *Engine) Take(ctx context.Context) (release func(), err error) {
	work, _ := ctx.Value(workKey{}).(Work)
	if work.StepAside != nil {
		if err := work.StepAside(); err != nil {
			return nil, err
		}
	}
	release = func() { e.release(work.Scope) }
	granted := e.join(work.Scope)
	select {
	case <-granted:
		return release, nil
	case <-ctx.Done():
		if !e.leave(work.Scope, granted) {
			release()
		}
		return nil, ctx.Err()
	}
}

func (e *Engine) join(scope string) chan struct{} {
	e.mu.Lock()
	defer e.mu.Unlock()
	granted := make(chan struct{})
	if e.free > 0 {
		e.free--
		close(granted)
		return granted
	}
	if len(e.lines[scope]) == 0 {
		e.order = append(e.order, scope)
	}
	e.lines[scope] = append(e.lines[scope], granted)
	return granted
}

// leave reports whether the waiter was still in line.
func (e *Engine) leave(scope string, granted chan struct{}) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	at := slices.Index(e.lines[scope], granted)
	if at >= 0 {
		e.remove(scope, at)
	}
	return at >= 0
}

// release hands a place on. The scope that has just had it goes last.
func (e *Engine) release(scope string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.order) == 0 {
		e.free++
		return
	}
	e.sendBack(scope)
	next := e.order[0]
	close(e.lines[next][0])
	e.remove(next, 0)
	e.sendBack(next)
}

func (e *Engine) sendBack(scope string) {
	if at := slices.Index(e.order, scope); at >= 0 {
		e.order = append(slices.Delete(e.order, at, at+1), scope)
	}
}

func (e *Engine) remove(scope string, at int) {
	if e.lines[scope] = slices.Delete(e.lines[scope], at, at+1); len(e.lines[scope]) == 0 {
		delete(e.lines, scope)
		e.order = slices.DeleteFunc(e.order, func(other string) bool { return other == scope })
	}
}
