package tracing

import (
	"context"
	"errors"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"example.com/refleet/tasks/evidence"
)

// Label is an attribute whose value is an id or one of the program's own constants, never text from a user or the web.
type Label string

// The labels. docs/tracing.md says which span has which.
const (
	Job      Label = "refleet.job.id"
	State    Label = "refleet.job.state"
	Step     Label = "refleet.step.id"
	Worker   Label = "refleet.worker.id"
	Search   Label = "refleet.search.id"
	Provider Label = "refleet.search.provider"
	Outcome  Label = "refleet.outcome"
	Result   Label = "refleet.result"
	Wait     Label = "refleet.wait.reason"

	errorType Label = "error.type"
	relation  Label = "refleet.link"
)

// Number is an attribute that counts.
type Number string

// The numbers.
const (
	Run        Number = "refleet.job.run"
	Attempt    Number = "refleet.step.attempt"
	Deaths     Number = "refleet.step.deaths"
	Results    Number = "refleet.search.results"
	Searches   Number = "refleet.searches"
	Pages      Number = "refleet.pages"
	Images     Number = "refleet.images"
	HTTPStatus Number = "http.response.status_code"
)

// Relation is what a submission does to the run that it links to.
type Relation string

// The relations.
const (
	Joins   Relation = "joins"
	Resumes Relation = "resumes"
	Retries Relation = "retries"
)

// Span is one piece of a job's work. It is safe for concurrent use.
type Span struct {
	tracer Tracer
	span   trace.Span
}

// Recording reports whether anything that the span is told is kept.
func (s Span) Recording() bool { return s.span != nil && s.span.IsRecording() }

// Parent returns the span as another process is told of it, sampled or not.
func (s Span) Parent() Parent {
	if s.span == nil {
		return ""
	}
	return ParentOf(trace.ContextWithSpan(context.Background(), s.span))
}

// Request is Tracer.Request within this span.
func (s Span) Request(name string) Span {
	if s.span == nil {
		return Span{}
	}
	return s.tracer.start(trace.ContextWithSpan(context.Background(), s.span), name, trace.SpanKindClient)
}

// Set leaves an empty value out.
func (s Span) Set(label Label, value string) {
	if value != "" && s.Recording() {
		s.span.SetAttributes(attribute.String(string(label), value))
	}
}

// Count sets a number.
func (s Span) Count(number Number, value int) {
	if s.Recording() {
		s.span.SetAttributes(attribute.Int(string(number), value))
	}
}

// Answered notes an HTTP status, unless it is zero.
func (s Span) Answered(status int) {
	if status != 0 {
		s.Count(HTTPStatus, status)
	}
}

// Link points at another run's trace, if that has one.
func (s Span) Link(how Relation, to Parent) {
	if to != "" && s.Recording() {
		s.span.AddLink(trace.LinkFromContext(to.context(), attribute.String(string(relation), string(how))))
	}
}

// Fail marks the span as an error, unless code is empty.
func (s Span) Fail(code evidence.Code) {
	if code != "" && s.Recording() {
		s.Set(errorType, string(code))
		s.span.SetStatus(codes.Error, "")
	}
}

// End ends the span, as an error unless err is nil. An error's message may quote a user or a site, so only its code is kept.
func (s Span) End(err error) {
	switch {
	case s.span == nil:
		return
	case errors.Is(err, context.Canceled):
		s.Fail(evidence.CodeCancelled)
	case errors.Is(err, context.DeadlineExceeded) && evidence.CodeOf(err) == evidence.CodeInternal:
		s.Fail(evidence.CodeTimeout)
	default:
		s.Fail(evidence.CodeOf(err))
	}
	s.span.End()
}
