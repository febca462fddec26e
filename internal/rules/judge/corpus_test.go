package judge_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/testkit"
)

// Each quote is typed from memory, and so misses. The passage that comes back must prove the size, and no other height.
func TestRealShopPages(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		file, remembered     string
		width, height, depth float64
	}{
		{"prod-amazon-2.html", "Item dimensions (LxWxH): 9.25 × 3 × 14.85 inches", 234.95, 377.19, 76.2},
		{"prod-amazon-co-uk-2.html", "Item Dimensions LxWxH 31.2 x 16.3 x 10.2 centimetres", 312, 102, 163},
		{"prod-amazon-fr.html", "Dimensions (L x l x h) 5,5 x 5,5 x 4,5 cm", 55, 45, 55},
		{"prod-currys-ie.html", "Dimensions: 260x100x35mm", 100, 260, 35},
		{"prod-eduscho-at.html", "Maße: B x H x T 69 x 176 x 48 cm", 690, 1760, 480},
		{"prod-nay-sk-2.html", "Šírka 21.2 cm, Výška 13.9 cm, Hĺbka 2.6 cm", 212, 139, 26},
	} {
		r := collectHTML(string(testkit.CorpusFile(t, "pages", c.file)))
		missed := r.failures(t, sized(c.remembered, c.width, c.height, c.depth))
		require.Equal(t, []string{"identity.candidates[0].quote.text"}, fields(missed), c.file)
		quote := missed[0].Nearest
		assert.Empty(t, r.failures(t, sized(quote, c.width, c.height, c.depth)), "%s: %s", c.file, quote)
		assert.Contains(t, fields(r.failures(t, sized(quote, c.height, c.width, c.depth))), "identity.candidates[0].dimensions_mm.height", c.file)
	}
}
