package pdf

import (
	"cmp"
	"strings"
	"unicode"

	"example.com/refleet/internal/read/pdf/sheet"
	"example.com/refleet/internal/rules/passage"
)

// signs is the kind of font, as far as it changes what a code means.
type signs int

const (
	letters signs = iota
	symbol
	wingdings
	dingbats
)

// signsOf takes a font's name in lower case.
func signsOf(name string) signs {
	switch {
	case containsAny(name, "wingdings", "webdings"):
		return wingdings
	case containsAny(name, "dingbats", "zadb"):
		return dingbats
	case containsAny(name, "symbol\x00", "symbol,", "symbolmt", "symbolps"):
		return symbol
	}
	return letters
}

// Office programs give the codes of a symbol font as private characters, from this one on.
const privateSigns = 0xf000

// misnamedSigns are what a program calls ′ ≤ ″ ≥ × ÷ and ∅ if it takes the Symbol font for one of letters.
const misnamedSigns = "¢£²³´¸Æ"

var (
	// symbolLetters is the Symbol font from code 0x20 on, and symbolSigns from 0xa0 on.
	symbolLetters = []rune(" !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}~")
	symbolSigns   = []rune("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑")
	// pictures holds those that say yes or no. The rest serve as bullets.
	pictures = map[signs]map[rune]rune{
		wingdings: {' ': ' ', 0xfb: '✗', 0xfc: '✓', 0xfd: '☒', 0xfe: '☑', 0xa8: '☐', 'o': '☐'},
		dingbats:  {' ': ' ', '3': '✓', '4': '✔', '5': '✕', '6': '✖', '7': '✗', '8': '✘'},
	}
)

// meaning returns the character that a reader sees for a code, or 0 for none.
func (s signs) meaning(code rune, unmapped bool) rune {
	private := code&^0xff == privateSigns
	low := int(code & 0xff)
	switch {
	case pictures[s] != nil && (private || code <= 0xff):
		return cmp.Or(pictures[s][rune(low)], '•')
	case code == lineEndHyphen && !unmapped, code == '\ufffe', code == '\u00ad' && !unmapped:
		return '-'
	case unmapped:
		return sheet.Unknown
	case (private || s == symbol && strings.ContainsRune(misnamedSigns, code)) && low >= 0xa0 && low-0xa0 < len(symbolSigns):
		return symbolSigns[low-0xa0]
	case private && s == symbol && low >= ' ' && low-' ' < len(symbolLetters):
		return symbolLetters[low-' ']
	case unicode.In(code, unicode.Co, unicode.Cc) || code > unicode.MaxRune:
		return sheet.Unknown
	case unicode.Is(unicode.Cf, code):
		return 0
	}
	return passage.Ideograph(code)
}
