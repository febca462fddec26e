package main

import (
	"example.com/refleet/internal/surface/mcpserver"
	"example.com/refleet/internal/web/sample"
	"example.com/refleet/tasks/evidence"
)

type mcpCommands struct {
	MCP mcpCommand `cmd:"" name:"mcp" help:"Serve agents over the Model Context Protocol, on stdin and stdout."`
}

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
		config.Demo = new(sample.Request())
		config.Client, err = c.demoClient()
	} else {
		config.Client, err = c.workingClient()
	}
	if err != nil {
		return err
	}
	c.say("Serving MCP on stdin and stdout, until stdin closes.")
	if err := mcpserver.Serve(c.ctx, config, mcpserver.Stdio(c.stdin, c.stdout)); err != nil {
		return usageError{evidence.Errorf(evidence.CodeValidation, "the MCP session broke off: %w", err)}
	}
	if c.working && c.ctx.Err() == nil {
		c.say("The session has ended. Recording any search in flight first.")
	}
	return nil
}
