package passage

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Normalise returns text in the form in which quotes are compared: NFKC, with each run of white space made one space,
// and trimmed.
func Normalise(text string) string { return NewPage(text).normal }

// edit is a stretch of the saved text that normalising replaced.
type edit struct{ normalStart, normalEnd, savedStart, savedEnd int32 }

// normaliser copies what is already normal, which is nearly all of a page, and notes where it did not. Those notes
// lead from a quote back to the page as saved; x/text offers none, and is several times slower on Chinese punctuation.
type normaliser struct {
	saved string
	out   strings.Builder
	edits []edit
	// copied is how much of saved is accounted for in out.
	copied int
}

func normalise(saved string) (string, []edit) {
	n := normaliser{saved: saved, edits: make([]edit, 0, len(saved)/32+1)}
	n.out.Grow(len(saved))
	for at := skipPlain(saved, 0); at < len(saved); at = skipPlain(saved, at) {
		r, size := utf8.DecodeRuneInString(saved[at:])
		char := characterOf(r)
		if char.plain == "" && !char.combines {
			at += size
			continue
		}
		start, end := at, endOfCluster(saved, at+size)
		if char.combines && at > n.copied {
			_, before := utf8.DecodeLastRuneInString(saved[:at])
			start -= before
		}
		plain := char.plain
		if char.combines || end > at+size {
			plain = plainForm(saved[start:end])
		}
		n.replace(start, end, plain)
		at = end
	}
	n.out.WriteString(saved[n.copied:])
	n.edits = append(n.edits, edit{int32(n.out.Len()), int32(n.out.Len()) + 1, int32(len(saved)), int32(len(saved))})
	return strings.TrimSuffix(n.out.String(), " "), n.edits
}

// skipPlain returns the end of the printable ASCII and common Chinese at text[at:], with the single spaces inside it.
func skipPlain(text string, at int) int {
	for inside := false; at < len(text); {
		switch c := text[at]; {
		case ' ' < c && c < utf8.RuneSelf:
			at = skipASCII(text, at+1)
			inside = text[at-1] != ' '
		case c == ' ' && inside:
			at, inside = at+1, false
		case 0xe5 <= c && c <= 0xe9 && at+2 < len(text) && !utf8.RuneStart(text[at+1]) && !utf8.RuneStart(text[at+2]):
			at, inside = at+3, true
		case c >= 0xc2 && c < 0xe0 && at+1 < len(text) && !utf8.RuneStart(text[at+1]) &&
			*characterOf(rune(c&0x1f)<<6 | rune(text[at+1]&0x3f)) == character{}:
			at, inside = at+2, true
		default:
			return at
		}
	}
	return at
}

// skipASCII passes over printable ASCII eight bytes at a time, for as long as no space follows another. A test for
// each byte would be mispredicted at every word. text[at-1] is not a space.
func skipASCII(text string, at int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for carried := uint64(0); at+8 <= len(text); at += 8 {
		eight := binary.LittleEndian.Uint64([]byte(text[at : at+8]))
		low := eight &^ highs
		controls, blanks := ^(low+(0x80-' ')*ones)&highs, ^(low+(0x80-'!')*ones)&highs
		if stops := eight&highs | controls | blanks&(blanks<<8|carried); stops != 0 {
			return at + bits.TrailingZeros64(stops)/8
		}
		carried = blanks >> 56
	}
	return at
}

// replace puts plain in the place of saved[start:end], less any space that would follow another.
func (n *normaliser) replace(start, end int, plain string) {
	n.out.WriteString(n.saved[n.copied:start])
	from := n.out.Len()
	for i := range len(plain) {
		if out := n.out.String(); plain[i] != ' ' || out != "" && out[len(out)-1] != ' ' {
			n.out.WriteByte(plain[i])
		}
	}
	n.copied = end
	if end-start != 1 || n.out.Len()-from != 1 {
		n.edits = append(n.edits, edit{int32(from), int32(n.out.Len()), int32(start), int32(end)})
	}
}

// endOfCluster returns the end of the combining characters at text[at:].
func endOfCluster(text string, at int) int {
	for at < len(text) && text[at] >= utf8.RuneSelf {
		r, size := utf8.DecodeRuneInString(text[at:])
		if !characterOf(r).combines {
			break
		}
		at += size
	}
	return at
}

// plainForm is NFKC with every kind of white space as a space.
func plainForm(text string) string {
	plain := []rune(norm.NFKC.String(text))
	for i, r := range plain {
		if unicode.IsSpace(r) {
			plain[i] = ' '
		}
	}
	return string(plain)
}

// character is what normalising does to one code point on its own.
type character struct {
	// plain is empty if it stays as it is.
	plain string
	// combines is set if it may join the character before it.
	combines bool
}

// characters is filled in 256 code points at a time, as they are met.
var characters [unicode.MaxRune>>8 + 1]atomic.Pointer[[256]character]

func characterOf(r rune) *character {
	block := characters[r>>8].Load()
	if block == nil {
		block = describeBlock(r &^ 0xff)
	}
	return &block[r&0xff]
}

func describeBlock(first rune) *[256]character {
	block := new([256]character)
	for i := range block {
		char := string(first + rune(i))
		plain := plainForm(char)
		block[i].combines = !norm.NFKC.PropertiesString(plain).BoundaryBefore()
		if plain != char || plain == " " {
			block[i].plain = plain
		}
	}
	characters[first>>8].Store(block)
	return block
}
