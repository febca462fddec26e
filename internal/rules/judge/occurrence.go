package judge

import (
	"sort"
	"strconv"

	"example.com/refleet/internal/rules/passage"
	"example.com/refleet/internal/rules/quantity"
)

// reading is the quantities in a stretch of a page. The occurrences of one quote in that stretch share it, so that
// each number is read once and compared with each part of the claim once, however many occurrences hold it.
type reading struct {
	page       *passage.Page
	covers     quantity.Span
	quantities []quantity.Quantity
	// sifted holds the quantities that pass each test of the claim, under the number that the claim gives the test.
	sifted [][]*quantity.Quantity
}

// occurrence is one place where a page has a quote.
type occurrence struct {
	*reading
	// offset is in the normalised text, and span in the saved text.
	offset int
	span   quantity.Span
}

// find reports whether some quantity whose number touches the occurrence passes test and then accept. The result of
// test is remembered under key, so it may not depend on the occurrence.
func (o occurrence) find(key int, test, accept func(*quantity.Quantity) bool) bool {
	for len(o.sifted) <= key {
		o.sifted = append(o.sifted, nil)
	}
	if o.sifted[key] == nil {
		o.sifted[key] = []*quantity.Quantity{}
		for i := range o.quantities {
			if test(&o.quantities[i]) {
				o.sifted[key] = append(o.sifted[key], &o.quantities[i])
			}
		}
	}
	passed := o.sifted[key]
	first := sort.Search(len(passed), func(i int) bool { return passed[i].NumberAt.End > o.span.Start })
	for _, q := range passed[first:] {
		if q.NumberAt.Start >= o.span.End {
			break
		}
		if accept(q) {
			return true
		}
	}
	return false
}

// holdsWhole reports whether the quote has all of q's number and all of its unit.
func (o occurrence) holdsWhole(q *quantity.Quantity) bool { return o.span.Holds(q.Whole()) }

func (o occurrence) holdsNumber(q *quantity.Quantity) bool { return o.span.Holds(q.NumberAt) }

func always(*quantity.Quantity) bool { return true }

// holdings says which of the wanted quantities the quote holds, and which it cuts. what names them in the plural.
func (o occurrence) holdings(what string, wanted func(*quantity.Quantity) bool) string {
	var whole, cut []string
	for i := range o.quantities {
		switch q := &o.quantities[i]; {
		case !q.NumberAt.Overlaps(o.span) || !wanted(q):
		case o.holdsWhole(q):
			whole = append(whole, describe(q))
		default:
			cut = append(cut, describe(q))
		}
	}
	text := "the quote's " + what + ": " + listed(whole)
	if len(cut) > 0 {
		text += "; it has only a part of the page's " + listed(cut)
	}
	return text
}

func describe(q *quantity.Quantity) string {
	if q.IsLength() && q.Millimetres != q.Value {
		return q.String() + " = " + millimetres(q.Millimetres)
	}
	return q.String()
}

func millimetres(length float64) string { return strconv.FormatFloat(length, 'g', 8, 64) + " mm" }
