package client_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/version"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

func replacing(old, replacement string) func(*archive.Record) {
	return func(r *archive.Record) { r.Evidence = []byte(strings.ReplaceAll(string(r.Evidence), old, replacement)) }
}

func TestNoChangeOfVersionOrDigestExcusesTampering(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		change func(*archive.Record)
		reseal bool
	}{
		"no digest":           {func(r *archive.Record) { r.Digest = "" }, false},
		"no rules":            {func(r *archive.Record) { r.Rules = version.Rules{} }, false},
		"earlier rules":       {func(r *archive.Record) { r.Rules = version.Rules{Assembling: 1, Measuring: 1, Judging: 1} }, false},
		"later rules":         {func(r *archive.Record) { r.Rules = version.Rules{Assembling: 99, Measuring: 99, Judging: 99} }, false},
		"format 1":            {func(r *archive.Record) { r.Format = 1 }, false},
		"all of format 1":     {func(r *archive.Record) { r.Format, r.Digest, r.Rules = 1, "", version.Rules{} }, false},
		"first rules, sealed": {func(r *archive.Record) { r.Rules = version.Rules{Assembling: 1, Measuring: 1, Judging: 1} }, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newShelf(t)
			final, err := s.Finalize(t.Context(), s.judgement())
			require.NoError(t, err)
			for _, step := range []struct{ id, old, replacement string }{
				{final.ID, "24.4%", "2.4%"}, {s.doc.ID, `"title":"Result","role"`, `"title":"Other","role"`},
			} {
				require.Empty(t, s.differences(t, step.id))
				require.True(t, s.rewrite(t, step.id, false, replacing(step.old, step.replacement)))
				require.True(t, s.rewrite(t, step.id, c.reseal, c.change))
				assert.NotEmpty(t, s.differences(t, step.id))
			}
		})
	}
}

func TestLaterRulesAreNotVouchedFor(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	require.True(t, s.rewrite(t, s.doc.ID, true, func(r *archive.Record) { r.Rules.Assembling++ }))
	assert.Empty(t, s.differences(t, s.doc.ID), "today's rules give the same")

	require.True(t, s.rewrite(t, s.doc.ID, true, replacing(`"unknowns":[]`, `"unknowns":["x"]`)))
	_, err := s.Verify(t.Context(), s.doc.ID)
	assert.ErrorIs(t, err, store.ErrNewerFormat)
}

func TestWhatOtherRulesMeasuredIsANote(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	require.True(t, s.rewrite(t, s.doc.ID, true, replacing(`"x":10,"y":10,"width":30`, `"x":11,"y":10,"width":30`)))
	assert.Equal(t, "images[0].measurement.bbox.x", s.differences(t, s.doc.ID))

	require.True(t, s.rewrite(t, s.doc.ID, true, func(r *archive.Record) { r.Rules.Measuring-- }))
	verification, err := s.Verify(t.Context(), s.doc.ID)
	require.NoError(t, err)
	assert.True(t, verification.Verified)
	assert.Equal(t, []evidence.Note{{Field: "images[0].measurement.bbox.x", Message: "is 11, and measuring it today gives 10"}}, verification.Notes)
}

func TestAnAddedFieldOrAnUnknownReasonIsNotDamage(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	require.True(t, s.rewrite(t, s.doc.ID, true, replacing(`"reason":"timeout"`, `"reason":"eclipse","phase":{"of":"moon"}`)))
	s.alter(t, "evidence/"+s.doc.ID, `"stored_at"`, `"region":"north","stored_at"`)
	doc, err := s.Evidence(t.Context(), s.doc.ID)
	require.NoError(t, err)
	assert.EqualValues(t, "eclipse", *doc.Pages[3].Reason)
	final, err := s.Finalize(t.Context(), s.judgement())
	require.NoError(t, err)
	assert.Empty(t, s.differences(t, final.ID))

	require.True(t, s.rewrite(t, s.doc.ID, true, replacing(`"status":"unavailable"`, `"status":"eclipsed"`)))
	_, err = s.Evidence(t.Context(), s.doc.ID)
	assert.ErrorIs(t, err, store.ErrDamaged, "a status cannot be guessed at")
}

func TestABlobInAnUnknownFieldIsChecked(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	require.True(t, s.rewrite(t, s.doc.ID, true, replacing(`"budget"`, `"film_ref":"sha256:`+strings.Repeat("0", 64)+`","budget"`)))
	assert.Equal(t, "film_ref", s.differences(t, s.doc.ID))
}
