package main

import (
	"example.com/refleet/internal/demo"
	"example.com/refleet/internal/surface/mcpserver"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

type mcpCommand struct {
	Demo bool `help:"Research on the made-up web, with no key or server."`
}

// Run reports a failure on stderr alone: stdout belongs to the protocol.
func (m *mcpCommand) Run(c *console) error {
	if err := m.serve(c); err != nil {
		return exitWith(exitStatus(c.explain("", err).Code))
	}
	return nil
}

func (m *mcpCommand) serve(c *console) (err error) {
	config := mcpserver.Config{Failed: func(err error) {
		if evidence.PrivateCause(err) != "" {
			c.say("A call failed: %s", evidence.Detail(err))
		}
	}}
	var refleet *client.Client
	if m.Demo {
		config.Demo = new(demo.Request())
		refleet, err = c.demoClient()
	} else {
		refleet, err = c.workingClient()
	}
	if err != nil {
		return err
	}
	c.say("Serving MCP on stdin and stdout, until stdin closes.")
	if err := mcpserver.Serve(c.ctx, refleet, config, mcpserver.Stdio(c.stdin, c.stdout)); err != nil {
		return usageError{evidence.Errorf(evidence.CodeValidation, "the MCP connection broke off: %w", err)}
	}
	if c.working && c.ctx.Err() == nil {
		c.say("The client has left. Recording any search in flight first.")
	}
	return nil
}
