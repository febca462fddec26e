package main

import (
	"context"
	"io"
	stdlog "log"
	"net"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/rs/zerolog"

	"example.com/refleet/internal/app"
	"example.com/refleet/internal/app/otlp"
	"example.com/refleet/internal/demo"
	"example.com/refleet/internal/surface/httpapi"
	"example.com/refleet/internal/surface/httpapi/queuemon"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

const (
	// startPatience lets Redis and the store come up beside the worker, as they do under a Procfile.
	startPatience = 5 * time.Second
	// replyGrace is how long requests get to finish once the pools have drained.
	replyGrace = 5 * time.Second
)

func serve(ctx context.Context, given flags, getenv func(string) string, stderr io.Writer) error {
	slots, err := given.slots()
	if err != nil {
		return err
	}
	open := app.Open
	if given.Demo {
		open, getenv = app.OpenDemo, app.ForDemo(getenv)
	}
	settings, err := app.Load(getenv, slots[tasks.Search] > 0)
	if err != nil {
		return err
	}
	unserved := slices.DeleteFunc(tasks.Queues(), func(queue tasks.Queue) bool { return slots[queue] > 0 })
	if slots[tasks.Render] > 0 && len(unserved) > 0 && settings.Browser.Program == "" {
		return evidence.Errorf(evidence.CodeConfig, "--queues render needs REFLEET_BROWSER, the path of Chromium or of its headless shell")
	}
	if settings.Embedded() && slices.ContainsFunc(unserved, func(queue tasks.Queue) bool { return !queue.Optional() }) {
		return evidence.Errorf(evidence.CodeConfig, "--queues needs REDIS_URL, and no --demo: an embedded worker is the only one, so it serves every queue")
	}
	address, err := resolve(given.Listen, settings.Token != "")
	if err != nil {
		return err
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return evidence.Errorf(evidence.CodeConfig, "--listen: %w", err)
	}
	defer listener.Close()

	log := settings.Logger(stderr, zerolog.InfoLevel)
	flushTraces := otlp.Program{Service: "refleet-worker", Lasting: true, Warn: func(err error) { log.Warn().Msg(err.Error()) }}.Start(&settings)
	defer flushTraces()
	process, err := open(settings)
	if err != nil {
		return err
	}
	defer process.Close()
	_, err = backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, process.Client.Ping(ctx) },
		backoff.WithBackOff(backoff.NewConstantBackOff(startPatience/50)), backoff.WithMaxElapsedTime(startPatience))
	if err == nil {
		err = work(ctx, process, slots, listener, log)
	}
	if ctx.Err() != nil { // Being told to stop is no failure, however early.
		return nil
	}
	return err
}

// resolve judges the address before it is bound, so that an unguarded port is never open to the network.
func resolve(address string, guarded bool) (*net.TCPAddr, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, evidence.Errorf(evidence.CodeConfig, "--listen must be HOST:PORT, such as 127.0.0.1:8080: %w", err)
	}
	if !guarded && !resolved.IP.IsLoopback() {
		return nil, evidence.Errorf(evidence.CodeConfig, "--listen %s is open to other machines: set REFLEET_TOKEN, or listen on 127.0.0.1", address)
	}
	return resolved, nil
}

// work runs the pools and the routes until ctx ends, and then drains both.
func work(ctx context.Context, process *app.App, slots map[tasks.Queue]int, listener net.Listener, log zerolog.Logger) error {
	// asynqmon gets connections of its own, so that it can take none from a search. They are dialled on first use.
	monitored, err := process.OpenState()
	if err != nil {
		return err
	}
	running, err := process.StartWorker(ctx, slots, log)
	if err != nil {
		return err
	}
	routes := httpapi.Config{
		Client: process.Client, Token: process.Settings.Token, Ready: running.Ready, Metrics: running.Metrics(),
		Queues: queuemon.New(httpapi.QueuesPath, monitored.Redis), Serving: ctx, Log: log,
	}
	if process.IsDemo() {
		routes.Demo = new(demo.Request())
	}
	server := httpapi.NewServer(routes)
	server.ErrorLog = stdlog.New(log, "", 0)
	defer server.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	log.Info().Str("listen", listener.Addr().String()).Bool("embedded", process.Settings.Embedded()).Msg("serving")
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	log.Info().Msg("draining")
	server.SetKeepAlivesEnabled(false) // A host's next request may then find another worker.
	running.Stop()                     // The routes go on answering meanwhile.
	grace, cancel := context.WithTimeout(context.Background(), replyGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		log.Warn().Msg("cut off the requests that were still open")
	}
	return nil
}
