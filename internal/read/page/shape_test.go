package page_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/read/page"
	"example.com/refleet/internal/rules/shape"
)

func textAt(doc page.Document, span shape.Span) string { return doc.Text[span.Start:span.End] }

// grids draws each table's cells as row.column, the extent if that is more than one place, * for a header, and the text.
func grids(doc page.Document) []string {
	var drawn []string
	for _, table := range doc.Shape.Tables {
		var cells []string
		for _, cell := range table.Cells {
			place := fmt.Sprintf("%d.%d", cell.Row, cell.Column)
			if cell.Rows*cell.Columns > 1 {
				place += fmt.Sprintf("+%dx%d", cell.Rows, cell.Columns)
			}
			if cell.Header {
				place += "*"
			}
			cells = append(cells, place+"="+textAt(doc, cell.Span))
		}
		drawn = append(drawn, strings.Join(cells, "|"))
	}
	return drawn
}

func marked(doc page.Document, kind shape.MarkKind) []string {
	var texts []string
	for _, mark := range doc.Shape.Marks {
		if mark.Kind == kind {
			texts = append(texts, textAt(doc, mark.Span))
		}
	}
	return texts
}

func TestTablesKeepTheirCells(t *testing.T) {
	t.Parallel()
	pane := strings.Repeat("words ", 200)
	for name, c := range map[string]struct {
		markup, text string
		grids        []string
	}{
		"an empty corner and an empty cell": {
			"<table><tr><th><th>A<th>B<tr><th>Depth<td> <td>9<td></table>",
			"\tA\tB\nDepth\t\t9", []string{"0.0*=|0.1*=A|0.2*=B|1.0*=Depth|1.1=|1.2=9|1.3="},
		},
		"spans": {
			"<table><tr><td rowspan=2>Size<td colspan=2>both<td>x<tr><td>1<td>2<td>3</table>",
			"Size\tboth\t\tx\n\t1\t2\t3", []string{"0.0+2x1=Size|0.1+1x2=both|0.3=x|1.1=1|1.2=2|1.3=3"},
		},
		"a span ends with its group": {
			"<table><thead><tr><td rowspan=0>a<td>b<tbody><tr><td>c<td>d</table>", "a\tb\nc\td", []string{"0.0=a|0.1=b|1.0=c|1.1=d"},
		},
		"a label on two lines": {
			"<table><tr><th>Width<br>(mm)<td><p>40<p>60</table>", "Width (mm)\t40\n60", []string{"0.0*=Width (mm)|0.1=40\n60"},
		},
		"a table in a cell": {
			"<table><tr><td>Box<td><table><tr><td>W<td>4</table><tr><td>Net<td><table><tr><td><img></table>2</table>",
			"Box\nW\t4\nNet\t2", []string{"0.0=Box|0.1=W\t4|1.0=Net|1.1=2", "0.0=W|0.1=4"},
		},
		"stray ends in a cell": {
			"<div><table><tr><td><font><b>a</div></span><td>b</table></div>", "a\tb", []string{"0.0=a|0.1=b"},
		},
		"under unclosed fonts":       {strings.Repeat("<font>", 3000) + "<table><td>a<td>b", "a\tb", []string{"0.0=a|0.1=b"}},
		"a list left open in a cell": {"<table><tr><td><dl><dd>a<td>b</table>", "a\tb", []string{"0.0=a|0.1=b"}},
		"cells without a table":      {"<td>a<td>b", "a\nb", nil},
		"one column":                 {"<table><tr><td>a<tr><td>b</table>", "a\nb", nil},
		"panes":                      {"<table><tr><td>Menu<td>" + pane + "</table>", "Menu\t" + strings.TrimSpace(pane), nil},
		"definitions": {
			"<dl><div><dt>Width<dd>40 cm<dd>16 in</div><dt>Colour</dt><dd>Red</dd></dl>",
			"Width\t40 cm\n16 in\nColour\tRed", []string{"0.0*=Width|0.1=40 cm\n16 in|1.0*=Colour|1.1=Red"},
		},
		"ARIA": {
			`<div role=table><div role=row><span role=columnheader aria-colspan=2>Size</span></div>` +
				`<div role=row><span role=cell><i></i></span><span role=cell>7</span><span role=cell>8</span></div></div>`,
			"Size\n\t7\t8", []string{"0.0+1x2*=Size|1.0=|1.1=7|1.2=8"},
		},
		"boxes in rows": {
			"<div><div><div></div><div>Kit 5</div><div>Kit 7</div></div><div><div>Height</div><div><b>18</b> cm</div><div>21 cm</div></div></div>",
			"Kit 5\tKit 7\nHeight\t18 cm\t21 cm", []string{"0.0=|0.1=Kit 5|0.2=Kit 7|1.0=Height|1.1=18 cm|1.2=21 cm"},
		},
		"boxes with icons": {
			"<ul><li><div class=icon></div><p>Width</p><p>4 cm</p><li><div class=icon></div><p>Finish</p><p>Oak</p></ul>",
			"Width\t4 cm\nFinish\tOak", []string{"0.0=Width|0.1=4 cm|1.0=Finish|1.1=Oak"},
		},
		"two lists are no grid": {
			"<div><ul><li>Width: 1 m<li>Height: 2 m</ul><ul><li>Width: 3 m<li>Height: 4 m</ul></div>",
			"Width: 1 m\nHeight: 2 m\nWidth: 3 m\nHeight: 4 m", nil,
		},
		"nor are menus": {"<div><ul><li>Home<li>Shop</ul><ul><li>Help<li>Jobs</ul></div>", "Home\nShop\nHelp\nJobs", nil},
	} {
		doc := read(c.markup)
		requireSound(t, doc)
		assert.Equal(t, c.text, doc.Text, name)
		assert.Equal(t, c.grids, grids(doc), name)
	}
}

func TestHeadingsCaptionsAndLanguage(t *testing.T) {
	t.Parallel()
	doc := read(`<html lang=de_AT><title>Kanne</title><h1>Kanne <b>Eins</b></h2><h3></h3><div role=heading aria-level=4>Karton</div>` +
		`<table><caption>Maße</caption><tr><td>a<td>b</table>`)
	var headings []string
	for _, heading := range doc.Shape.Headings {
		headings = append(headings, fmt.Sprint(heading.Level, " ", textAt(doc, heading.Span)))
	}
	assert.Equal(t, []string{"0 Kanne", "1 Kanne Eins", "4 Karton"}, headings)
	assert.Equal(t, "Maße", textAt(doc, doc.Shape.Tables[0].Caption))
	assert.Equal(t, "de-AT", doc.Shape.Language)
	assert.Equal(t, "fr-FR", read(`<html lang="{{ lang }}"><meta property=og:locale content=fr_FR>a`).Shape.Language)
}

func TestNoNumberIsSavedThatAReaderDoesNotSee(t *testing.T) {
	t.Parallel()
	for markup, want := range map[string]string{
		"86<sup>3</sup> cm": "86^3 cm",
		"86 kg<sup><a href=#n>12</a></sup>, 4 cm<sup>a</sup>": "86 kg^12, 4 cm^a",
		"<sup>1</sup>86 cm": "^1 86 cm",
		`86<span style="vertical-align:super">4</span> cm`:                                               "86^4 cm",
		"12 m<sup>2</sup>, 5 cm<sup>3</sup>, 3 м<sup>2</sup>":                                            "12 m², 5 cm³, 3 м²",
		"Kit<sup>®</sup> 2<sup>nd</sup> H<sub>2</sub>O":                                                  "Kit® 2nd H2O",
		"5<sup>3</sup>&frasl;<sub>4</sub> in":                                                            "5 3/4 in",
		"5 <sup>3</sup> / <sub>4</sub> in":                                                               "5 3/4 in",
		"<sup>3</sup>/8 in, 5<sup>1/4</sup> in":                                                          "3/8 in, 5 1/4 in",
		"5<small>3/4</small> in":                                                                         "5 3/4 in",
		"50<sup>1</sup>/60 Hz":                                                                           "50^1/60 Hz",
		"£12<sup>50</sup>, 12<sup>50</sup> €, 12,<sup>50</sup>":                                          "£12.50, 12.50 €, 12,50",
		`$12<span class="price-cents">50</span>`:                                                         "$12.50",
		`<span class=a>$</span><span class=b>12<span>.</span></span><span class=c>50</span>`:             "$12.50",
		"8<span hidden>0</span>6 cm":                                                                     "86 cm",
		`8<i style="visibility: hidden">0</i><b style=font-size:0>1</b>6 cm`:                             "86 cm",
		`<span class=d-none>34 in</span>86 cm`:                                                           "86 cm",
		`<span class="hidden md:inline">Width </span>86 cm`:                                              "Width 86 cm",
		`<span class=sr-only>86 centimetres</span><span aria-hidden=true>86 cm</span>`:                   "86 cm",
		`<span class=visually-hidden>Width</span>86 cm`:                                                  "Width 86 cm",
		`a<div hidden>{"width": 99, "unit": "cm"}</div>`:                                                 "a",
		`<span role=tabpanel hidden>86 cm</span><div class=hidden>9 kg</div>`:                            "86 cm\n9 kg",
		"A jug.<span hidden>It holds enough for the whole of a large family, and is 31 cm high.</span>4": "A jug. It holds enough for the whole of a large family, and is 31 cm high. 4",
		`<x-panel hidden>86 cm</x-panel><span class=tab-pane hidden>9 kg</span>`:                         "86 cm\n9 kg",
		"<a href=#>38</a><a href=#>40</a><span class=s>42</span>":                                        "38 40 42",
		"38<img src=a>40<input type=radio>42":                                                            "38 40 42",
		"<span>2 kg</span><span>Boxes: 1</span><span>Width</span><span>4</span>":                         "2 kg Boxes: 1 Width 4",
		"<span>86</span><span>cm</span> Power<span>Jug</span>":                                           "86cm PowerJug",
		`<span style="color:red">8</span><span lang=en>6</span><span>0</span> 1<b>1</b><i>8</i>`:         "860 118",
		"<span>宽</span><span>86</span><span>厘米</span>":                                                   "宽86厘米",
		"<del>90</del>86 cm":                            "90 86 cm",
		"<svg><text>4</text></svg>8<svg><path/></svg>6": "4 8 6",
	} {
		doc := read(markup)
		requireSound(t, doc)
		assert.Equal(t, want, doc.Text, markup)
	}
}

func TestMarks(t *testing.T) {
	t.Parallel()
	doc := read(`<title>T</title><s>90 cm</s>, <span style="TEXT-DECORATION: Line-Through">9 kg</span>, <del><p>8 l</del> and 86<sup>2</sup> cm<sup>[7]</sup>`)
	assert.Equal(t, []string{"90 cm", "9 kg", "8 l"}, marked(doc, shape.Struck))
	assert.Equal(t, []string{"^2", "[7]"}, marked(doc, shape.Raised))
}

func TestAsides(t *testing.T) {
	t.Parallel()
	doc := read(`<body><div class="page menu-open"><nav>Jugs</nav><p>Sale<div id=topMenu>Cups</div><h1>Jug</h1><aside>Height 20 cm</aside>` +
		`<div class=card-footer>Width 9 cm</div><div class=has-reviews>Oak</div><ul class=product-reviews><li>Mine is 30 cm</ul><p>Care` +
		`<section><div><h2>You may also like</h2></div><h3>Big jug</h3><p>Height 40 cm</section><p>Delivery` +
		`<h2>Ähnliche Produkte</h2><p>Cup<h2>Manual</h2><footer>Terms</footer></div>`)
	assert.Equal(t, []string{"Jugs", "Cups", "Mine is 30 cm", "You may also like\nBig jug\nHeight 40 cm", "Ähnliche Produkte\nCup", "Terms"}, marked(doc, shape.Aside))
	assert.Empty(t, marked(read("<div class=reviews>"+strings.Repeat("<p>All of the page.", 100)), shape.Aside))
}

func TestShadowRootsAndNoscriptAreRead(t *testing.T) {
	t.Parallel()
	for markup, want := range map[string]string{
		`<x-a><template shadowrootmode=closed><style>p{}</style><p>9 kg<template><p>never</template></template></x-a>b`: "9 kg\nb",
		`<x-a><template shadowrootmode=open>Height <slot>0 cm</slot></template>86 cm</x-a>`:                             "Height 86 cm",
		"<h2>Box</h2><noscript><table><tr><td>Height<td>86 cm</noscript>end":                                            "Box\nHeight\t86 cm\nend",
		"<p>Height 86 cm<noscript>Height 86 cm</noscript>":                                                              "Height 86 cm",
		"<p>A jug.<noscript><p>Ihr Browser führt keine Skripte aus.</noscript>":                                         "A jug.",
		"<p>A jug.<noscript>Without JavaScript: 9 × 20 cm</noscript>":                                                   "A jug.\nWithout JavaScript: 9 × 20 cm",
	} {
		assert.Equal(t, want, read(markup).Text, markup)
	}
}
