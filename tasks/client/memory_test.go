package client_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/memory"
	"example.com/refleet/internal/testkit"
)

func TestWorkOnLargePagesWaitsForMemoryAndGivesItBack(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	s.doc = s.collect(t, s.doc.ID, shelfProText+strings.Repeat("\nAnd so on.", memory.Small/10), "Speaker Mini\nSize 88 × 88 × 211.6 mm")
	for name, work := range map[string]func(context.Context) error{
		"finalize": func(ctx context.Context) error { _, err := s.Finalize(ctx, s.judgement()); return err },
		"find":     func(ctx context.Context) error { _, err := s.Find(ctx, s.doc.ID, "p1", "weight"); return err },
		"verify":   func(ctx context.Context) error { _, err := s.Verify(ctx, s.doc.ID); return err },
	} {
		budget := memory.NewBudget(memory.Small)
		ctx, done := memory.Under(t.Context(), budget), make(chan error, 1)
		other, release := memory.Open(ctx)
		require.True(t, memory.Try(other, memory.MaxWork))
		go func() { done <- work(ctx) }()
		testkit.Until(t, name+" to wait", func() bool {
			_, waiting := budget.Load()
			return waiting > 0
		})
		release()
		require.NoError(t, <-done, name)
		held, _ := budget.Load()
		assert.Zero(t, held, name)
	}
}
