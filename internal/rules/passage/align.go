package passage

import "unicode"

// alignment is the bytes of a text that fit a quote best, and the characters at the quote's ends that fit nothing.
type alignment struct {
	score, start, end         int
	missedBefore, missedAfter int
}

// The scores of an alignment. Text that the quote leaves out is cheap once the gap is open: a dropped word is one slip.
const (
	sameScore    = 8
	alikeScore   = 6
	differsScore = -6
	addedScore   = -6
	gapOpenScore = -8
	gapScore     = -1
)

// path is a partial alignment in one word, so that choosing between two takes no branch. From the top it has its score,
// and where it began in the text and in the quote.
type path int64

// point is what one of a path's score is worth.
const point path = 1 << 40

func pathFrom(start, skipped int) path { return path(start)<<20 | path(skipped) }

func (p path) score() int { return int(p >> 40) }

func (p path) origin() (start, skipped int) { return int(p >> 20 & (1<<20 - 1)), int(p & (1<<20 - 1)) }

// better returns the path with the higher score, or else the first.
func better(a, b path) path {
	if b > a|(point-1) {
		return b
	}
	return a
}

// align is the Smith-Waterman local alignment, with affine gaps in the text.
func align(quote []rune, text string) alignment {
	loose := make([]rune, len(quote))
	for i, r := range quote {
		loose[i] = loosely(r)
	}
	ends, gaps := make([]path, len(quote)), make([]path, len(quote))
	var best alignment
	for at, r := range text {
		like := loosely(r)
		var diagonal, above path
		for i, wanted := range quote {
			p, gain := diagonal, path(differsScore)
			if p < point {
				p = pathFrom(at, i)
			}
			if loose[i] == like {
				gain = alikeScore
			}
			if wanted == r {
				gain = sameScore
			}
			if p += gain * point; p.score() > best.score {
				start, skipped := p.origin()
				best = alignment{p.score(), start, stepOn(text, at, 1), skipped, len(quote) - 1 - i}
			}
			diagonal = ends[i]
			gaps[i] = better(gaps[i]+gapScore*point, diagonal+gapOpenScore*point)
			above = better(better(p, gaps[i]), above+addedScore*point)
			ends[i] = above
		}
	}
	if best.score == 0 {
		best.missedAfter = len(quote)
	}
	return best
}

// loosely maps characters that are easily typed for one another to one.
func loosely(r rune) rune {
	switch {
	case r == '×' || r == '*':
		return 'x'
	case unicode.IsPunct(r) || r == '−':
		return '.'
	}
	return unicode.ToLower(r)
}
