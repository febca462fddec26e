package passage

import (
	"math"
	"sort"
	"strings"
	"unicode/utf8"

	"example.com/refleet/internal/rules/quantity"
)

// Normalise returns text in NFKC, with each run of white space made one space, and trimmed. It is for short texts,
// as it can make one eleven times as long.
func Normalise(text string) string {
	return strings.TrimSuffix(rewrite(text, 0, math.MaxInt, normalStep).text, " ")
}

// A step returns what stands for the saved text from at to end. A verbatim one is that text itself, and may be cut.
// It depends on the saved text alone, so it can be taken again.
type step func(saved string, at int) (piece string, end int, verbatim bool)

// view is saved text as some step rewrites it. It keeps a waypoint now and then, and finds its way back to the saved
// text by taking the steps from there again, so that its size does not depend on how much was rewritten.
type view struct {
	saved, text string
	step        step
	// waypoints begins with the view's start and ends with its end.
	waypoints []waypoint
}

type waypoint struct{ text, saved int32 }

// stride is how many saved bytes lie between waypoints, and the most that a verbatim step takes.
const stride = 128

// rewrite makes a view of saved[from:], and stops early once it has limit bytes.
func rewrite(saved string, from, limit int, step step) *view {
	size := min(len(saved)-from, limit)
	waypoints := append(make([]waypoint, 0, size/stride+2), waypoint{0, int32(from)})
	var out strings.Builder
	out.Grow(size)
	at := from
	for at < len(saved) && out.Len() < limit {
		if at-int(waypoints[len(waypoints)-1].saved) >= stride {
			waypoints = append(waypoints, waypoint{int32(out.Len()), int32(at)})
		}
		piece, end, _ := step(saved, at)
		out.WriteString(following(out.String(), piece))
		at = end
	}
	return &view{saved: saved, text: out.String(), step: step, waypoints: append(waypoints, waypoint{int32(out.Len()), int32(at)})}
}

// following returns piece less a space that would begin the text or follow another.
func following(text, piece string) string {
	if text == "" || text[len(text)-1] == ' ' {
		return strings.TrimPrefix(piece, " ")
	}
	return piece
}

// waypointBefore returns the last one that is not past an offset of the text.
func (v *view) waypointBefore(offset int) waypoint {
	return v.waypoints[sort.Search(len(v.waypoints), func(i int) bool { return int(v.waypoints[i].text) > offset })-1]
}

// source returns the piece of the text that holds the byte at offset, and the saved text that it stands for.
func (v *view) source(offset int) (piece, saved quantity.Span) {
	from := v.waypointBefore(offset)
	for written, at := int(from.text), int(from.saved); ; {
		text, end, verbatim := v.step(v.saved, at)
		next := written + len(following(v.text[:written], text))
		switch {
		case next <= offset:
			written, at = next, end
		case verbatim:
			at = end - (next - offset)
			return quantity.Span{Start: offset, End: offset + 1}, quantity.Span{Start: at, End: at + 1}
		default:
			return quantity.Span{Start: written, End: next}, quantity.Span{Start: at, End: end}
		}
	}
}

// within returns the saved characters that lie wholly in size bytes of the text at offset. A quote that takes one m
// of ㎜ does not hold that unit.
func (v *view) within(offset, size int) quantity.Span {
	first, start := v.source(offset)
	last, end := v.source(offset + size - 1)
	if first.Start < offset {
		start.Start = start.End
	}
	if last.End > offset+size {
		end.End = end.Start
	}
	return quantity.Span{Start: start.Start, End: max(start.Start, end.End)}
}

// around is like within, but takes in the characters that lie only partly inside.
func (v *view) around(offset, size int) quantity.Span {
	if size == 0 {
		return quantity.Span{}
	}
	_, start := v.source(offset)
	_, end := v.source(offset + size - 1)
	return start.Join(end)
}

func normalStep(saved string, at int) (piece string, end int, verbatim bool) {
	if end = skipInert(saved, at); end > at {
		return saved[at:end], end, true
	}
	for end < len(saved) {
		char, size := characterAt(saved, end)
		if !char.blank {
			break
		}
		end += size
	}
	if end > at {
		return " ", end, false
	}
	char, size := characterAt(saved, at)
	if end = endOfCluster(saved, at+size); end > at+size {
		return plainForm(saved[at:end]), end, false
	}
	return char.plain, end, false
}

// skipInert returns the end of the text at text[at:] that no step changes, which is nearly all of a page: inert
// characters, and single spaces between those of scripts that use them.
func skipInert(text string, at int) int {
	end, previousEnd, limit := at, at, at+stride
	for spaced := false; at < len(text); {
		afterSpace := spaced && text[at] == ' ' && at+1 < len(text)
		if afterSpace {
			at++
		}
		char, size := characterAt(text, at)
		if char.combines && !afterSpace {
			return previousEnd
		}
		if !char.inert || afterSpace && char.unspaced || at >= limit {
			break
		}
		at += size
		previousEnd, end, spaced = end, at, !char.unspaced
	}
	return end
}

func characterAt(text string, at int) (char *character, size int) {
	r, size := utf8.DecodeRuneInString(text[at:])
	return characterOf(r), size
}

// endOfCluster returns the end of the combining characters at text[at:], or of the first stride of them.
func endOfCluster(text string, at int) int {
	for limit := min(at+stride, len(text)); at < limit; {
		char, size := characterAt(text, at)
		if !char.combines {
			break
		}
		at += size
	}
	return at
}
