package worker

import (
	"cmp"
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/rules/urlpolicy"
	"example.com/refleet/internal/tracing"
	"example.com/refleet/internal/worker/step"
	"example.com/refleet/tasks/evidence"
)

// noteResult counts a step that read its page or picture, or else the reason why it did not.
func noteResult(s *step.Step, counter *prometheus.CounterVec, reason evidence.Reason) {
	result := cmp.Or(string(reason), string(evidence.Read))
	counter.WithLabelValues(result).Inc()
	s.Span.Set(tracing.Result, result)
}

// logUnread keeps what the evidence's reason leaves out. It names only the site: a path or a query may be a user's secret.
func logUnread(s *step.Step, url string, reason evidence.Reason, cause string) {
	s.Log.Info().Str("site", urlpolicy.Site(url)).Str("reason", string(reason)).Str("cause", cause).Msg("not read")
}

func (w *Worker) saveBlob(ctx context.Context, s *step.Step, blob document.Blob, mediaType string) error {
	s.Blobs.Add(blob, mediaType)
	return s.Retry.Do(ctx, func(ctx context.Context) error { return w.State.Archive.SaveBlob(ctx, blob, mediaType) })
}

// confirmBlobs follows the write that names a step's blobs.
func (w *Worker) confirmBlobs(ctx context.Context, s *step.Step) error {
	return s.Retry.Do(ctx, func(ctx context.Context) error { return w.State.Archive.Confirm(ctx, &s.Blobs) })
}

// finish records the result of a page, render or image step, which queues the steps that follow from it.
func (w *Worker) finish(ctx context.Context, s *step.Step, read planner.Read) error {
	if read.Span.StartedAt.IsZero() { // A render step goes on from its plain read.
		read.Span.StartedAt = evidence.At(s.Started)
	}
	read.Span = evidence.Span{Worker: w.self.ID, StartedAt: read.Span.StartedAt, FinishedAt: evidence.At(time.Now())}
	if err := s.Retry.Do(ctx, func(ctx context.Context) error { return s.Finish(ctx, read) }); err != nil {
		return err
	}
	return w.confirmBlobs(ctx, s)
}
