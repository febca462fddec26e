package client

import (
	"context"
	"slices"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/tasks/evidence"
)

// MaxSequels is the most that Sequels returns.
const MaxSequels = 12

// Sequels returns the latest follow-ups that extend a plan directly, and rechecks of its finals, oldest first. It leaves out
// those that were forgotten. A final's id gives those of its plan. It needs only the store.
func (c *Client) Sequels(ctx context.Context, id string) ([]evidence.Sequel, error) {
	c, id, err := c.enter(ctx, id)
	if err != nil {
		return nil, err
	}
	all, err := c.state.Archive.Sequels(ctx, document.PlanID(id))
	if err != nil {
		return nil, err
	}
	var latest []evidence.Sequel
	for i := len(all) - 1; i >= 0 && len(latest) < MaxSequels; i-- {
		if err := c.state.Archive.Remembered(ctx, all[i].ID); err == nil {
			latest = append(latest, all[i])
		} else if evidence.CodeOf(err) != evidence.CodeForgotten {
			return nil, err
		}
	}
	slices.Reverse(latest)
	return latest, nil
}
