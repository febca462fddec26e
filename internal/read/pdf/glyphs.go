package pdf

import (
	"encoding/binary"
	"errors"
	"math"
	"strings"
	"unicode"
	"unicode/utf16"

	"example.com/refleet/internal/read/pdf/sheet"
)

// glyph is a character with the text object that drew it.
type glyph struct {
	sheet.Glyph
	object handle
	font   *font
}

// font is what is known of one font of a page.
type font struct {
	bold, embedded bool
	signs          signs
	// unmapped says, for each code met, whether it is only a glyph's number, which PDFium gives for want of a character.
	unmapped map[rune]bool
}

// maxPageGlyphs bounds the memory that laying out a page takes. A page of a newspaper has a tenth as many.
const maxPageGlyphs = 250_000

var errTooDense = errors.New("a page has too many characters")

// lineEndHyphen is what PDFium gives for a hyphen that ends a line.
const lineEndHyphen = 2

// readGlyphs returns a text page's characters, seen or not. Their y axis points down.
func (r *reader) readGlyphs(text handle) []glyph {
	codes := r.readCodes(text)
	glyphs, fonts := make([]glyph, 0, len(codes)), map[handle]*font{}
	var g glyph
	var sameUntil handle
	for index, code := range codes {
		i := handle(index)
		switch {
		case code == '\r' || code == '\n':
			continue
		case unicode.IsSpace(code) && r.succeeds("FPDFText_IsGenerated", text, i):
			g.After = max(g.After, sheet.Gap)
			continue
		case unicode.IsSpace(code):
			g.After = sheet.Space
			continue
		case utf16.IsSurrogate(code) && len(glyphs) > 0 && utf16.IsSurrogate(glyphs[len(glyphs)-1].Rune):
			glyphs[len(glyphs)-1].Rune = utf16.DecodeRune(glyphs[len(glyphs)-1].Rune, code)
			continue
		}
		object := g.object
		if i > sameUntil || object == 0 {
			if object, sameUntil = r.objectOf(text, i, g.object); object == 0 {
				continue
			}
		}
		if object != g.object {
			g.object, g.font = object, r.fontOf(object, fonts)
			r.place(&g, text, i)
		}
		if _, met := g.font.unmapped[code]; !met {
			g.font.unmapped[code] = r.succeeds("FPDFText_HasUnicodeMapError", text, i)
		}
		r.call("FPDFText_GetLooseCharBox", text, i, r.out)
		g.Box = sheet.Box{Left: r.float(0), Top: -r.float(1), Right: r.float(2), Bottom: -r.float(3)}
		if height := g.Bottom - g.Top; g.Angle == 0 && g.Size < 2 && height > 3*g.Size {
			g.Size = 1.4 * height // a Type 3 font has a scale of its own
		}
		if g.Rune = g.font.signs.meaning(code, g.font.unmapped[code]); g.Rune == ' ' {
			g.After = sheet.Space
		} else if g.Rune != 0 && (g.Rune != '-' || g.Width() > 0) {
			glyphs, g.After = append(glyphs, g), sheet.Nothing
		}
	}
	return glyphs
}

// objectOf returns the text object of a character, and a later index that has the same. An object's characters are next
// to each other, so within a long one a look ahead saves asking about each.
func (r *reader) objectOf(text, index, previous handle) (object, sameUntil handle) {
	const ahead = 8
	object = r.call("FPDFText_GetTextObject", text, index)
	if object == previous && r.call("FPDFText_GetTextObject", text, index+ahead) == object {
		return object, index + ahead
	}
	return object, index
}

// readCodes returns what PDFium has for each character. It gives all at once, but then leaves out or disguises some.
func (r *reader) readCodes(text handle) []rune {
	count := r.count("FPDFText_CountChars", text)
	if count > maxPageGlyphs {
		r.err = errTooDense
		return nil
	}
	buffer := r.allocate(2*int(count) + 2)
	defer r.call("free", buffer)
	codes := make([]rune, count)
	if r.call("FPDFText_GetText", text, 0, count, buffer) == count+1 {
		units := r.bytes(buffer, 2*count)
		for i := range len(units) / 2 {
			codes[i] = rune(binary.LittleEndian.Uint16(units[2*i:]))
		}
	}
	for i, code := range codes {
		if code < ' ' && code != '\r' && code != '\n' || code >= 0xd800 {
			codes[i] = rune(r.call("FPDFText_GetUnicode", text, handle(i)))
		}
	}
	return codes
}

// place sets what all the glyphs of a text object share.
func (r *reader) place(g *glyph, text, index handle) {
	size := r.double("FPDFText_GetFontSize", text, index)
	r.call("FPDFText_GetMatrix", text, index, r.out)
	m := r.matrix()
	g.Stroke++
	g.Bold, g.Baseline = g.font.bold, sheet.Point{X: m.e, Y: -m.f}
	g.Angle = int(math.Round(math.Atan2(-m.b*size, m.a*size)*180/math.Pi)+360) % 360
	g.Size = math.Abs(size*(m.a*m.d-m.b*m.c)) / math.Hypot(m.a, m.b)
}

func (r *reader) fontOf(object handle, known map[handle]*font) *font {
	at := r.call("FPDFTextObj_GetFont", object)
	if known[at] == nil {
		name := strings.ToLower(string(r.bytes(r.out, min(r.call("FPDFFont_GetBaseFontName", at, r.out, scratchSize), scratchSize))))
		known[at] = &font{
			bold:     containsAny(name, "bold", "black", "heavy", "-demi\x00", "-medi\x00", "-bd", "cmbx"),
			embedded: r.call("FPDFFont_GetIsEmbedded", at) == 1,
			signs:    signsOf(name),
			unmapped: map[rune]bool{},
		}
	}
	return known[at]
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
