// Package otlp sends a process's spans to an OpenTelemetry collector. Only the two programs import it: its exporter
// brings gRPC's packages with it, which neither a host nor another package's tests should have to link.
package otlp

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"

	"example.com/refleet/internal/app"
)

// flushPatience is the longest that a collector can hold up a process's exit.
const flushPatience = time.Second

// Program is a process that has spans to send.
type Program struct {
	// Service is its service.name, unless the environment gives another.
	Service string
	// Lasting programs try a failed export again. A command does not, since its exit would wait for that.
	Lasting bool
	// Warn hears of a bad setting, and of the first failure of each spell. Neither stops the program.
	Warn func(error)
}

// Start gives settings a TracerProvider if they ask for traces. Call flush last, when the app has been closed.
func (p Program) Start(settings *app.Settings) (flush func()) {
	err := settings.Traces.Problem
	var provider *sdk.TracerProvider
	if settings.Traces.URL != "" {
		provider, err = p.provider(settings.Traces.URL)
	}
	if err != nil {
		p.Warn(fmt.Errorf("traces are off: %w", err))
	}
	if provider == nil {
		return func() {}
	}
	settings.Client.TracerProvider = provider
	return func() {
		ctx, cancel := context.WithTimeout(context.Background(), flushPatience)
		defer cancel()
		if provider.Shutdown(ctx) != nil {
			p.Warn(fmt.Errorf("traces are being lost: the collector did not take the last ones within %v", flushPatience))
		}
	}
}

func (p Program) provider(url string) (*sdk.TracerProvider, error) {
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { p.Warn(fmt.Errorf("OpenTelemetry: %w", err)) }))
	options := []otlptracehttp.Option{otlptracehttp.WithEndpointURL(url)}
	if !p.Lasting {
		options = append(options, otlptracehttp.WithRetry(otlptracehttp.RetryConfig{Enabled: false}))
	}
	ctx := context.Background()
	exporter, err := otlptracehttp.New(ctx, options...)
	if err != nil {
		return nil, err
	}
	// Not resource.WithProcess: a command's arguments may be a user's words.
	self, err := resource.New(ctx, resource.WithAttributes(attribute.String("service.name", p.Service)),
		resource.WithHost(), resource.WithProcessPID(), resource.WithTelemetrySDK(), resource.WithFromEnv())
	if err != nil && !errors.Is(err, resource.ErrPartialResource) {
		return nil, err
	}
	// The batcher drops spans when its queue is full, so no step ever waits for the collector.
	return sdk.NewTracerProvider(sdk.WithResource(self), sdk.WithBatcher(&watched{SpanExporter: exporter, warn: p.Warn})), nil
}

// watched tells of a spell of failed exports once, where the SDK would tell of each.
type watched struct {
	sdk.SpanExporter
	warn    func(error)
	failing atomic.Bool
}

func (w *watched) ExportSpans(ctx context.Context, spans []sdk.ReadOnlySpan) error {
	err := w.SpanExporter.ExportSpans(ctx, spans)
	if wasFailing := w.failing.Swap(err != nil); err != nil && !wasFailing {
		w.warn(fmt.Errorf("traces are being lost: %w", err))
	}
	return nil
}
