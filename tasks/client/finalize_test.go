package client_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/tasks/evidence"
)

func TestFinalizeStoresTheFinalWithItsJudgement(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	collected := s.read(t, "evidence/"+s.doc.ID)
	final, err := s.Finalize(t.Context(), s.judgement())
	require.NoError(t, err)
	assert.Equal(t, evidence.VerdictClosest, final.Items[1].Verdict.Code)
	assert.Equal(t, evidence.VerdictRatioMismatch, final.Items[2].Verdict.Code)

	stored, err := s.Evidence(t.Context(), document.IDPrefix+final.ID)
	require.NoError(t, err)
	assert.Equal(t, final, stored)
	record, err := s.archive.Record(t.Context(), final.ID)
	require.NoError(t, err)
	assert.Equal(t, final.JudgementDigest, document.Digest(record.Judgement))

	other, err := s.FinalizeJSON(t.Context(), []byte(`{"evidence_id": "`+s.doc.ID+`"}`))
	require.NoError(t, err)
	assert.NotEqual(t, final.ID, other.ID, "each judgement makes its own final")
	assert.Equal(t, collected, s.read(t, "evidence/"+s.doc.ID))
}

func TestFinalizingAgainGivesTheSameDocument(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	finals := make([]*evidence.Evidence, 4)
	var racers sync.WaitGroup
	for i := range finals {
		racers.Go(func() {
			var err error
			finals[i], err = s.Finalize(t.Context(), s.judgement())
			assert.NoError(t, err)
		})
	}
	racers.Wait()
	record := s.read(t, "evidence/"+finals[0].ID)

	prefixed := s.judgement()
	prefixed.EvidenceID = document.IDPrefix + s.doc.ID
	again, err := s.Finalize(t.Context(), prefixed)
	require.NoError(t, err)
	for _, final := range finals {
		assert.Equal(t, again, final)
	}
	assert.Equal(t, record, s.read(t, "evidence/"+again.ID), "a final is written once")
}

func TestARefusedJudgementStoresNothing(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	judgement := s.judgement()
	judgement.Identity.Candidates[0].DimensionsMM.Width = 18
	judgement.Specs[0].Title = ""
	_, err := s.Finalize(t.Context(), judgement)
	require.Equal(t, evidence.CodeValidation, evidence.CodeOf(err))
	assert.Len(t, evidence.AsError(err).Failures, 2)
	stored, err := os.ReadDir(s.path("evidence"))
	require.NoError(t, err)
	assert.Len(t, stored, 1)
}

func TestFinalizeTakesOnlyCollectedEvidence(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	final, err := s.Finalize(t.Context(), s.judgement())
	require.NoError(t, err)
	finalize := func(id, more string) error {
		_, err := s.FinalizeJSON(t.Context(), []byte(`{"evidence_id": "`+id+`"`+more+`}`))
		return err
	}
	const unknown = "ref-0000000000000000"
	assert.EqualError(t, finalize(final.ID, ""), "VALIDATION: evidence_id: "+final.ID+" is final evidence; judge the collected evidence, "+s.doc.ID)
	assert.Equal(t, evidence.CodeNotFound, evidence.CodeOf(finalize(unknown, "")))
	assert.Equal(t, evidence.CodeNotFound, evidence.CodeOf(finalize(s.doc.ID+"-f00000000", "")))
	assert.EqualError(t, finalize(unknown, `, "x": 1`), "VALIDATION: evidence_id: no evidence has the id "+unknown+"; x: is not a known field")

	s.remove(t, "evidence/"+s.doc.ID)
	assert.ErrorContains(t, finalize(s.doc.ID, ""), "VALIDATION: evidence_id: "+s.doc.ID+" has no collected evidence")
}

func TestFinalizeTrustsNoAlteredOrMissingText(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	judgement := s.judgement()
	judgement.Specs[0] = evidence.Spec{Title: "Weight", Value: "999 g", Quote: evidence.Quote{PageID: "p1", Text: "Weight 999 g"}}
	s.alter(t, *s.doc.Pages[0].TextBlobRef, "1187", "999")
	_, err := s.Finalize(t.Context(), judgement)
	assert.Equal(t, evidence.CodeHost, evidence.CodeOf(err))

	s.remove(t, *s.doc.Pages[0].TextBlobRef)
	_, err = s.Finalize(t.Context(), judgement)
	assert.ErrorContains(t, err, "REFERENCE_HOST: the store has lost the text of p1")
}

func TestFinalizeNeverReturnsAnotherJudgementsFinal(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	final, err := s.Finalize(t.Context(), s.judgement())
	require.NoError(t, err)
	s.alter(t, "evidence/"+final.ID, final.JudgementDigest, final.JudgementDigest[:8]+strings.Repeat("0", 56))
	_, err = s.Finalize(t.Context(), s.judgement())
	assert.ErrorContains(t, err, "belongs to the final of another judgement")
}

// BenchmarkFinalizeFromTheStore adds to the judge's own benchmark the reading, hashing and decoding of twelve 1 MB pages.
func BenchmarkFinalizeFromTheStore(b *testing.B) {
	for name, line := range map[string]string{
		"en": "The speaker has a clear sound, and it’s easy to set up with a phone.\n",
		"zh": "这款音箱的声音清晰，电池续航很长，支持蓝牙连接手机。\n",
	} {
		b.Run(name, func(b *testing.B) {
			s := newShelf(b)
			blob, err := document.TextBlob(strings.Repeat(line, 1<<20/len(line)) + shelfProText)
			require.NoError(b, err)
			require.NoError(b, s.archive.SaveBlob(b.Context(), blob, "application/json"))
			doc, page := *s.doc, s.doc.Pages[0]
			doc.ID, doc.Pages, page.TextBlobRef = "ref-0000000000000001", nil, &blob.Ref
			judgement := evidence.Judgement{EvidenceID: doc.ID}
			for i := range 12 {
				page.ID = fmt.Sprintf("p%d", i+1)
				doc.Pages = append(doc.Pages, page)
				judgement.Specs = append(judgement.Specs, evidence.Spec{Title: "Size", Value: "21.5 cm", Quote: evidence.Quote{PageID: page.ID, Text: shelfProText}})
			}
			data, err := document.MarshalEvidence(&doc)
			require.NoError(b, err)
			_, err = s.archive.SaveRecord(b.Context(), doc.ID, &archive.Record{Evidence: data})
			require.NoError(b, err)
			for b.Loop() {
				_, err := s.Finalize(b.Context(), judgement)
				require.NoError(b, err)
			}
		})
	}
}
