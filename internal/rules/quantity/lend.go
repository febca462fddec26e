package quantity

import (
	"cmp"
	"slices"
)

// LendUnit gives p's unit to those of a chain that have none.
func (p *Phrase) LendUnit(chain []Quantity) {
	for i := range chain {
		q := &chain[i]
		lettered := q.Places > 1 && q.Axis != Unlabelled && lookUp(q.Unit).is(label)
		if p.HasUnit() && q.Currency == "" && (q.Unit == "" || lettered || q.Places > 1 && !q.HasKnownUnit()) {
			q.take(p.unit)
		}
	}
}

// LendAxes labels a chain by p, if p has an axis for each of its places and it has no labels of its own.
func (p *Phrase) LendAxes(chain []Quantity) bool {
	if len(p.Axes) != chain[0].Places || slices.ContainsFunc(chain, func(q Quantity) bool { return q.Axis != Unlabelled }) {
		return false
	}
	for i := range chain {
		if q := &chain[i]; !q.Tolerance {
			q.Axis = p.Axes[q.Place]
			// A range with a label is plainly a size, so its start has the unit of its end.
			if i > 0 && chain[i-1].Place == q.Place {
				ShareLastUnit(chain[i-1 : i+1])
			}
		}
	}
	return true
}

// LendsLength reports whether p gives a unit of length.
func (p *Phrase) LendsLength() bool { return p.unit.millimetres > 0 }

// ShareLastUnit gives the unit of length that ends a list, as in 69/176/48 cm, to the numbers before it that have none.
func ShareLastUnit(list []Quantity) {
	last := list[len(list)-1]
	for i := range list {
		if q := &list[i]; q.Unit == "" && last.IsLength() {
			q.take(unit{name: last.Unit, millimetres: scales[last.Unit].size, at: last.UnitAt})
		}
	}
}

// ContinueList gives a chain the labels of the one before it in a list, and the unit that a heading gave that, where it has
// none of its own: "Sizes (W x H, in): 12 x 16, 18 x 24".
func ContinueList(chain, before []Quantity) {
	p := Phrase{Axes: make([]Axis, before[0].Places)}
	for i := range before {
		p.Axes[before[i].Place] = cmp.Or(p.Axes[before[i].Place], before[i].Axis)
	}
	if last := &before[len(before)-1]; last.IsLength() && last.UnitAt == (Span{}) {
		p.unit = unit{name: last.Unit, millimetres: scales[last.Unit].size, heads: true}
	}
	p.LendAxes(chain)
	p.LendUnit(chain)
}
