// Package tracing makes a job's OpenTelemetry spans. It links only the API, so a host pays for no SDK or exporter, and
// all its zero values do nothing and allocate nothing. docs/tracing.md is its manual.
//
// A trace holds no user's words: a span takes only the keys listed here, and of an error only its code.
package tracing

import (
	"context"

	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
)

// Header names a Parent in HTTP and in MCP's _meta.
const Header = "traceparent"

const scope = "example.com/refleet"

// Parent is a W3C traceparent, or empty. It is all of a caller's context that Refleet keeps: tracestate and baggage may
// hold anyone's words.
type Parent string

// ParentOf returns the span that ctx is in.
func ParentOf(ctx context.Context) Parent {
	if !trace.SpanContextFromContext(ctx).IsValid() {
		return ""
	}
	carrier := propagation.MapCarrier{}
	propagation.TraceContext{}.Inject(ctx, carrier)
	return Parent(carrier[Header])
}

// Continue puts ctx in a caller's span. A traceparent that is empty or malformed leaves it as it is.
func Continue(ctx context.Context, traceparent string) context.Context {
	if traceparent == "" {
		return ctx
	}
	return propagation.TraceContext{}.Extract(ctx, propagation.MapCarrier{Header: traceparent})
}

func (p Parent) context() context.Context { return Continue(context.Background(), string(p)) }

// Tracer begins spans.
type Tracer struct{ tracer trace.Tracer }

// New returns the zero Tracer for a nil provider.
func New(provider trace.TracerProvider) Tracer {
	if provider == nil {
		return Tracer{}
	}
	return Tracer{provider.Tracer(scope)}
}

type submissionKey struct{}

// Submit begins the span that a run's steps will hang from, and returns a context in it. The zero Tracer borrows the
// provider of the span that ctx is in, so a host that traces has nothing to set.
func (t Tracer) Submit(ctx context.Context) (context.Context, Span) {
	if caller := trace.SpanFromContext(ctx); t.tracer == nil && caller.IsRecording() {
		t = New(caller.TracerProvider())
	}
	if t.tracer == nil {
		return ctx, Span{}
	}
	span := t.start(ctx, "submit", trace.SpanKindProducer)
	return context.WithValue(trace.ContextWithSpan(ctx, span.span), submissionKey{}, span), span
}

// Submission returns the span that Submit began for ctx, if it began one.
func Submission(ctx context.Context) Span {
	span, _ := ctx.Value(submissionKey{}).(Span)
	return span
}

// Root begins a trace for a job whose submitter had none. A root that is never ended is never exported.
func (t Tracer) Root() Span { return t.under("", "job", trace.SpanKindInternal) }

// Step begins the span of one try at a step.
func (t Tracer) Step(job Parent, name string) Span { return t.under(job, name, trace.SpanKindConsumer) }

// Request begins the span of one request that a job causes: a search, or a post to the webhook.
func (t Tracer) Request(job Parent, name string) Span {
	return t.under(job, name, trace.SpanKindClient)
}

func (t Tracer) under(parent Parent, name string, kind trace.SpanKind) Span {
	if t.tracer == nil {
		return Span{}
	}
	return t.start(parent.context(), name, kind)
}

func (t Tracer) start(ctx context.Context, name string, kind trace.SpanKind) Span {
	_, span := t.tracer.Start(ctx, "refleet."+name, trace.WithSpanKind(kind))
	return Span{t, span}
}
