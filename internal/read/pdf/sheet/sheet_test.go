package sheet_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/read/pdf/sheet"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/internal/testkit"
)

// pen sets type in which a character is half an em wide, and an ideograph a whole one.
type pen struct {
	sheet.Page
	bold bool
}

// put writes text from x on the baseline y, and returns where it ends.
func (p *pen) put(x, y, size float64, text string) float64 {
	after, stroke := sheet.Nothing, len(p.Glyphs)
	for _, r := range text {
		width := size / 2
		if r >= '\u2e80' && r != sheet.Unknown {
			width = size
		}
		if r == ' ' {
			after = sheet.Space
		} else {
			p.Glyphs = append(p.Glyphs, sheet.Glyph{
				Rune: r, Box: sheet.Box{Left: x, Top: y - size, Right: x + width, Bottom: y}, Baseline: sheet.Point{X: x, Y: y},
				Size: size, Bold: p.bold, After: after, Stroke: stroke,
			})
			after = sheet.Nothing
		}
		x += width
	}
	return x
}

// drawn makes a page of a picture in 10 point type. A line of = is a rule, | is a wall, and the words are drawn in no order.
func drawn(picture string) *pen {
	type word struct {
		x, y float64
		text string
	}
	var p pen
	var words []word
	y := 0.0
	for line := range strings.Lines(picture) {
		isRule := strings.Contains(line, "==")
		if !isRule {
			y += 13
		}
		x := 0.0
		for _, part := range strings.Split(strings.TrimRight(line, "\n"), " ") {
			end := new(pen).put(x, y, 10, part)
			switch {
			case isRule && part != "":
				p.Rules = append(p.Rules, sheet.Box{Left: x, Top: y + 3, Right: end, Bottom: y + 4})
			case part == "|":
				p.Rules = append(p.Rules, sheet.Box{Left: x + 2, Top: y - 10, Right: x + 3, Bottom: y + 3})
			case part != "":
				words = append(words, word{x, y, part})
			}
			x = end + 5
		}
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
	for _, w := range words {
		p.put(w.x-5, w.y, 10, " "+w.text)
	}
	return &p
}

func (p *pen) read(t *testing.T) shape.Page {
	t.Helper()
	var doc sheet.Document
	doc.Add(p.Page)
	page := doc.Write().Page("")
	require.NoError(t, page.Shape.Check(page.Text))
	return page
}

func TestPagesAreReadByPosition(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ picture, want string }{
		"empty cells": {`
Model    Depth    Width    Height
Nord              44 cm    82 cm
Sund     51 cm             90 cm`, "Model\tDepth\tWidth\tHeight\nNord\t\t44 cm\t82 cm\nSund\t51 cm\t\t90 cm"},
		"heads to the left of their numbers": {`
           Nord           Sund
Width              440            1480
Height             820             900`, "\tNord\tSund\nWidth\t440\t1480\nHeight\t820\t900"},
		"a wrapped cell": {`
Cover     Wool and polyester, which can be
          washed at thirty degrees
Height    82 cm`, "Cover\tWool and polyester, which can be washed at thirty degrees\nHeight\t82 cm"},
		"long labels are no prose": {`
greatest height with the shade fitted     82 cm
greatest width with the arm stretched     44 cm
greatest depth with the foot unfolded     51 cm
greatest length of the cable unwound      90 cm`,
			"greatest height with the shade fitted\t82 cm\ngreatest width with the arm stretched\t44 cm\n" +
				"greatest depth with the foot unfolded\t51 cm\ngreatest length of the cable unwound\t90 cm"},
		"a label for several rows": {`
Chair    Width     44 cm
         Height    82 cm`, "Chair\tWidth\t44 cm\n\tHeight\t82 cm"},
		"one table under another": {`
Model      Nord      Sund      Vik
Width      44        48        52
Height     82        90        96
Cover of the seat         Wool
Finish of the frame       Oil`, "Model\tNord\tSund\tVik\nWidth\t44\t48\t52\nHeight\t82\t90\t96\nCover of the seat\tWool\nFinish of the frame\tOil"},
		"a title among a table's rows": {`
Model        A           B
Sizes
Width     44 cm      1048 cm
Depth                  51 cm`, "Model\tA\tB\nSizes\nWidth\t44 cm\t1048 cm\nDepth\t\t51 cm"},
		"leaders": {`
Width .......... 44 cm
Height ......... 82 cm`, "Width\t44 cm\nHeight\t82 cm"},
		"three columns under a line": {`
Read all of this before you put the chair together, and keep it for later use.

The chair is made of oak    Wipe it with a damp cloth   Do not stand on the seat
and its back reaches to     and dry it at once, as      or tilt the chair on two
82 cm above the floor.      water leaves marks.         of its four legs.`,
			"Read all of this before you put the chair together, and keep it for later use.\n" +
				"The chair is made of oak and its back reaches to 82 cm above the floor.\n" +
				"Wipe it with a damp cloth and dry it at once, as water leaves marks.\nDo not stand on the seat or tilt the chair on two of its four legs."},
		"prose beside a table": {`
The chair is made of oak and      Width     44 cm
its back is bent from a single    Height    82 cm
piece, which is why it weighs     Depth     51 cm
no more than 4 kg in all.         Seat      45 cm`,
			"The chair is made of oak and its back is bent from a single piece, which is why it weighs no more than 4 kg in all.\n" +
				"Width\t44 cm\nHeight\t82 cm\nDepth\t51 cm\nSeat\t45 cm"},
		"two ruled tables": {`
Width     44 cm      Boxes     2
===============      ==============
Height    82 cm      Gross     9 kg
===============      ==============
Depth     51 cm      Pallet    12`, "Width\t44 cm\nHeight\t82 cm\nDepth\t51 cm\nBoxes\t2\nGross\t9 kg\nPallet\t12"},
		"a list keeps its lines": {`
Height with its glides 82 cm
Width 44 cm
Depth 51 cm`, "Height with its glides 82 cm\nWidth 44 cm\nDepth 51 cm"},
		"Chinese wraps without a space": {`
椅子采用实木框架制成，整体高度为82厘
米，适合大多数餐桌。`, "椅子采用实木框架制成，整体高度为82厘米，适合大多数餐桌。"},
		"numbers at a wrap stay apart": {`
The chair is sold in boxes of 2
440 mm wide`, "The chair is sold in boxes of 2\n440 mm wide"},
		"hyphens": {`
The seat is adjust-
able from 40-
50 cm`, "The seat is adjustable from 40-50 cm"},
		"unknown glyphs": {"\ufffd\ufffd 4\ufffd0 mm", "4\ufffd0 mm"},
	} {
		assert.Equal(t, c.want, drawn(c.picture).read(t).Text, name)
	}
}

func TestRulesGiveCellsTheirSpans(t *testing.T) {
	t.Parallel()
	page := drawn(`
================================
| Model | Size (mm)     | Mass |
        ================
|       | W     | H     |      |
================================
| Nord  | 440   | 820   | 4 kg |
========================
| Sund  |       | 900   |      |
================================`).read(t)
	require.Len(t, page.Shape.Tables, 1)
	places := map[string][4]int{}
	for _, c := range page.Shape.Tables[0].Cells {
		places[page.Text[c.Start:c.End]] = [4]int{c.Row, c.Column, c.Rows, c.Columns}
	}
	assert.Equal(t, map[string][4]int{
		"Model": {0, 0, 2, 1}, "Size (mm)": {0, 1, 1, 2}, "Mass": {0, 3, 2, 1}, "W": {1, 1, 1, 1}, "H": {1, 2, 1, 1},
		"Nord": {2, 0, 1, 1}, "440": {2, 1, 1, 1}, "820": {2, 2, 1, 1}, "4 kg": {2, 3, 2, 1},
		"Sund": {3, 0, 1, 1}, "": {3, 1, 1, 1}, "900": {3, 2, 1, 1},
	}, places)
}

func TestRaisedTextJoinsNoNumber(t *testing.T) {
	t.Parallel()
	for want, parts := range map[string][3]string{
		"82^3 cm": {"82", "3", " cm"}, "4 kg^2": {"4 kg", "2"}, "0.2 m²": {"0.2 m", "2"}, "17 3/8 in": {"17", "3", "/8 in"},
		"$120.50": {"$120", "50"}, "30°C": {"30", "o", "C"}, "2nd row": {"2", "nd", " row"}, "^1 With glides": {"", "1", "With glides"},
	} {
		var p pen
		p.put(p.put(p.put(0, 20, 10, parts[0]), 16, 6, parts[1]), 20, 10, parts[2])
		page := p.read(t)
		assert.Equal(t, want, page.Text)
		if at := strings.Index(want, "^"); at >= 0 {
			assert.Equal(t, []shape.Mark{{Span: shape.Span{Start: at, End: at + 2}, Kind: shape.Raised}}, page.Shape.Marks)
		}
	}
}

func TestOnlyALineThroughTextStrikesIt(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		rule   sheet.Box
		struck string
	}{
		"through":            {sheet.Box{Left: 35, Top: 16.5, Right: 60, Bottom: 17.5}, "80 cm"},
		"under":              {sheet.Box{Left: 35, Top: 21, Right: 60, Bottom: 22}, ""},
		"a drawing's arrows": {sheet.Box{Left: -50, Top: 16.5, Right: 200, Bottom: 17.5}, ""},
	} {
		p := pen{Page: sheet.Page{Rules: []sheet.Box{c.rule}}}
		p.put(0, 20, 10, "Height 80 cm 82 cm")
		page, struck := p.read(t), ""
		for _, mark := range page.Shape.Marks {
			struck += page.Text[mark.Start:mark.End]
		}
		assert.Equal(t, c.struck, struck, name)
	}
}

func TestOverprintedTextIsReadOnce(t *testing.T) {
	t.Parallel()
	var p pen
	for i, digit := range "1100" {
		p.put(5*float64(i), 20, 10, string(digit))
		p.put(5*float64(i)+0.4, 20.3, 10, string(digit))
	}
	assert.Equal(t, "1100", p.read(t).Text)
}

func TestACrookedLineStaysOneLine(t *testing.T) {
	t.Parallel()
	var p pen
	const line = "The chair is 82 cm tall and 44 cm wide"
	x := 0.0
	for word := range strings.FieldsSeq(line) {
		x = p.put(x, 20-x/40, 10, " "+word)
	}
	assert.Equal(t, line, p.read(t).Text)
}

func TestHeadingsStandOutFromTheBody(t *testing.T) {
	t.Parallel()
	var p pen
	p.put(0, 20, 24, "Nord")
	p.put(0, 40, 10, "A chair of solid oak, for the dining room.")
	p.put(0, 70, 14, "Package")
	p.bold = true
	p.put(0, 90, 10, "Second box")
	p.put(0, 120, 10, "Weight: 5 kg")
	page, levels := p.read(t), map[string]int{}
	for _, h := range page.Shape.Headings {
		levels[page.Text[h.Start:h.End]] = h.Level
	}
	assert.Equal(t, map[string]int{"Nord": 1, "Package": 3, "Second box": 5}, levels)
}

func TestVerticalWritingIsReadDownwardsFromTheRight(t *testing.T) {
	t.Parallel()
	var p pen
	for column, text := range []string{"椅子の高さ", "八十二センチ"} {
		for i, r := range []rune(text) {
			p.put(100-15*float64(column), 10*float64(i), 10, string(r))
		}
	}
	assert.Equal(t, "椅子の高さ\n八十二センチ", p.read(t).Text)
}

func TestNoLayoutLosesOrRepeatsAWord(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	letters := func(text string) []rune {
		return slices.Sorted(slices.Values([]rune(strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return r
			}
			return -1
		}, text))))
	}
	random := rand.New(rand.NewPCG(2, 1))
	words := []string{"Width", "44 cm", "8", "and so it runs on for a while", "高度", "(mm)", "• Item", "Mass: 4"}
	for range 300 {
		var p pen
		var all strings.Builder
		for y := 0.0; y < 150; y += float64(4 + 3*random.IntN(6)) {
			for x := float64(20 * random.IntN(5)); x < 300 && random.IntN(6) > 0; x += float64(random.IntN(60)) {
				word := words[random.IntN(len(words))]
				p.bold = random.IntN(5) == 0
				x = p.put(x, y, float64(7+3*random.IntN(3)), word)
				all.WriteString(word)
			}
			x, length := float64(random.IntN(300)), float64(random.IntN(300))
			p.Rules = append(p.Rules, []sheet.Box{{Left: x, Top: y, Right: x + length, Bottom: y}, {Left: x, Top: y, Right: x, Bottom: y + length}}[random.IntN(2)])
		}
		require.Equal(t, string(letters(all.String())), string(letters(p.read(t).Text)))
	}
}
