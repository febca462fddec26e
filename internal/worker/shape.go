package worker

import (
	"context"

	"example.com/refleet/internal/rules/planner"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/web/fetch"
	"example.com/refleet/internal/worker/step"
)

// finishPage ends a step with its page's record, and with the shape of the text that it has saved.
func (w *Worker) finishPage(ctx context.Context, s *step.Step, read planner.Read, fetched fetch.Page) error {
	large, err := read.SetShape(shape.Page{Text: fetched.Text, Shape: fetched.Shape})
	if err == nil && large != nil {
		err = w.saveBlob(ctx, s, *large, store.JSON)
	}
	if err != nil {
		return err
	}
	return w.finish(ctx, s, read)
}
