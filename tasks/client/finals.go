package client

import (
	"context"

	"example.com/refleet/internal/rules/document"
)

// Finals returns the ids of the final evidence that has been made from a plan, oldest first. A final's id gives those
// of its plan, itself among them. It needs only the store.
func (c *Client) Finals(ctx context.Context, id string) ([]string, error) {
	id, err := document.ParseID(id)
	if err != nil {
		return nil, err
	}
	return c.state.Archive.Finals(ctx, document.PlanID(id))
}
