package worker_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"

	"example.com/refleet/internal/testkit"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/internal/web/browser"
	"example.com/refleet/tasks/evidence"
)

// recorded is the spans that a provider has ended.
type recorded struct {
	*tracetest.SpanRecorder
	provider *sdk.TracerProvider
	t        *testing.T
}

func record(t *testing.T) recorded {
	recorder := tracetest.NewSpanRecorder()
	return recorded{recorder, sdk.NewTracerProvider(sdk.WithSpanProcessor(recorder)), t}
}

// call returns the context of a host's own span, in a new trace.
func (r recorded) call() context.Context {
	ctx, _ := r.provider.Tracer("host").Start(r.t.Context(), "call")
	return ctx
}

// below waits for a span of Refleet's with a parent.
func (r recorded) below(parent trace.SpanContext, name string) (found sdk.ReadOnlySpan) {
	r.t.Helper()
	testkit.Until(r.t, "the span "+name, func() bool {
		for _, found = range r.Ended() {
			if found.Name() == "refleet."+name && found.Parent().SpanID() == parent.SpanID() && found.Parent().TraceID() == parent.TraceID() {
				return true
			}
		}
		return false
	})
	return found
}

func (r recorded) submission(ctx context.Context) sdk.ReadOnlySpan {
	r.t.Helper()
	return r.below(trace.SpanContextFromContext(ctx), "submit")
}

func valueOf(attributes []attribute.KeyValue, key attribute.Key) string {
	set := attribute.NewSet(attributes...)
	value, _ := set.Value(key)
	return value.AsString()
}

// deed is a submission's outcome, and its links.
func deed(span sdk.ReadOnlySpan) string {
	words := []string{valueOf(span.Attributes(), "refleet.outcome")}
	for _, link := range span.Links() {
		words = append(words, fmt.Sprint(valueOf(link.Attributes, "refleet.link"), " ", link.SpanContext.SpanID()))
	}
	return strings.Join(words, ", ")
}

func TestEachRunHasItsSubmittersTraceAndLinksToTheOneItMet(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		spans := record(t)
		f.Traces = spans.provider
		process, _ := f.Work(t)
		c, asked, search := process.Client, fleet.Request("a lamp", "lamp"), f.Web.Hold("lamp")
		first, second, resuming, late, retrying := spans.call(), spans.call(), spans.call(), spans.call(), spans.call()

		ticket, err := c.Submit(first, asked)
		require.NoError(t, err)
		_, err = c.Submit(second, asked)
		require.NoError(t, err)
		testkit.Await(t, search.Arrived, "the search")
		_, err = c.Cancel(t.Context(), ticket.ID)
		require.NoError(t, err)
		search.Release()
		began := spans.submission(first).SpanContext()
		spans.below(spans.below(began, "dispatch").SpanContext(), "search")
		assert.Equal(t, "started", deed(spans.submission(first)))
		assert.Equal(t, "joined, joins "+began.SpanID().String(), deed(spans.submission(second)))

		for _, ctx := range []context.Context{resuming, late} {
			_, err = c.Research(ctx, asked)
			require.NoError(t, err)
		}
		resumed := spans.submission(resuming).SpanContext()
		spans.below(resumed, "assemble")
		assert.Equal(t, "resumed, resumes "+began.SpanID().String(), deed(spans.submission(resuming)))
		assert.Equal(t, "saved", deed(spans.submission(late)))

		_, err = c.Retry(retrying, ticket.ID)
		require.NoError(t, err)
		spans.below(spans.submission(retrying).SpanContext(), "assemble")
		assert.Equal(t, "started, retries "+resumed.SpanID().String(), deed(spans.submission(retrying)))
	})
}

func TestAGoHostNeedsOnlyItsContext(t *testing.T) {
	t.Parallel()
	f, hosts, workers := fleet.OnServers(t), record(t), record(t)
	host := f.Open(t).Client
	f.Traces, f.Env["WEB_SEARCH_DAILY_LIMIT"] = workers.provider, "0"
	f.Work(t)

	ctx := hosts.call()
	_, err := host.Research(ctx, fleet.Request("a lamp", "lamp"))
	require.Equal(t, evidence.CodeQuota, evidence.CodeOf(err))
	dispatch := workers.below(hosts.submission(ctx).SpanContext(), "dispatch")
	assert.Equal(t, sdk.Status{Code: codes.Error}, dispatch.Status(), "with no message")
	assert.EqualValues(t, evidence.CodeQuota, valueOf(dispatch.Attributes(), "error.type"))
	assert.Empty(t, dispatch.Events())
}

func TestTheJobOfAHostWithNoTraceIsStillOneTrace(t *testing.T) {
	spans := record(t)
	f := newTraced(t, spans.provider)
	f.startReader(true)
	f.startRenderer(func(_ context.Context, url string) (browser.Page, error) {
		return drawnAs(url, `<img src="`+f.Web.File("/lamp.png", "image/png", fakeweb.Picture())+`"><p>`+fakeweb.Size), nil
	})
	f.Traces = nil
	_, err := f.Open(t).Client.Research(t.Context(), linking(f.Web.Page("/lamp", shell)))
	require.NoError(t, err)

	root := spans.below(trace.SpanContext{}, "job").SpanContext()
	for _, step := range []string{"page", "render", "image", "assemble"} {
		spans.below(root, step)
	}
	assert.Equal(t, "read", valueOf(spans.below(root, "render").Attributes(), "refleet.result"))
	assert.False(t, slices.ContainsFunc(spans.Ended(), func(span sdk.ReadOnlySpan) bool { return span.SpanContext().TraceID() != root.TraceID() }))
}
