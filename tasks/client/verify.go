package client

import (
	"context"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/state/audit"
	"example.com/refleet/tasks/evidence"
)

// Verify checks collected or final evidence against the store alone: its id, every blob and digest, its searches and
// items, and a final's quotes and verdicts. What is missing or altered is in the result's Differences, and is no error.
// Where today's rules would do otherwise than the earlier ones that made the evidence, it still verifies, with Notes.
func (c *Client) Verify(ctx context.Context, id string) (*evidence.Verification, error) {
	ctx, closeScope := memory.Open(ctx)
	defer closeScope()
	c, id, err := c.enter(ctx, id)
	if err != nil {
		return nil, err
	}
	verification, err := audit.Verify(ctx, c.state.Store, id)
	if evidence.CodeOf(err) == evidence.CodeNotFound {
		if submitted, _ := c.wasSubmitted(ctx, id); submitted {
			return nil, evidence.Invalid(evidence.Failure{
				Field: "id", Message: id + " has a request but no evidence: its job has not finished, or its record was removed",
			})
		}
	}
	return verification, err
}
