package report_test

import (
	"encoding/base64"
	"html"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/surface/report"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

func TestAJobsPage(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		s := serve(t, f).work(t)
		other := s.finalize(t, evidence.Judgement{EvidenceID: s.collect(t, fleet.Request("another plan")).ID})
		final, err := s.Evidence(t.Context(), s.judgeInChinese(t))
		require.NoError(t, err)
		onBoard, file := s.get(t, "/jobs/"+final.CollectedID).body, s.report(t, final.ID)
		for _, page := range []string{onBoard, file} {
			assert.Equal(t, []string{"p1", "sp1", "p2"}, all(`<article id="(\w+)"`, page))
			assert.Equal(t, []string{final.Items[1].Verdict.Basis}, all(`class="verdict"><code>ratio_mismatch</code>\s*<strong>.*?</strong>\s*<span[^>]*>(.*?)<`, page))
			assert.Equal(t, []string{*final.Identity.Conflict}, all(`id="conflict"[^>]*>(.*?)<`, page))
			assert.Equal(t, final.Unknowns, all(`<li class="notice"><span[^>]*>(.*?)<`, page))
			assert.Equal(t, []string{"云雀音箱 Pro", "尺寸", "８８ ｍｍ × 88 mm × 211.6 mm", "重量", "630 克"},
				all(`(?s)<mark>(.*?)</mark>`, strings.NewReplacer("<b>", "", "</b>", "").Replace(page)), "as the page spells them")
			assert.Contains(t, page, `<rect x="40" y="30" width="120" height="180"/>`)
			assert.Contains(t, page, "只有正对拍摄时")
			cards := all(`(?s)<article(.*?)</article>`, page)
			assert.Regexp(t, `(?s)<img .*href="`+final.Items[1].Source.URL+`"`, cards[0], "a picture has its source")
			assert.NotContains(t, cards[0], "仅搜索摘要")
			assert.Regexp(t, `(?s)页面未能读取.*仅搜索摘要`, cards[2])
			assert.Equal(t, []string{"search", "page", "image", "page failed", "search failed"}, all(`<rect class="(.*?)"`, page))
			assert.NotRegexp(t, `0x[0-9a-f]{9}|ZgotmplZ|&lt;\*?evidence\.`, strings.Join(all(`>([^<]*)<`, page), ""), "no value is printed raw")
		}
		picture := "data:image/png;base64," + base64.StdEncoding.EncodeToString(fakeweb.Picture())
		assert.Equal(t, []string{"data:,", picture, picture}, all(`(?:src|<link[^>]* href)="(.*?)"`, file))
		assert.NotRegexp(t, `<script|<form|<button|href="/`, file)

		assert.NotContains(t, s.get(t, "/jobs/"+final.CollectedID+"?view=collected").body, `class="verdict"`)
		collected := s.report(t, document.IDPrefix+final.CollectedID)
		assert.NotContains(t, collected, `class="verdict"`)
		assert.Contains(t, collected, final.ID)

		newer := s.finalize(t, evidence.Judgement{EvidenceID: final.CollectedID, Excluded: []evidence.Exclusion{{ItemID: "p1", Reason: "太高"}}})
		for id, want := range map[string][]string{final.CollectedID: {final.ID, newer}, newer: {final.ID, newer}, other: {other}, "ref-0000000000000000": {}} {
			finals, err := s.Finals(t.Context(), id)
			require.NoError(t, err)
			assert.Equal(t, want, finals)
		}
		assert.Contains(t, s.get(t, "/jobs/"+final.CollectedID).body, "已排除：太高")
		assert.NotContains(t, s.get(t, "/jobs/"+final.ID).body, "已排除：太高")
	})
}

func TestWhatTheStoreHasLostIsSaid(t *testing.T) {
	t.Parallel()
	s := serve(t, fleet.Embedded(t)).work(t)
	final, err := s.Evidence(t.Context(), s.judgeInChinese(t))
	require.NoError(t, err)
	require.NoError(t, os.Remove(s.stored(final.UserImage.BlobRef)))
	require.NoError(t, os.WriteFile(s.stored(*final.Pages[0].TextBlobRef), []byte(`{"text":"重量 630 克"}`), 0o600))
	file := s.report(t, final.ID)
	assert.Contains(t, file, "存储中已找不到这张图片")
	assert.Contains(t, file, "存储中已找不到该页面的文本")
	assert.NotContains(t, file, "<mark>", "altered text proves nothing")

	// A folder in a blob's place cannot be read at all, which is an outage.
	require.NoError(t, os.Mkdir(s.stored(final.UserImage.BlobRef), 0o700))
	for id, code := range map[string]evidence.Code{final.ID: evidence.CodeHost, "ref-0000000000000000": evidence.CodeNotFound, "lamp": evidence.CodeValidation} {
		var out strings.Builder
		assert.Equal(t, code, evidence.CodeOf(report.Write(t.Context(), s.Client, id, "", &out)))
		assert.Empty(t, out.String())
	}

	require.NoError(t, os.WriteFile(s.stored("evidence/"+final.CollectedID), []byte("{"), 0o600))
	page := s.get(t, "/jobs/"+final.CollectedID+"?view=collected")
	assert.Equal(t, http.StatusOK, page.status)
	assert.Contains(t, page.body, "it is damaged")
	assert.Equal(t, []string{"retry"}, offered(page, final.CollectedID))
}

func TestALongRequestIsShownWhole(t *testing.T) {
	t.Parallel()
	s := serve(t, fleet.Embedded(t)).work(t)
	fits := strings.Repeat("灯", 140)
	for text, want := range map[string][]string{fits: {fits}, fits + "罩": {strings.Repeat("灯", 93) + "…" + strings.Repeat("灯", 45) + "罩", fits + "罩"}} {
		page := html.UnescapeString(s.report(t, s.collect(t, fleet.Request(text)).ID))
		assert.Equal(t, want, all(`(?:<h1|class="request")[^>]*>(.*?)<`, page))
	}
}
