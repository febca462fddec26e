package sheet

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// line is the phrases on one baseline, from left to right. It has at least one.
type line struct {
	base    float64
	phrases []*phrase
}

func (l *line) size() float64   { return l.phrases[0].size }
func (l *line) middle() float64 { return l.base - 0.3*l.size() }
func (l *line) extent() extent  { return l.phrases[0].join(l.phrases[len(l.phrases)-1].extent) }

// phrase is words with no more than a space between them: a line of a column, or of a cell.
type phrase struct {
	words []word
	extent
	// walls is the stretch between the vertical rules on either side.
	walls extent
	// size is that of the longest word, and length counts words, or half the characters of a script without spaces.
	size, length float64
	bold         bool
	text         string
}

// cellGap is the least white space that parts two phrases, in ems.
const cellGap = 0.95

// marker is what begins an item of a list.
var marker = regexp.MustCompile(`^([•·▪■□●○◦◆►▶➢✓✔*–-]|\(?\d{1,2}[.)]|\(?[a-z]\))$`)

func linesOf(ranks []rank, rules *ruling) []line {
	lines := make([]line, len(ranks))
	for i, r := range ranks {
		walls := rules.wallsAt(r.base - 0.3*r.words[0].size)
		lines[i].base = r.base
		for start, end := 0, 1; start < len(r.words); start, end = end, end+1 {
			room := wallsAround(walls, r.words[start].middle())
			for end < len(r.words) && r.words[end].middle() < room.right && !startsCell(ranks, i, start, end, room) {
				end++
			}
			lines[i].phrases = append(lines[i].phrases, newPhrase(r.words[start:end], room))
		}
	}
	return lines
}

// startsCell reports whether the word at index next of a rank is apart from the phrase that began at start.
func startsCell(ranks []rank, at, start, next int, walls extent) bool {
	words := ranks[at].words
	before, w := &words[next-1], &words[next]
	gap := gapBefore(words, next)
	switch {
	case gap < 0.12:
		return false
	case next == start+1 && gap < 2.5 && unicode.IsLetter(w.first()) && marker.MatchString(before.String()):
		return false
	case gap >= cellGap:
		return gap > 2 || !isStretchedSpace(words, next)
	case w.glyphs[0].After == Space && gap < 0.7, walls.width() < 20*w.size:
		return false
	}
	// The widest cell of a tight table nearly touches the next, which starts where those of other rows do.
	const nearRanks = 3
	for _, r := range ranks[max(at-nearRanks, 0):min(at+nearRanks+1, len(ranks))] {
		if i := r.from(w.left - 0.05); 0 < i && i < len(r.words) && r.words[i].left < w.left+0.05 && gapBefore(r.words, i) > cellGap {
			return true
		}
	}
	return false
}

// gapBefore returns the white space before a word, in ems.
func gapBefore(words []word, i int) float64 {
	return (words[i].left - words[i-1].right) / max(words[i].size, words[i-1].size)
}

// isStretchedSpace recognises a space of a justified line: it is between words, and as wide as the one next to it.
func isStretchedSpace(words []word, i int) bool {
	isSame := func(other int) bool {
		return 0 < other && other < len(words) && math.Abs(gapBefore(words, other)-gapBefore(words, i)) < 0.02 &&
			(unicode.IsLower(words[i].first()) || unicode.IsLower(words[other].first()))
	}
	return isSame(i-1) || isSame(i+1)
}

func newPhrase(words []word, walls extent) *phrase {
	p := &phrase{words: words, extent: words[0].extent, walls: walls, bold: true}
	longest, backwards := 0, 0
	var text strings.Builder
	for i := range words {
		w := &words[i]
		if p.extent = p.join(w.extent); len(w.glyphs) > longest && w.rise == 0 || i == 0 {
			p.size, longest = w.size, len(w.glyphs)
		}
		for _, g := range w.glyphs {
			p.bold = p.bold && (g.Bold || !unicode.IsLetter(g.Rune) && !unicode.IsDigit(g.Rune))
			if text.WriteRune(g.Rune); isUnspaced(g.Rune) {
				p.length += 0.5
			}
		}
		if !isUnspaced(w.first()) {
			p.length++
		}
		if isRightToLeft(w.first()) {
			backwards++
		} else if unicode.IsLetter(w.first()) {
			backwards--
		}
	}
	if p.text = text.String(); backwards > 0 {
		p.words = slices.Clone(words)
		slices.Reverse(p.words)
	}
	return p
}

func (p *phrase) first() rune    { return p.words[0].first() }
func (p *phrase) last() rune     { return p.words[len(p.words)-1].last() }
func (p *phrase) hasDigit() bool { return strings.ContainsFunc(p.text, unicode.IsDigit) }
func (p *phrase) isItem() bool   { return len(p.words) > 1 && marker.MatchString(p.words[0].String()) }

// isLabelled reports whether a colon comes early in the phrase.
func (p *phrase) isLabelled() bool {
	const longestLabel = 30
	at := strings.IndexAny(p.text, ":：")
	return 0 <= at && at < longestLabel
}

// isProse reports whether a phrase is long enough to have been wrapped.
func (p *phrase) isProse() bool { return p.length >= 4 && p.width() >= 10*p.size }

// mayFollow reports whether p could be the next line of the same paragraph, drop points lower.
func (p *phrase) mayFollow(above *phrase, drop float64) bool {
	return drop < 2*p.size && math.Abs(p.size-above.size) < 0.1*p.size && p.overlaps(above.extent) && !p.isItem() && !p.isLabelled()
}

// continues reports whether p goes on with a sentence that above began.
func (p *phrase) continues(above *phrase, drop float64) bool {
	return above.isProse() && p.mayFollow(above, drop) && !unicode.IsUpper(p.first()) && p.width() < above.width()*1.5
}
