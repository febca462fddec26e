// Package app turns the environment into a client and a worker: on a fleet's servers, or embedded in this process.
package app

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/state"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/worker"
	"example.com/refleet/tasks/client"
)

// App is a process's client, and whatever runs behind it.
type App struct {
	Client *client.Client
	// Settings are those that it was opened with.
	Settings Settings
	// Stalled is the worker.Config.Stalled of the workers started after it is set.
	Stalled func(cause error)
	// Limits, if not zero, are theirs too.
	Limits worker.Limits

	// config is Settings.Client, completed for the embedded mode.
	config  client.Config
	closers []func()
}

// Open returns the app that settings describe. It makes no request, and starts no worker.
func Open(settings Settings) (*App, error) { return open(settings, false) }

// OpenDemo returns an embedded app whose jobs have the scope demo, and whose worker reads only the made-up web.
func OpenDemo(settings Settings) (*App, error) {
	settings.Client = client.Config{TracerProvider: settings.Client.TracerProvider}
	return open(settings, true)
}

// IsDemo reports whether the app was opened with OpenDemo.
func (a *App) IsDemo() bool { return a.config.Embedded != nil && a.config.Embedded.Demo }

func open(settings Settings, demo bool) (*App, error) {
	a := &App{Settings: settings, config: settings.Client}
	if settings.Embedded() {
		url, err := a.startRedis()
		if err != nil {
			return nil, err
		}
		a.config.RedisURL, a.config.Embedded = url, &client.Embedded{Dir: settings.DataDir, Demo: demo}
	}
	var err error
	if a.Client, err = client.New(a.config); err != nil {
		a.Close()
		return nil, err
	}
	a.onClose(a.Client.Close)
	return a, nil
}

// startRedis runs the embedded mode's queue. It may forget everything: the ledger is in the directory. The password
// keeps the machine's other users out. Its keys never time out, which nothing relies on: ClockTTL would sort them all at
// every command.
func (a *App) startRedis() (url string, err error) {
	memory.CollectSeldom(32 << 20) // It makes a new Lua interpreter for each script.
	server, password := miniredis.NewMiniRedis(), rand.Text()
	server.RequireAuth(password)
	if err := server.Start(); err != nil {
		return "", fmt.Errorf("start the embedded queue: %w", err)
	}
	a.onClose(server.Close)
	return fmt.Sprintf("redis://:%s@%s?read_timeout=30s", password, server.Addr()), nil
}

// OpenState returns connections of their own to the app's Redis and store. Close ends them.
func (a *App) OpenState() (*state.State, error) {
	config := state.Config{RedisURL: a.config.RedisURL, S3: store.S3Config(a.config.S3)}
	if a.config.Embedded != nil {
		config.Mode, config.Dir = state.Folder, a.config.Embedded.Dir
	}
	opened, err := state.Open(config)
	if err == nil {
		a.onClose(opened.Close)
	}
	return opened, err
}

func (a *App) onClose(closer func()) { a.closers = append(a.closers, closer) }

// Close drains the worker, if there is one, and then ends all else.
func (a *App) Close() {
	for _, closer := range slices.Backward(a.closers) {
		closer()
	}
	a.closers = nil
}

// go-redis would print each failed dial to stderr, past the logger. The errors reach their callers anyway.
func init() { redis.SetLogger(silence{}) }

type silence struct{}

func (silence) Printf(context.Context, string, ...any) {}
