package document_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/tasks/evidence"
)

const judgedID = "ref-c26edd6284aed5b5"

func judgementWith(t *testing.T, fields string) *document.Judgement {
	t.Helper()
	judgement, err := document.ParseJudgement([]byte(`{"evidence_id": "` + judgedID + `", ` + fields + `}`))
	require.NoError(t, err)
	return judgement
}

func TestAJudgementIsDigestedAsGiven(t *testing.T) {
	t.Parallel()
	judgement := judgementWith(t, `"specs": [], "identity": null, "excluded": [{"reason": " a toy ", "item_id": "p1"}]`)
	const given = `{"evidence_id":"reference-evidence:` + judgedID + `","excluded":[{"item_id":"p1","reason":" a toy "}],"identity":null,"specs":[]}`
	assert.Equal(t, given, string(judgement.Given))
	assert.Equal(t, judgedID+"-f"+document.Digest([]byte(given))[:8], judgement.FinalID())
	assert.Equal(t, []evidence.Exclusion{{ItemID: "p1", Reason: "a toy"}}, judgement.Excluded)

	again, err := document.ParseJudgement(append([]byte("\uFEFF"), judgement.Given...))
	require.NoError(t, err)
	assert.Equal(t, judgement, again, "the prefix and a byte order mark change nothing")
}

func TestJudgementLimits(t *testing.T) {
	t.Parallel()
	const quote = `"quote": {"page_id": "p1", "text": "a quote"}`
	text := func(format string) func(int) string {
		return func(n int) string { return fmt.Sprintf(format, " "+strings.Repeat("长", n)+" ") }
	}
	list := func(format, entry string) func(int) string {
		return func(n int) string { return fmt.Sprintf(format, strings.Repeat(entry+",", n-1)+entry) }
	}
	const identity = `"identity": {"chosen_item_id": "p1", "candidates": [%s]}`
	size := func(format string) func(int) string {
		return func(n int) string {
			return fmt.Sprintf(identity, `{"item_id": "p1", "name": "a", `+quote+`, "dimensions_mm": {`+fmt.Sprintf(format, n)+`}}`)
		}
	}
	for _, c := range []struct {
		field string
		limit int
		with  func(int) string
	}{
		{"identity.candidates", 6, list(identity, `{"item_id": "p1", "name": "a", `+quote+`}`)},
		{"identity.candidates[0].name", 120, text(fmt.Sprintf(identity, `{"item_id": "p1", "name": %q, `+quote+`}`))},
		{"identity.candidates[0].dimensions_mm.width", 5000, size(`"width": %d, "height": 1`)},
		{"identity.candidates[0].dimensions_mm.height", 5000, size(`"width": 1, "height": %d`)},
		{"identity.candidates[0].dimensions_mm.depth", 5000, size(`"width": 1, "height": 1, "depth": %d`)},
		{"identity.unidentified_reason", 300, text(`"identity": {"chosen_item_id": null, "candidates": [], "unidentified_reason": %q}`)},
		{"similar", 12, list(`"similar": [%s]`, `{"item_id": "p1", "decision": "skip", "why": "a"}`)},
		{"similar[0].why", 300, text(`"similar": [{"item_id": "p1", "decision": "skip", "why": %q}]`)},
		{"similar[0].borrowed", 300, text(`"similar": [{"item_id": "p1", "decision": "borrow", "why": "a", "borrowed": %q}]`)},
		{"similar[0].not_copied", 300, text(`"similar": [{"item_id": "p1", "decision": "skip", "why": "a", "not_copied": %q}]`)},
		{"excluded", 12, list(`"excluded": [%s]`, `{"item_id": "p1", "reason": "a"}`)},
		{"excluded[0].reason", 300, text(`"excluded": [{"item_id": "p1", "reason": %q}]`)},
		{"specs", 12, list(`"specs": [%s]`, `{"title": "a", "value": "a", `+quote+`}`)},
		{"specs[0].title", 80, text(`"specs": [{"title": %q, "value": "a", ` + quote + `}]`)},
		{"specs[0].value", 200, text(`"specs": [{"title": "a", "value": %q, ` + quote + `}]`)},
		{"specs[0].quote.text", 500, text(`"specs": [{"title": "a", "value": "a", "quote": {"page_id": "p1", "text": %q}}]`)},
	} {
		assert.Empty(t, judgementWith(t, c.with(c.limit)).Failures, c.field)
		beyond := []int{c.limit + 1}
		if strings.Contains(c.field, ".") && c.field != "identity.candidates" {
			beyond = append(beyond, 0)
		}
		for _, n := range beyond {
			failures := judgementWith(t, c.with(n)).Failures
			require.Len(t, failures, 1, "%s at %d", c.field, n)
			assert.Equal(t, c.field, failures[0].Field)
		}
	}
}

func TestJudgementConditions(t *testing.T) {
	t.Parallel()
	for fields, want := range map[string]string{
		`"identity": {"candidates": [], "chosen_item_id": null}`:                                   "identity.unidentified_reason: is required when chosen_item_id is null",
		`"identity": {"candidates": [], "chosen_item_id": null, "unidentified_reason": null}`:      "identity.unidentified_reason: is required when chosen_item_id is null",
		`"identity": {"candidates": [], "chosen_item_id": "p1", "unidentified_reason": "a"}`:       "identity.unidentified_reason: is allowed only when chosen_item_id is null",
		`"identity": {"candidates": [], "chosen_item_id": "p1", "unidentified_reason": null}`:      "",
		`"identity": {"candidates": []}`:                                                           "identity.chosen_item_id: is required",
		`"similar": [{"item_id": "p1", "decision": "borrow", "why": "a", "borrowed": null}]`:       "similar[0].borrowed: is required when the decision is borrow",
		`"similar": [{"item_id": "p1", "decision": "copy", "why": "a"}]`:                           `similar[0].decision: must be one of "borrow", "skip"`,
		`"specs": [{"title": "a", "value": "a", "quote": {"page_id": "p1", "text": "a", "x": 1}}]`: "specs[0].quote.x: is not a known field",
		`"specs": {"title": "a"}`: "specs: expected array, but got object",
		`"specs": [[1]]`:          "specs[0]: expected object, but got array",
		`"verdict": "closest"`:    "verdict: is not a known field",
	} {
		assert.Equal(t, want, evidence.Invalid(judgementWith(t, fields).Failures...).Message, fields)
	}
}

func TestWhatFollowsTheSchemaIsKept(t *testing.T) {
	t.Parallel()
	judgement := judgementWith(t, `"excluded": [{"item_id": 7, "reason": "a"}, "p2"`+strings.Repeat(`, {"item_id": "p3"}`, 20)+`]`)
	require.Len(t, judgement.Excluded, 12)
	assert.Equal(t, []evidence.Exclusion{{Reason: "a"}, {}, {ItemID: "p3"}}, judgement.Excluded[:3])
}

func TestAJudgementMustNameEvidence(t *testing.T) {
	t.Parallel()
	for raw, want := range map[string]string{
		`[]`:                            "a judgement is one JSON object",
		`{"x": 1}`:                      "evidence_id: is required; x: is not a known field",
		`{"evidence_id": "../secrets"}`: "evidence_id: is not an id such as ref-c26edd6284aed5b5",
		"{}" + strings.Repeat(" ", document.MaxJudgementBytes-2): "evidence_id: is required",
		"{}" + strings.Repeat(" ", document.MaxJudgementBytes-1): "the input is larger than 2 MB",
	} {
		_, err := document.ParseJudgement([]byte(raw))
		assert.EqualError(t, err, "VALIDATION: "+want)
	}
}

func TestMarshalJudgementRefusesWhatJSONCannotHold(t *testing.T) {
	t.Parallel()
	_, err := document.MarshalJudgement(evidence.Judgement{EvidenceID: "\xff"})
	require.EqualError(t, err, "VALIDATION: the judgement holds text that is not UTF-8")
	_, err = document.MarshalJudgement(evidence.Judgement{Identity: &evidence.IdentityClaim{
		Candidates: []evidence.Candidate{{DimensionsMM: &evidence.Dimensions{Width: math.NaN()}}},
	}})
	assert.EqualError(t, err, "VALIDATION: identity.candidates[0].dimensions_mm: must be finite numbers")
}
