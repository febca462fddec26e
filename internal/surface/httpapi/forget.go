package httpapi

import (
	"context"
	"net/http"

	"example.com/refleet/internal/surface/query"
	"example.com/refleet/tasks/client"
	"example.com/refleet/tasks/evidence"
)

func (a *api) forget(w http.ResponseWriter, r *http.Request) error {
	return erase(w, r, func(ctx context.Context, options client.ForgetOptions) (*evidence.Erasure, error) {
		return a.Client.Forget(ctx, []string{r.PathValue("id")}, options)
	})
}

func (a *api) forgetScope(w http.ResponseWriter, r *http.Request) error {
	return erase(w, r, func(ctx context.Context, options client.ForgetOptions) (*evidence.Erasure, error) {
		return a.Client.ForgetScope(ctx, r.PathValue("scope"), options)
	})
}

// erase carries an erasure through even if its client hangs up, as a proxy does on a long one.
func erase(w http.ResponseWriter, r *http.Request, forget func(context.Context, client.ForgetOptions) (*evidence.Erasure, error)) error {
	q := query.Of(r)
	options, ctx := client.ForgetOptions{DryRun: q.Flag("dry_run")}, r.Context()
	if err := q.Err(); err != nil {
		return err
	}
	if !options.DryRun {
		ctx = context.WithoutCancel(ctx)
	}
	return reply[*evidence.Erasure](w)(forget(ctx, options))
}
