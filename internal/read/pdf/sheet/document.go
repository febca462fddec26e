package sheet

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"example.com/refleet/internal/read/layout"
)

// Document collects pages. What is a heading is known only when all are in.
type Document struct {
	blocks []block
	// glyphs counts those of each style.
	glyphs map[style]int
	size   int
}

// style is a type's size, to half a point, and weight.
type style struct {
	size float64
	bold bool
}

// block is a paragraph, or a table if it has rows.
type block struct {
	text text
	style
	// mayHead is set if it reads like a heading, whatever its style.
	mayHead bool
	rows    [][]cell
}

type cell struct {
	text          text
	rows, columns int
	bold          bool
}

// Size returns the bytes of text so far, less white space.
func (d *Document) Size() int { return d.size }

// Add lays out the next page, whose slices it may change.
func (d *Document) Add(page Page) {
	if d.glyphs == nil {
		d.glyphs = map[style]int{}
	}
	for _, upright := range page.uprights() {
		ranks := ranksOf(wordsOf(upright.Glyphs))
		rules := rulingOf(upright, ranks)
		lines := linesOf(ranks, rules)
		for _, l := range lines {
			for _, p := range l.phrases {
				d.glyphs[p.style()] += len(p.text)
				d.size += len(p.text)
			}
		}
		from := len(d.blocks)
		for _, flow := range flows(lines, rules, 0) {
			d.addFlow(flow, rules)
		}
		for i := from; i < len(d.blocks) && upright.Glyphs[0].Angle%90 != 0; i++ {
			d.blocks[i].mayHead = false // a watermark
		}
	}
}

func (p *phrase) style() style { return style{math.Round(2*p.size) / 2, p.bold} }

func (d *Document) addFlow(lines []line, rules *ruling) {
	prose := 0
	for i := 0; i < len(lines); {
		end := tableEnd(lines, i, rules)
		if end == i {
			i++
			continue
		}
		if rows := tableOf(lines[i:end], rules); rows != nil {
			d.addProse(lines[prose:i])
			d.addTable(rows)
			prose = end
		}
		i = end
	}
	d.addProse(lines[prose:])
}

func (d *Document) addTable(rows []tableRow) {
	var table block
	for _, row := range rows {
		var cells []cell
		for _, s := range row.slots {
			if s.covered {
				continue
			}
			c := cell{rows: s.rows, columns: s.columns, bold: len(s.phrases) > 0 && s.phrases[0].bold}
			for i, p := range s.phrases {
				if i > 0 && (startsLow(p) || isUnspaced(p.first()) && !p.isLabelled() || isUnfinished(s.phrases[i-1])) {
					c.text.addWrapped(s.phrases[i-1], p)
				} else {
					c.text.add("\n", "")
					c.text.addPhrase(p)
				}
			}
			cells = append(cells, c)
		}
		table.rows = append(table.rows, cells)
	}
	d.blocks = append(d.blocks, table)
}

// isUnfinished reports whether a phrase ends where nothing could.
func isUnfinished(p *phrase) bool {
	w := &p.words[len(p.words)-1]
	return p.last() == '-' && len(w.glyphs) > 1 || len(p.words) > 1 && slices.Contains([]string{"x", "×"}, w.String())
}

func (d *Document) addProse(lines []line) {
	const longestHeading = 14
	var above *phrase
	for i, l := range lines {
		for j, p := range l.phrases {
			if j == 0 && i > 0 && wraps(lines, i) {
				last := &d.blocks[len(d.blocks)-1]
				last.text.addWrapped(above, p)
				last.mayHead = last.mayHead && last.style == p.style() && above.length+p.length <= longestHeading && p.last() != '.'
			} else {
				b := block{style: p.style(), mayHead: p.length <= longestHeading && strings.ContainsFunc(p.text, unicode.IsLetter) &&
					!strings.ContainsRune(".。,，;", p.last()) && (!p.isLabelled() || !p.hasDigit())}
				b.text.addPhrase(p)
				d.blocks = append(d.blocks, b)
			}
			above = p
		}
	}
}

// wraps reports whether lines[i] goes on with the line above, which had no room for its first word.
func wraps(lines []line, i int) bool {
	above, p := lines[i-1].phrases[len(lines[i-1].phrases)-1], lines[i].phrases[0]
	if !p.mayFollow(above, lines[i].base-lines[i-1].base) || above.bold && !p.bold && !startsLow(p) {
		return false
	}
	if isUnfinished(above) {
		return true
	}
	const near = 4
	margin, next := above.right, p.words[0].width()
	for _, l := range lines[max(i-near, 0):min(i+near, len(lines))] {
		margin = max(margin, l.extent().right)
	}
	if isUnspaced(p.first()) {
		next = 2 * p.size
	}
	// One of a list's lines is the longest too. A new item is likely where both have a number, unless this reads on.
	mayBeItem := !startsLow(p) && (above.width() < 24*p.size && !isUnspaced(p.first()) && !unicode.IsDigit(p.first()) ||
		unicode.IsUpper(p.first()) && above.hasDigit() && p.hasDigit())
	isFull := above.right+p.size/2+next > margin || startsLow(p) && above.width() > 24*p.size && above.right+p.size/2+next > p.right
	return above.isProse() && isFull && !mayBeItem
}

// Write returns the text with its shape.
func (d *Document) Write() *layout.Builder {
	var b layout.Builder
	if len(d.blocks) == 0 {
		return &b
	}
	body := slices.MaxFunc(slices.Collect(maps.Keys(d.glyphs)), func(a, b style) int {
		return cmp.Or(d.glyphs[a]-d.glyphs[b], cmp.Compare(b.size, a.size), count(b.bold)-count(a.bold))
	})
	for _, block := range d.blocks {
		if b.Separate(layout.Line); block.rows != nil {
			writeTable(&b, block.rows, body)
			continue
		}
		start := b.Len()
		if block.text.writeTo(&b); block.mayHead && block.level(body) > 0 {
			b.Heading(start, block.level(body))
		}
	}
	return &b
}

// level returns that of a heading in this style, or 0 if it does not stand out from the body.
func (s style) level(body style) int {
	for i, least := range []float64{2.2, 1.75, 1.4, 1.14} {
		if s.size >= least*body.size {
			return i + 1
		}
	}
	return 5 * count(s.bold && !body.bold && s.size >= 0.95*body.size)
}

func writeTable(b *layout.Builder, rows [][]cell, body style) {
	b.OpenTable()
	for r, row := range rows {
		// Bold type marks a header in the first column, or in a row that has no other. Elsewhere it stresses a value.
		allBold := !slices.ContainsFunc(row, func(c cell) bool { return !c.bold && len(c.text) > 0 })
		for i, c := range row {
			b.Cell(c.bold && !body.bold && (i == 0 || allBold && (r < 2 || len(row) > 2)), c.rows, c.columns)
			c.text.writeTo(b)
		}
		b.EndRow()
	}
	b.CloseTable()
}
