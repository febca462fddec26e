package speed

import (
	"context"
	"time"

	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

// inGo is an operation through the Go client.
type inGo func(ctx context.Context, c *client.Client, input string) error

func errorOf[T any](_ T, err error) error { return err }

// byID is for a method that takes only an id.
func byID[T any](method func(*client.Client, context.Context, string) (T, error)) inGo {
	return func(ctx context.Context, c *client.Client, id string) error { return errorOf(method(c, ctx, id)) }
}

func research(ctx context.Context, c *client.Client, request string) error {
	ticket, err := c.SubmitJSON(ctx, []byte(request), nil)
	if err != nil {
		return err
	}
	return errorOf(ticket.Wait(ctx))
}

func finalize(ctx context.Context, c *client.Client, judgement string) error {
	return errorOf(c.FinalizeJSON(ctx, []byte(judgement)))
}

func find(ctx context.Context, c *client.Client, id string) error {
	return errorOf(c.Find(ctx, id, "p1", "mm"))
}

func links(ctx context.Context, c *client.Client, id string) error {
	return errorOf(c.Links(ctx, id, "p1"))
}

func blob(ref string) inGo {
	return func(ctx context.Context, c *client.Client, id string) error {
		return errorOf(c.EvidenceBlob(ctx, id, ref))
	}
}

func forget(ctx context.Context, c *client.Client, id string) error {
	return errorOf(c.Forget(ctx, []string{id}, client.ForgetOptions{}))
}

func forgetScope(ctx context.Context, c *client.Client, scope string) error {
	return errorOf(c.ForgetScope(ctx, scope, client.ForgetOptions{}))
}

func list(ctx context.Context, c *client.Client, _ string) error {
	return errorOf(c.List(ctx, evidence.JobFilter{}))
}

func usage(ctx context.Context, c *client.Client, _ string) error {
	return errorOf(c.UsageOf(ctx, evidence.UsageFilter{}))
}

func prune(ctx context.Context, c *client.Client, _ string) error {
	return errorOf(c.Prune(ctx, client.PruneOptions{Grace: new(time.Duration)}))
}
