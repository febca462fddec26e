package quantity

// class is the set of parts that a token can play. words/README.md explains those that tell what a size is of.
type class uint64

const (
	number class = 1 << iota
	// word is a run of letters, % and °, in a script that puts spaces between words.
	word
	// unspaced is a term or a character of Chinese, Japanese, Korean or Thai.
	unspaced

	length
	// measure is a known unit other than a length.
	measure
	// memory is a measure that comes in no fractions.
	memory
	// inchMark and footMark are lengths that may also be quotation marks.
	inchMark
	footMark
	currency
	// perTime after a length and a slash makes it a speed.
	perTime

	// shortLabel (H, 高), noun (height) and adjective (tall) name an axis.
	shortLabel
	noun
	adjective
	// initial names an axis only among others of its language: the T of P x L x T.
	initial
	// breadth names the width, or the depth beside another word for the width.
	breadth
	legend
	// bracketed marks a label that stood alone in brackets.
	bracketed

	joiner
	rangeSign
	// separator may stand between the entries of a list.
	separator
	opener
	closer
	colon
	// filler may stand between a label and its number. So may a proviso and one more word: "with stand".
	filler
	// prose after "in" shows it to be a preposition.
	prose
	// ordinal makes the next number a place or a date.
	ordinal
	// conjunction may follow a label that stands after its number.
	conjunction
	// choice parts the entries of a list, as "or" does.
	choice
	// opensPhrase is the first word of a term of several.
	opensPhrase

	sizeWord
	topicWord
	wholeWord
	packageWord
	boxWord
	partWord
	pieceWord
	forWord
	contentsWord
	modelWord
	plainWord
	linkWord
	verb
	article
	pronoun
	with
	without
	leftOut
	denies
	deniesBefore
	roughly
	idiom

	label   = shortLabel | noun | adjective
	proviso = with | without
	thing   = packageWord | boxWord | partWord | pieceWord
)

// classes holds the keys of the word tables that only give a class.
var classes = map[string]class{
	"measure": measure, "memory": memory, "inch mark": inchMark, "foot mark": footMark, "per": perTime, "joiner": joiner,
	"range": rangeSign, "separator": separator, "opener": opener, "closer": closer, "colon": colon, "filler": filler,
	"prose": prose, "ordinal": ordinal, "conjunction": conjunction, "choice": choice, "size": sizeWord, "topic": topicWord,
	"whole": wholeWord, "package": packageWord, "box": boxWord, "part": partWord, "piece": pieceWord,
	"for": forWord, "contents": contentsWord, "model": modelWord, "plain": plainWord, "link": linkWord, "with": with, "without": without,
	"left out": leftOut, "not": denies, "not after": deniesBefore, "about": roughly | filler, "idiom": idiom,
	"breadth": breadth, "verb": verb, "article": article, "pronoun": pronoun,
}

// term is what the lexicon knows of a token.
type term struct {
	class       class
	millimetres float64
	// symbol is the one spelling of a unit or a currency.
	symbol string
	// kind is that of a unit which converts.
	kind Kind
	axis Axis
	// convention is that of the languages which have the term.
	convention Convention
}

func (t *term) is(classes class) bool { return t.class&classes != 0 }
