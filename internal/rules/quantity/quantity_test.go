package quantity_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/quantity"
)

// lengths lists a text's lengths in millimetres, each with the initial of its axis.
func lengths(text string) string {
	var list []string
	for _, q := range quantity.Read(text, "") {
		if q.IsLength() {
			list = append(list, fmt.Sprintf("%.6g%s", q.Amount, []string{"", "W", "H", "D", "L", "Ø", "T"}[q.Axis]))
		}
	}
	return strings.Join(list, " ")
}

func everything(text string) string {
	var list []string
	for _, q := range quantity.Read(text, "") {
		list = append(list, q.String())
	}
	return strings.Join(list, "; ")
}

// expect takes one case a line: the text, with ⏎ for a newline, then → and what is read.
func expect(t *testing.T, read func(string) string, cases string) {
	t.Helper()
	t.Parallel()
	for line := range strings.Lines(strings.TrimSpace(cases)) {
		text, want, ok := strings.Cut(line, "→")
		require.True(t, ok, line)
		text = strings.NewReplacer("⏎", "\n", "<nbsp>", "\u00a0", "<thin>", "\u202f", "<zw>", "\u200b").Replace(strings.TrimSpace(text))
		assert.Equal(t, strings.TrimSpace(want), read(text), "%q", text)
	}
}

func TestNumbers(t *testing.T) {
	expect(t, everything, `
		1,200 mm → 1200 mm
		1,200,300.5 → 1200300.5
		11,8 cm and 11,85 cm → 11.8 cm; 11.85 cm
		0,368 kg → 0.368 kg
		3,1416 → 3.1416
		1920,1080 → 1920; 1080
		1，200 mm → 1; 200 mm
		11，8 cm → 11; 8 cm
		118, 215 mm → 118; 215 mm
		10,20,30 mm → 10; 20; 30 mm
		4.5,5.5 mm → 4.5; 5.5 mm
		1.200 mm → 1.2 mm
		1.200,5 mm → 1200.5 mm
		1.200.000 → 1200000
		1'200 mm → 1200 mm
		1<thin>200 mm, 12<nbsp>500 mAh → 1200 mm; 12500 mah
		10 000 mAh → 10000 mah
		Hauteur : 1 200 mm → 1200 mm
		600 x 1 200 mm → 600 mm; 1200 mm
		Model 2 215 mm → 2; 215 mm
		1⏎200 mm → 1; 200 mm
		１１８．５ｍｍ → 118.5 mm
		1<zw>18 m<zw>m → 118 mm
		.5 in, ca.5 cm, ...5 cm → 0.5 in; 5 cm; 5 cm
		ends at 215. Next → 215
		firmware 1.2.30. → 1.2.30
		12345678901234567 → 12345678901234567
		①118 mm ⒉215 mm → 118 mm; 215 mm
		10³ mm → 10³ mm
		IP68³ → 68
		8½" 8 ½" 8 1/2" 8-1/2" 8¹⁄₂" 8 1⁄2" → 8.5 in; 8.5 in; 8.5 in; 8.5 in; 8.5 in; 8.5 in
		3/4 inch, ¾ inch → 0.75 in; 0.75 in
		8⏎1/2" → 8; 0.5 in
		1/2.5英寸 → 0.4 in
		50/60 Hz, 8/16 GB, 40/44 mm → 50; 60 hz; 8; 16 gb; 40; 44 mm
		1/2/2020 → 1; 2; 2020
		-20 °C to 45 °C → -20 °c; 45 °c
		温度-20~-5℃ → -20; -5 °c
		20Hz-20kHz, 0-40°C, 5°C -40°C → 20 hz; 20 khz; 0; 40 °c; 5 °c; 40 °c
		-2000 mAh⏎-215 mm → 2000 mah; 215 mm`)
}

func TestUnits(t *testing.T) {
	expect(t, everything, `
		2000 mAh 300mL 5 ms 3 min 5 mW 2 mH 760 mmHg → 2000 mah; 300 ml; 5 ms; 3 min; 5 mw; 2 mh; 760 mmhg
		12 m² 12㎡ 12 m2 12 m^2 12平方米 5 cm³ → 12 m2; 12 m2; 12 m2; 12 m2; 12 m2; 5 ml
		500 mm/s, 3米/秒, 229g/set → 500 mm/s; 3 m/秒; 229 g
		5µm 5μm 80% 25℃ 90° → 5 μm; 5 μm; 80 %; 25 °c; 90 °
		2000毫安时 500毫安 5瓦 5瓦时 2千克 300毫升 199元 → 2000 mah; 500 ma; 5 w; 5 wh; 2 kg; 300 ml; 199 元
		3 Männer, 24 pin, 300 lx, 2 XL, 10x zoom → 3 männer; 24 pin; 300 lx; 2 xl; 10 x
		2 x 5 W → 2; 5 w
		1920 × 1080 px → 1920 px; 1080 px
		Weight (g): 1187⏎Power (W) 5 → 1187 g; 5 w
		Battery 2000⏎mAh⏎Ports 2⏎W 118 mm → 2000 mah; 2; 118 mm
		Bluetooth 5.0⏎Weight 2 kg → 5; 2 kg`)
}

func TestLengths(t *testing.T) {
	expect(t, lengths, `
		118 × 118 × 215 mm → 118 118 215
		1 x 2 X 3 * 4 ✕ 5 ✖ 6 by 7 cm → 10 20 30 40 50 60 70
		118mmx118mmX215MM → 118 118 215
		2mx3m → 2000 3000
		11.8 cm × 118 × 215 mm → 118 118 215
		118 mm × 215 → 118
		118 × 5 kg × 215 mm → 215
		118 and 215 mm; 118 / 215 mm; 118-215 mm → 215 215 215
		Ø118 × Ø215 ㎜ → 118Ø 215Ø
		118 ×⏎215 mm → 118 215
		215⏎mm → 215
		4" × 4″ × 4” × 4'' × 4 in. × 4 inches × 4英寸 → 101.6 101.6 101.6 101.6 101.6 101.6 101.6
		4 5/8 x 8 1/2 in → 117.475 215.9
		an 11-inch screen → 279.4
		10 in display, 10 in⏎1 year, 10 in 254 mm, 10 in 2 lb → 254 254 254 254 254
		“a 5" screen” → 127
		215 mm¹ → 215
		215±2 mm → 215 2
		118×118×215(mm) → 118 118 215
		尺寸(mm)：118×118×215 → 118 118 215
		尺寸（单位：厘米）⏎11.8*21.5 重量 1187 → 118 215
		Size [mm] 118 x 215 Net weight 2 kg → 118 215
		Maße in cm: 11,8 x 21,5 → 118 215`)
}

func TestNotLengths(t *testing.T) {
	expect(t, lengths, `
		5 in 1, 5-in-1, 5in1, 3 IN 1 cable, 2 x 3 in 1 →
		3 in stock, 1 in 10, 2 in the box, #1 in Speakers →
		Rank: 6,175 in Watches (See Top 100 in Watches), Week 19 in review →
		MSI MAG B460M Mortar, “714”高炮, "lineNumber":"60", →
		Quantity 5⏎In stock⏎Ports 2⏎M size⏎数量 2⏎米色⏎Size 3⏎M →
		the "Model 5" and “Echo 4” and 5 "Pro" →
		$5 m, €118 x 2, 2 M.2 slots, 3 M&M →
		10^3 mm, 1e3 mm, 10³ mm, 1.2.3 mm, 0 mm →
		5 mmH2O, 24 PCM, 5 MX Master →
		Size (mm): 1187 g →
		Size (mm) see page 118 →
		Size (mm/inch): 215/8.5 →
		Audio (line in) 2 →
		Weight (g) Height (mm)⏎1187 215 →
		Width (cm) Height (mm)⏎12 215 →
		Speakers 2⏎* 40 W →`)
}

func TestDirectLabels(t *testing.T) {
	expect(t, lengths, `
		118(W) × 118(D) × 215(H) mm → 118W 118D 215H
		215（高）×118（宽）毫米 → 215H 118W
		118 mm (W) x 215 mm (H) → 118W 215H
		(H)215 x (W)118 mm → 215H 118W
		W118 x D118 x H215mm → 118W 118D 215H
		H215xW118xD118mm → 215H 118W 118D
		W118 D118 H215 mm → 118W 118D 215H
		118Wx118Dx215Hmm → 118W 118D 215H
		215 H x 118 W mm → 215H 118W
		215mmH x 118mmW → 215H 118W
		4" W x 8" H → 101.6W 203.2H
		4"D x 8"H x 5"W Black → 101.6D 203.2H 127W
		4 in. W x 8 in. H → 101.6W 203.2H
		长118×宽118×高215毫米 → 118L 118W 215H
		长118，宽118，高215毫米 → 118L 118W 215H
		尺寸(mm)：W118×H215 → 118W 215H
		Ø118 x H 215 mm → 118Ø 215H
		L. 11,8 x l. 11,8 x H. 21,5 cm → 118L 118L 215H
		H: 215 mm W: 118 mm → 215H 118W
		215 mm H 118 mm W → 215H 118W
		底座118mm 高215mm → 118 215H
		215mm高 118mm宽 → 215H 118W
		宽118mm 高215mm 长续航 → 118W 215H
		高度约为215毫米，直径118毫米 → 215H 118Ø
		Width 118 mm Height 215 mm Depth 90 mm → 118W 215H 90D
		Height⏎215 mm⏎Width⏎118 mm → 215H 118W
		215 mm height⏎118 mm width → 215H 118W
		Height (mm) 215 Width (mm) 118 Weight (g) 1187 → 215H 118W
		Height (H): 215 mm → 215H
		Height (with stand): 215 mm, Height without base 200 mm → 215H 200H
		215 mm high and 118 mm wide → 215H 118W
		118 mm wide by 215 mm tall → 118W 215H
		215 mm in height → 215H
		21,5 cm de haut → 215H
		Höhe ca. 21,5 cm, Breite ca. 11,8 cm → 215H 118W
		Height: 8.5 inches (215 mm)⏎Width: 4.6 inches (118 mm) → 215.9H 215H 116.84W 118W
		4.6" (118 mm) W x 8.5" (215 mm) H → 116.84W 118W 215.9H 215H
		4" W x 8" H (102 x 203 mm) → 101.6W 203.2H 102W 203H
		6.6 inches high (168 mm) 5.6 inches wide (142 mm) → 167.64H 168H 142.24W 142W
		The height of the speaker is 215 mm and its width is 118 mm → 215H 118W
		Height, mm: 215 → 215H
		Height 70-120 cm → 700H 1200H
		W 50 x H 70–90 cm → 500W 700H 900H
		Height 215 ± 2 mm → 215H 2
		Height 90 cm Seat height 45 cm → 900H 450H
		Length 150 mm, width 70 mm → 150L 70W`)
}

func TestWordsThatLabelNoHeight(t *testing.T) {
	expect(t, lengths, `
		H510 case 210 x 460 mm → 210 460
		9H 70 x 150 mm → 70 150
		10 h 118 x 215 mm, 50 km/h 118 mm → 118 215 118
		10 W x 40 mm → 40
		40 mm high-fidelity driver, 20 mm high frequency unit → 40 20
		40mm高音单元，最高215mm → 40 215
		Adjustable height⏎118 x 215 mm → 118 215
		Size H⏎118 mm → 118
		Size Height⏎118 mm 215 mm → 118 215
		Height adjustment: 130 mm → 130
		Mitat (Q x K x H): 43 x 50 x 12 mm → 43 50 12
		L x W x H 118 x 215 mm → 118 215
		WIDTH215mm → 215W`)
}

func TestLegends(t *testing.T) {
	expect(t, lengths, `
		L x W x H: 1 x 2 x 3 cm → 10L 20W 30H
		Maße (B x H x T): 1,5 x 2 x 3 cm → 15W 20H 30D
		长×宽×高 1×2×3厘米 → 10L 20W 30H
		长宽高：1*2*3cm → 10L 20W 30H
		尺寸（高×宽×深）（mm）⏎1×2×3 → 1H 2W 3D
		Size (HxWxD, mm) 1 x 2 x 3 → 1H 2W 3D
		Size (mm) (WHD): 1 x 2 x 3 → 1W 2H 3D
		Height x Width: 1 x 2 cm → 10H 20W
		(Ø x H) 1 x 2 cm → 10Ø 20H
		Size (W x H x D) without the stand: 1 x 2 x 3 cm → 10W 20H 30D
		1 x 2 x 3 cm (H x W x D) Package 4 x 5 x 6 cm → 10H 20W 30D 40 50 60
		1 x 2 x 3 cm⏎(H x W x D)⏎Weight → 10H 20W 30D
		1 x 2 x 3 cm H x W x D → 10H 20W 30D
		1 x 2 x 3 cm⏎(H x W x D) 4 x 5 x 6 cm → 10 20 30 40H 50W 60D
		外形尺寸(长×宽×高)/mm 1×2×3 → 1L 2W 3H
		L x W x H of Model 3:⏎Main unit⏎1 x 2 x 3 cm x 2 → 10L 20W 30H
		L x W x H⏎unknown⏎Package⏎1 x 2 x 3 cm → 10 20 30
		W x H 1 x 2 cm, package 3 x 4 cm → 10W 20H 30 40
		B/H/T: 69/176/48 cm → 690W 1760H 480D
		69/176/48 cm (B/H/T) → 690W 1760H 480D
		Height Width Depth⏎1 cm 2 cm 3 cm → 10H 20W 30D
		Width (mm) Height (mm)⏎118 215 → 118W 215H
		W x H: 4 x 8 in (102 x 203 mm) → 101.6W 203.2H 102W 203H
		102 x 203 mm (4 x 8 in) (H x W) → 102H 203W 101.6H 203.2W
		W x H: 102 mm (4") x 203 mm (8") → 102W 101.6W 203H 203.2H`)
}

func TestACommaAndASpaceBeginNoList(t *testing.T) {
	expect(t, lengths, `
		Set 1, 11,8 x 21,5 cm → 118 215
		IPX7, 21,5 cm → 215
		1,2,3 cm → 30`)
}

func TestANameOrACountIsNoThousand(t *testing.T) {
	expect(t, lengths, `
		Beoplay H9 118 x 215 mm → 118 215
		Edifier X3 118 x 215 mm → 118 215
		Speaker x 1 118 x 215 mm → 118 215
		主机×1 118×215mm → 118 215
		L1 200 x H1 750 mm → 1200L 1750H
		H 1 200 mm → 1200H
		600 mm x 1 200 mm → 600 1200
		600 (W) x 1 200 (H) mm → 600W 1200H`)
}

func TestAxisLettersThatAreAlsoUnits(t *testing.T) {
	expect(t, lengths, `
		118L x 100W x 215 mm → 118L 100W 215
		100 x 118W x 215H mm → 100 118W 215H
		215H×118×100mm → 215H 118 100
		118(L) x 215 mm → 118L 215
		尺寸(mm)：118×215H → 118 215H
		5W x 2 x 40 mm → 2 40`)
}

func TestAUnitInBracketsHoldsAgainstTheNextCell(t *testing.T) {
	expect(t, everything, `
		Size (mm) 118 x 215 IP rating → 118 mm; 215 mm
		Size (mm) 118 x 215 Wi-Fi yes → 118 mm; 215 mm
		Size (mm) 118 x 215 in black → 118 mm; 215 mm
		尺寸(mm) 118×215 米白色 → 118 mm; 215 mm
		Size (mm) 4 x 8 in → 4 in; 8 in
		Size (mm) 118 x 215 g → 118; 215 g
		Power (W): 5 VA → 5 va`)
}

func TestAUnitAfterANote(t *testing.T) {
	expect(t, lengths, `
		118x215x100(W*H*D)mm → 118W 215H 100D
		118×100×215（长×宽×高）mm → 118L 100W 215H
		118×215（单位：mm） → 118 215
		215 x 118 (H x W, mm) → 215H 118W
		118 wide x 215 high mm → 118W 215H
		2 x 3 (W x H) mm 118 → 118
		2 x 3 (W x H) in stock →
		Model 3 (unit: mm) →`)
}

func TestWrappedSizes(t *testing.T) {
	expect(t, lengths, `
		118⏎x 215 mm → 118 215
		118 x 215⏎mm 1187 g → 118 215
		4 x 8⏎Inches and more → 101.6 203.2
		高度⏎215⏎毫米 重量 → 215H
		B x H x⏎T 1 x 2 x 3 cm → 10W 20H 30D
		Height⏎:⏎215 mm → 215H
		Size (mm)⏎W x H⏎118 x 215 → 118W 215H
		Axes 3⏎X 220 mm → 220
		Pack 2 x 3⏎In stock →
		Pack 2 x 3⏎cm 11,8 x 21,5 →
		天线 2⏎毫米波 →`)
}

func TestMarkdownSnippets(t *testing.T) {
	expect(t, lengths, `
		| Size (mm) | 118 x 215 | → 118 215
		| Height | 215 mm |⏎| Width | 118 mm | → 215H 118W
		| Width | Height |⏎|---|---|⏎| 118 mm | 215 mm | → 118W 215H
		**Height:** 215 mm **Width:** 118 mm → 215H 118W
		**118** x **215** mm → 118 215
		W\*H 118\*215 mm → 118W 215H
		215 mm H | 118 mm → 215H 118
		Desk of adjustable height | 120 x 60 cm → 1200 600`)
}

func TestPunctuationInSizes(t *testing.T) {
	expect(t, lengths, `
		W:118 D:100 H:215 mm → 118W 100D 215H
		118(dia.) x 215(H) mm → 118Ø 215H
		Dia. x H: 118 x 215 mm → 118Ø 215H
		118 x 215 mm (approx. W x H) → 118W 215H
		118 x 215 mm (approx.) (W x H) → 118W 215H
		4-by-8-inch → 101.6 203.2
		8-inch-tall, 4-inch-wide → 203.2H 101.6W
		Height*: 215 mm → 215H
		高度达到215mm，宽度大约在118mm → 215H 118W
		215mm的高度，40mm的高音单元 → 215H 40
		1.2×0.6米2张 → 1200 600`)
}

func TestAlternativesAndRangesAreNotFractionsOrNegatives(t *testing.T) {
	expect(t, everything, `
		3/32 GB, 1/2GB → 3; 32 gb; 1; 2 gb
		100VAC -240V → 100 vac; 240 v
		5摄氏度-40℃ → 5; 40 °c
		-10摄氏度 → -10`)
}

// These stand in the corpus's shop pages.
func TestRealSpecSheets(t *testing.T) {
	expect(t, lengths, `
		Single package size:⏎35X10X4 cm⏎Single gross weight:⏎0.500 kg → 350 100 40
		Lemon Zester: 325*30mm⏎Chesse Slicer: 225mm*70mm → 325 30 225 70
		Item Dimensions LxWxH 9.25 x 3 x 14.85 inches → 234.95L 76.2W 377.19H
		Item Dimensions L x W x H 31.2 x 16.3 x 10.2 centimetres → 312L 163W 102H
		Dimensions du produit (L x l x h) 5.5 x 5.5 x 4.5 cm; 49.9 grammes → 55L 55L 45H
		Dimensioni: 305 x 290 x 175mm Peso: 4,7kg → 305 290 175
		holder x 1⏎Dimensions 260 x 100 x 35 mm (H x W x D)⏎Weight 0.21 kg → 260H 100W 35D
		Maße:⏎B x H x T ca. 69 x 176 x 48 cm⏎Gewicht:⏎Ca. 8,3 kg → 690W 1760H 480D
		Width: 13 cmHeight: 6 cmLength: 18 cmWeight: 0.16 kg → 130W 60H 180L
		Height:⏎29 cm⏎Base diameter:⏎10 cm⏎Cord length:⏎2 m → 290H 100Ø 2000L
		Masse der Verpackung (LxBxH)19 cm x 17 cm x 2 cm → 190L 170W 20H
		Šírka: 21,2 cm⏎Výška: 13,9 cm⏎Hĺbka: 2,6 cm → 212W 139H 26D
		(3-tlg), Höhe 11,5 cm, Inhalt 190 ml → 115H
		Минимальный размер 16 см → 160
		iPhone 11采用6.1英寸显示屏 → 154.94
		这款新手表的44mm和40mm，拆解结果 → 44 40`)
}

func TestALegendReachesFortyTokens(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "1W 2H", lengths("W x H "+strings.Repeat("word ", 39)+"1 x 2 mm"))
	assert.Equal(t, "1 2", lengths("W x H "+strings.Repeat("word ", 40)+"1 x 2 mm"))
}

func TestSpansAreInTheTextAsGiven(t *testing.T) {
	t.Parallel()
	text := "尺寸：１１８ × 8½ ㎜"
	found := quantity.Read(text, "")
	require.Len(t, found, 2)
	assert.Equal(t, "１１８", text[found[0].NumberAt.Start:found[0].NumberAt.End])
	assert.Equal(t, "㎜", text[found[0].UnitAt.Start:found[0].UnitAt.End])
	assert.Equal(t, "8½ ㎜", text[found[1].Whole().Start:found[1].Whole().End])
}

func TestTolerance(t *testing.T) {
	t.Parallel()
	for text, claims := range map[string]map[float64]bool{
		"1002 mm": {1000: true, 999.99: false, 1004: true, 1004.01: false},
		"10 mm":   {10.05: true, 10.051: false, 9.95: true, 9.949: false},
		"10 g":    {10: false},
	} {
		for claimed, want := range claims {
			assert.Equal(t, want, quantity.Read(text, "")[0].Measures(claimed), "%s as %v mm", text, claimed)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{`尺寸(mm)：W118×8½(H) 1,200.5 m² 5 in 1`, "L x W x H\n1/2\" (13 mm) x 2-3 ± 1 cm", "-20~5℃ 1 200 “5”"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, q := range quantity.Read(text, "") {
			require.LessOrEqual(t, end, q.NumberAt.Start)
			require.Less(t, q.NumberAt.Start, q.NumberAt.End)
			require.True(t, quantity.Span{End: len(text)}.Holds(q.Whole()))
			end = q.NumberAt.End
		}
	})
}

func TestNumbersInTwoUnits(t *testing.T) {
	expect(t, everything, `
		5' 11", 5 ft 11 in, 6 ft. 2 in., 5'-3½" → 71 in; 71 in; 74 in; 63.5 in
		1m80, 1 m 85, 1米8, 1米85, 2 m 05 cm → 180 cm; 185 cm; 180 cm; 185 cm; 205 cm
		2 lb 3 oz → 35 oz
		6' x 4', 8 feet, the '90s, 80's → 6 ft; 4 ft; 8 ft; 90 s; 80
		cable 2 m 10 pieces, 2米2张 → 2 m; 10 pcs; 2 m; 2
		12.1 cu. ft., 8 fl oz, 30 sq ft → 12.1 cu ft; 8 fl oz; 30 sq ft`)
}

func TestInitialsFollowTheirLanguage(t *testing.T) {
	expect(t, lengths, `
		P x L x T: 3 x 2 x 1 cm → 30L 20W 10H
		L x P x H : 3 x 2 x 1 cm → 30L 20D 10H
		C x L x A: 3 x 2 x 1 cm → 30L 20W 10H
		(An x Al x Pr) 3 x 2 x 1 cm → 30W 20H 10D
		S x W x G: 3 x 2 x 1 cm → 30W 20H 10D
		szer. x wys. x gł.: 3 x 2 x 1 cm → 30W 20H 10D
		DxRxC: 3 x 2 x 1 cm → 30L 20W 10H
		ВхШхГ 3х2х1 см → 30H 20W 10D
		Ш60хВ85хГ55 см → 600W 850H 550D
		A 30 x L 20 x P 10 cm → 300H 200L 100D
		B 30 x H 20 x T 10 cm → 300W 200H 100D
		P 30 x L 20 x T 10 cm → 300L 200W 100H
		Š x V x H: 43 x 50 x 12 mm → 43W 50H 12D
		A 30 cm, S 12 x 8 cm, B: 1 x 2 x 3 cm → 300 120 80 10 20 30`)
}

func TestSidesWithChoices(t *testing.T) {
	expect(t, lengths, `
		140/160 x 80 cm → 1400 1600 800
		80 x 140/160/180 cm → 800 1400 1600 1800
		60 x 36 x 10-7 cm → 600 360 100 70
		172¹ mm → 172
		36" w/ shelf → 914.4
		10" square x 30"H → 254Ø 762H`)
}
