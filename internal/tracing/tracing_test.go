package tracing_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	sdk "go.opentelemetry.io/otel/sdk/trace"

	"example.com/refleet/internal/tracing"
)

const traceparent = "00-5ca1ab1e0ddba11c0ffeedeadbeef042-0123456789abcdef-01"

var errAny = errors.New("any")

// job makes each kind of call that a job does.
func job(ctx context.Context, tracer tracing.Tracer) {
	ctx, submission := tracer.Submit(tracing.Continue(ctx, ""))
	parent := tracing.ParentOf(ctx)
	tracing.Submission(ctx).Link(tracing.Joins, traceparent)
	submission.End(errAny)
	_ = tracer.Root().Parent()
	step := tracer.Step(parent, "dispatch")
	step.Set(tracing.Job, "ref-0123456789abcdef")
	step.Count(tracing.Attempt, 1)
	search := step.Request("search")
	search.Answered(200)
	search.End(nil)
	step.End(nil)
}

func TestTracingThatIsOffAllocatesNothing(t *testing.T) {
	ctx := t.Context()
	assert.Zero(t, testing.AllocsPerRun(10, func() { job(ctx, tracing.New(nil)) }))
	on := tracing.New(sdk.NewTracerProvider())
	assert.NotZero(t, testing.AllocsPerRun(10, func() { job(ctx, on) }))
}

func TestAProcessWithoutTracesPassesItsCallersOn(t *testing.T) {
	t.Parallel()
	ctx, span := tracing.New(nil).Submit(tracing.Continue(t.Context(), traceparent))
	assert.False(t, span.Recording())
	assert.EqualValues(t, traceparent, tracing.ParentOf(ctx))
}

func TestOnlyAWellFormedParentIsKept(t *testing.T) {
	t.Parallel()
	for given, kept := range map[string]tracing.Parent{
		"":                           "",
		"a user's words":             "",
		traceparent + "-words":       "",
		strings.ToUpper(traceparent): "",
		"00-" + strings.Repeat("0", 32) + "-0123456789abcdef-01": "",
		"01" + traceparent[2:] + "-a later version's words":      traceparent,
	} {
		assert.Equal(t, kept, tracing.ParentOf(tracing.Continue(t.Context(), given)), given)
	}
}
