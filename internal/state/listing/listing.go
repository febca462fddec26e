// Package listing works through sequences that may fail on the way, as a store's listings do.
package listing

import (
	"context"
	"iter"

	"golang.org/x/sync/errgroup"
)

// atOnce is how many calls to the store run side by side.
const atOnce = 24

// Of yields items, and never fails.
func Of[T any](items iter.Seq[T]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		items(func(item T) bool { return yield(item, nil) })
	}
}

// Where yields the items that wanted chooses, and any error.
func Where[T any](items iter.Seq2[T, error], wanted func(T) bool) iter.Seq2[T, error] {
	return Pick(items, func(item T) (T, bool) { return item, wanted(item) })
}

// Pick yields what pick makes of the items that it chooses, and any error.
func Pick[T, U any](items iter.Seq2[T, error], pick func(T) (U, bool)) iter.Seq2[U, error] {
	return func(yield func(U, error) bool) {
		for item, err := range items {
			var picked U
			wanted := err != nil
			if !wanted {
				picked, wanted = pick(item)
			}
			if wanted && !yield(picked, err) {
				return
			}
		}
	}
}

// Each visits the items, several at once, until the first error.
func Each[T any](ctx context.Context, items iter.Seq2[T, error], visit func(context.Context, T) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for item, err := range items {
		if err != nil {
			group.Go(func() error { return err })
		}
		if err != nil || running.Err() != nil {
			break
		}
		group.Go(func() error { return visit(running, item) })
	}
	if err := group.Wait(); err != nil && ctx.Err() == nil {
		return err
	}
	return ctx.Err()
}
