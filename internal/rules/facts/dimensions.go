package facts

import (
	"cmp"
	"math"
	"slices"

	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/sheet"
	"example.com/refleet/tasks/evidence"
)

// maxMillimetres is the longest side that a candidate may have.
const maxMillimetres = 5000

// Which of a size's sides is its width, its height and its depth, in order of custom. -1 is none.
var (
	ordersOfTwo   = [][3]int{{0, 1, -1}, {1, 0, -1}}
	ordersOfThree = [][3]int{{0, 2, 1}, {1, 2, 0}, {0, 1, 2}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}
	claimedAxes   = [3]quantity.Axis{quantity.Width, quantity.Height, quantity.Depth}
)

// dimensionsOf returns the sides as a candidate's size, in the order that keeps most of their labels. It returns nil if
// they give no width and height.
func dimensionsOf(sides []figure) *evidence.Dimensions {
	if _, tall := along(sides, quantity.Height); tall || slices.ContainsFunc(sides, func(f figure) bool { return f.axis == quantity.Unlabelled }) {
		sides = withBothDiameters(sides)
	}
	if slices.ContainsFunc(sides, func(f figure) bool { return f.amount < 0.001 || f.amount > maxMillimetres }) {
		return nil
	}
	var labels sheet.Axes
	for _, side := range sides {
		labels = labels.With(side.axis)
	}
	orders := map[int][][3]int{2: ordersOfTwo, 3: ordersOfThree}[len(sides)]
	orders = slices.DeleteFunc(slices.Clone(orders), func(order [3]int) bool { return fit(sides, labels, order) < 0 })
	if len(orders) == 0 {
		return nil
	}
	best := slices.MaxFunc(orders, func(a, b [3]int) int { return cmp.Compare(fit(sides, labels, a), fit(sides, labels, b)) })
	length := func(i int) float64 {
		if i < 0 {
			return 0
		}
		return math.Round(sides[i].amount*1000) / 1000
	}
	return &evidence.Dimensions{Width: length(best[0]), Height: length(best[1]), Depth: length(best[2])}
}

// fit counts the sides that an order claims under their own labels. It is -1 if a label forbids the order.
func fit(sides []figure, labels sheet.Axes, order [3]int) (kept int) {
	for i, side := range order {
		switch {
		case side < 0:
		case !labels.Allows(sides[side].axis, claimedAxes[i]),
			sides[side].axis == quantity.Depth && claimedAxes[i] == quantity.Height: // Only the agent can tell a pan from a clock.
			return -1
		case sides[side].axis == claimedAxes[i], sides[side].axis == quantity.Diameter && claimedAxes[i] != quantity.Height:
			kept++
		}
	}
	return kept
}
