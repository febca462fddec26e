package worker

import (
	"context"

	"example.com/refleet/internal/worker/webhook"
)

// startCourier comes before any step is taken, so that the first job to end finds the webhook on.
func (w *Worker) startCourier(ctx context.Context) error {
	if w.Webhook.URL == "" {
		return nil
	}
	outbox, err := w.jobs.OpenOutbox(ctx, w.self.ID)
	if err == nil {
		w.courier = webhook.Start(webhook.Config{
			Endpoint: w.Webhook, Outbox: outbox, Lifetime: w.State.Live.Lifetime, Metrics: w.metrics.registry, Log: w.Log, Tracer: w.Tracer,
		})
	}
	return err
}
