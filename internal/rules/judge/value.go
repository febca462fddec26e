package judge

import (
	"slices"
	"sort"
	"strings"

	"example.com/refleet/internal/rules/passage"
	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/tasks/evidence"
)

// valueClaim is a spec's value. It holds if each of its numbers is in the quote, or if it is a part of the quote that
// reads there as it does alone.
type valueClaim struct {
	field, value string
	numbers      []quantity.Quantity
	// size is the normalised value's, and offsets is where the normalised quote has it.
	size    int
	offsets []int
	// ruledOut is the offset in the normalised page before which the value has been tried and failed.
	ruledOut int
}

func newValueClaim(field, value, quote string) *valueClaim {
	text := passage.Normalise(value)
	// A line break in a value ends no row: it may not part a number from its unit.
	numbers := quantity.Read(strings.Join(strings.FieldsFunc(value, quantity.IsLineBreak), " "))
	claimed := &valueClaim{field: field, value: value, numbers: numbers, size: len(text)}
	if text != "" {
		claimed.offsets = slices.Collect(passage.NewPage(quote).Occurrences(text))
	}
	return claimed
}

func (v *valueClaim) about(quote string) claim { return newValueClaim(v.field, v.value, quote) }

func (v *valueClaim) faults(at occurrence) int {
	if v.value == "" {
		return 0
	}
	missing := 0
	for i := range v.numbers {
		if !v.shows(at, i) {
			missing++
		}
	}
	if missing == 0 && len(v.numbers) > 0 {
		return 0
	}
	for _, offset := range v.offsets[sort.SearchInts(v.offsets, v.ruledOut-at.offset):] {
		if v.standsAt(at, at.page.Span(at.offset+offset, v.size)) {
			return 0
		}
		v.ruledOut = at.offset + offset + 1
	}
	return max(missing, 1)
}

// shows reports whether the quote has the value's i-th number, with its unit if it has one.
func (v *valueClaim) shows(at occurrence, i int) bool {
	claimed, holds := &v.numbers[i], at.holdsWhole
	if claimed.Unit == "" {
		holds = at.holdsNumber
	}
	return at.find(i, func(q *quantity.Quantity) bool { return q.Shows(claimed) }, holds)
}

// standsAt reports whether the value, whose text the page has at span, cuts no number or unit there and has the same
// numbers. Normalising alone would let 1,200 pass for 1，200, and "5 in" for "5 in 1".
func (v *valueClaim) standsAt(at occurrence, span quantity.Span) bool {
	cuts := func(part quantity.Span) bool { return part.Overlaps(span) && !span.Holds(part) }
	claimed := v.numbers
	first := sort.Search(len(at.quantities), func(i int) bool { return at.quantities[i].NumberAt.End > span.Start })
	// The numbers just outside may own a unit that reaches inside.
	for i := max(first-1, 0); i < len(at.quantities); i++ {
		q := &at.quantities[i]
		if cuts(q.NumberAt) || q.HasKnownUnit() && cuts(q.UnitAt) {
			return false
		}
		if q.NumberAt.Start >= span.End {
			break
		}
		if i < first {
			continue
		}
		// The page's no-break space in 1 200 is likely to come back as a plain one, which reads as two numbers.
		pieces := len(strings.Fields(at.page.Saved[q.NumberAt.Start:q.NumberAt.End]))
		switch {
		case len(claimed) > 0 && agree(q, &claimed[0]):
			claimed = claimed[1:]
		case pieces > 1 && len(claimed) >= pieces && claimed[pieces-1].Unit == q.Unit && q.Value >= 1000:
			claimed = claimed[pieces:]
		default:
			return false
		}
	}
	return len(claimed) == 0 && span.Start < span.End
}

// agree reports whether a number of the value means what the page's does. A word that merely follows it is no unit.
func agree(onPage, claimed *quantity.Quantity) bool {
	return onPage.SameNumber(claimed) && (!claimed.HasKnownUnit() || onPage.Shows(claimed))
}

func (v *valueClaim) explain(at occurrence) []evidence.Failure {
	if v.ruledOut = 0; v.faults(at) == 0 {
		return nil
	}
	var missing []string
	for i := range v.numbers {
		switch claimed := &v.numbers[i]; {
		case v.shows(at, i):
		case isHeight(claimed):
			missing = append(missing, "a height of "+claimed.String())
		default:
			missing = append(missing, claimed.String())
		}
	}
	message := "is not a part of the quote, and has no numbers to look for in it"
	switch {
	case len(missing) > 0:
		message = "the quote does not show " + listed(missing) + "; " + at.holdings("numbers", always)
	case len(v.offsets) > 0:
		message = "is only a piece of a number or a unit on the page; " + at.holdings("numbers", always)
	}
	return []evidence.Failure{{Field: v.field, Message: message}}
}
