package archive

import (
	"context"
	"slices"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/store"
)

// Finals returns the ids of the finals that were made from a plan, oldest first. A final's id begins with its plan's,
// so there is no index to keep.
func (a *Archive) Finals(ctx context.Context, plan string) ([]string, error) {
	var found []store.Listed
	for listed, err := range a.store.ListPrefix(ctx, "evidence", plan+"-f") {
		if err != nil {
			return nil, err
		}
		if _, err := document.ParseID(listed.Name); err == nil {
			found = append(found, listed)
		}
	}
	slices.SortStableFunc(found, func(a, b store.Listed) int { return a.Modified.Compare(b.Modified) })
	ids := make([]string, len(found))
	for i, listed := range found {
		ids[i] = listed.Name
	}
	return ids, nil
}
