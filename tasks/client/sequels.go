package client

import (
	"context"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/tasks/evidence"
)

// Sequels returns the follow-ups that extend a plan directly, and the rechecks of its finals, oldest first. A final's id gives
// those of its plan. It needs only the store.
func (c *Client) Sequels(ctx context.Context, id string) ([]evidence.Sequel, error) {
	c, id, err := c.enter(ctx, id)
	if err != nil {
		return nil, err
	}
	return c.state.Archive.Sequels(ctx, document.PlanID(id))
}
