package main

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/rs/zerolog"

	"example.com/refleet/internal/app"
	"example.com/refleet/internal/surface/httpapi"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

const (
	// startPatience lets Redis and the store come up beside the worker, as they do under a Procfile.
	startPatience = 5 * time.Second
	headerTimeout = 10 * time.Second
)

func serve(ctx context.Context, given flags, getenv func(string) string, stderr io.Writer) error {
	slots, err := given.slots()
	if err != nil {
		return err
	}
	settings, err := app.Load(getenv, slots[tasks.Search] > 0)
	if err != nil {
		return err
	}
	if settings.Embedded() && len(slots) < len(tasks.Queues()) {
		return evidence.Errorf(evidence.CodeConfig, "--queues needs REDIS_URL: an embedded worker is the only one, so it serves every queue")
	}
	listener, err := net.Listen("tcp", given.Listen)
	if err != nil {
		return evidence.Errorf(evidence.CodeConfig, "--listen: %w", err)
	}
	defer listener.Close()

	process, err := app.Open(settings)
	if err != nil {
		return err
	}
	defer process.Close()
	_, err = backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, process.Client.Ping(ctx) },
		backoff.WithBackOff(backoff.NewConstantBackOff(startPatience/50)), backoff.WithMaxElapsedTime(startPatience))
	if err != nil {
		return err
	}
	log := settings.Logger(stderr, zerolog.InfoLevel)
	running, err := process.StartWorker(ctx, slots, log)
	if err != nil {
		return err
	}

	server := &http.Server{Handler: httpapi.Probes(running.Ready), ReadHeaderTimeout: headerTimeout}
	defer server.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	log.Info().Str("listen", listener.Addr().String()).Bool("embedded", settings.Embedded()).Msg("serving")
	select {
	case err = <-failed:
	case <-ctx.Done():
		log.Info().Msg("draining")
	}
	process.Close() // The probes go on answering meanwhile.
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}
