package main

import (
	"context"
	"io"
	"os"
	"sync"

	"github.com/rs/zerolog"

	"example.com/refleet/internal/app"
	"example.com/refleet/internal/app/otlp"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// console is what a command runs in: its streams, its environment, and the app once it has asked for one.
type console struct {
	ctx            context.Context
	getenv         func(string) string
	stdin          io.Reader
	stdout, stderr io.Writer

	app     *app.App
	working bool
	// flushTraces follows the app's closing.
	flushTraces func()

	// writing guards both streams and status, which says that a progress line stands on the terminal.
	writing sync.Mutex
	status  bool
}

// client returns a client for a command that starts no work.
func (c *console) client() (*client.Client, error) { return c.open(c.getenv, app.Open) }

func (c *console) open(getenv func(string) string, open func(app.Settings) (*app.App, error)) (*client.Client, error) {
	settings, err := app.Load(getenv, false)
	if err != nil {
		return nil, err
	}
	c.flushTraces = otlp.Program{Service: "refleet-enqueue", Warn: func(err error) { c.say("Warning: %v.", err) }}.Start(&settings)
	if c.app, err = open(settings); err != nil {
		c.flushTraces()
		return nil, err
	}
	return c.app.Client, nil
}

// workingClient returns a client whose jobs get done: by the fleet, or else by a worker in this process.
func (c *console) workingClient() (*client.Client, error) {
	if _, err := c.client(); err != nil {
		return nil, err
	}
	return c.startWork()
}

// demoClient is workingClient on the made-up web. Whatever the environment says, it is embedded and has no real key.
func (c *console) demoClient() (*client.Client, error) {
	if _, err := c.open(app.ForDemo(c.getenv), app.OpenDemo); err != nil {
		return nil, err
	}
	return c.startWork()
}

func (c *console) startWork() (*client.Client, error) {
	c.working = c.app.Settings.Embedded()
	var said sync.Once
	c.app.Stalled = func(cause error) {
		said.Do(func() {
			c.say("%s. A search cannot be recorded until that is mended. Still trying; stopping now may leave it doubtful.", evidence.Detail(cause))
		})
	}
	return c.app.Client, c.app.StartEmbeddedWorker(c.ctx, c.app.Settings.Logger(c.stderr, zerolog.Disabled))
}

func (c *console) close() {
	if c.app == nil {
		return
	}
	if c.working && c.ctx.Err() != nil {
		c.say("Recording any search in flight first. Another Ctrl-C stops at once, and leaves such a search doubtful.")
	}
	c.app.Close()
	c.flushTraces()
}

// read returns the text of a file, or of stdin if path is empty or "-", as UTF-8. limit is in bytes.
func (c *console) read(path string, limit int) ([]byte, error) {
	if path != "" && path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, evidence.Errorf(evidence.CodeValidation, "%w", err)
		}
		defer file.Close()
		return document.ReadText(file, limit)
	}
	if file, isFile := c.stdin.(*os.File); isFile && app.IsTerminal(file) {
		c.say("Reading JSON from the terminal; end it with Ctrl-D.")
	}
	// A read of stdin cannot be interrupted, so it is left behind.
	var text []byte
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = document.ReadText(c.stdin, limit)
		done <- err
	}()
	select {
	case err := <-done:
		return text, err
	case <-c.ctx.Done():
		return nil, c.ctx.Err()
	}
}
