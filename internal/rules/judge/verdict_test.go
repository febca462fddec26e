package judge_test

import (
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/tasks/evidence"
)

const (
	proText = "小爱音箱 Pro 参数 产品尺寸：118 × 118 × 215 mm"
	oldText = "小米AI音箱 规格 尺寸 88 mm × 88 mm × 211.6 mm"
)

var (
	pro = candidate("p1", "小爱音箱 Pro", proText, &evidence.Dimensions{Width: 118, Depth: 118, Height: 215})
	old = candidate("p2", "小米AI音箱", oldText, &evidence.Dimensions{Width: 88, Depth: 88, Height: 211.6})
)

func speakers() *research { return collect(proText+"，重量 1187 g。", oldText) }

func (r *research) final(t *testing.T, judgement evidence.Judgement) *evidence.Evidence {
	t.Helper()
	final, err := r.finalize(judgement)
	require.NoError(t, err)
	return final
}

func asJSON[T any](t *testing.T, value T) string {
	t.Helper()
	data, err := json.Marshal(value)
	require.NoError(t, err)
	return string(data)
}

func TestIdentifying(t *testing.T) {
	t.Parallel()
	r, judgement := speakers(), choosing("p1", pro, old)
	judgement.Specs = []evidence.Spec{{Title: "外形尺寸", Value: "Ø118 × 215 mm", Quote: evidence.Quote{PageID: "p1", Text: "118 × 118 × 215 mm"}}}
	before := asJSON(t, r.doc)
	final := r.final(t, judgement)

	assert.Equal(t, before, asJSON(t, r.doc), "collected evidence never changes")
	assert.Equal(t, "ref-40ece5312c4ecbf6-f481b9c45", final.ID)
	assert.Equal(t, "481b9c455f8e567624db5a3964bd322569a6a117bca85e400b8f4752b4bc897b", final.JudgementDigest)
	assert.Equal(t, planID, final.CollectedID)
	assert.Equal(t, evidence.StatusFinal, final.Status)
	assert.Equal(t, "小爱音箱 Pro", final.Items[1].Title)
	assert.Equal(t, &evidence.Verdict{Code: "closest", Basis: "选定为「小爱音箱 Pro」；实测高宽比 1.8188，规格 1.822，相差 0.2%"}, final.Items[1].Verdict)
	assert.Equal(t, &evidence.Verdict{Code: "ratio_mismatch", Basis: "实测高宽比 1.8188，规格 2.4045，相差 24.4%"}, final.Items[2].Verdict)
	assert.JSONEq(t, `{"status":"mismatch","measured":1.8188,"spec":2.4045,"relative_error":0.2436,"tolerance":0.1}`,
		asJSON(t, final.Identity.Candidates[1].RatioCheck))
	assert.Equal(t, evidence.Item{
		ID: "sp1", Kind: "spec", Title: "外形尺寸", Role: "Ø118 × 215 mm", Source: r.doc.Items[1].Source, Status: "ready",
	}, final.Items[3])
	assert.Equal(t, []evidence.SpecQuote{{ID: "sp1", Quote: judgement.Specs[0].Quote, Proof: final.SpecQuotes[0].Proof}}, final.SpecQuotes)
	assert.Nil(t, final.Identity.Conflict)
	assert.Empty(t, final.Unknowns)
}

func TestBorrowing(t *testing.T) {
	t.Parallel()
	r := collect().add(evidence.KindSimilar, "床头故事机 A").add(evidence.KindSimilar, "").add(evidence.KindTeardown, "拆解")
	r.doc.ID = "ref-c26edd6284aed5b5"
	borrow := evidence.Similar{ItemID: "p1", Decision: "borrow", Borrowed: "300 mL 声腔与 40 mm 全频喇叭", Why: "体积与床头摆放相近", NotCopied: "外观与按键布局"}
	final := r.final(t, evidence.Judgement{Similar: []evidence.Similar{borrow}})
	assert.Equal(t, "ref-c26edd6284aed5b5-f89f84f29", final.ID)
	assert.Equal(t, &evidence.Verdict{Code: "borrowed", Basis: "借用：300 mL 声腔与 40 mm 全频喇叭；原因：体积与床头摆放相近；不照搬：外观与按键布局"}, final.Items[1].Verdict)
	assert.Equal(t, []evidence.Similar{borrow}, final.Similar)
	assert.Nil(t, final.Identity)

	final = r.final(t, evidence.Judgement{
		Similar:  []evidence.Similar{{ItemID: "p1", Decision: "borrow", Borrowed: "声腔", Why: "相近"}, {ItemID: "p2", Decision: "skip", Why: "太大"}},
		Excluded: []evidence.Exclusion{{ItemID: "p3", Reason: "无关"}},
	})
	assert.Equal(t, "借用：声腔；原因：相近", final.Items[1].Verdict.Basis)
	assert.Equal(t, &evidence.Verdict{Code: "not_copied", Basis: "不借用；原因：太大"}, final.Items[2].Verdict)
	assert.Equal(t, &evidence.Verdict{Code: "excluded", Basis: "已排除：无关"}, final.Items[3].Verdict)
	assert.Equal(t, evidence.ItemExcluded, final.Items[3].Status)
}

func TestConflictsAndUnknowns(t *testing.T) {
	t.Parallel()
	unsized, twin := candidate("p2", "小米AI音箱", oldText, nil), candidate("p2", pro.Name, oldText, nil)
	third := candidate("p3", "Not in the quote", proText, pro.DimensionsMM)
	for name, c := range map[string]struct {
		judgement         evidence.Judgement
		conflict, unknown string
		second            *evidence.Verdict
	}{
		"the chosen one mismatches": {choosing("p2", pro, old), "所选型号「小米AI音箱」与参考图比例不符（实测 1.8188，规格 2.4045）", "",
			&evidence.Verdict{Code: "ratio_mismatch", Basis: "实测高宽比 1.8188，规格 2.4045，相差 24.4%"}},
		"the chosen one has no size": {choosing("p2", pro, unsized, third), "另有比例一致的候选：小爱音箱 Pro、Page p3", "型号比例未核对（no_dimensions）",
			&evidence.Verdict{Code: "closest", Basis: "选定为「小米AI音箱」；比例未核对（no_dimensions）"}},
		"the one that fits has its name": {choosing("p2", pro, twin), "", "型号比例未核对（no_dimensions）",
			&evidence.Verdict{Code: "closest", Basis: "选定为「Page p2」；比例未核对（no_dimensions）"}},
		"none is chosen":      {choosing("", pro, unsized), "另有比例一致的候选：小爱音箱 Pro", "No logo is visible", nil},
		"there are none":      {choosing(""), "", "No logo is visible", nil},
		"the chosen one fits": {choosing("p1", pro, unsized, third), "", "", nil},
	} {
		final := speakers().add(evidence.KindCandidate, proText).final(t, c.judgement)
		assert.Equal(t, evidence.OrNull(c.conflict), final.Identity.Conflict, name)
		assert.Equal(t, c.second, final.Items[2].Verdict, name)
		if c.unknown == "" {
			assert.Empty(t, final.Unknowns, name)
		} else {
			assert.Equal(t, []string{c.unknown}, final.Unknowns, name)
		}
	}
}

func TestRatioWithoutAMeasurement(t *testing.T) {
	t.Parallel()
	for _, photo := range []*evidence.Photo{nil, {Measurement: evidence.Measurement{Status: evidence.Unmeasured}}} {
		r := speakers()
		r.doc.UserImage = photo
		final := r.final(t, choosing("p1", pro, candidate("p2", "x", oldText, nil)))
		assert.JSONEq(t, `{"status":"unknown","reason":"no_measurement"}`, asJSON(t, final.Identity.Candidates[0].RatioCheck))
		assert.JSONEq(t, `{"status":"unknown","reason":"no_dimensions"}`, asJSON(t, final.Identity.Candidates[1].RatioCheck))
		assert.Equal(t, []string{"型号比例未核对（no_measurement）"}, final.Unknowns)
	}
}

func TestRatioTolerance(t *testing.T) {
	t.Parallel()
	for measured, basis := range map[float64]string{
		2.2:    "选定为「Page p1」；实测高宽比 2.2，规格 2，相差 10%",
		2.2002: "实测高宽比 2.2002，规格 2，相差 10%",
		1.8:    "选定为「Page p1」；实测高宽比 1.8，规格 2，相差 10%",
		2:      "选定为「Page p1」；实测高宽比 2，规格 2，相差 0%",
		2.029:  "选定为「Page p1」；实测高宽比 2.029，规格 2，相差 1.5%",
	} {
		r := collect("Size 100 x 200 mm")
		r.doc.UserImage.Measurement.AspectHOverW = measured
		assert.Equal(t, basis, r.final(t, sized("100 x 200 mm", 100, 200, 0)).Items[1].Verdict.Basis)
	}
}

func TestExtremeRatiosStayFinite(t *testing.T) {
	t.Parallel()
	r := collect("0.01 x 5000 mm")
	assert.InDelta(t, 18188, *r.final(t, sized("0.01 x 5000 mm", 5000, 0.01, 0)).Identity.Candidates[0].RatioCheck.RelativeError, 1)
	assert.Equal(t, []string{"identity.candidates[0].dimensions_mm.width"}, fields(r.failures(t, sized("0.01 x 5000 mm", 1e-320, 5000, 0))))
}

func TestNameInQuoteIgnoresCaseAndWidth(t *testing.T) {
	t.Parallel()
	final := speakers().final(t, choosing("p1", candidate("p1", "小爱音箱  ＰＲＯ", proText, nil), candidate("p2", "Mi Speaker", oldText, nil)))
	assert.True(t, final.Identity.Candidates[0].NameInQuote)
	assert.Equal(t, "小爱音箱  ＰＲＯ", final.Items[1].Title)
	assert.False(t, final.Identity.Candidates[1].NameInQuote)
	assert.Equal(t, "Page p2", final.Items[2].Title)
}

func TestASpecFromASnippetSaysSo(t *testing.T) {
	t.Parallel()
	r := speakers()
	r.doc.Items[1].TextSource = evidence.SearchSnippet
	assert.Equal(t, evidence.SearchSnippet, r.final(t, valued(proText, "215 mm")).Items[3].TextSource)
}

func TestEnglishWording(t *testing.T) {
	t.Parallel()
	r := collect("Pro 118 x 215 mm", "Mini 88 x 211.6 mm").add(evidence.KindSimilar, "x").add(evidence.KindSimilar, "x")
	r.doc.Locale = evidence.English
	fits := candidate("p1", "Pro", "Pro 118 x 215 mm", &evidence.Dimensions{Width: 118, Height: 215})
	judgement := choosing("p2", fits, candidate("p2", "Mini", "Mini 88 x 211.6 mm", nil))
	judgement.Similar = []evidence.Similar{{ItemID: "p3", Decision: "borrow", Borrowed: "the dial", Why: "easy at night", NotCopied: "the shape"}}
	judgement.Excluded = []evidence.Exclusion{{ItemID: "p4", Reason: "a toy"}}
	final := r.final(t, judgement)
	assert.Equal(t, "Identified as “Mini”. Ratio not checked (no_dimensions)", final.Items[2].Verdict.Basis)
	assert.Equal(t, "Borrowed: the dial; why: easy at night; not copied: the shape", final.Items[3].Verdict.Basis)
	assert.Equal(t, "Excluded: a toy", final.Items[4].Verdict.Basis)
	assert.Equal(t, "Other candidates have the photo's proportions: Pro", *final.Identity.Conflict)
	assert.Equal(t, []string{"The model's proportions were not checked (no_dimensions)"}, final.Unknowns)

	final = r.final(t, choosing("p2", candidate("p2", "Mini", "Mini 88 x 211.6 mm", &evidence.Dimensions{Width: 88, Height: 211.6})))
	assert.Equal(t, "Height over width is 1.8188 in the photo and 2.4045 as specified, 24.4% apart", final.Items[2].Verdict.Basis)
	assert.Equal(t, "The chosen model “Mini” does not have the photo's proportions (measured 1.8188, specified 2.4045)", *final.Identity.Conflict)
}
