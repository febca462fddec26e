package passage

import (
	"strings"
	"sync/atomic"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// maxSwelling is how many times its size a character may grow when folded. NFKC makes 33 bytes of the 3 of U+FDFA.
const maxSwelling = 3

// character is what normalising and folding do to one code point on its own.
type character struct {
	plain, folded string
	// combines is set if it may join the character before it.
	combines bool
	// unspaced is set for the scripts that put no space between words, and for their punctuation.
	unspaced bool
	// blank is set for white space, and filler for that and whatever else may stand between words unread.
	blank, filler bool
	// number is set for a digit or a fraction, and numeral for those and the Chinese ones.
	number, numeral bool
	// inert is set if it is none of combining, filler or changed.
	inert bool
}

// characters is filled in 256 code points at a time, as they are met.
var characters [unicode.MaxRune>>8 + 1]atomic.Pointer[[256]character]

// ascii spares most characters the look-up of their block.
var ascii = describeBlock(0)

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
		r, c := first+rune(i), &block[i]
		c.plain, c.folded = plainForm(string(r)), foldedForm(string(r))
		c.combines = !norm.NFKC.PropertiesString(c.plain).BoundaryBefore()
		c.unspaced = unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer) ||
			'、' <= r && r <= '〟' || strings.ContainsRune("ー・！（），：；？", r)
		c.number = unicode.IsNumber(r)
		c.numeral = c.number || strings.ContainsRune("零一二三四五六七八九十百千", r)
		c.blank = c.plain == " "
		c.filler = c.blank || strings.ContainsRune(markup+invisible, r)
		c.inert = !c.combines && !c.filler && c.plain == string(r) && c.folded == c.plain && r != '-'
	}
	characters[first>>8].Store(block)
	return block
}

// plainForm is NFKC with every kind of white space as a space.
func plainForm(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return ' '
		}
		return r
	}, norm.NFKC.String(text))
}

// foldedForm is plainForm with one spelling for characters that look alike.
func foldedForm(text string) string {
	folded := strings.Map(typed, plainForm(strings.Map(typed, text)))
	if len(folded) > maxSwelling*len(text) {
		return text
	}
	return folded
}

// typed returns the character that a keyboard gives for r.
func typed(r rune) rune {
	switch {
	case strings.ContainsRune("‘’‚‛ʼ′‹›", r):
		return '\''
	case strings.ContainsRune("“”„‟″«»〝〞", r):
		return '"'
	case strings.ContainsRune("‐‑‒–—―−⁃", r):
		return '-'
	case r == '〜':
		return '~'
	}
	return Ideograph(r)
}

// Ideograph returns the ideograph that a CJK radical looks like, and any other character as it is. Fonts draw both with
// one glyph, so a PDF often names the radical where its author typed the ideograph.
func Ideograph(r rune) rune {
	if r < 0x2e80 || r > 0x2fd5 {
		return r
	}
	if ideograph, listed := radicals[r]; listed {
		return ideograph
	}
	return []rune(norm.NFKC.String(string(r)))[0]
}

// radicals are those of the CJK Radicals Supplement that are written alone. NFKC knows only the Kangxi ones.
var radicals = map[rune]rune{
	0x2e8e: '兀', 0x2e90: '尢', 0x2e92: '巳', 0x2e93: '幺', 0x2e9b: '旡', 0x2e9d: '月', 0x2e9e: '歺', 0x2ea0: '民',
	0x2ea9: '王', 0x2ec1: '虎', 0x2ec4: '西', 0x2ec5: '见', 0x2ec6: '角', 0x2ec9: '贝', 0x2ecb: '车', 0x2ed1: '長',
	0x2ed3: '长', 0x2ed4: '门', 0x2ed7: '雨', 0x2ed8: '青', 0x2ed9: '韦', 0x2eda: '页', 0x2edb: '风', 0x2edc: '飞',
	0x2edd: '食', 0x2ee2: '马', 0x2ee3: '骨', 0x2ee4: '鬼', 0x2ee5: '鱼', 0x2ee6: '鸟', 0x2ee7: '卤', 0x2ee8: '麦',
	0x2ee9: '黄', 0x2eea: '黾', 0x2eeb: '斉', 0x2eec: '齐', 0x2eed: '歯', 0x2eee: '齿', 0x2eef: '竜', 0x2ef0: '龙',
	0x2ef1: '龜', 0x2ef2: '亀',
}
