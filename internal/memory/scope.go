package memory

import (
	"context"
	"slices"
)

// scope holds room until it closes. The budget's lock guards it.
type scope struct {
	account *account
	held    int64
	closed  bool
}

type (
	scopeKey  struct{}
	budgetKey struct{}
)

// Under returns a context whose scopes draw on b, and not on the process's budget.
func Under(ctx context.Context, b *Budget) context.Context {
	return context.WithValue(ctx, budgetKey{}, b)
}

// Open returns a context with a new scope, and the function that closes it. A scope inside another is part of the same
// piece of work.
func Open(ctx context.Context) (context.Context, func()) {
	s := &scope{account: &account{budget: process}}
	if outer, nested := ctx.Value(scopeKey{}).(*scope); nested {
		s.account = outer.account
	} else if own, given := ctx.Value(budgetKey{}).(*Budget); given {
		s.account.budget = own
	}
	ctx = context.WithValue(ctx, scopeKey{}, s)
	return ctx, func() {
		locked(ctx, func(b *Budget, s *scope) {
			s.closed = true
			b.resize(s, 0)
		})
	}
}

// locked calls act with ctx's scope, if it has an open one. Outside a scope nothing is counted.
func locked(ctx context.Context, act func(*Budget, *scope)) {
	if s, has := ctx.Value(scopeKey{}).(*scope); has {
		b := s.account.budget
		b.mu.Lock()
		defer b.mu.Unlock()
		if !s.closed {
			act(b, s)
		}
	}
}

// Try adds room to ctx's scope if that takes no waiting.
func Try(ctx context.Context, bytes int64) bool {
	granted := true
	locked(ctx, func(b *Budget, s *scope) { granted = b.grant(s, bytes) })
	return granted
}

// Take adds room to ctx's scope, and waits for it as long as ctx lasts.
func Take(ctx context.Context, bytes int64) error {
	var w *waiter
	locked(ctx, func(b *Budget, s *scope) {
		if !b.grant(s, bytes) {
			w = &waiter{scope: s, bytes: bytes, granted: make(chan struct{})}
			b.waiting = append(b.waiting, w)
		}
	})
	if w == nil {
		return nil
	}
	select {
	case <-w.granted:
		return nil
	case <-ctx.Done():
		locked(ctx, func(b *Budget, _ *scope) {
			b.waiting = slices.DeleteFunc(b.waiting, func(other *waiter) bool { return other == w })
		})
		return ctx.Err()
	}
}

// With holds room while work runs, and returns its result.
func With[T any](ctx context.Context, bytes int64, work func() T) (result T, err error) {
	ctx, closeScope := Open(ctx)
	defer closeScope()
	if err = Take(ctx, bytes); err == nil {
		result = work()
	}
	return result, err
}

// Keep gives back all of the room in ctx's scope but bytes. It is for work that is about to wait on something outside.
func Keep(ctx context.Context, bytes int64) {
	locked(ctx, func(b *Budget, s *scope) { b.resize(s, min(bytes, s.held)) })
}

// Overdrawn reports whether ctx's work is the one that others may be waiting for.
func Overdrawn(ctx context.Context) (overdrawn bool) {
	locked(ctx, func(b *Budget, s *scope) { overdrawn = b.overdrawn == s.account })
	return overdrawn
}
