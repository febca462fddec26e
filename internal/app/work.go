package app

import (
	"cmp"
	"context"
	"crypto/x509"
	"time"

	"github.com/rs/zerolog"

	"example.com/refleet/internal/demo"
	"example.com/refleet/internal/read/picture"
	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/internal/state/ledger"
	"example.com/refleet/internal/state/queue"
	"example.com/refleet/internal/tracing"
	"example.com/refleet/internal/web/browser"
	"example.com/refleet/internal/web/fetch"
	"example.com/refleet/internal/web/search"
	"example.com/refleet/internal/worker"
	"example.com/refleet/internal/worker/dispatch"
	"example.com/refleet/tasks"
	"example.com/refleet/tasks/evidence"
)

const (
	// embeddedPatience is shorter than a fleet's: a full or read-only disk does not mend itself, and someone is waiting.
	embeddedPatience = 3 * time.Second
	// embeddedNetworkPatience outlasts a resolver's hiccup, and soon tells someone who is offline.
	embeddedNetworkPatience = 10 * time.Second
	demoSearchesPerSecond   = 100
)

// StartWorker serves the given queues in this process until Close.
func (a *App) StartWorker(ctx context.Context, slots map[tasks.Queue]int, log zerolog.Logger) (*worker.Worker, error) {
	config, err := a.workerConfig()
	if err != nil {
		return nil, err
	}
	config.Slots, config.Log, config.Stalled = slots, log, a.Stalled
	config.Tracer = tracing.New(a.config.TracerProvider)
	config.Limits = cmp.Or(a.Limits, config.Limits)
	if a.Settings.Browser.Program != "" && slots[tasks.Render] > 0 {
		if config.Browser, err = a.openBrowser(ctx, config); err != nil {
			return nil, err
		}
	}
	started, err := worker.Start(ctx, config)
	if err == nil {
		a.onClose(started.Stop)
	}
	return started, err
}

// openBrowser starts a fleet's browser at once, so that a worker never offers one that cannot run. The embedded mode's
// starts when a page needs it.
func (a *App) openBrowser(ctx context.Context, of worker.Config) (*browser.Browser, error) {
	config, slots := a.Settings.Browser, of.Slots[tasks.Render]
	config.Network, config.Tabs = of.Reader, slots+queue.Spare(slots)
	opened := browser.New(config)
	a.onClose(opened.Close)
	if a.Settings.Embedded() {
		return opened, nil
	}
	version, err := opened.Start(ctx)
	if err != nil {
		return nil, evidence.Errorf(evidence.CodeConfig, "REFLEET_BROWSER: %w", err)
	}
	of.Log.Info().Str("version", version).Bool("sandbox", !config.NoSandbox).Msg("the browser is running")
	return opened, nil
}

// StartEmbeddedWorker starts the worker that a command needs when there is no fleet. With a fleet it does nothing.
func (a *App) StartEmbeddedWorker(ctx context.Context, log zerolog.Logger) error {
	if !a.Settings.Embedded() {
		return nil
	}
	_, err := a.StartWorker(ctx, worker.DefaultSlots(), log)
	return err
}

func (a *App) workerConfig() (worker.Config, error) {
	s := a.Settings
	reading := fetch.Config{
		Policy: urlpolicy.Policy{Allow: s.Client.AllowNetworks}, DNSServers: s.DNSServers, Proxy: s.Proxy, ObeyRobots: s.ObeyRobots,
	}
	if s.Roots != nil {
		roots, err := x509.SystemCertPool()
		if err != nil {
			return worker.Config{}, evidence.Errorf(evidence.CodeConfig, "SSL_CERT_FILE: %w", err)
		}
		roots.AppendCertsFromPEM(s.Roots)
		reading.RootCAs, s.Search.RootCAs, s.Webhook.RootCAs = roots, roots, roots
	}
	if a.IsDemo() {
		web, err := demo.Start()
		if err != nil {
			return worker.Config{}, err
		}
		a.onClose(web.Close)
		reading, s = web.Fetch(), Settings{Search: web.Search(), SearchesPerSecond: demoSearchesPerSecond, Webhook: s.Webhook}
	}
	provider, err := search.New(s.Search)
	if err != nil {
		return worker.Config{}, err
	}
	a.onClose(provider.Close)
	config := worker.Config{
		Search: dispatch.Config{Client: provider, Provider: provider.Provider(), PerSecond: s.SearchesPerSecond, Daily: s.Daily},
		Reader: fetch.New(reading), SiteConcurrency: s.SiteConcurrency, Webhook: s.Webhook,
		Patience: worker.DefaultPatience, ReadGrace: worker.DefaultReadGrace, Limits: worker.DefaultLimits(),
	}
	a.onClose(config.Reader.Close)
	if a.IsDemo() {
		config.Search.Provider = ledger.DemoProvider
	}
	if s.Embedded() { // What an embedded process has read is lost with its Redis, so it does not wait for reads.
		config.Patience, config.ReadGrace = embeddedPatience, 0
		config.Limits.Network = embeddedNetworkPatience
	}
	if config.Converter, err = picture.New(s.Converter); err != nil {
		return worker.Config{}, err
	}
	a.onClose(config.Converter.Close)
	if config.State, err = a.OpenState(); err == nil && s.Embedded() {
		config.State.Dir.TidyLocks()
	}
	return config, err
}
