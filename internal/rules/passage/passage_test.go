package passage_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"example.com/refleet/internal/rules/passage"
	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/testkit"
)

// reference is normalising as it is defined.
func reference(text string) string { return strings.Join(strings.Fields(norm.NFKC.String(text)), " ") }

// awkward returns text of characters that expand, shrink, combine or are white space.
func awkward(random *rand.Rand, chars int) string {
	alphabet := []rune("ae1m. \n\t\u00a0\u3000\u0301\u0323\u0308éß高宽，：１㎜㎡½²″℃ﬁ¨ｶﾞ\u1100\u1161\u11a8가ㅏ\u09c7\u09be\u200bяﷺ😀")
	text := make([]rune, chars)
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(text)
}

func TestNormaliseIsNFKCWithSingleSpaces(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		text := awkward(random, random.IntN(12))
		require.Equal(t, reference(text), passage.Normalise(text), "%+q", text)
	}
	for range 2000 {
		text := make([]byte, 40)
		for i := range text {
			text[i] = "aaaaaaaa!~\x7f\x1f    \n"[random.IntN(17)]
		}
		require.Equal(t, reference(string(text)), passage.Normalise(string(text)), "%+q", text)
	}
	var every strings.Builder
	for r := rune(0); r < 0x20000; r++ {
		if unicode.IsGraphic(r) || unicode.IsSpace(r) {
			every.WriteString("a" + string(r))
		}
	}
	assert.True(t, reference(every.String()) == passage.Normalise(every.String()), "every character after a letter")
}

func requireQuotable(t *testing.T, page *passage.Page, quote string) {
	t.Helper()
	require.Contains(t, reference(page.Saved), reference(quote))
	require.GreaterOrEqual(t, utf8.RuneCountInString(reference(quote)), passage.MinQuote, "%+q", quote)
	require.LessOrEqual(t, utf8.RuneCountInString(quote), passage.MaxQuote)
}

func TestEveryPassageCanBeQuoted(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	random := rand.New(rand.NewPCG(2, 1))
	for range 150 {
		page := passage.NewPage(awkward(random, 40+random.IntN(800)))
		requireQuotable(t, page, page.Quote(page.Nearest(passage.Normalise("x"+awkward(random, random.IntN(30))))))
		requireQuotable(t, page, page.Quote(quantity.Span{End: len(page.Saved)}))
		for _, found := range page.Find(passage.Words(awkward(random, 2))) {
			text, _ := page.Passage(found.Span)
			requireQuotable(t, page, text)
		}
	}
}

func TestNearestTellsSimilarRowsApart(t *testing.T) {
	t.Parallel()
	var table strings.Builder
	for i := range 500 {
		fmt.Fprintf(&table, "Model K‑%d measures %d × %d mm\n", i, 100+i, 900-i)
	}
	page := passage.NewPage(table.String())
	assert.Equal(t, "Model K‑317 measures 417 × 583 mm", page.Quote(page.Nearest("Model K-317 measures 417 x 583 mm")))
	for _, unrelated := range []string{"完全无关的一句话啊", "?!?!?!?!"} {
		requireQuotable(t, page, page.Quote(page.Nearest(unrelated)))
	}
}

func TestOffsetCountsCharacters(t *testing.T) {
	t.Parallel()
	saved := awkward(rand.New(rand.NewPCG(3, 3)), 300) + "𝟓 字"
	page, characters := passage.NewPage(saved), 0
	for at := range saved {
		require.Equal(t, characters, page.Offset(at))
		characters++
	}
}
