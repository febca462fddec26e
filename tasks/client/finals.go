package client

import (
	"context"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/tasks/evidence"
)

// History returns the finals that have been made from a plan, with when each one's judgement was submitted. A final's
// id gives those of its plan, itself among them. It needs only the store.
func (c *Client) History(ctx context.Context, id string) (evidence.History, error) {
	c, id, err := c.enter(ctx, id)
	if err != nil {
		return nil, err
	}
	return c.state.Archive.Finals(ctx, document.PlanID(id))
}

// Finals returns the ids in a plan's History, in the order in which their judgements were last submitted.
func (c *Client) Finals(ctx context.Context, id string) ([]string, error) {
	history, err := c.History(ctx, id)
	if err != nil {
		return nil, err
	}
	ids := make([]string, len(history))
	for i, final := range history.ByLastSubmission() {
		ids[i] = final.ID
	}
	return ids, nil
}
