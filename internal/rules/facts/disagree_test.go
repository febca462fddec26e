package facts_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/tasks/evidence"
)

func TestWhichValuesDisagree(t *testing.T) {
	t.Parallel()
	for pair, want := range map[[2]string]bool{
		{"Size (W × H): 72 × 215 mm", "Size (W × H): 72 × 225 mm"}:           true,
		{"Size (W × H): 72 × 215 mm", "Size (W × H): 215 × 72 mm"}:           true,
		{"Size: 72 × 72 × 215 mm", "Height: 230 mm"}:                         true,
		{"Size: 72 × 215 mm", "尺寸：72×235mm"}:                                 true,
		{"Weight: 340 g", "Gewicht: 0,41 kg"}:                                true,
		{"Capacity: 750 ml", "Capacity: 0.9 l"}:                              true,
		{"Size (W × H): 72 × 215 mm", "Size (W × H): 2.8 × 8.5 in"}:          false,
		{"Size (W × H): 72.4 × 211.6 mm", "Size (W × H): 7.2 × 21 cm"}:       false,
		{"Size: 60 × 72 × 215 mm", "Size (H × W × D): 215 × 72 × 60 mm"}:     false,
		{"Size (W × H): 72 × 215 mm", "Size (W × D): 72 × 60 mm"}:            false,
		{"Size (W × H): 72 × 215 mm", "Package size (W × H): 90 × 250 mm"}:   false,
		{"Size (W × H): 72 × 215 mm", "Folded size (W × H): 72 × 120 mm"}:    false,
		{"Height: 70–120 cm", "Height: 95 cm"}:                               false,
		{"Weight: 1187 g", "Weight: 1.2 kg"}:                                 false,
		{"Weight: 340 g", "Weight: 12 oz"}:                                   false,
		{"Weight: 340 g", "Capacity: 2 kg"}:                                  false,
		{"Weight: 340 g", "Weight: 410 g (filled)"}:                          false,
		{"Weight with lid: 340 g", "Weight without lid: 300 g"}:              false,
		{"Standby power: 0.5 W", "Power: 15 W"}:                              false,
		{"Size: 72 × 72 × 215 mm", "The Brio Tall measures 80 × 80 × 90 mm"}: false,
	} {
		list := collect(titled("Brio TF 750", "<p>"+pair[0]), titled("Brio TF 750", "<p>"+pair[1])).facts()
		require.Len(t, list.Facts, 2, pair)
		assert.Equal(t, want, len(list.Disagreements) > 0, pair)
	}
}

func TestWhichTitlesNameOneProduct(t *testing.T) {
	t.Parallel()
	for pair, want := range map[[2]string]bool{
		{"Halo smart speaker | Ondrelle", "Ondrelle Halo review - SoundShelf"}: true,
		{"Brio TF 750 Vacuum Flask", "TF750 specifications"}:                   true,
		{"Ondrelle Halo, Slate", "Buy Ondrelle Halo Smart Speaker, Sand"}:      true,
		{"青禾智能音箱 Pro 参数", "青禾智能音箱Pro - 商品详情"}:                                  true,
		{"Ondrelle Halo", "Ondrelle Spire"}:                                    false,
		{"Ondrelle Halo", "Ondrelle Halo Mini"}:                                false,
		{"Ondrelle Halo", "Ondrelle Halo 2"}:                                   false,
		{"Ondrelle Halo", "Ondrelle Halo Voyager"}:                             false,
		{"Ondrelle Halo", "Wall mount for Ondrelle Halo"}:                      false,
		{"Ondrelle Halo", "Marrow Halo"}:                                       false,
		{"Ondrelle Halo", "Ondrelle"}:                                          false,
		{"Brio TF 750", "Brio TF 500"}:                                         false,
		{"Brio TF 750", "Brio TX 750"}:                                         false,
		{"Brio TF 750", "Brio TF 750 S"}:                                       false,
		{"Orla desk", "Orla chair"}:                                            false,
		{"Wireless speaker", "Wireless speaker"}:                               false,
		{"Specifications", "Specifications"}:                                   false,
		{"青禾智能音箱 Pro", "青禾智能音箱"}:                                               false,
		{"青禾智能音箱", "青禾智能台灯"}:                                                   false,
		{"青禾音箱", "青山音箱"}:                                                       false,
	} {
		list := collect(titled(pair[0], "<p>Weight: 340 g"), titled(pair[1], "<p>Weight: 410 g")).facts()
		assert.Equal(t, want, len(list.Disagreements) > 0, pair)
	}
}

func TestWhenOnePageDisagreesWithItself(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]bool{
		"<h2>Overview</h2><p>Weight: 340 g<h2>Specifications</h2>" + table("Weight|410 g", "Colour|red"): true,
		"<p>Size (W × H): 72 × 215 mm<p>It keeps tea hot.<p>Height: 235 mm":                              true,
		flasks: false,
		"<h2>Ridge</h2><p>Weight: 340 g<h2>Summit</h2><p>Weight: 410 g": false,
		"<p>Weight: 340 g<p>Weight: 410 g<p>Weight: 520 g":              false,
		"<p>S: 12 x 8 cm<p>M: 15 x 10 cm":                               false,
		"<p>Size: 12 x 8 cm or 15 x 8 cm":                               false,
	} {
		assert.Equal(t, want, len(collect(titled("Brio flask", body)).facts().Disagreements) > 0, body)
	}
}

func TestADisputedClaimIsAnUnknown(t *testing.T) {
	t.Parallel()
	r := collect(titled("Brio flasks", flasks), titled("Brio TF 750 | Shop", "<p>Size (W × H): 72 × 235 mm<p>Weight: 0.34 kg"))
	list := r.facts()
	require.Len(t, list.Disagreements, 1)
	assert.Equal(t, "Values differ for the size of “TF 750”: p1 says 72 × 215 mm; p2 says 72 × 235 mm", list.Disagreements[0].Message)

	for _, fact := range list.Facts {
		var want []string
		switch fact.Value {
		case "72 × 215 mm":
			want = []string{"The size of “TF 750” is disputed: p1 says 72 × 215 mm, but p2 says 72 × 235 mm"}
		case "72 × 235 mm":
			want = []string{"The size of “Brio TF 750” is disputed: p2 says 72 × 235 mm, but p1 says 72 × 215 mm"}
		}
		assert.Equal(t, want, r.disputes(t, r.claiming(fact)), fact.Value)
	}

	side := func(value string) evidence.Judgement {
		return evidence.Judgement{Specs: []evidence.Spec{{Title: "Side", Value: value, Quote: evidence.Quote{PageID: "p2", Text: "72 × 235 mm"}}}}
	}
	assert.Empty(t, r.disputes(t, side("72 mm")), "the width is not in dispute")
	r.doc.Locale = evidence.Chinese
	assert.Equal(t, []string{"「Brio TF 750」的尺寸有争议：p2 为 72 × 235 mm，但 p1 为 72 × 215 mm"}, r.disputes(t, side("235 mm")))
}

func TestAFigureInProseHasNoModel(t *testing.T) {
	t.Parallel()
	r := collect(titled("Teardown", "<ol><li>The cap lifts off a 92 mm board.<li>Six small screws hold a 45 mm tweeter in place.<li>Under it sits a 70 mm magnet.</ol>"))
	final, err := r.judge(evidence.Judgement{Specs: []evidence.Spec{{Title: "Tweeter", Value: "45 mm", Quote: evidence.Quote{PageID: "p1", Text: "a 45 mm tweeter"}}}})
	require.NoError(t, err)
	assert.Empty(t, final.SpecQuotes[0].Proof.Figures[0].Subject)
}
