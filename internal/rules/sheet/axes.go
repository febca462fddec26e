package sheet

import (
	"math/bits"
	"slices"

	"example.com/refleet/internal/rules/quantity"
)

// Axes is a set.
type Axes uint8

// Has reports whether the set has any of the axes.
func (set Axes) Has(axes ...quantity.Axis) bool {
	return slices.ContainsFunc(axes, func(axis quantity.Axis) bool { return set&(1<<axis) != 0 })
}

// With returns the set with an axis more.
func (set Axes) With(axis quantity.Axis) Axes {
	if axis == quantity.Unlabelled {
		return set
	}
	return set | 1<<axis
}

// Count returns how many axes the set has.
func (set Axes) Count() int { return bits.OnesCount8(uint8(set)) }

// AllowsCalling reports whether a length with the label may be called by an axis's name. It is Allows for all the axes.
func (set Axes) AllowsCalling(label, name quantity.Axis) bool {
	switch name {
	case quantity.Unlabelled, label:
		return true
	case quantity.Length, quantity.Diameter:
		return label != quantity.Height && !set.Has(name)
	case quantity.Thickness:
		return label != quantity.Width && label != quantity.Length && !set.Has(name)
	}
	return set.Allows(label, name)
}

// Allows reports whether a length with the label, in a size whose labels are the set, may be claimed as a width, a
// height or a depth. Each label binds, but "length" is loose: beside a length, it and the width may be width and depth
// either way round, and where no height is labelled it may be that.
func (set Axes) Allows(label, claimed quantity.Axis) bool {
	const width, height, depth, length = quantity.Width, quantity.Height, quantity.Depth, quantity.Length
	mayGoDown := set.depthMayGoDown()
	depthIsOpen := !set.Has(depth) || mayGoDown
	switch {
	case label == claimed:
		return true
	case label == height:
		return false
	case claimed == height:
		return label != width && (label != depth || mayGoDown) && !set.Has(height)
	case label == width:
		return set.Has(length) && depthIsOpen
	case label == depth:
		// D is also the diameter, where nothing else says how wide a thing is.
		return set == Axes(0).With(depth).With(height)
	case label == length:
		return depthIsOpen || claimed == width && !set.Has(width)
	case label == quantity.Thickness:
		return claimed == depth && depthIsOpen && !(set &^ (1 << label)).isComplete()
	}
	return label == quantity.Diameter || !set.isComplete() && (!set.Has(claimed) || set.Has(length))
}

// depthMayGoDown reports whether a depth may be a pan's or a tray's, whose other sides are given and whose height is not.
func (set Axes) depthMayGoDown() bool {
	return !set.Has(quantity.Height) && (set.Has(quantity.Diameter) || set.Has(quantity.Length) && set.Has(quantity.Width))
}

// across are the axes that say how wide a thing is.
const across Axes = 1<<quantity.Width | 1<<quantity.Diameter

// taking returns those of the set's axes that leave no room for one more side with a label: the same one; a width for a
// diameter, and the reverse; or all, if they give three dimensions.
func (set Axes) taking(label quantity.Axis) Axes {
	switch {
	case set.Has(label):
		return Axes(0).With(label)
	case across.Has(label) && set&across != 0:
		return set & across
	case set.isComplete():
		return set
	}
	return 0
}

// isComplete reports whether the axes give a width, a height and a depth.
func (set Axes) isComplete() bool {
	return set.Has(quantity.Height) && set.Has(quantity.Width, quantity.Length) && set.Count() >= 3 && !set.Has(quantity.Diameter)
}
