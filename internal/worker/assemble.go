package worker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/refleet/internal/lifecycle"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/tracing"
	"example.com/refleet/internal/worker/step"
	"example.com/refleet/tasks/evidence"
)

// assemble stores the collected evidence, last of all that it names, and ends the job.
func (w *Worker) assemble(ctx context.Context, s *step.Step) error {
	submission, err := lifecycle.Submission(s.Lease)
	if err != nil {
		return err
	}
	results := submission.Results()
	var searchesErr, readsErr error
	results.Searches, searchesErr = s.Searches()
	results.Reads, readsErr = s.Reads()
	if err := errors.Join(searchesErr, readsErr); err != nil {
		return err
	}
	assembly, err := planner.Assemble(results)
	if err == nil {
		err = planner.Answers(assembly.Evidence, submission.Request)
	}
	if err != nil {
		return store.Damaged("the checkpoint of "+s.Job, err)
	}
	doc := assembly.Evidence
	ours := &archive.Record{StoredAt: evidence.At(time.Now()), Rules: assembly.Rules, Timeline: assembly.Timeline}
	if ours.Evidence, err = document.MarshalEvidence(doc); err != nil {
		return fmt.Errorf("the evidence would break its schema: %w", err)
	}
	for _, blob := range slices.Concat(assembly.Snippets, assembly.Shapes) {
		if err := w.saveBlob(ctx, s, blob, store.JSON); err != nil {
			return err
		}
	}

	standing, err := step.Patiently(ctx, s.Retry, func(ctx context.Context) (*archive.Record, error) {
		return w.State.Archive.SaveRecord(ctx, s.Job, ours)
	})
	if evidence.CodeOf(err) == evidence.CodeForgotten {
		return errors.Join(err, w.jobs.Disown(ctx, s.Job, s.Blobs.Refs()))
	} else if err == nil {
		err = w.confirmBlobs(ctx, s)
	}
	if err == nil && standing != ours { // An earlier run got there first, and hosts may have read its document.
		doc, err = standing.Parse(s.Job)
	}
	if err != nil {
		return err
	}
	if err := s.Retry.Do(ctx, func(ctx context.Context) error { return w.jobs.Collect(ctx, doc, standing.Evidence) }); err != nil {
		return err
	}
	s.Span.Count(tracing.Searches, len(doc.Searches))
	s.Span.Count(tracing.Pages, len(doc.Pages))
	s.Span.Count(tracing.Images, len(doc.Images))
	w.metrics.snippets.Add(float64(len(assembly.Snippets)))
	s.Log.Info().Int("searches", len(doc.Searches)).Int("pages", len(doc.Pages)).Int("images", len(doc.Images)).Msg("collected")
	return nil
}
