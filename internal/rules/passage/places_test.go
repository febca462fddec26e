package passage_test

import (
	"math/rand/v2"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/passage"
	"example.com/refleet/internal/testkit"
)

func places(saved, quote string) (found []string) {
	for place := range passage.NewPage(saved).Places(quote) {
		found = append(found, saved[place.Start:place.End])
	}
	return found
}

func TestPlacesLeadBackToTheSavedText(t *testing.T) {
	t.Parallel()
	const saved = "\n 尺寸：  １８㎜\n\n18mm ababab"
	assert.Equal(t, []string{"１８㎜", "18mm"}, places(saved, "18mm"))
	assert.Equal(t, []string{"１８", "18m"}, places(saved, "18m"), "half of ㎜ is not held")
	assert.Equal(t, []string{"寸：  １"}, places(saved, "寸: 1"))
	assert.Equal(t, []string{"abab", "abab"}, places(saved, "abab"))
	assert.Empty(t, places(saved, " "))
}

func TestAnHonestQuoteIsFound(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ saved, quote string }{
		"curly marks":        {"the „Nord“ chair’s 18″ seat", `the "Nord" chair's 18" seat`},
		"curly in the quote": {`a 27" screen`, "a 27” screen"},
		"dashes":             {"USB‑C, −5–40 °C", "USB-C, -5-40 °C"},
		"emphasis":           {"Depth:** _41_ cm, `K2` only", "Depth: 41 cm, K2 only"},
		"link":               {"the [Nord chair](https://shop.test/nord) is 80 cm", "the Nord chair is 80 cm"},
		"heading and list":   {"Size\n\n## Chair\n- Width 44 cm\n* Depth 41 cm", "Size Chair Width 44 cm Depth 41 cm"},
		"pipe table":         {"Width | Depth |\n|:---|---:|\n| 44 | 41", "Width Depth 44 41"},
		"escaped star":       {`44\*41 cm`, "44*41 cm"},
		"tabs as spaces":     {"Nord\t\t44 cm", "Nord 44 cm"},
		"tabs as pipes":      {"Nord\t44 cm", "Nord | 44 cm"},
		"Chinese":            {"座椅深\n度为\r\n41厘米，\n44厘米宽", "座椅深度为41厘米，44厘米宽"},
		"Japanese":           {"高さは80セン\nチメー\nトル", "高さは80センチメートル"},
		"Thai":               {"ความสูง\nทั้งหมด 80 ซม.", "ความสูงทั้งหมด 80 ซม."},
		"radicals":           {"\u2ed4\u2fbc 2\u2f76", "门高 2米"},
		"invisible":          {"Sitz\u00adhöhe\u200e 45 cm", "Sitzhöhe 45 cm"},
		"long ligature":      {"a ﷺ b", "a صلى الله عليه وسلم b"},
	} {
		assert.Equal(t, []string{c.saved}, places("¶ "+c.saved+" ¶", c.quote), name)
	}
}

func TestNumbersAreNeitherJoinedNorSplit(t *testing.T) {
	t.Parallel()
	for _, pair := range [][2]string{
		{"高21\n5毫米", "高215毫米"}, {"长1，\n200米", "长1，200米"}, {"宽1米\n85元", "宽1米85元"}, {"共二\n十个", "共二十个"},
		{"44*41 cm", "4441 cm"}, {"44*41 cm", "44 41 cm"}, {"44 * 41 cm", "44 41 cm"}, {"**4**41 cm", "441 cm"},
		{"4|41 cm", "441 cm"}, {"4\t41 cm", "441 cm"}, {"70\u00ad120 cm", "70120 cm"}, {"4**.5** cm", "4.5 cm"},
		{"4.**5** cm", "4.5 cm"}, {"20 - 30 cm", "20 30 cm"}, {"at -5 °C", "at 5 °C"}, {"172[1] mm", "1721 mm"},
		{"is ~~40~~ 44 cm", "is 40 44 cm"},
	} {
		assert.Empty(t, places(pair[0], pair[1]), "%q", pair)
		assert.Empty(t, places(pair[1], pair[0]), "%q", pair)
	}
}

func marked(random *rand.Rand, pieces int) string {
	parts := strings.Split("1,20,.,，,米,高, ,\n,\t,*,**,_,|,-,–,---,[,](/a),\\,a,“,″,\u00ad,\u0301,ﷺ,¨,ｶ,ﾞ,่,ก", ",")
	var text strings.Builder
	for range pieces {
		text.WriteString(parts[random.IntN(len(parts))])
	}
	return text.String()
}

func TestFoldingKeepsEveryNumber(t *testing.T) {
	t.Parallel()
	random, number := rand.New(rand.NewPCG(3, 1)), regexp.MustCompile(`\d+([.,]\d+)*`)
	for range 5000 {
		text := marked(random, 12)
		require.Equal(t, number.FindAllString(reference(text), -1), number.FindAllString(passage.Fold(text), -1), "%+q", text)
	}
}

func TestEveryPartOfTheNormalisedTextIsFound(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	random := rand.New(rand.NewPCG(4, 1))
	for range 300 {
		saved := marked(random, 150) + awkward(random, 50)
		page, normal := passage.NewPage(saved), []rune(reference(saved))
		for range 10 {
			start := random.IntN(len(normal) - 20)
			quote := string(normal[start : start+2+random.IntN(18)])
			if strings.Contains(string(normal), reference(quote)) {
				require.True(t, page.Contains(quote), "%+q in %+q", quote, saved)
			}
		}
	}
}

func TestALongPageYieldsEachPlaceOnce(t *testing.T) {
	t.Parallel()
	assert.Len(t, places(strings.Repeat("ﷺ  x ", 9000), "وسلم x صلى"), 8999)
}

func TestIsWholeLine(t *testing.T) {
	t.Parallel()
	for saved, whole := range map[string]bool{
		"2 kg": true, "Nord\n 2 kg\t\r\nOak": true, "Nord\n- **2 kg**\n": true,
		"12 kg": false, "Box\t2 kg": false, "2 kg each": false, "-2 kg": false, "Box" + strings.Repeat(" ", 500) + "2 kg": false,
	} {
		page := passage.NewPage(saved)
		require.True(t, page.Contains("2 kg"))
		for place := range page.Places("2 kg") {
			assert.Equal(t, whole, page.IsWholeLine(place), "%q", saved)
		}
	}
}

func TestNoTextSwellsInMemory(t *testing.T) { // It is not parallel: it counts the whole process's memory
	for _, piece := range []string{"ﷺ", "㌖", "½", "a  ", "\u0301", "１"} {
		saved := strings.Repeat(piece, 1<<18/len(piece))
		var before, after runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&before)
		page := passage.NewPage(saved)
		assert.False(t, page.Contains("not in the page"))
		runtime.GC()
		runtime.ReadMemStats(&after)
		assert.Less(t, int(after.HeapAlloc)-int(before.HeapAlloc), 4*len(saved), "%+q", piece)
		runtime.KeepAlive(page)
	}
}
