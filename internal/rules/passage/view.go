package passage

import (
	"iter"
	"sort"
	"strings"

	"example.com/refleet/internal/rules/quantity"
)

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

func (v *view) end() waypoint { return v.waypoints[len(v.waypoints)-1] }

// waypointBefore returns the last one that is not past an offset of the text.
func (v *view) waypointBefore(offset int) waypoint {
	return v.waypoints[sort.Search(len(v.waypoints), func(i int) bool { return int(v.waypoints[i].text) > offset })-1]
}

// cursor finds the way from a view back to the saved text. It goes on from its last step if it can, so a walk over many
// places takes each step once.
type cursor struct {
	*view
	// piece is the part of the view's text that the last step made of source.
	piece, source quantity.Span
	verbatim      bool
}

// seek returns the piece of the text that holds the byte at offset, and the saved text that it stands for.
func (c *cursor) seek(offset int) (piece, source quantity.Span) {
	if offset < c.piece.Start || offset > c.piece.End+stride {
		from := c.waypointBefore(offset)
		c.piece, c.source = quantity.Span{Start: int(from.text), End: int(from.text)}, quantity.Span{End: int(from.saved)}
	}
	for c.piece.End <= offset {
		text, end, verbatim := c.step(c.saved, c.source.End)
		c.piece = quantity.Span{Start: c.piece.End, End: c.piece.End + len(following(c.text[:c.piece.End], text))}
		c.source, c.verbatim = quantity.Span{Start: c.source.End, End: end}, verbatim
	}
	if !c.verbatim {
		return c.piece, c.source
	}
	at := c.source.End - (c.piece.End - offset)
	return quantity.Span{Start: offset, End: offset + 1}, quantity.Span{Start: at, End: at + 1}
}

// cursorAtStart returns one that has taken no step.
func (v *view) cursorAtStart() cursor {
	return cursor{view: v, source: quantity.Span{End: int(v.waypoints[0].saved)}}
}

// places yields each offset of quote in the text, overlapping ones too, with the saved characters that lie wholly in it.
// A quote that takes one m of ㎜ does not hold that unit.
func (v *view) places(quote string) iter.Seq2[int, quantity.Span] {
	return func(yield func(int, quantity.Span) bool) {
		starts, ends := v.cursorAtStart(), v.cursorAtStart()
		for offset := 0; offset < len(v.text) && quote != ""; offset++ {
			skipped := strings.Index(v.text[offset:], quote)
			if skipped < 0 {
				return
			}
			offset += skipped
			first, start := starts.seek(offset)
			last, end := ends.seek(offset + len(quote) - 1)
			if first.Start < offset {
				start.Start = start.End
			}
			if last.End > offset+len(quote) {
				end.End = end.Start
			}
			if !yield(offset, quantity.Span{Start: start.Start, End: max(start.Start, end.End)}) {
				return
			}
		}
	}
}

// around returns the saved characters that lie wholly or partly in size bytes of the text at offset.
func (v *view) around(offset, size int) quantity.Span {
	if size == 0 {
		return quantity.Span{}
	}
	c := v.cursorAtStart()
	_, start := c.seek(offset)
	_, end := c.seek(offset + size - 1)
	return start.Join(end)
}
