package sheet

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/refleet/internal/read/layout"
	"example.com/refleet/internal/rules/shape"
)

// text is what a block or a cell says.
type text []run

// run is a part of a text with one mark, or none.
type run struct {
	chars []byte
	mark  shape.MarkKind
}

func (t *text) add(chars string, mark shape.MarkKind) {
	if n := len(*t); n == 0 || (*t)[n-1].mark != mark {
		*t = append(*t, run{mark: mark})
	}
	last := &(*t)[len(*t)-1]
	last.chars = append(last.chars, chars...)
}

func (t text) String() string {
	var all strings.Builder
	for _, r := range t {
		all.Write(r.chars)
	}
	return strings.TrimSpace(all.String())
}

func (t text) writeTo(b *layout.Builder) {
	for _, r := range t {
		start := b.Len()
		if b.WriteLines(r.chars); r.mark != "" {
			b.Mark(start, r.mark)
		}
	}
}

// addPhrase writes the words with the spaces that a reader sees between them.
func (t *text) addPhrase(p *phrase) {
	for i := range p.words {
		w := &p.words[i]
		if w.rise > 0 && (i == 0 || p.words[i-1].rise <= 0) {
			t.addRaised(p.words, i)
			continue
		}
		if i > 0 {
			t.add(seam(&p.words[i-1], w), "")
		}
		for _, g := range w.glyphs {
			if g.struck {
				t.add(string(g.Rune), shape.Struck)
			} else {
				t.add(string(g.Rune), "")
			}
		}
	}
}

// seam returns what stands between two words of a phrase. Digits join only if they touch and are set alike.
func seam(before, w *word) string {
	size := max(before.size, w.size)
	gap := max(w.left-before.right, before.left-w.right) / size
	digits := unicode.IsDigit(before.last()) && unicode.IsDigit(w.first())
	switch {
	case digits && isStacked(before, w):
		return "/"
	case digits && (before.rise != w.rise || min(before.size, w.size) < 0.9*size || gap < -0.15):
		return " "
	case before.rise > 0 && w.rise == 0 && '1' <= before.last() && before.last() <= '9' && unicode.IsLetter(w.first()):
		return " "
	case isIdeographic(before.last()) && isIdeographic(w.first()) && w.glyphs[0].After != Space && gap < 0.5:
		return ""
	case gap > 0.14, w.glyphs[0].After == Space && gap > 0.03:
		return " "
	}
	return ""
}

// isStacked recognises a fraction's numerator over its denominator.
func isStacked(over, under *word) bool {
	return over.rise > 0 && under.rise <= 0 && under.middle() < over.right
}

var (
	endsInLength = regexp.MustCompile(`(?i)(^|\PL)([mcdk]?m|in|ft|yd|s|[мсд]?м)$`)
	wholePrice   = regexp.MustCompile(`^\p{Sc}[\d,]*\d$`)
)

// addRaised writes words[i] so that it cannot run into the number or the unit before it.
func (t *text) addRaised(words []word, i int) {
	w, before, after := &words[i], "", ""
	if i > 0 && seam(&words[i-1], w) == " " && gapBefore(words, i) > 0.14 {
		t.add(" ", "")
	} else if i > 0 {
		before = words[i-1].String()
	}
	if i+1 < len(words) {
		after = words[i+1].String()
	}
	if i+1 < len(words) && unicode.IsDigit(w.first()) && isStacked(w, &words[i+1]) {
		after = "/"
	}
	t.add(raisedForm(before, w.String(), after))
}

// raisedForm returns raised text as it is written between the words that touch it.
func raisedForm(before, raised, after string) (string, shape.MarkKind) {
	first, size := utf8.DecodeRuneInString(raised)
	isNoteLetter := size == len(raised) && unicode.IsLetter(first) && before != ""
	switch {
	case (raised == "2" || raised == "3") && endsInLength.MatchString(before):
		return string('²' + first - '2'), ""
	case (raised == "o" || raised == "0") && strings.IndexAny(after, "CF") == 0:
		return "°", ""
	case strings.ContainsRune("[(（*†", first) && strings.ContainsFunc(raised, unicode.IsDigit):
		return raised, shape.Raised
	case !unicode.IsDigit(first) && !isNoteLetter:
		return raised, ""
	case strings.ContainsAny(raised, "/⁄"), strings.IndexAny(after, "/⁄") == 0 && len(raised) <= 2:
		return " " + raised, ""
	case len(raised) == 2 && wholePrice.MatchString(before):
		return "." + raised, ""
	}
	return "^" + raised, shape.Raised
}

// addWrapped goes on to the next line of the same sentence. A hyphen before a small letter only divided a word, and two
// numbers stay on their lines, or they would read as one.
func (t *text) addWrapped(above, p *phrase) {
	end := &(*t)[len(*t)-1]
	beforeLast, _ := utf8.DecodeLastRune(end.chars[:max(len(end.chars)-1, 0)])
	switch hyphen := above.last() == '-' && len(above.words[len(above.words)-1].glyphs) > 1; {
	case hyphen && unicode.IsLetter(beforeLast) && unicode.IsLower(p.first()):
		end.chars = end.chars[:len(end.chars)-1]
	case hyphen:
	case unicode.IsDigit(p.first()) && endsNearDigit(above):
		t.add("\n", "")
	case !isUnspaced(above.last()) && !isUnspaced(p.first()):
		t.add(" ", "")
	}
	t.addPhrase(p)
}

// endsNearDigit reports whether either of a phrase's last two characters is a digit.
func endsNearDigit(p *phrase) bool {
	last, size := utf8.DecodeLastRuneInString(p.text)
	beforeLast, _ := utf8.DecodeLastRuneInString(p.text[:len(p.text)-size])
	return unicode.IsDigit(last) || unicode.IsDigit(beforeLast)
}
