package judge

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/internal/rules/sheet"
	"example.com/refleet/tasks/evidence"
)

// explain words the faults of a match.
func (s *sizeClaim) explain(page *Page, place sheet.Span, m *match) []evidence.Failure {
	first := m.figures[0]
	wholly := len(s.sides) > 1
	for i := range s.sides {
		wholly = wholly && m.faults[i] == otherOwner && m.figures[i].in.Size == first.in.Size
	}
	if wholly {
		return []evidence.Failure{s.disowned(page, s.field, "that is "+whose(first)+" size", first)}
	}
	var failures []evidence.Failure
	for i, side := range s.sides {
		fig, claimed := m.figures[i], millimetres(side.millimetres)
		failure := evidence.Failure{Field: s.field + "." + side.axis.String()}
		switch m.faults[i] {
		case proven:
			continue
		case absent:
			failure.Message = claimed + " is not in the quote; " + page.holdings(place, "lengths", (*quantity.Quantity).IsLength)
		case otherOwner:
			failure = s.disowned(page, failure.Field, claimed+" is "+whose(fig), fig)
		case otherAxis:
			failure.Message = fmt.Sprintf("%s is not the %s: %s", claimed, side.axis, page.otherwiseLabelled(fig))
			page.offer(&failure, "the size is", fig.in)
		case usedTwice:
			failure.Message = claimed + " is only one side of the size, and is claimed for two"
			page.offer(&failure, "the size is", fig.in)
		case otherSize:
			other := m.figures[slices.IndexFunc(m.figures[:], func(other figure) bool { return other.Quantity != nil && !s.combine(fig, other, page, place) })]
			failure.Message = fmt.Sprintf("%s%s is of another size or model than the %s", claimed, page.labelled(fig), other.dimension)
			page.offer(&failure, "that one is", other.in)
		}
		failures = append(failures, failure)
	}
	return failures
}

// disowned refuses a figure that is not the named product's, and gives the size that is.
func (s *sizeClaim) disowned(page *Page, field, verdict string, fig figure) evidence.Failure {
	failure := evidence.Failure{Field: field, Message: verdict + page.labelled(fig)}
	rival, intro := fig.owner.Rival, "the product's is"
	if fig.owner.Picked != "" {
		failure.Message += ", and the name means " + quoted(fig.owner.Picked)
		intro = "whose size is"
	} else if rival == nil {
		if size := page.Sheet.ProductSize(s.name); size != nil {
			rival = size.Statements[0]
		}
	}
	if rival != nil {
		page.offer(&failure, intro, rival)
	} else if fig.owner.Picked == "" {
		failure.Message += "; the page gives no size as the product's, so leave dimensions_mm out and give this one as a spec"
	}
	return failure
}

// offer adds what a statement says to a failure, with a quote that holds it. A length brings its whole size.
func (p *Page) offer(failure *evidence.Failure, intro string, st *sheet.Statement) {
	size := sheet.Size{Statements: st.Sides()}
	var sides []string
	separator := ", "
	for _, side := range size.Statements {
		for i, place := 0, 0; i < len(side.Quantities) && place < maxListed; i++ {
			if q := &side.Quantities[i]; q.Place == place {
				sides, place = append(sides, strings.TrimSpace(axisOf(q).String()+" "+q.String())), place+1
			}
		}
		if side.IsChain() {
			separator = " × "
		}
	}
	failure.Nearest = p.Quote(size.Span())
	failure.Message += fmt.Sprintf("; %s %s: «%s»", intro, strings.Join(sides, separator), failure.Nearest)
}

// axisOf is Unlabelled for the W of "5 W".
func axisOf(q *quantity.Quantity) quantity.Axis {
	if !q.IsLength() {
		return quantity.Unlabelled
	}
	return q.Axis
}

// whose names the owner of a figure, in the possessive.
func whose(fig figure) string {
	switch fig.owner.Of {
	case evidence.OfPackage:
		return "the package's"
	case evidence.OfPart:
		return "a part's"
	default:
		return quoted(fig.owner.Subject) + "'s"
	}
}

// labelled gives the page's own words for a figure, in brackets.
func (p *Page) labelled(fig figure) string {
	words := []string{p.Sheet.LabelOf(fig.in, fig.Quantity)}
	for _, more := range []string{fig.owner.Part, fig.in.Row, fig.in.Column} {
		if more != fig.owner.Subject && !strings.Contains(strings.ToLower(strings.Join(words, " ")), strings.ToLower(more)) {
			words = append(words, more)
		}
	}
	if text := strings.Trim(strings.Join(words, ", "), ", "); text != "" {
		return " (" + quoted(text) + ")"
	}
	return ""
}

func (p *Page) otherwiseLabelled(fig figure) string {
	if fig.Axis == quantity.Unlabelled {
		return "the page labels another number as that"
	}
	return "the page labels it as the " + fig.Axis.String() + p.labelled(fig)
}

// holdings says which of the wanted quantities a place holds, and why others there prove nothing. what names them in
// the plural.
func (p *Page) holdings(place sheet.Span, what string, wanted func(*quantity.Quantity) bool) string {
	var whole, cut, notes []string
	for fig := range p.figures(place) {
		switch {
		case !fig.NumberAt.Overlaps(place) || !wanted(fig.Quantity):
		case fig.Or != 0:
			notes = append(notes, fmt.Sprintf("%s may be %v or %v, as the page does not show whether its sign groups thousands, so it proves neither",
				fig, fig.Value, fig.Or))
		case place.Holds(fig.Whole()):
			whole = append(whole, describe(fig.Quantity))
		default:
			cut = append(cut, describe(fig.Quantity))
		}
	}
	text := "the quote's " + what + ": " + listed(whole)
	if len(cut) > 0 {
		text += "; it has only a part of the page's " + listed(cut)
	}
	if len(notes) > 0 {
		text += "; " + notes[0]
	}
	if p.Sheet.Marked(place, shape.Struck) {
		text += "; what the page strikes out proves nothing"
	}
	return text
}

func describe(q *quantity.Quantity) string {
	if q.IsLength() && q.Amount != q.Value {
		return q.String() + " = " + millimetres(q.Amount)
	}
	return q.String()
}

func millimetres(length float64) string { return strconv.FormatFloat(length, 'g', 8, 64) + " mm" }

// quoted sets a page's or an agent's words apart in a message.
func quoted(text string) string { return "“" + listed([]string{text}) + "”" }
