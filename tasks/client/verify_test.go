package client_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// differences returns the fields that verifying names, separated by spaces.
func (s *shelf) differences(t *testing.T, id string) string {
	t.Helper()
	verification, err := s.Verify(t.Context(), id)
	require.NoError(t, err)
	var fields []string
	for _, difference := range verification.Differences {
		fields = append(fields, difference.Field)
		t.Log(difference)
	}
	assert.Equal(t, len(fields) == 0, verification.Verified)
	slices.Sort(fields)
	return strings.Join(fields, " ")
}

func TestUntouchedEvidenceVerifies(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	judgement := s.judgement()
	judgement.Specs[0].Title = "  stored trimmed, digested as given  "
	final, err := s.Finalize(t.Context(), judgement)
	require.NoError(t, err)
	retried := s.collect(t, s.doc.ID, shelfProText, "Read afresh")
	for id, checked := range map[string]evidence.Checked{
		s.doc.ID:   {Blobs: 6, Searches: 1},
		retried.ID: {Blobs: 6, Searches: 1},
		final.ID:   {Blobs: 6, Searches: 1, Quotes: 3, Verdicts: 2},
	} {
		verification, err := s.Verify(t.Context(), "reference-evidence:"+id)
		require.NoError(t, err)
		want := evidence.Verification{ID: id, Verified: true, Checked: checked, Differences: []evidence.Difference{}, Notes: []evidence.Note{}}
		assert.Equal(t, want, *verification)
	}
	s.remove(t, "ledger/outcomes/"+s.doc.ID+".s1")
	assert.Equal(t, "searches[0]", s.differences(t, retried.ID), "a reused search is checked against the plan that paid")
}

// tampering alters the object at key, or removes it if old is empty. want is what verifying then names.
type tampering struct{ key, old, replacement, want string }

// rewrite changes a stored record, and gives it the digest that goes with the change if reseal is set. It reports
// whether the record could be read.
func (s *shelf) rewrite(t *testing.T, id string, reseal bool, change func(*archive.Record)) bool {
	t.Helper()
	record, err := s.archive.Record(t.Context(), id)
	if err != nil {
		return false
	}
	if change(record); reseal {
		record.Digest, _ = record.Sum()
	}
	return store.Save(t.Context(), s.store, "evidence/"+id, record) == nil
}

// tryTampering runs each case on the same store, and puts the object back after it. A record's digest finds any change
// to it, so want is what is found once the digest has been forged too.
func (s *shelf) tryTampering(t *testing.T, id string, cases map[string]tampering) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			original := s.read(t, c.key)
			defer func() { require.NoError(t, os.WriteFile(s.path(c.key), []byte(original), 0o600)) }()
			if c.old == "" {
				s.remove(t, c.key)
			} else {
				s.alter(t, c.key, c.old, c.replacement)
			}
			if altered, isRecord := strings.CutPrefix(c.key, "evidence/"); isRecord {
				if found := s.differences(t, id); s.rewrite(t, altered, true, func(*archive.Record) {}) {
					assert.Contains(t, found, "digest")
				}
			}
			assert.Equal(t, c.want, s.differences(t, id))
		})
	}
}

func TestVerifyNamesTamperingWithCollectedEvidence(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	doc, zeros := s.doc, strings.Repeat("0", 64)
	record, request, entry := "evidence/"+doc.ID, "requests/"+doc.ID, "ledger/outcomes/"+doc.ID+".s1"
	page, image, search := doc.Pages[0], doc.Images[0], doc.Searches[0]
	s.tryTampering(t, doc.ID, map[string]tampering{
		"altered text":    {*page.TextBlobRef, "215", "250", "pages[0].text_blob_ref"},
		"missing text":    {*page.TextBlobRef, "", "", "pages[0].text_blob_ref"},
		"missing snippet": {*doc.Pages[2].TextBlobRef, "", "", "pages[2].text_blob_ref"},
		"altered image":   {*image.BlobRef, "IDAT", "IDAX", "images[0].blob_ref"},
		"missing photo":   {doc.UserImage.BlobRef, "", "", "user_image.blob_ref"},
		"altered receipt": {*search.ReceiptBlobRef, "results", "answers", "searches[0].receipt_blob_ref"},
		"missing request": {request, "", "", "request"},
		"altered request": {request, "Restore it", "Destroy it", "request"},
		"missing entry":   {entry, "", "", "searches[0]"},
		"damaged entry":   {entry, "{", "[", "searches[0]"},
		"altered entry":   {entry, `"received"`, `"unknown"`, "searches[0].outcome"},

		"request digest":  {record, doc.RequestDigest, zeros, "request request_digest"},
		"user's words":    {record, `"text":"Restore it"`, `"text":"Other"`, "request text"},
		"text digest":     {record, *page.TextSHA256, zeros, "pages[0].text_sha256"},
		"another text":    {record, *page.TextBlobRef, *doc.Pages[1].TextBlobRef, "pages[0].excerpt pages[0].text_sha256"},
		"image as text":   {record, *page.TextBlobRef, *image.BlobRef, "pages[0].text_blob_ref"},
		"excerpt":         {record, "1187 g", "999 g", "pages[0].excerpt"},
		"snippet":         {record, "300 mm tall", "900 mm tall", "searches[0].results[2].snippet"},
		"page's address":  {record, `"p2","url":"https://shop.example/aa"`, `"p2","url":"https://other.example/"`, "pages"},
		"receipt digest":  {record, *search.ReceiptSHA256, zeros, "searches[0].receipt_sha256"},
		"image digest":    {record, `"sha256":"` + *image.SHA256, `"sha256":"` + zeros, "images[0].sha256"},
		"image's type":    {record, `"media_type":"image/png","source`, `"media_type":"image/jpeg","source`, "images[0].media_type"},
		"image's box":     {record, `"width":30`, `"width":31`, "images[0].measurement.aspect_h_over_w images[0].measurement.bbox.width"},
		"photo's ratio":   {record, "1.8182", "2.4045", "user_image.measurement.aspect_h_over_w"},
		"item's kind":     {record, `"kind":"candidate"`, `"kind":"similar"`, "items[1].kind"},
		"planted verdict": {record, `"verdict":null`, `"verdict":{"code":"closest","basis":"x"}`, "items[0].verdict"},
		"unknowns":        {record, `"unknowns":[]`, `"unknowns":["x"]`, "unknowns[0]"},
		"budget":          {record, `"queries":1`, `"queries":0`, "budget.queries"},
		"id":              {record, doc.ID, "ref-0000000000000000", "id record"},
		"unknown field":   {record, `"budget"`, `"note":1,"budget"`, ""},
		"wrong type":      {record, `"queries":1`, `"queries":"1"`, "record"},
		"not JSON":        {record, `"budget":`, "", "record"},
		"no document":     {record, `"evidence":`, `"other":`, "record"},
	})
}

func TestVerifyNamesTamperingWithAFinal(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	final, err := s.Finalize(t.Context(), s.judgement())
	require.NoError(t, err)
	record, collected := "evidence/"+final.ID, "evidence/"+s.doc.ID
	s.tryTampering(t, final.ID, map[string]tampering{
		"verdict":          {record, `"ratio_mismatch"`, `"closest"`, "items[2].verdict.code"},
		"basis":            {record, "24.4%", "2.4%", "items[2].verdict.basis"},
		"ratio check":      {record, `"mismatch"`, `"consistent"`, "identity.candidates[1].ratio_check.status"},
		"size":             {record, `"width":88`, `"width":116`, "identity.candidates[1].dimensions_mm.width identity.candidates[1].ratio_check.spec"},
		"quote":            {record, `"text":"300 mm tall"`, `"text":"900 mm tall"`, "spec_quotes[0].quote.text"},
		"spec's value":     {record, `"role":"30 cm"`, `"role":"90 cm"`, "items[5].role"},
		"digest":           {record, final.JudgementDigest, strings.Repeat("0", 64), "judgement_digest"},
		"collected part":   {record, "1187 g", "999 g", "pages[0].excerpt"},
		"breaks its type":  {record, `"name_in_quote":true`, `"name_in_quote":"yes"`, "record"},
		"no judgement":     {record, `"judgement":`, `"other":`, "judgement"},
		"broken judgement": {record, `"evidence_id"`, `"id"`, "judgement judgement_digest"},
		"judgement":        {record, `"value":"30 cm"`, `"value":"90 cm"`, "id items[5].role judgement judgement.specs[0].value judgement_digest"},
		"judgement's item": {record, `"chosen_item_id":"p1"},`, `"chosen_item_id":"p9"},`, "identity.chosen_item_id judgement judgement.identity.chosen_item_id judgement_digest"},

		"quoted text":       {*s.doc.Pages[1].TextBlobRef, "211.6", "160", "collected.pages[1].text_blob_ref judgement.identity.candidates[1].quote"},
		"collected record":  {collected, "1187 g", "999 g", "collected.pages[0].excerpt pages[0].excerpt"},
		"missing collected": {collected, "", "", "collected.record"},
	})
}

func TestVerifyErrors(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	code := func(id string) evidence.Code {
		_, err := s.Verify(t.Context(), id)
		return evidence.CodeOf(err)
	}
	assert.Equal(t, evidence.CodeValidation, code("../x"))
	assert.Equal(t, evidence.CodeNotFound, code("ref-0000000000000000"))

	s.remove(t, s.doc.UserImage.BlobRef)
	require.NoError(t, os.Mkdir(s.path(s.doc.UserImage.BlobRef), 0o700))
	assert.Equal(t, evidence.CodeHost, code(s.doc.ID), "a store that cannot be read is not tampering")

	s.remove(t, "evidence/"+s.doc.ID)
	assert.Equal(t, evidence.CodeValidation, code(s.doc.ID))
}
