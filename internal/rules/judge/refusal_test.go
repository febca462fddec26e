package judge_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/tasks/evidence"
)

func TestARefusalListsEveryFailure(t *testing.T) {
	t.Parallel()
	r := speakers().add(evidence.KindTeardown, "拆解：内部有两块电路板").add(evidence.KindCandidate, "").add(evidence.KindSimilar, "床头故事机")
	_, err := r.finalizeJSON(`{"evidence_id": "` + planID + `", "note": 1,
		"identity": {"chosen_item_id": "p9", "candidates": [
			{"item_id": "p1", "name": " ", "dimensions_mm": {"width": 120, "height": 6000}, "quote": {"page_id": "p1", "text": "118 × 118 × 215 mm"}},
			{"item_id": "p2", "name": "B", "quote": {"page_id": "p1", "text": "118 × 118 × 215 mm"}},
			{"item_id": "p3", "name": "C", "quote": {"page_id": "p3", "text": "内部有两块电路板"}},
			{"item_id": "p4", "name": "D", "quote": {"page_id": "p4", "text": "anything at all"}}]},
		"similar": [{"item_id": "p1", "decision": "borrow", "why": "x"}],
		"excluded": [{"item_id": "u1", "reason": "x"}, {"item_id": "sp1", "reason": "x"}],
		"specs": [
			{"title": "A", "value": "1187 kg", "quote": {"page_id": "p1", "text": "215 mm，重量 1187 g"}},
			{"title": "B", "value": "88 mm", "quote": {"page_id": "p7", "text": "88 mm × 88 mm"}},
			{"title": "C", "value": "88 mm", "quote": {"page_id": "p1", "text": 5}}]}`)
	var lines []string
	for _, failure := range failuresOf(t, err) {
		lines = append(lines, failure.String())
	}
	assert.Equal(t, []string{
		"identity.candidates[0].dimensions_mm.height: must be <= 5000 but found 6000",
		"identity.candidates[0].name: must not be blank",
		"note: is not a known field",
		"similar[0].borrowed: is required when the decision is borrow",
		"specs[2].quote.text: expected string, but got number",
		"identity.candidates[0].dimensions_mm.width: 120 mm is not in the quote; the quote's lengths: 118 mm, 118 mm, 215 mm",
		`identity.candidates[1].quote.page_id: a candidate quotes its own page, p2, not "p1"`,
		"identity.candidates[2].item_id: p3 is of kind teardown, not candidate; items that can be named here: p1, p2",
		"identity.candidates[3].item_id: p4 is unavailable, and a candidate must be ready; items that can be named here: p1, p2",
		"identity.candidates[3].quote.page_id: p4 was not read (timeout); pages that can be quoted: p1, p2, p3, p5",
		`identity.chosen_item_id: "p9" is not among identity.candidates (p1, p2, p3, p4)`,
		`similar[0].item_id: "p1" is already named in identity.candidates[0].item_id, and an item gets only one verdict`,
		"similar[0].item_id: p1 is of kind candidate, not similar; items that can be named here: p5",
		"excluded[0].item_id: u1 is of kind user_input, which cannot be excluded",
		`excluded[1].item_id: there is no item "sp1"; items that can be named here: p1, p2, p3, p4, p5`,
		"specs[0].value: the quote does not show 1187 kg; the quote's numbers: 215 mm, 1187 g",
		`specs[1].quote.page_id: there is no page "p7"; pages that can be quoted: p1, p2, p3, p5`,
	}, lines)
}

func TestAMissedQuoteGetsAPassageThatPasses(t *testing.T) {
	t.Parallel()
	const page = "Story Box review\nIt’s a palm‑sized speaker that measures just 118 × 215 mm and weighs little.\n" +
		"The box for it measures 140 × 260 mm.\n产品尺寸（含底座）：118×215毫米，重量 1187 克。"
	r := collect(strings.Repeat("Other speakers measure more or less.\n", 200) + page)
	for missed, want := range map[string]string{
		"It's a palm-sized speaker that measures just 118 x 215 mm": "It’s a palm‑sized speaker that measures just 118 × 215 mm",
		"speaker that measures 118 × 215 mm":                        "speaker that measures just 118 × 215 mm",
		"speaker that really measures just 118 × 215 mm":            "speaker that measures just 118 × 215 mm",
		"It’s a palm‑sized speaker … 118 × 215 mm":                  "It’s a palm‑sized speaker that measures just 118 × 215 mm",
		"MEASURES JUST 118×215":                                     "measures just 118 × 215 mm",
		"产品尺寸：118 × 215 毫米":                                         "产品尺寸（含底座）：118×215毫米",
	} {
		failures := r.failures(t, sized(missed, 118, 215, 0))
		require.Equal(t, []string{"identity.candidates[0].quote.text"}, fields(failures), missed)
		assert.Equal(t, want, failures[0].Nearest)
		assert.Equal(t, "is not in the saved text of p1; the nearest passage is «"+want+"»", failures[0].Message)
		assert.Empty(t, r.failures(t, sized(failures[0].Nearest, 118, 215, 0)))
	}
}

func TestAnInventedQuoteIsToldWhatThePageSays(t *testing.T) {
	t.Parallel()
	failures := speakers().failures(t, sized("产品尺寸：118 × 118 × 250 mm", 118, 250, 0))
	require.Len(t, failures, 1)
	assert.Equal(t, "产品尺寸：118 × 118 × 215 mm", failures[0].Nearest)
	assert.Contains(t, failures[0].Message, "but with that identity.candidates[0].dimensions_mm.height: 250 mm is not in the quote")
}

func TestAQuoteFromAnotherPageIsPointedThere(t *testing.T) {
	t.Parallel()
	failures := speakers().failures(t, choosing("p2", candidate("p1", "A", oldText, nil), old))
	require.Len(t, failures, 1)
	assert.Contains(t, failures[0].Message, "is not in the saved text of p1 (it is in that of p2)")

	judgement := choosing("p2", old)
	judgement.Specs = slices.Repeat(valued(oldText, "88 mm").Specs, 5)
	failures = speakers().failures(t, judgement)
	assert.Contains(t, failures[3].Message, "that of p2")
	assert.NotContains(t, failures[4].Message, "that of p2", "only the first four are looked for")
}

func TestACutQuoteIsOfferedTheWiderOne(t *testing.T) {
	t.Parallel()
	r := collect("Size: 11.8 x 11.8 x 21.5 cm in all")
	failures := r.failures(t, valued("11.8 x 21.5", "215 mm"))
	require.Len(t, failures, 1)
	assert.Contains(t, failures[0].Message, "it has only a part of the page's 11.8 cm = 118 mm, 21.5 cm = 215 mm")
	assert.Empty(t, r.failures(t, valued(failures[0].Nearest, "215 mm")))
	assert.Empty(t, r.failures(t, valued("11.8 x 21.5", "216 mm"))[0].Nearest, "no quote proves a false value")
}

func TestQuoteLength(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("长", 501)
	r := collect("重量 1187 g 含电池 " + long)
	assert.Empty(t, r.failures(t, valued("重量   1187 g", "1187 g")))
	assert.Empty(t, r.failures(t, valued("量 1187 g", "1187 g")))
	assert.Empty(t, r.failures(t, valued(" "+long[3:]+" ", "长")))
	assert.Equal(t, []string{"specs[0].quote.text"}, fields(r.failures(t, valued(long, "长"))))

	failures := r.failures(t, valued("量   1187  ", "1187"))
	require.Equal(t, []string{"specs[0].quote.text"}, fields(failures))
	assert.Len(t, r.failures(t, valued("187 g 含", "含")), 1, "seven characters")
	assert.Contains(t, failures[0].Message, "has 6 characters, and a quote needs at least 8")
	assert.Empty(t, r.failures(t, valued(failures[0].Nearest, "1187")))

	assert.Empty(t, collect("Lamp\n6 kg\nOak").failures(t, valued("6 kg", "6000 g")), "a whole line is a quote")
	assert.Len(t, collect("Lamp\n16 kg\nOak").failures(t, valued("6 kg", "6 kg")), 1)
}
