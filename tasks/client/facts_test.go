package client_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/tasks/evidence"
)

func TestFactsAndPassagesComeFromAllPages(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	list, err := s.Facts(t.Context(), s.doc.ID)
	require.NoError(t, err)
	require.GreaterOrEqual(t, len(list.Facts), 3)
	assert.Equal(t, evidence.Fact{
		Kind: evidence.FactWeight, Of: evidence.OfProduct, Label: "Weight", Value: "1187 g", Quote: evidence.Quote{PageID: "p1", Text: "Weight 1187 g"},
	}, list.Facts[1])
	assert.Equal(t, "p2", list.Facts[2].Quote.PageID)

	found, err := s.Find(t.Context(), s.doc.ID, "", "211.6")
	require.NoError(t, err)
	require.Len(t, found, 1)
	assert.Equal(t, "p2", found[0].PageID)

	_, err = s.Facts(t.Context(), "ref-0000000000000000")
	assert.Equal(t, evidence.CodeNotFound, evidence.CodeOf(err))
}
