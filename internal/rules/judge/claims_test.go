package judge_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/text/unicode/norm"

	"example.com/refleet/tasks/evidence"
)

// marked splits a page whose quote stands between ‹ and ›. Without the marks all of it is quoted.
func marked(text string) (page, quote string) {
	before, rest, ok := strings.Cut(text, "‹")
	if !ok {
		return text, text
	}
	quote, after, _ := strings.Cut(rest, "›")
	return before + quote + after, quote
}

// respellings are the ways to write a quote that are the same when normalised. None may change the answer.
func respellings(quote string) []string {
	return []string{
		quote, norm.NFKC.String(quote), norm.NFKD.String(quote), strings.Join(strings.Fields(quote), "\n"),
		strings.NewReplacer(",", "，", "2", "²", "mm", "㎜").Replace(quote),
	}
}

func TestSizes(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		text                 string
		width, height, depth float64
		refused              string
	}{
		{"产品尺寸：118 × 118 × 215 mm，重量 1187 g", 118, 215, 118, ""},
		{"产品尺寸：118 × 118 × 215 mm，重量 1187 g", 118, 1187, 0, "height"},
		{"Size 118 mm, price $215", 118, 215, 0, "height"},
		{"A cube of 118 mm", 118, 118, 118, ""},
		{"Size 118 × 215 mm", 118.23, 214.58, 0, ""},
		{"Size 118 × 215 mm", 118.24, 214.57, 90, "width height depth"},
		{`Size 4.6" W x 8.5" H`, 116.84, 215.9, 0, ""},
		{`Size 4.6" W x 8.5" H`, 4.6, 8.5, 0, "width height"},
		{"Size 4⅝″ × 8½″", 117.5, 215.9, 0, ""},
		{"Size 4″ × 1½″", 101.6, 139.7, 0, "height"},
		{"Maße 11,8 x 21,5 cm", 118, 215, 0, ""},
		{"Maße 11,8 x 21,5 cm", 50, 50, 0, "width height"},
		{"Size 1,200 x 600 mm", 1200, 600, 0, ""},
		{"Size 1,200 x 600 mm", 200, 600, 0, "width"},
		{"型号 1，200 x 600 mm", 200, 600, 0, ""},
		{"型号 1，200 x 600 mm", 1200, 600, 0, "width"},
		{"Covers 2 m² and 3 m²", 2000, 3000, 0, "width height"},
		{"Charger 5 in 1 for travel", 127, 127, 0, "width height"},
		{"Quantity 5\nIn stock", 127, 127, 0, "width height"},

		{"Size 1‹18 × 215 mm›", 18, 215, 0, "width"},
		{"Size 1‹18 × 215 mm›", 118, 215, 0, "width"},
		{"Size 1‹18 × 215 mm›", 215, 215, 0, ""},
		{"Size ‹1.5 × 2.5 m›m", 1500, 2500, 0, "width height"},
		{"Size ‹118 × 215 m›m", 118, 215, 0, "width height"},
		{"Size ‹118 × 215› mm", 118, 215, 0, "width height"},
		{"Size 1,‹200 x 600 mm›", 200, 600, 0, "width"},
		{"Size 11.‹8 x 21.5 cm›", 80, 215, 0, "width"},
		{"Size 4 ‹1/2 x 8 in›", 12.7, 203.2, 0, "width"},
		{"Size 4 1/‹2 x 8 inches›", 50.8, 203.2, 0, "width"},
		{"‹Battery 2 m›Ah", 2000, 2000, 0, "width height"},
		{"‹Covers 2 m›²", 2000, 2000, 0, "width height"},
		{"‹Charger 5 in› 1", 127, 127, 0, "width height"},
		{"‹Speed 500 mm›/s", 500, 500, 0, "width height"},
		{"尺寸(mm)：‹118×118×215›", 118, 215, 0, ""},
		{"尺寸(m‹m)：1.5×1.5×2.5›", 1500, 2500, 0, "width height"},
		{"‹尺寸(mm)：118×118×215›", 118, 215, 118, ""},
		{"Old 1‹18 × 215 mm›. New 18 × 215 mm.", 18, 215, 0, ""},
		{"Old 1‹18 × 2 m› long. New 18 × 2 mm.", 2000, 18, 0, "height"},

		{"Size 118 × 215 mm", 215, 118, 0, ""},
		{"Length 150 mm, width 70 mm", 70, 150, 0, ""},
		{"长118×宽90×高215毫米", 118, 215, 90, ""},
		{"长118×宽90×高215毫米", 215, 118, 90, "width height"},
		{"B x H x T 69 x 176 x 48 cm", 690, 1760, 480, ""},
		{"B x H x T 69 x 176 x 48 cm", 690, 480, 1760, "height depth"},
		{"Height 8.5 in (215 mm), width 118 mm", 118, 215, 0, ""},
		{"‹260 x 100 x 35 mm› (H x W x D)", 100, 260, 35, ""},
		{"‹260 x 100 x 35 mm› (H x W x D)", 100, 35, 260, "height depth"},
		{"L x ‹W x H 30 x 20 x 10 cm›", 300, 200, 0, "height"},
		{"‹Width 118 mm›\nHeight 215 mm", 118, 118, 0, "height"},
		{"‹Width 118 mm\nHeight 21›5 mm", 118, 118, 0, "height"},
		{"WIDT‹H 118 mm, 215 mm›", 118, 215, 0, ""},
	} {
		page, quote := marked(c.text)
		var want []string
		for name := range strings.FieldsSeq(c.refused) {
			want = append(want, "identity.candidates[0].dimensions_mm."+name)
		}
		for _, spelling := range respellings(quote) {
			failures := collect(page).failures(t, sized(spelling, c.width, c.height, c.depth))
			assert.Equal(t, want, fields(failures), "%q quoted as %q: %v", c.text, spelling, failures)
		}
	}
}

func TestValues(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		text          string
		honest, wrong []string
	}{
		{"Size 118 × 118 × 215 mm",
			[]string{"Ø118 × 215 mm", "11.8 cm", "4.65 in", "118", "118 x 215", "Size", "size", "215MM", "215毫米"},
			[]string{"18 mm", "18", "215 m", "21", "215 g", "216 mm", "m", "Round"}},
		{"腔体容积 300 mL，40 mm 全频喇叭，电池 2000 mAh。",
			[]string{"300 ml", "0.3 L", "2,000mAh", "2000.0 MAH", "4 cm 喇叭", "全频喇叭", "300 mL,40 mm"},
			[]string{"300 m", "2000 m", "2000 mA", "Ah", "0.31 L", "40 mL", "300 mL 与 50 mm", "2001 mAh"}},
		{"重量 1187克，电池 2000毫安时，续航 8小时，199元",
			[]string{"1187 克", "1187 g", "1.19 kg", "约 8 小时", "199 元"}, []string{"1187千克", "2000毫安", "8天", "187克", "1188 g"}},
		{"工作温度 -10℃~45℃，湿度 80%",
			[]string{"-10 °C", "45°c", "80 %", "−10°C to 45°C"}, []string{"10℃", "45°", "45 °F", "-45℃"}},
		{"Covers 12 m² in 5 ms", []string{"12 m2", "12㎡", "5 ms"}, []string{"12 m", "5 m", "12 m³", "2"}},
		{"A 5 in 1 charger", []string{"5 in 1", "5-in-1"}, []string{"5 in", "127 mm", "6 in 1"}},
		{"型号 1，200 mm", []string{"200 mm", "1，200 mm"}, []string{"1,200 mm", "1200 mm"}},
		{"Length 1,200 mm", []string{"1200 mm", "1.2 m", "1,200"}, []string{"200 mm", "1，200 mm", "1,2", ",200 mm", "Length 1"}},
		{"Longueur 1\u202f200 mm", []string{"1 200 mm", "120 cm"}, []string{"200 mm"}},
		{"Up to 10² cycles, IP68³", []string{"10²", "IP68"}, []string{"102", "102 cycles", "IP683"}},
		{"Range 20 Hz–20 kHz, 100-200 mm", []string{"20Hz - 20kHz", "100–200 mm"}, []string{"20 MHz", "100-300 mm", "100-200 cm"}},
		{"Impedance 4 ohms, 阻抗 8欧姆, 3 W", []string{"4 Ω", "8Ω"}, []string{"3 Ω", "6 Ω"}},
		{"Ports: 4, Bluetooth 5.0", []string{"4"}, []string{"4 Ω", "5 Ω"}},
		{"Power 2 x 5 W", []string{"2×5W", "5 W", "2 x"}, []string{"2 W", "10 W"}},
		{"Bluetooth 5.0\nWiFi 6\nPorts 2\nW 118 mm", []string{"Bluetooth 5", "Bluetooth 5.0 WiFi 6"}, []string{"2 W", "Bluetooth 5.1"}},
		{"W118 x H215 mm", []string{"Height 21.5 cm", "高215毫米", "118 mm"}, []string{"H118 x W215 mm", "高 118 mm", "215\nM", "215英尺"}},
		{"Firmware 1.2.30", []string{"v1.2.30"}, []string{"1.2", "2.30", "1.2.3"}},
		{"‹Battery 2000 m›Ah", []string{"2000"}, []string{"2000 m", "2000 mAh", "Battery 2000 m"}},
		{"1‹18 mm wide›", []string{"wide"}, []string{"18 mm", "118 mm", "18 mm wide", "18"}},
		{"-‹20 °C at least›", nil, []string{"20 °C", "-20 °C"}},
	} {
		page, quote := marked(c.text)
		for _, spelling := range respellings(quote) {
			for _, value := range c.honest {
				assert.Empty(t, collect(page).failures(t, valued(spelling, value)), "%q in %q", value, spelling)
			}
			for _, value := range c.wrong {
				assert.Equal(t, []string{"specs[0].value"}, fields(collect(page).failures(t, valued(spelling, value))), "%q in %q", value, spelling)
			}
		}
	}
}

func TestTheLastOfManyOccurrencesCounts(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{"alike": strings.Repeat("Size 118 × 215 mm\n", 2000), "varied": variedCuts(40_000)} {
		for _, claim := range []evidence.Judgement{sized("18 × 215 mm", 18, 215, 0), valued("18 × 215 mm", "18 × 215")} {
			assert.Len(t, collect(text).failures(t, claim), 1, name)
			assert.Empty(t, collect(text+" 18 × 215 mm").failures(t, claim), name)
			assert.Empty(t, collect(text+" 18 × 215 mm "+text).failures(t, claim), name)
		}
	}
}
