package sheet

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"
	"unicode"
)

// word is glyphs that were drawn one after another, and touch.
type word struct {
	glyphs []Glyph
	extent
	base, size float64
	// rise is 1 for a word above its line, and -1 for one below.
	rise int
}

// extent is a stretch from left to right.
type extent struct{ left, right float64 }

func (e extent) width() float64         { return e.right - e.left }
func (e extent) middle() float64        { return (e.left + e.right) / 2 }
func (e extent) overlaps(o extent) bool { return e.left < o.right && o.left < e.right }
func (e extent) join(other extent) extent {
	return extent{min(e.left, other.left), max(e.right, other.right)}
}

func (w *word) first() rune { return w.glyphs[0].Rune }
func (w *word) last() rune  { return w.glyphs[len(w.glyphs)-1].Rune }

func (w *word) String() string {
	var text strings.Builder
	for _, g := range w.glyphs {
		text.WriteRune(g.Rune)
	}
	return text.String()
}

func wordsOf(glyphs []Glyph) []word {
	glyphs = withoutLeaders(withoutOverprint(glyphs))
	var words []word
	for i, g := range glyphs {
		if n := len(words); n > 0 && words[n-1].takes(&g) {
			w := &words[n-1]
			w.glyphs, w.extent = glyphs[i-len(w.glyphs):i+1], w.join(extent{g.Left, g.Right})
		} else {
			w := word{glyphs: glyphs[i : i+1], extent: extent{g.Left, g.Right}, base: g.Baseline.Y, size: g.Size}
			if i > 0 && g.followsOnSlope(&glyphs[i-1]) {
				w.base = words[n-1].base
			}
			words = append(words, w)
		}
	}
	return slices.DeleteFunc(words, func(w word) bool {
		return !slices.ContainsFunc(w.glyphs, func(g Glyph) bool { return g.Rune != Unknown })
	})
}

// followsOnSlope keeps the words of a crooked scan on their line.
func (g *Glyph) followsOnSlope(before *Glyph) bool {
	gap := g.Left - before.Right
	return 0 <= gap && gap < cellGap*g.Size && math.Abs(g.Baseline.Y-before.Baseline.Y) < 0.12*min(g.Size, before.Size)
}

func (w *word) takes(g *Glyph) bool {
	last := &w.glyphs[len(w.glyphs)-1]
	gap := g.Left - last.Right
	switch {
	case g.After != Nothing || math.Abs(g.Baseline.Y-last.Baseline.Y) > 0.1*w.size || math.Abs(g.Size-w.size) > 0.1*w.size:
		return false
	case isRightToLeft(g.Rune) || isRightToLeft(last.Rune):
		return max(gap, last.Left-g.Right) < 0.3*w.size
	case g.Stroke != last.Stroke && gap < -0.4*g.Width() && unicode.IsDigit(g.Rune):
		return false // written over it
	case g.Stroke != last.Stroke && gap > 0.21*w.size:
		return false
	}
	return gap < 0.4*w.size && g.Left > last.Left-0.5*w.size
}

func isRightToLeft(r rune) bool {
	return r >= '\u0590' && unicode.IsLetter(r) && unicode.In(r, unicode.Hebrew, unicode.Arabic)
}

// withoutOverprint drops a glyph that is drawn again on the same spot, for a bold face, an outline or a shadow.
func withoutOverprint(glyphs []Glyph) []Glyph {
	type spot struct {
		r    rune
		x, y int32
	}
	drawn := make(map[spot]int32, len(glyphs))
	kept := glyphs[:0]
	for _, g := range glyphs {
		reach := math.Exp2(math.Ceil(math.Log2(g.Size))) / 2
		x, y := g.Left/reach, g.Baseline.Y/reach
		repeats := false
		for corner := range 4 {
			i, found := drawn[spot{g.Rune, int32(math.Floor(x + float64(corner&1) - 0.5)), int32(math.Floor(y + float64(corner>>1) - 0.5))}]
			if found && g.repeats(&kept[i]) {
				repeats, kept[i].Bold = true, true
			}
		}
		if !repeats {
			drawn[spot{g.Rune, int32(math.Floor(x)), int32(math.Floor(y))}] = int32(len(kept))
			kept = append(kept, g)
		}
	}
	return kept
}

func (g *Glyph) repeats(earlier *Glyph) bool {
	isLigature := g.Stroke == earlier.Stroke && g.Box == earlier.Box
	return !isLigature && math.Abs(g.Left-earlier.Left) < min(0.2*g.Size, 0.4*g.Width()) &&
		math.Abs(g.Baseline.Y-earlier.Baseline.Y) < 0.2*g.Size
}

// withoutLeaders drops the dots that lead from a label to its value, which leaves a gap between two cells.
func withoutLeaders(glyphs []Glyph) []Glyph {
	const leastLeader = 5
	kept := glyphs[:0]
	for start, end := 0, 1; start < len(glyphs); start, end = end, end+1 {
		g := glyphs[start]
		for end < len(glyphs) && glyphs[end].Rune == g.Rune && strings.ContainsRune(".·_…", g.Rune) {
			end++
		}
		if end-start < leastLeader {
			kept = append(kept, glyphs[start:end]...)
		}
	}
	return kept
}

// rank is the words on one baseline, from left to right.
type rank struct {
	base  float64
	words []word
}

// sameLine is how far baselines may differ within a line, in ems.
const sameLine = 0.2

func ranksOf(words []word) []rank {
	slices.SortStableFunc(words, func(a, b word) int { return cmp.Compare(a.base, b.base) })
	var ranks []rank
	for start, end := 0, 1; start < len(words); start, end = end, end+1 {
		for end < len(words) && words[end].base-words[start].base <= sameLine*min(words[start].size, words[end].size) {
			end++
		}
		ranks = append(ranks, rank{words[start].base, byPlace(words[start:end:end])})
	}
	return withScriptsInLine(ranks)
}

func byPlace(words []word) []word {
	slices.SortStableFunc(words, func(a, b word) int { return cmp.Compare(a.left, b.left) })
	return words
}

// from returns the index of the first word that starts at x or after it.
func (r *rank) from(x float64) int {
	return sort.Search(len(r.words), func(i int) bool { return r.words[i].left >= x })
}

// withScriptsInLine moves each raised or lowered word to the line of the word that it leans on.
func withScriptsInLine(ranks []rank) []rank {
	moved := make([]rank, len(ranks))
	for i, r := range ranks {
		home, end := i, 0.0
		for _, w := range r.words {
			if home == i || w.left-end > 0.4*w.size || w.size > 1.1*moved[home].words[len(moved[home].words)-1].size {
				home = homeOf(ranks, i, &w)
			}
			if end = w.right; home != i {
				w.rise, w.base = cmp.Compare(home, i), ranks[home].base
			}
			moved[home].base, moved[home].words = ranks[home].base, append(moved[home].words, w)
		}
	}
	for _, r := range moved {
		byPlace(r.words)
	}
	return slices.DeleteFunc(moved, func(r rank) bool { return len(r.words) == 0 })
}

// homeOf returns the rank of the word that w is a script of, or else its own.
func homeOf(ranks []rank, own int, w *word) int {
	const nearRanks, longestScript = 4, 12
	for i := max(own-nearRanks, 0); i <= min(own+nearRanks, len(ranks)-1) && len(w.glyphs) <= longestScript; i++ {
		if i == own || math.Abs(ranks[i].base-w.base) > 2*w.size {
			continue
		}
		next := ranks[i].from(w.left)
		for _, host := range ranks[i].words[max(next-1, 0):min(next+1, len(ranks[i].words))] {
			rise, gap := (host.base-w.base)/host.size, max(w.left-host.right, host.left-w.right)/host.size
			smaller := w.size < 0.9*host.size && w.size > 0.35*host.size && -0.4 < rise && rise < 0.7 && -0.3 < gap && gap < 0.4
			lifted := w.size < 1.01*host.size && host.left < w.left && 0.25 < rise && rise < 0.6 && math.Abs(gap) < 0.1 &&
				len(w.glyphs) <= 2 && len(host.glyphs) >= len(w.glyphs)
			if smaller || lifted {
				return i
			}
		}
	}
	return own
}
