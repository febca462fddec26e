package facts_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/facts"
	"example.com/refleet/tasks/evidence"
)

// table writes rows whose cells are parted by "|". The first is the header if it begins with "!".
func table(rows ...string) string {
	var markup strings.Builder
	for _, row := range rows {
		tag := "td"
		if rest, heads := strings.CutPrefix(row, "!"); heads {
			tag, row = "th", rest
		}
		fmt.Fprintf(&markup, "<tr><%[1]s>%[2]s</%[1]s></tr>", tag, strings.ReplaceAll(row, "|", fmt.Sprintf("</%[1]s><%[1]s>", tag)))
	}
	return "<table>" + markup.String() + "</table>"
}

var flasks = table("!Model|Size (W × H)|Weight", "TF 500|66 × 190 mm|260 g", "TF 750|72 × 215 mm|340 g")

func TestWhatAPageLists(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		title, body string
		want        []string
	}{
		"the product before its carton and its parts": {
			"Orla chair", table("Package size|60 × 55 × 90 cm", "Seat height|45 cm", "Weight|6.2 kg", "Size (W × D × H)|52 × 50 × 81 cm"),
			[]string{
				"product size Size (W × D × H) = 52 × 50 × 81 cm → w520 d500 h810", "product weight Weight = 6.2 kg",
				"part other Seat height = 45 cm", "package size Package size = 60 × 55 × 90 cm",
			},
		},
		"the title's model before the others": {
			"TF 750 flask", flasks,
			[]string{
				"product size [TF 750] Size (W × H) = 72 × 215 mm → w72 d0 h215", "product weight [TF 750] Weight = 340 g",
				"product size [TF 500] Size (W × H) = 66 × 190 mm → w66 d0 h190 (other)", "product weight [TF 500] Weight = 260 g (other)",
			},
		},
		"models in columns, with units in the headings": {
			"Lamps", table("!|Nook|Arc", "Height (cm)|31|48", "Width (cm)|12|20"),
			[]string{
				"product size [Nook] Height (cm) × Width (cm) = 31 cm × 12 cm → w120 d0 h310",
				"product size [Arc] Height (cm) × Width (cm) = 48 cm × 20 cm → w200 d0 h480",
			},
		},
		"a diameter is width and depth": {"Vase", "<p>Höhe: 21,5 cm<br>Durchmesser: 9 cm", []string{"product size Höhe × Durchmesser = 21,5 cm × 9 cm → w90 d90 h215"}},
		"axes that are not labelled":    {"音箱", "<p>产品尺寸：118×96×215mm", []string{"product size 产品尺寸 = 118×96×215mm → w118 d96 h215 (assumed)"}},
		"a height set apart":            {"Desk", "<p>Size: 120 x 60 cm, height 75 cm", []string{"product size Size = 120 x 60 cm, height 75 cm → w1200 d600 h750"}},
		"a depth is no width":           {"Hook", table("Depth|6 cm", "Height|12 cm"), []string{"product size Depth × Height = 6 cm × 12 cm"}},
		"larger than a candidate":       {"Shed", "<p>Size (W × H): 6.2 × 2.4 m", []string{"product size Size (W × H) = 6.2 × 2.4 m"}},
		"once, in whichever unit": {
			"Mug", "<p>Size (W × H): 80 × 95 mm<p>Dimensions (W × H): 8 × 9.5 cm", []string{"product size Size (W × H) = 80 × 95 mm → w80 d0 h95"},
		},
		"other measures with a label": {
			"Torch", "<p>Battery: 5000 mAh<p>Capacity: 0.5 l<p>Power: 15 W<p>SKU: VR4V1B<p>Discount: 10%<p>It shines for 200 m.",
			[]string{"product volume Capacity = 0.5 l", "product power Power = 15 W", "product other Battery = 5000 mAh"},
		},
		"a table of parts": {
			"Teardown", table("!Part|Measurement", "Mainboard|70 × 100 mm", "Radiator|70 × 40 mm"),
			[]string{"part size [Mainboard] Measurement = 70 × 100 mm", "part size [Radiator] Measurement = 70 × 40 mm"},
		},
		"a box in prose": {
			"Radio", `<p>8" W x 5" D x 4" H. Its box is 30 x 20 x 15 cm.`,
			[]string{`product size size = 8" W x 5" D x 4" H → w203.2 d127 h101.6`, "package size size = 30 x 20 x 15 cm"},
		},
		"not what is struck out": {"Mug", "<p>Weight: <s>410 g</s> 390 g", []string{"product weight Weight = 390 g"}},
		"not the products beside it": {
			"Rail", "<main><h1>Rail</h1><p>Size (W × H): 60 × 4 cm</main><aside><h2>You may also like</h2><p>Desk 105x50 cm<p>Size: 30 x 20 cm</aside>",
			[]string{"product size Size (W × H) = 60 × 4 cm → w600 d0 h40"},
		},
		"words and marks that are also units": {"News", table("Sign in|52", "他说“不”|2024", "小米集团|1810", `The "best" of|7`), nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			assert.Equal(t, c.want, briefs(collect(titled(c.title, c.body)).provenFacts(t)))
		})
	}
}

func TestAUnitThatOnlyAHeadingGivesIsFound(t *testing.T) {
	t.Parallel()
	for _, body := range []string{"<p>All sizes in mm<p>Width: 410<p>Height: 305", "<p>Breite in cm: 41<p>Höhe in cm: 30,5"} {
		list := collect(titled("Lamp", body)).provenFacts(t)
		require.Len(t, list, 1, body)
		assert.Equal(t, &evidence.Dimensions{Width: 410, Height: 305}, list[0].DimensionsMM)
	}
}

func TestADepthIsNeverListedAsTheHeight(t *testing.T) {
	t.Parallel()
	list := collect(titled("Wall clock", "<p>Diameter: 30 cm<p>Depth: 4 cm")).provenFacts(t)
	require.Len(t, list, 1)
	assert.Nil(t, list[0].DimensionsMM)
}

func TestARowLongerThanAQuote(t *testing.T) {
	t.Parallel()
	note := strings.Repeat("very long note ", 40)
	list := collect(titled("Flasks", table("!Model|Notes|Size (W × H)", "TF 500|"+note+"|66 × 190 mm", "TF 750|"+note+"|72 × 215 mm"))).provenFacts(t)
	require.Len(t, list, 2)
	assert.Equal(t, &evidence.Dimensions{Width: 72, Height: 215}, list[1].DimensionsMM)

	apart := collect(titled("Flask", table("Width|72 mm", "Notes|"+note, "Height|215 mm"))).provenFacts(t)
	assert.Equal(t, []string{"product size Width = 72 mm", "product size Height = 215 mm"}, briefs(apart))
}

func manySizes(count int) string {
	var rows []string
	for i := range count {
		rows = append(rows, fmt.Sprintf("KX %d|%d × %d × 30 mm", i+1, 100+i%900, 200+i/900))
	}
	return table(append([]string{"!Model|Size (W × H × D)"}, rows...)...)
}

func TestALongListIsCutAndSaysSo(t *testing.T) {
	t.Parallel()
	for count, partial := range map[int][]string{facts.MaxPerPage: nil, facts.MaxPerPage + 1: {"p1"}} {
		list := collect(titled("Catalogue", manySizes(count))).facts()
		assert.Len(t, list.Facts, facts.MaxPerPage)
		assert.Equal(t, partial, list.PartialPages)
	}
}

func TestANamePicksItsRowOfALongTable(t *testing.T) {
	t.Parallel()
	r := collect(titled("Catalogue", manySizes(2000)))
	fact := r.facts().Facts[0]
	judgement := r.claiming(fact)
	judgement.Identity.Candidates[0].Name = "Orla KX 1700"
	_, err := r.judge(judgement)
	assert.ErrorContains(t, err, "KX 1700")
}

func TestALabelledSizeIsFoundAtTheEndOfALongPage(t *testing.T) {
	t.Parallel()
	body := strings.Repeat("<p>Its 40 mm driver is loud, and plays for 12 hours.", 8000) + "<p>Dimensions (W × H): 72 × 215 mm"
	list := collect(titled("Speaker", body)).provenFacts(t)
	require.NotEmpty(t, list)
	assert.Equal(t, &evidence.Dimensions{Width: 72, Height: 215}, list[0].DimensionsMM)
}

func TestAPriceListIsCutAndHidesNoSize(t *testing.T) {
	t.Parallel()
	prices := "<table><tr><th>Code<th>Stock<th>Price" + strings.Repeat("<tr><td>10417<td>12<td>4.90", 2000) + "</table>"
	list := collect(titled("Lamp", prices+"<p>Dimensions: 12 x 30 cm")).facts()
	assert.Equal(t, []string{"product size Dimensions = 12 x 30 cm → w120 d0 h300 (assumed)"}, briefs(list.Facts))
	assert.Equal(t, []string{"p1"}, list.PartialPages)
}

func TestEveryFactOfJumbledTextPasses(t *testing.T) {
	t.Parallel()
	pieces := strings.Split("Size: |Height |Width: |Weight: |Package |尺寸：|高|12|7.5|1.600|0|½| mm| cm|\"| kg| W|mAh| × |x|-|(|)|\n|\t|, |~~|**|㎜|\u00ad|\ufeff|e\u0301|±|Pro |: ", "|")
	random, listed := rand.New(rand.NewPCG(14, 1)), 0
	for range 300 {
		var text strings.Builder
		for range 60 {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		listed += len(collect().add([]byte(text.String()), "text/plain; charset=utf-8").provenFacts(t))
	}
	assert.Greater(t, listed, 50)
}
