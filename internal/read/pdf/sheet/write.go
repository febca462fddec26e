package sheet

import (
	"cmp"
	"maps"
	"slices"

	"example.com/refleet/internal/read/layout"
)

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
