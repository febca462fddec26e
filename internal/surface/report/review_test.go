package report_test

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
	"example.com/refleet/tasks/evidence"
)

const green, amber, red = "rgb(23, 105, 63)", "rgb(134, 84, 0)", "rgb(179, 38, 30)"

// linking returns an English request that reads only links.
func linking(text string, links ...string) evidence.Request {
	request := fleet.Request(text)
	request.Locale, request.Links = evidence.English, links
	return request
}

func withPhoto(request evidence.Request, file []byte) evidence.Request {
	request.UserImage = &evidence.UserImage{MediaType: evidence.MediaTypePNG, PNG: file}
	return request
}

func TestTheChoiceStandsFirstAndSaysWhatWasChecked(t *testing.T) {
	t.Parallel()
	s := serve(t, fleet.Embedded(t)).work(t)
	b := openTab(t, s.url)
	const tall = "Tall Lamp Size (W × D × H): 100 × 100 × 300 mm"
	request := linking("a lamp", s.Web.Page("/a", "<title>Shop A</title><p>"+tall), s.Web.Page("/b", "<title>Shop B</title><p>"+tall))
	judge := func(id string, chosen *string, reason string) string {
		claim := &evidence.IdentityClaim{ChosenItemID: chosen, UnidentifiedReason: reason}
		for _, page := range []string{"p1", "p2"} {
			claim.Candidates = append(claim.Candidates, evidence.Candidate{
				ItemID: page, Name: "Tall Lamp", DimensionsMM: &evidence.Dimensions{Width: 100, Depth: 100, Height: 300}, Quote: evidence.Quote{PageID: page, Text: tall},
			})
		}
		return s.finalize(t, evidence.Judgement{EvidenceID: id, Identity: claim})
	}

	measured := s.collect(t, withPhoto(request, fakeweb.Picture())).ID
	for page, path := range map[string]string{"p1": "/a", "p2": "/b"} {
		b.visit(s.saved(t, judge(measured, &page, "")))
		assert.Equal(t, []string{"Chosen"}, b.texts(".ribbon"))
		assert.Contains(t, b.says(".card:first-child#"+page), "Chosen")
		assert.Contains(t, b.says("#choice"), "Its proportions do not match the photo's.")
		assert.Equal(t, s.Web.URL(path), evaluate[string](b, `document.querySelector("#choice .source a").href`))
		assert.Equal(t, red, b.style(".chosen", "borderTopColor"))
	}
	assert.Empty(t, evaluate[[]string](b, `[...document.querySelectorAll("a[href^='#']")].map(a => a.hash).filter(hash => !document.querySelector(hash))`))

	b.visit(s.url + "/jobs/" + judge(s.collect(t, request).ID, new("p2"), ""))
	assert.Equal(t, amber, b.style(".chosen .verdict code", "color"))
	assert.Equal(t, "closest Chosen, but not checked against a photo Identified as “Tall Lamp”. Ratio not checked (no_measurement) There is no measured photo.", b.says(".chosen .verdict"))

	b.visit(s.url + "/jobs/" + judge(measured, nil, "Both are too tall."))
	assert.Equal(t, "Nothing was chosen The agent's reason: Both are too tall.", b.says("#choice"))
	assert.Empty(t, b.texts(".ribbon"))

	fitting := s.collect(t, withPhoto(linking("a box", s.Web.Page("/c", "<p>Box "+fakeweb.Size)), fakeweb.Picture())).ID
	b.visit(s.url + "/jobs/" + s.finalize(t, evidence.Judgement{EvidenceID: fitting, Identity: &evidence.IdentityClaim{ChosenItemID: new("p1"), Candidates: []evidence.Candidate{
		{ItemID: "p1", Name: "Box", DimensionsMM: &evidence.Dimensions{Width: 100, Height: 150}, Quote: evidence.Quote{PageID: "p1", Text: "Box " + fakeweb.Size}},
	}}}))
	assert.Equal(t, green, b.style(".chosen .verdict code", "color"))
}

func TestThePageOpensOnTheJudgementLastSubmitted(t *testing.T) {
	t.Parallel()
	fleet.InBothModes(t, func(t *testing.T, f *fleet.Fleet) {
		s := serve(t, f).work(t)
		b := openTab(t, s.url)
		id := s.collect(t, linking("a lamp")).ID
		judge := func(reason string) string {
			final := s.finalize(t, evidence.Judgement{EvidenceID: id, Identity: &evidence.IdentityClaim{Candidates: []evidence.Candidate{}, UnidentifiedReason: reason}})
			b.visit(s.url + "/jobs/" + id)
			assert.Equal(t, final, b.says("#summary code"))
			return final
		}
		first, second := judge("A"), judge("B")
		assert.Equal(t, first, judge("A"))
		assert.Equal(t, []string{"Judgement 1 · latest", "Judgement 2"}, b.texts(".tabs span"))
		history, err := s.History(t.Context(), id)
		require.NoError(t, err)
		assert.Equal(t, []string{history[0].FirstAt.String(), history[0].LastAt.String()}, evaluate[[]string](b, `[...document.querySelectorAll("#judged time")].map(t => t.dateTime)`))
		assert.Empty(t, b.texts("#later"))

		b.visit(s.saved(t, second))
		assert.Regexp(t, "^This is not the latest judgement.*"+first, b.says("#later"))
		finals, err := s.Finals(t.Context(), id)
		require.NoError(t, err)
		assert.Equal(t, []string{second, first}, finals)
	})
}

func TestAReportReadsWellOnPaperAndInItsReadersLanguage(t *testing.T) {
	t.Parallel()
	s := serve(t, fleet.Embedded(t)).work(t)
	b := openTab(t, s.url)
	name := strings.Repeat("Stainless steel kettle ", 9)
	request := linking("a kettle", s.Web.Page("/long", "<title>"+name+"1.5 l</title><p>"+strings.Repeat("It boils. ", 200)), s.Web.Page("/short", "<title>"+name+"1.7 l</title><p>It boils."))
	request.Plan = fleet.Request("", "kettle").Plan
	id := s.collect(t, request).ID

	b.visit(s.url + "/jobs/" + id + "?lang=zh")
	assert.Contains(t, s.get(t, evaluate[string](b, `document.querySelector("a[download]").getAttribute("href")`)).body, `<html lang="zh-Hans">`)
	assert.Equal(t, http.StatusBadRequest, s.get(t, "/v1/jobs/"+id+"/report?lang=fr").status)

	b.visit(s.saved(t, id))
	for card, end := range map[string]string{"#p1": "1.5 l", "#p2": "1.7 l"} {
		assert.Regexp(t, "^Stainless.*….*"+end+"$", b.says(card+" h3"))
		assert.True(t, evaluate[bool](b, "(h => h.scrollHeight <= h.clientHeight + 1)(document.querySelector('"+card+" h3'))"))
	}
	const unseen = `[...document.querySelectorAll("details > :not(summary)")].filter(e => !e.checkVisibility() || e.scrollHeight > e.clientHeight + 1).length`
	assert.NotZero(t, evaluate[int](b, unseen))
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	require.NoError(t, err)
	assert.Zero(t, evaluate[int](b, unseen))
	assert.Contains(t, evaluate[string](b, `getComputedStyle(document.querySelector("#p1 .source a"), "::after").content`), s.Web.URL("/long"))
	assert.Equal(t, "avoid block", b.style("#evidence h2", "breakAfter")+" "+b.style(".cards", "display"))
	assert.Contains(t, b.says("#p1"), "… This is only its start. For all of it: enqueue text "+id+" p1")
	assert.NotContains(t, b.says("#p2"), "only its start")
}

func TestPicturesAreSeenAndTellNothingElse(t *testing.T) {
	t.Parallel()
	s := serve(t, fleet.Embedded(t)).work(t)
	b := openTab(t, s.url)
	white := image.NewPaletted(image.Rect(0, 0, 240, 240), color.Palette{color.Transparent, color.White})
	draw.Draw(white, image.Rect(60, 60, 180, 180), image.White, image.Point{}, draw.Src)
	var plain bytes.Buffer
	require.NoError(t, png.Encode(&plain, white))
	tagged := fakeweb.WithLocation(plain.Bytes())
	doc := s.collect(t, withPhoto(linking("a white lamp", s.Web.URL(fakeweb.ProductPath("lamp", 1))), tagged))
	require.NoError(t, os.Remove(s.stored(doc.Items[1].Image.BlobRef)))
	assert.Equal(t, string(tagged), s.get(t, "/v1/blobs/"+doc.UserImage.BlobRef).body, "ids depend on the stored bytes")
	assert.Equal(t, http.StatusNotFound, s.get(t, "/pictures/"+*doc.Pages[0].TextBlobRef).status)

	for _, address := range []string{s.url + "/jobs/" + doc.ID, s.saved(t, doc.ID)} {
		b.visit(address)
		assert.Equal(t, "The store has lost this picture.", b.says("#p1 .picture"))
		sources := evaluate[[]string](b, `[...document.images].map(i => i.getAttribute("src"))`)
		require.Len(t, sources, 1)
		if strings.HasPrefix(sources[0], "/") {
			assert.Equal(t, plain.String(), s.get(t, sources[0]).body)
		} else {
			assert.Equal(t, "data:image/png;base64,"+base64.StdEncoding.EncodeToString(plain.Bytes()), sources[0])
		}

		shot, err := chromedp.Run(b.ctx, chromedp.Screenshot(chromedp.CSS(".photo img")))
		require.NoError(t, err)
		seen, err := png.Decode(bytes.NewReader(shot))
		require.NoError(t, err)
		lightness := func(x, y int) uint8 { return color.GrayModel.Convert(seen.At(x, y)).(color.Gray).Y }
		assert.Greater(t, lightness(120, 120)-lightness(20, 20), uint8(40), "a white product stands out from its ground")
	}
}
