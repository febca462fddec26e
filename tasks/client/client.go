// Package client is Refleet's Go client: it submits research, reads evidence, finalizes judgements and manages jobs.
// Every other interface is a thin layer over it.
//
// It talks to the fleet's Redis and store directly, so no worker needs to be reachable. Every failure carries an
// [evidence.Error]; [evidence.CodeOf] gives its code. Any id may have the prefix "reference-evidence:".
package client

import (
	"context"
	"os"

	"example.com/refleet/internal/lifecycle"
	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/internal/state"
	"example.com/refleet/internal/tracing"
	"example.com/refleet/tasks/evidence"
)

// Client is safe for concurrent use.
type Client struct {
	state  *state.State
	jobs   *lifecycle.Jobs
	policy urlpolicy.Policy
	demo   bool
	// limit is nil for an operator.
	limit *limit
}

// New returns a client. It connects on first use, and fails with CodeConfig, naming every bad setting.
func New(config Config) (*Client, error) {
	opened, err := state.Open(config.state())
	if err != nil {
		return nil, err
	}
	demo := evidence.OrZero(config.Embedded).Demo
	jobs := lifecycle.New(opened, lifecycle.Options{Demo: demo, Tracer: tracing.New(config.TracerProvider)})
	return &Client{state: opened, jobs: jobs, policy: urlpolicy.Policy{Allow: config.AllowNetworks}, demo: demo}, nil
}

// FromEnv returns a client for the fleet that the environment names.
func FromEnv() (*Client, error) {
	config, err := ConfigFromEnv(os.Getenv)
	if err != nil {
		return nil, err
	}
	return New(config)
}

// Ping reports whether Redis and the store can be used. It creates the bucket if that is missing.
func (c *Client) Ping(ctx context.Context) error {
	if err := c.jobs.PingRedis(ctx); err != nil {
		return err
	}
	return c.state.Store.Prepare(ctx)
}

// Close ends the client's connections, once any submission that was begun is queued. Jobs on a fleet go on.
func (c *Client) Close() {
	if c.limit == nil {
		c.jobs.Close()
		c.state.Close()
	}
}
