package main

import (
	"example.com/refleet/internal/demo"
	"example.com/refleet/internal/surface/mcpserver"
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
	var config mcpserver.Config
	if m.Demo {
		config.Demo = new(demo.Request())
		config.Client, err = c.demoClient()
	} else {
		config.Client, err = c.workingClient()
	}
	if err != nil {
		return err
	}
	c.say("Serving MCP on stdin and stdout, until stdin closes.")
	if err := mcpserver.Serve(c.ctx, config, mcpserver.Stdio(c.stdin, c.stdout)); err != nil {
		return usageError{evidence.Errorf(evidence.CodeValidation, "the MCP connection broke off: %w", err)}
	}
	if c.working && c.ctx.Err() == nil {
		c.say("The client has left. Recording any search in flight first.")
	}
	return nil
}
