package recheck_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/read/page"
	"example.com/refleet/internal/rules/judge"
	"example.com/refleet/internal/rules/recheck"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/internal/rules/sheet"
	"example.com/refleet/internal/testkit"
	"example.com/refleet/tasks/evidence"
)

// read takes HTML, in which a line with bars is a table's row. It has the title "Verrin Orb" unless it gives one.
func read(markup string) shape.Page {
	var body strings.Builder
	if !strings.Contains(markup, "<title>") {
		body.WriteString("<title>Verrin Orb</title>")
	}
	for line := range strings.Lines(markup) {
		if line = strings.TrimSpace(line); strings.Contains(line, " | ") && !strings.Contains(line, "<") {
			line = "<table><tr><td>" + strings.ReplaceAll(line, " | ", "<td>") + "</table>"
		} else if !strings.HasPrefix(line, "<") {
			line = "<p>" + line + "</p>"
		}
		body.WriteString(line)
	}
	return readHTML(strings.ReplaceAll(body.String(), "</table><table>", ""))
}

func readHTML(markup string) shape.Page {
	doc := page.Read(page.Source{Body: []byte(markup), ContentType: "text/html; charset=utf-8", URL: &url.URL{Scheme: "https", Host: "shop.example"}})
	return shape.Page{Text: doc.Text, Shape: doc.Shape}
}

// flat is a page as the first format has it: spaces between cells, and no shape but its title.
func flat(saved shape.Page) shape.Page {
	return shape.Page{Text: strings.ReplaceAll(saved.Text, "\t", " "), Shape: shape.Shape{Headings: saved.Shape.Headings[:1]}}
}

func sized(name, quote string, size evidence.Dimensions) evidence.Judgement {
	return evidence.Judgement{Identity: &evidence.IdentityClaim{Candidates: []evidence.Candidate{
		{Name: name, DimensionsMM: evidence.OrNull(size), Quote: evidence.Quote{Text: quote}},
	}}}
}

func valued(title, value, quote string) evidence.Judgement {
	return evidence.Judgement{Specs: []evidence.Spec{{Title: title, Value: value, Quote: evidence.Quote{Text: quote}}}}
}

func check(judgement evidence.Judgement, source evidence.TextSource, then, now shape.Page) evidence.Rechecked {
	return recheck.Claims(&judgement)[0].Check(recheck.NewPage(evidence.Page{TextSource: source}, then), recheck.NewPage(evidence.Page{ID: "p1"}, now))
}

func brief(result evidence.Rechecked) string {
	return strings.TrimSpace(cmp.Or(string(result.Change), string(result.Reason), string(result.Status)) + " " + result.Now)
}

const models = "Model | Orb | Orb Max\nWeight | 640 g | 910 g\nSize (W × H) | 92 × 141 mm | 120 × 180 mm\nFinish | linen | steel"

var orb = evidence.Dimensions{Width: 92, Depth: 92, Height: 141}

// Each saved page is followed by what it may become, and what must then be said.
var scenes = map[string]struct {
	then  string
	claim evidence.Judgement
	now   map[string]string
}{
	"a size": {"Size (W × D × H) | 92 × 92 × 141 mm\nWeight | 640 g", sized("Verrin Orb", "Size (W × D × H) 92 × 92 × 141 mm", orb), map[string]string{
		"Sale ends soon!\nColour | grey\nSize (W × D × H) | 92 × 92 × 141 mm":             "holds",
		"The Orb measures 9.2 x 9.2 x 14.1 cm, and fits any shelf.":                       "holds",
		"Height | 141 mm\nWidth | 92 mm\nDepth | 92 mm":                                   "holds",
		"Dimensions: 92 x 92 mm, height 141 mm":                                           "holds",
		"Package size | 120 × 120 × 190 mm\nDimensions (H × W × D) | 141 × 92 × 92 mm":    "holds",
		"Model | Orb Max | Orb\nSize (W × D × H) | 120 × 120 × 180 mm | 92 × 92 × 141 mm": "holds",
		"<title>Buy the Verrin Orb speaker - Hearth Shop</title>\nSize: 92 × 92 × 141 mm": "holds",

		"Size (W × D × H) | 92 × 92 × 150 mm\nWeight | 640 g":                              "value 92 × 92 × 150 mm",
		"Size (W × D × H) | 92 × 99 × 141 mm\nWeight | 640 g":                              "value 92 × 99 × 141 mm",
		"Size (H × W × D) | 92 × 92 × 141 mm\nWeight | 640 g":                              "value 92 × 92 × 141 mm",
		"Size (W × D × H) | 80 × 80 × 130 mm\nPackage size (W × D × H) | 92 × 92 × 141 mm": "value 80 × 80 × 130 mm",
		"Model | Orb | Orb Max\nSize (W × D × H) | 80 × 80 × 130 mm | 92 × 92 × 141 mm":    "value 80 × 80 × 130 mm",
		"Size (W × D × H): <s>92 × 92 × 141 mm</s> 92 × 92 × 150 mm":                       "value 92 × 92 × 150 mm",
		"It now measures 92 × 92 × 150 mm. The previous one measured 92 × 92 × 141 mm.":    "value 92 × 92 × 150 mm",
		"Width | 92 mm\nDepth | 92 mm\nHeight | 150 mm":                                    "value width 92 mm, depth 92 mm, height 150 mm",
		`<script type="application/ld+json">{"@type":"Product","name":"Verrin Orb","size":"92 × 92 × 141 mm"}</script>` +
			"\nSize: 92 × 92 × 150 mm": "value 92 × 92 × 150 mm",

		"Package size (W × D × H) | 92 × 92 × 141 mm\nWeight | 640 g":                        "reassigned",
		"<h2>Packaging</h2>\nSize (W × D × H) | 92 × 92 × 141 mm\nWeight | 640 g":            "reassigned",
		"Model | Orb Max | Orb Pro\nSize (W × D × H) | 92 × 92 × 141 mm | 99 × 99 × 199 mm":  "reassigned",
		"Weight | 640 g\nCable length | 141 cm":                                              "gone",
		"<title>Verrin Spindle</title>\nSize (W × D × H) | 92 × 92 × 141 mm\nWeight | 640 g": "other_product Verrin Spindle",
		"<title>Verrin Orb 2</title>\nSize (W × D × H) | 92 × 92 × 141 mm\nWeight | 640 g":   "other_product Verrin Orb 2",
	}},
	"a weight": {"Weight | 640 g\nMax load | 2 kg", valued("Weight", "640 g", "Weight 640 g"), map[string]string{
		"Net weight: 0.64 kg":                             "holds",
		"This little speaker weighs just 640 grams.":      "holds",
		"It tips the scales at 640 g, so take it along.":  "holds",
		"Shipping weight | 900 g\nItem weight | 640 g":    "holds",
		"<h3>Weight</h3>\n640 g":                          "holds",
		"Model | Orb Max | Orb\nWeight | 910 g | 640 g":   "holds",
		"Weight | 700 g\nMax load | 640 g":                "value 700 g",
		"It weighs 640 g.\nWeight | 700 g\nColour | grey": "value 700 g",
		"Weight (g) | 700\nColour | grey":                 "value 700 g",
		"Model | Orb Max | Orb\nWeight | 640 g | 500 g":   "value 500 g",
		"Shipping weight | 640 g\nMax load | 2 kg":        "reassigned",
		"Max load | 640 g\nColour | grey":                 "reassigned",
		"Stand weight: 640 g":                             "reassigned",
		"The hook supports up to 640 g.":                  "reassigned",
		"The remote alone weighs 640 g.":                  "reassigned",
		"Max load | 2 kg\nColour | grey":                  "gone",
		"<title>Kestrel Lamp</title>\nWeight: 640 g":      "other_product Kestrel Lamp",
	}},
	"hours": {"Battery life: 11 hours\nCharging time: 3 hours", valued("Battery life", "11 h", "Battery life: 11 hours"), map[string]string{
		"Enjoy up to 11 hours of playback per charge.":       "holds",
		"Playtime | 11 h\nCharging | 2 h":                    "holds",
		"The battery lasts 11 hours and charges in 3 hours.": "holds",
		"Battery life: 3 hours\nCharging time: 11 hours":     "value 3 h",
		"Charging time: 11 hours":                            "reassigned",
		"The battery charges in 11 hours.":                   "reassigned",
		"Sleep timer: 11 hours":                              "reassigned",
		"Charging time: 3 hours":                             "gone",
	}},
	"a part in prose": {"Four screws free a 48 mm full-range driver.", valued("Driver", "48 mm", "a 48 mm full-range driver"), map[string]string{
		"Driver size | 48 mm\nHeight | 141 mm":                            "holds",
		"Behind the cloth sits a driver of 48 mm.":                        "holds",
		"Four screws free a 52 mm full-range driver and a 48 mm tweeter.": "value 52 mm",
		"Inside is a 48 mm tweeter.":                                      "reassigned",
	}},
	"one side": {"Width | 92 mm\nHeight | 141 mm", valued("Height", "141 mm", "Height 141 mm"), map[string]string{
		"Size (W × H): 99 × 141 mm":        "holds",
		"Width | 141 mm\nHeight | 92 mm":   "value 92 mm",
		"Seat height: 141 mm\nWidth: 9 cm": "reassigned",
	}},
	"a bare number": {"Connects by Bluetooth 5.3 or by cable.", valued("Radio", "Bluetooth 5.3", "by Bluetooth 5.3 or"), map[string]string{
		"Rated 5.3 by 12 owners\nBluetooth | 5.3\nPorts | 2":             "holds",
		"Rated 5.3 by 12 owners\nConnects by Bluetooth 5.4 or by cable.": "value 5.4",
	}},
	"words beside a number": {"Shell: aluminium, 2 mm", valued("Shell", "aluminium, 2 mm", "Shell: aluminium, 2 mm"), map[string]string{
		"New!\nShell: aluminium, 2 mm": "holds",
		"Shell: plastic, 2 mm":         "value Shell: plastic, 2 mm",
	}},
	"words": {"Body material | aluminium\nStand material | oak", valued("Body", "aluminium", "Body material aluminium"), map[string]string{
		"The body is milled from aluminium.":                  "holds",
		"Material: brushed aluminium":                         "holds",
		"Body material | plastic\nStand material | aluminium": "value plastic",
		"Stand material | aluminium\nColour | grey":           "reassigned",
		"Colour | grey\nWeight | 640 g":                       "gone",
	}},
	"a denial": {"The Orb is waterproof.", valued("Sealing", "waterproof", "The Orb is waterproof"), map[string]string{
		"Waterproof and light, it goes anywhere.": "holds",
		"The Orb is not waterproof.":              "value The Orb is not waterproof",
	}},
	"a column": {models, valued("Weight", "910 g", "Weight 640 g 910 g"), map[string]string{
		"Model | Orb Max | Orb Mini | Orb\nWeight | 910 g | 300 g | 650 g":      "holds",
		"Model | Weight | Power\nOrb | 640 g | 5 W\nOrb Max | 910 g | 9 W":      "holds",
		"Model | Orb Max | Orb\nWeight | 640 g | 910 g\nFinish | linen | steel": "value 640 g",
	}},
	"sections": {"<h2>Speaker</h2>\nPower: 9 W\n<h2>Night light</h2>\nPower: 2 W", valued("Light", "2 W", "Power: 2 W"), map[string]string{
		"<h2>Night light</h2>\nPower: 2 W\n<h2>Speaker</h2>\nPower: 12 W": "holds",
		"<h2>Speaker</h2>\nPower: 2 W\n<h2>Night light</h2>\nPower: 1 W":  "value 1 W",
	}},
	"Chinese": {"<title>青禾台灯 Q2</title>\n净重：0.8千克\n续航时间：8小时", valued("净重", "0.8千克", "净重：0.8千克"), map[string]string{
		"<title>青禾台灯 Q2 官方旗舰店</title>\n产品重量 | 800克\n颜色 | 白": "holds",
		"<title>青禾台灯 Q2</title>\n净重：0.9千克\n毛重：0.8千克":        "value 0.9千克",
		"<title>青禾台灯 Q2</title>\n包装重量：0.8千克":                "reassigned",
		"<title>青禾台灯 Q3</title>\n净重：0.8千克":                  "other_product 青禾台灯 Q3",
	}},
	"only a name": {"Meet the Verrin Orb, our smallest.", sized("Verrin Orb", "Meet the Verrin Orb", evidence.Dimensions{}), map[string]string{
		"A small speaker with a big sound.":                          "holds",
		"<title>Verrin Spindle</title>\nIt succeeds the Verrin Orb.": "other_product Verrin Spindle",
	}},
}

func TestAClaimIsFollowedByItsRoleAndNotByItsWordsOrItsNumber(t *testing.T) {
	t.Parallel()
	for name, scene := range scenes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			then := read(scene.then)
			for markup, want := range scene.now {
				now := read(markup)
				result := check(scene.claim, "", then, now)
				assert.Equal(t, want, brief(result), markup)
				if name != "sections" { // Their headings were not saved.
					assert.Equal(t, want, brief(check(scene.claim, "", flat(then), now)), "saved without a shape: %s", markup)
				}
				if want != "gone" && assert.NotNil(t, result.Quote, markup) {
					assert.NotNil(t, judge.NewPage(now).ProveCandidate(evidence.Candidate{Quote: *result.Quote}), "%q is no quote", result.Quote.Text)
				}
			}
			assert.Equal(t, "holds", brief(check(scene.claim, "", flat(then), then)))
		})
	}
}

func TestAChangedSizeIsGivenAsDimensions(t *testing.T) {
	t.Parallel()
	claim, then := sized("Verrin Orb", "92 x 80 x 141 mm", evidence.Dimensions{Width: 80, Depth: 92, Height: 141}), read("It measures 92 x 80 x 141 mm.")
	for markup, want := range map[string]*evidence.Dimensions{
		"It measures 9.5 x 8.2 x 15 cm.":         {Width: 82, Depth: 95, Height: 150},
		"Size (H × W × D): 150 × 82 × 95 mm":     {Width: 82, Depth: 95, Height: 150},
		"It measures 82 x 150 mm, give or take.": nil,
	} {
		result := check(claim, "", then, read(markup))
		assert.Equal(t, evidence.ClaimChanged, result.Status, markup)
		assert.Equal(t, want, result.DimensionsMM, markup)
		assert.Equal(t, "80 × 92 × 141 mm (W × D × H)", result.Was)
	}
}

func TestAClaimOnASnippetIsNeverSaidToHaveLeftAPageThatWasNotSeen(t *testing.T) {
	t.Parallel()
	claim, snippet := sized("Verrin Orb", "92 × 92 × 141 mm", orb), shape.Page{Text: "Verrin Orb speaker … size 92 × 92 × 141 mm … in stock"}
	for markup, want := range map[string]string{
		"Dimensions: 92 × 92 × 141 mm":                              "holds",
		"Dimensions: 92 × 92 × 150 mm":                              "value 92 × 92 × 150 mm",
		"Choose a colour to see the details.":                       "only_in_snippet",
		"<title>Kestrel Lamp</title>\nDimensions: 92 × 92 × 141 mm": "only_in_snippet",
	} {
		result := check(claim, evidence.SearchSnippet, snippet, read(markup))
		assert.Equal(t, want, brief(result), markup)
		assert.True(t, result.OnSnippet)
	}
}

func TestAClaimIsFollowedPastMoreMentionsThanAreWeighed(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	spares := strings.Repeat("Spare stand weight: 75 g. Stand finish: oak\n", 2001) + "\nVerrin Orb\n"
	then := shape.Page{Text: spares + "Net weight: 640 g\nBody finish: linen"}
	weight, finish := valued("Weight", "640 g", "Net weight: 640 g"), valued("Finish", "linen", "Body finish: linen")
	for now, want := range map[string][2]string{
		"Net weight: 640 g\nBody finish: linen\nOn sale": {"holds", "holds"},
		"Net weight: 655 g\nBody finish: steel":          {"value 655 g", "value steel"},
	} {
		now := shape.Page{Text: spares + now}
		assert.Equal(t, want, [2]string{brief(check(weight, "", then, now)), brief(check(finish, "", then, now))})
	}
}

func TestWhatTheFirstRulesLetThrough(t *testing.T) {
	t.Parallel()
	now := read("Size (W × D × H): 92 × 92 × 141 mm\nPackage size: 120 × 120 × 190 mm\nPlays for 11 hours")
	carton := sized("Verrin Orb", "Package size: 120 × 120 × 190 mm", evidence.Dimensions{Width: 120, Height: 190})
	assert.Equal(t, "misread 92 × 92 × 141 mm", brief(check(carton, "", flat(now), now)), "the package's size was never the product's")
	embellished := valued("Battery", "a generous 11 hours", "Plays for 11 hours")
	assert.Equal(t, "holds", brief(check(embellished, "", flat(now), read("Sale!\nPlays for 11 hours"))))
	assert.Equal(t, "value 9 h", brief(check(embellished, "", flat(now), read("Plays for 9 hours"))))
}

// Each real size is rechecked among other text, and with its numbers changed. Run it with -v for the figures.
func TestTheSizeCases(t *testing.T) {
	t.Parallel()
	data, err := os.ReadFile(testkit.Corpus(t, "..", "cases", "sizes.jsonl"))
	if os.IsNotExist(err) {
		testkit.Missing(t, "the size cases, beside the corpus")
	}
	require.NoError(t, err)
	cases, wrong := 0, map[string][]string{}
	for line := range bytes.Lines(data) {
		var c struct {
			ID, Lang, Name, HTML string
			True                 evidence.Dimensions
		}
		require.NoError(t, json.Unmarshal(line, &c))
		around := func(before, after string) shape.Page {
			return readHTML(fmt.Sprintf(`<html lang="%s"><title>%s</title><body>%s%s%s`, c.Lang, html.EscapeString(c.Name), before, c.HTML, after))
		}
		then := around("", "")
		claim := sized(c.Name, strings.TrimPrefix(then.Text, c.Name), c.True)
		grounds := judge.NewPage(then).At(judge.CandidateClaim(claim.Identity.Candidates[0]), sheet.Span{End: len(then.Text)})
		if !grounds.Proven {
			continue
		}
		place, edited := grounds.Figures[0].In.Size.Span(), shape.Page{Text: then.Text, Shape: then.Shape}
		for _, figure := range grounds.Figures {
			place = place.Join(figure.In.Size.Span())
		}
		claim.Identity.Candidates[0].Quote.Text = then.Text[place.Start:place.End]
		if judge.NewPage(then).ProveCandidate(claim.Identity.Candidates[0]) == nil {
			continue
		}
		cases++
		for st := range judge.NewPage(then).Sheet.Statements(place) { // One digit of each number, so that the shape still fits.
			for _, q := range st.Quantities {
				if at := q.NumberAt.Start; st.Size != nil && then.Text[at] >= '0' && then.Text[at] <= '9' {
					edited.Text = edited.Text[:at] + string('1'+(then.Text[at]-'0'+3)%9) + edited.Text[at+1:]
				}
			}
		}
		moved := around("<p>Free delivery on orders over 2 kg.</p>", "<h2>Shipping</h2><p>Package size: 310 x 270 x 455 mm</p>")
		for kind, right := range map[string]bool{
			"false alarm":                  check(claim, "", then, moved).Status == evidence.ClaimHolds,
			"false alarm, without a shape": check(claim, "", flat(then), moved).Status == evidence.ClaimHolds,
			"missed change":                check(claim, "", then, edited).Status == evidence.ClaimChanged,
		} {
			if !right {
				wrong[kind] = append(wrong[kind], c.ID)
			}
		}
	}
	t.Logf("of %d sizes: %v", cases, wrong)
	assert.Greater(t, cases, 250)
	assert.Empty(t, wrong)
}
