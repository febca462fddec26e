package listing_test

import (
	"context"
	"io"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/state/listing"
)

// A listing that was cut short must never pass for a whole one: a prune deletes what it did not see named.
func TestNeitherAFaultNorACancellationIsLost(t *testing.T) {
	t.Parallel()
	broken := func(yield func(int, error) bool) { _ = yield(1, nil) && yield(0, io.ErrUnexpectedEOF) }
	none, ignore := func(int) bool { return false }, func(context.Context, int) error { return nil }
	assert.ErrorIs(t, listing.Each(t.Context(), listing.Where(broken, none), ignore), io.ErrUnexpectedEOF)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.ErrorIs(t, listing.Each(ctx, listing.Of(slices.Values([]int{1})), ignore), context.Canceled)
}
