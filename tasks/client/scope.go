package client

import (
	"context"
	"sync"
	"sync/atomic"

	"example.com/refleet/internal/lifecycle"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// limit confines a client to one scope. Such a client's own state is sealed, so an operation is refused unless it asks
// one of the enter methods for the whole client. Nothing else may read whole.
type limit struct {
	scope string
	whole *Client
	// entered is the plan that was last found to be the scope's. That holds for good, since the scope is in its id.
	entered atomic.Pointer[string]
}

var errOperators = evidence.Errorf(evidence.CodeForbidden, "only the operator may do this, and the caller is limited to one scope")

var sealed = sync.OnceValue(func() Client {
	nothing := state.Sealed(errOperators)
	return Client{state: nothing, jobs: lifecycle.New(nothing, lifecycle.Options{})}
})

// Within returns a client that submits and reads only within scope. Its requests have that scope unless they name one.
// Another scope's id is CodeNotFound, exactly as one that does not exist. Naming another scope is CodeForbidden, and so
// is what only an operator may do. It is cheap to make, shares c's connections, and needs no Close.
func (c *Client) Within(scope string) (*Client, error) {
	scope, err := document.ParseScope(scope)
	if err != nil {
		return nil, err
	}
	if c, _, err = c.enterScope(scope); err != nil {
		return nil, err
	}
	limited := sealed()
	limited.policy, limited.demo, limited.limit = c.policy, c.demo, &limit{scope: scope, whole: c}
	return &limited, nil
}

// Scope returns the scope that the client is limited to, or "" for an operator's.
func (c *Client) Scope() string {
	if c.limit == nil {
		return ""
	}
	return c.limit.scope
}

// enter parses an id, and returns the client with which to work on it and on what its records name.
func (c *Client) enter(ctx context.Context, given string) (*Client, string, error) {
	id, err := document.ParseID(given)
	if err != nil || c.limit == nil {
		return c, id, err
	}
	if plan := document.PlanID(id); evidence.OrZero(c.limit.entered.Load()) != plan {
		switch scope, err := c.limit.whole.scopeOf(ctx, plan); {
		case err != nil:
			return c, "", err
		case scope != c.limit.scope:
			return c, "", evidence.Errorf(evidence.CodeNotFound, "nothing in this scope has the id %s", id)
		}
		c.limit.entered.Store(&plan)
	}
	return c.limit.whole, id, nil
}

// scopeOf returns "" for a plan that has no scope, does not exist, or has a request that cannot say. An error is a fault
// of the store, which tells nothing of the plan.
func (c *Client) scopeOf(ctx context.Context, plan string) (string, error) {
	submission, err := c.state.Archive.Submission(ctx, plan)
	scope := evidence.OrZero(evidence.OrZero(submission).Request).Scope
	if evidence.CodeOf(err) == evidence.CodeForgotten {
		var tombstone *archive.Tombstone
		tombstone, err = c.state.Archive.Tombstone(ctx, plan)
		scope = evidence.OrZero(tombstone).Scope
	}
	if evidence.CodeOf(err) == evidence.CodeNotFound || store.Unreadable(err) {
		return "", nil
	}
	return scope, err
}

// enterRequest gives a request a limited client's scope, and returns the client with which to submit it.
func (c *Client) enterRequest(ctx context.Context, request *document.Request) (whole *Client, err error) {
	if whole, request.Scope, err = c.enterScope(request.Scope); err != nil {
		return c, err
	}
	for _, id := range []string{request.Plan.RetryOf, request.Plan.Extends} {
		if id != "" && c.limit != nil { // The lifecycle refuses another scope's too, but would say that it is erased or damaged.
			if _, _, err := c.enter(ctx, id); err != nil {
				return c, err
			}
		}
	}
	return whole, nil
}

// enterFilter is enterScope for a scope as people type it, which would otherwise match nothing.
func (c *Client) enterFilter(typed string) (*Client, string, error) {
	if typed == "" {
		return c.enterScope("")
	}
	scope, err := document.ParseScope(typed)
	if err != nil {
		return c, "", err
	}
	return c.enterScope(scope)
}

// enterScope returns the client with which to work on a scope, and that scope. For a limited client, "" is its own.
func (c *Client) enterScope(named string) (*Client, string, error) {
	switch {
	case c.limit == nil:
		return c, named, nil
	case named != "" && named != c.limit.scope:
		return c, "", evidence.Errorf(evidence.CodeForbidden, "the caller is limited to the scope %q, and may not use %q", c.limit.scope, document.Clip(named, 80))
	}
	return c.limit.whole, c.limit.scope, nil
}
