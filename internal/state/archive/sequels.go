package archive

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

const sequelsFolder = "sequels"

// sequel says all in its key.
type sequel struct{ store.Versioned }

// SaveSequel makes a follow-up or a recheck findable from the plan that it comes of. It must come before the request is
// stored, so that no crash leaves one that cannot be found. It fails with CodeForgotten if it comes too late for that plan's erasure.
func (a *Archive) SaveSequel(ctx context.Context, request *document.Request) error {
	of := cmp.Or(request.Plan.Extends, request.Plan.Rechecks)
	if _, err := store.SaveFirst(ctx, a.store, sequelsFolder+"/"+of+"."+request.ID(), &sequel{}); err != nil {
		return err
	}
	return a.Remembered(ctx, of)
}

// Sequels returns a plan's own follow-ups and the rechecks of its finals, oldest first. After a crash, one may have no request.
func (a *Archive) Sequels(ctx context.Context, plan string) ([]evidence.Sequel, error) {
	var sequels []evidence.Sequel
	for listed, err := range a.store.ListPrefix(ctx, sequelsFolder, plan) {
		if err != nil {
			return nil, err
		}
		of, name, _ := strings.Cut(listed.Name, ".")
		if id, err := document.ParseID(name); err == nil {
			sequels = append(sequels, evidence.Sequel{ID: id, Of: of, At: evidence.At(listed.Modified)})
		}
	}
	slices.SortStableFunc(sequels, func(a, b evidence.Sequel) int { return a.At.Compare(b.At.Time) })
	return sequels, nil
}

// BarFollowUps fences the request of each follow-up of a forgotten plan that has got past SaveSequel and is yet to be stored.
// It would hold a copy of the plan's evidence that no erasure knows of.
func (a *Archive) BarFollowUps(ctx context.Context, plan string) error {
	sequels, err := a.Sequels(ctx, plan)
	for _, sequel := range sequels {
		if err == nil && !sequel.IsRecheck() {
			_, err = store.FenceIfFree(ctx, a.store, requestKey(sequel.ID))
		}
	}
	return err
}
