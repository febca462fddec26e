package sheet

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// Document collects pages. What is a heading is known only when all are in.
type Document struct {
	blocks []*block
	// previous is the page that was added last.
	previous leaf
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
	columns columns
	// top is the first baseline, and bottom a table's last.
	top, bottom float64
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
	var added leaf
	for n, upright := range page.uprights() {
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
		if n == 0 {
			added = leafOf(d.blocks[from:], upright.Bounds)
			if moved := slices.Index(d.blocks[from:], added.continueTable(d.previous)); moved >= 0 {
				d.blocks = slices.Delete(d.blocks, from+moved, from+moved+1)
			}
		}
	}
	d.previous = added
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
		if columns := columnsOf(lines[i:end]); len(columns) > 1 {
			d.addProse(lines[prose:i])
			d.addTable(rowsOf(lines[i:end], columns, rules), columns)
			prose = end
		}
		i = end
	}
	d.addProse(lines[prose:])
}

func (d *Document) addTable(rows []tableRow, columns columns) {
	table := &block{columns: columns, top: rows[0].first.base, bottom: rows[len(rows)-1].last.base}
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
				last := d.blocks[len(d.blocks)-1]
				last.text.addWrapped(above, p)
				last.mayHead = last.mayHead && last.style == p.style() && above.length+p.length <= longestHeading && p.last() != '.'
			} else {
				b := &block{top: l.base, style: p.style(), mayHead: p.length <= longestHeading && strings.ContainsFunc(p.text, unicode.IsLetter) &&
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
