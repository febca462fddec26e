package client_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/tasks/evidence"
)

func TestAFoundPassageCanBeQuoted(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	found, err := s.Find(t.Context(), s.doc.ID, "p1", "ＷＥＩＧＨＴ mass")
	require.NoError(t, err)
	require.Equal(t, []evidence.Passage{{PageID: "p1", Text: shelfProText}}, found)

	_, err = s.Finalize(t.Context(), evidence.Judgement{
		EvidenceID: s.doc.ID, Specs: []evidence.Spec{{Title: "Weight", Value: "1187g", Quote: evidence.Quote{PageID: "p1", Text: found[0].Text}}},
	})
	assert.NoError(t, err)
}

func TestFindLimits(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	const sixteen = "a b c d e f g h i j k l m n o p"
	for words, want := range map[string]evidence.Code{
		" ":                      evidence.CodeValidation,
		sixteen + " A":           "",
		sixteen + " q":           evidence.CodeValidation,
		strings.Repeat("长", 500): "",
		strings.Repeat("长", 501): evidence.CodeValidation,
	} {
		_, err := s.Find(t.Context(), s.doc.ID, "p1", words)
		assert.Equal(t, want, evidence.CodeOf(err), words)
	}
	for _, page := range []string{"p4", "p9"} {
		_, err := s.Find(t.Context(), s.doc.ID, page, "size")
		assert.Equal(t, evidence.CodeNotFound, evidence.CodeOf(err), page)
	}
}
