package pdf

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/shape"
)

// leaf is a PDF of one page. Its font is object 4, and more are numbered from 6.
type leaf struct {
	content, font, page, resources, catalog string
	more                                    []string
	// inherits puts the page's size and resources on its parent.
	inherits bool
}

func stream(entries, data string) string {
	return fmt.Sprintf("<< %s /Length %d >>\nstream\n%s\nendstream", entries, len(data), data)
}

func (l leaf) bytes() []byte {
	if l.font == "" {
		l.font = helvetica
	}
	own, inherited := "/MediaBox [0 0 400 400] /Resources << /Font << /F 4 0 R >> "+l.resources+" >>", ""
	if l.inherits {
		own, inherited = "", "/MediaBox [0 0 595 842] /Resources << /Font << /F 4 0 R >> >>"
	}
	return assemble(append([]string{
		"<< /Type /Catalog /Pages 2 0 R " + l.catalog + " >>", "<< /Type /Pages /Kids [3 0 R] /Count 1 " + inherited + " >>",
		"<< /Type /Page /Parent 2 0 R /Contents 5 0 R " + own + l.page + " >>",
		l.font, stream("", l.content),
	}, l.more...))
}

func at(x, y int, text string) string {
	return fmt.Sprintf("BT /F 10 Tf %d %d Td (%s) Tj ET ", x, y, text)
}

// mappedFont is Helvetica under a name, with the character that its code for x stands for.
func mappedFont(name string, x rune, content string) leaf {
	return leaf{
		content: content, font: "<< /Type /Font /Subtype /Type1 /BaseFont /" + name + " /ToUnicode 6 0 R >>",
		more: []string{stream("", fmt.Sprintf("begincmap 1 beginbfchar <78> <%04x> endbfchar endcmap", x))},
	}
}

func testWhatAReaderSees(t *testing.T, engine *Engine) {
	const (
		shown   = "Depth 51 cm"
		both    = shown + "\nOld 49 cm"
		picture = "BI /W 2 /H 1 /BPC 8 /CS /G /F /AHx ID c0e0> EI Q "
		scan    = "q 400 0 0 400 0 0 cm " + picture
		glass   = "/ExtGState << /G << /ca 0.3 >> /None << /ca 0 >> >>"
		field   = "<< /Type /Annot /Subtype /Widget /FT /Tx /T (d) /V (51 cm) /DA (/F 10 Tf 0 g) /Rect [120 296 200 310] "
		form    = "/AcroForm << /Fields [6 0 R] /DR << /Font << /F 4 0 R >> >> "
	)
	times := mappedFont("Helvetica", '×', "")
	first, second := at(50, 300, shown), at(50, 200, "Old 49 cm")
	for name, c := range map[string]struct {
		leaf
		want string
	}{
		"off the page":       {leaf{content: first + at(450, 200, "49 cm")}, shown},
		"cropped":            {leaf{content: first + second, page: "/CropBox [0 250 400 400]"}, shown},
		"clipped":            {leaf{content: "0 250 400 150 re W n " + first + second}, shown},
		"white on white":     {leaf{content: first + "1 g " + second}, shown},
		"black on black":     {leaf{content: first + "40 190 100 30 re f " + second}, shown},
		"white on black":     {leaf{content: first + "40 190 100 30 re f 1 g " + second}, both},
		"without ink":        {leaf{content: first + "3 Tr " + second}, shown},
		"transparent":        {leaf{content: first + "/None gs " + second, resources: glass}, shown},
		"minute":             {leaf{content: first + "0.05 0 0 0.05 0 0 cm " + second}, shown},
		"written over":       {leaf{content: at(50, 300, "Depth 49 cm") + "1 g 40 290 100 30 re f 0 g " + first}, shown},
		"patched":            {leaf{content: at(50, 300, "Depth 49 cm") + "1 g 78 297 13 12 re f 0 g " + at(79, 300, "51")}, shown},
		"under a picture":    {leaf{content: first + second + "q 100 0 0 30 40 190 cm " + picture}, shown},
		"under a tint":       {leaf{content: first + second + "/G gs 1 1 0 rg 40 190 100 30 re f", resources: glass}, both},
		"within a frame":     {leaf{content: first + second + "40 190 100 30 re 42 192 96 26 re f*"}, both},
		"a scan's words":     {leaf{content: scan + "3 Tr " + first + second}, both},
		"words under a scan": {leaf{content: first + second + scan}, both},
		"a layer that is off": {leaf{
			content: first + "/OC /L BDC " + second + "EMC", resources: "/Properties << /L 6 0 R >>",
			catalog: "/OCProperties << /OCGs [6 0 R] /D << /OFF [6 0 R] >> >>", more: []string{"<< /Type /OCG /Name (Draft) >>"},
		}, shown},
		"a placed page": {leaf{
			content: "1 0 0 1 30 -100 cm /X Do", resources: "/XObject << /X 6 0 R >>",
			more: []string{stream("/Subtype /Form /BBox [0 250 400 400] /Matrix [0.9 0 0 0.9 0 0] /Resources << /Font << /F 4 0 R >> >>", first+second)},
		}, shown},
		"turned": {leaf{
			content: "0 1 -1 0 400 0 cm " + at(150, 300, "51 cm") + at(150, 285, "44 cm") + at(50, 300, "Depth") + at(50, 285, "Width") +
				second + "1 g 40 190 100 30 re f", page: "/Rotate 90",
		}, "Depth\t51 cm\nWidth\t44 cm"},
		"overprinted": {leaf{content: first + "1 0 0 1 0.4 0 cm " + at(50, 300, "Depth") + at(77, 300, " 51 cm")}, shown},
		"a filled form": {leaf{content: at(50, 300, "Depth"), page: "/Annots [6 0 R]", catalog: form + ">>", more: []string{
			field + "/AP << /N 7 0 R >> >>", stream("/Subtype /Form /BBox [0 0 80 14] /Resources << /Font << /F 4 0 R >> >>", at(2, 4, "51 cm")),
		}}, "Depth\t51 cm"},
		"a form left to the viewer": {leaf{
			content: at(50, 300, "Depth"), page: "/Annots [6 0 R]", catalog: form + "/NeedAppearances true >>", more: []string{field + ">>"},
		}, "Depth\t51 cm"},
		"a form on a page that inherits": {leaf{
			inherits: true, content: at(50, 820, "40x50"), page: "/Annots [7 0 R]", font: times.font, more: append(times.more,
				"<< /Type /Annot /Subtype /Widget /FT /Tx /Rect [120 296 200 310] /AP << /N 8 0 R >> >>",
				stream("/Subtype /Form /BBox [0 0 80 14] /Resources << /Font << /F 4 0 R >> >>", at(2, 4, "51 cm"))),
		}, "40×50\n51 cm"},
		"a digit painted out": {leaf{content: at(50, 300, "151 cm") + "1 g 40 290 15.6 30 re f"}, "51 cm"},
		"small and tinted":    {leaf{content: "q 0.3 0 0 0.3 0 0 cm " + at(50, 300, "4.5 kg") + "Q /G gs 0 0 400 400 re f", resources: glass}, "4.5 kg"},
		"a misnamed sign":     {mappedFont("SymbolMT", '´', at(50, 300, "40x50")), "40×50"},
		"a hidden field": {leaf{
			content: first, page: "/Annots [6 0 R]", catalog: form + "/NeedAppearances true >>", more: []string{field + "/F 2 >>"},
		}, shown},
		"a drawn soft hyphen": {mappedFont("Helvetica", '\u00ad', at(50, 300, "40x50 cm")), "40-50 cm"},
		"a Symbol sign":       {mappedFont("Helvetica", 0xf0b1, at(50, 300, "40 x2 cm")), "40 ±2 cm"},
		"a radical":           {mappedFont("Helvetica", 0x2f76, at(50, 300, "2 x")), "2 米"},
		"a tick":              {leaf{content: at(50, 300, "4"), font: "<< /Type /Font /Subtype /Type1 /BaseFont /ZapfDingbats >>"}, "✔"},
		"unmapped glyphs": {leaf{
			content: "BT /F 10 Tf 50 300 Td <003400350036> Tj ET",
			font: "<< /Type /Font /Subtype /Type0 /BaseFont /Part /Encoding /Identity-H /DescendantFonts [<< /Type /Font /Subtype /CIDFontType2" +
				" /BaseFont /Part /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >> >>] >>",
		}, ""},
	} {
		doc, err := engine.Read(t.Context(), c.bytes())
		require.NoError(t, err, name)
		assert.Equal(t, c.want, string(doc.Body.Bytes()), name)
	}

	for name, struck := range map[string]leaf{
		"by a line": {content: first + "79 303 m 106 303 l S"},
		"by a note": {content: first, page: "/Annots [6 0 R]", more: []string{
			"<< /Type /Annot /Subtype /StrikeOut /Rect [79 298 106 309] /QuadPoints [79 309 106 309 79 298 106 298] >>",
		}},
	} {
		doc, err := engine.Read(t.Context(), struck.bytes())
		require.NoError(t, err, name)
		assert.Equal(t, []shape.Mark{{Span: shape.Span{Start: len("Depth "), End: len(shown)}, Kind: shape.Struck}}, doc.Body.Page("").Shape.Marks, name)
	}
}
