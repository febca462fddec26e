package judge

import (
	"fmt"

	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/tasks/evidence"
)

// sizeClaim is a candidate's dimensions. A dimension that is zero is not claimed.
type sizeClaim struct {
	field string
	size  evidence.Dimensions
}

// The tests that a size puts to a reading.
const (
	widthTest = iota
	depthTest
	heightTest
	anyHeightTest
	labelledHeightTest
	unlabelledHeightTest
)

func (s sizeClaim) about(string) claim { return s }

func (s sizeClaim) faults(at occurrence) int {
	faults := 0
	for _, proven := range []bool{shows(at, widthTest, s.size.Width), shows(at, depthTest, s.size.Depth), s.showsHeight(at)} {
		if !proven {
			faults++
		}
	}
	return faults
}

func shows(at occurrence, test int, length float64) bool {
	return length == 0 || at.find(test, func(q *quantity.Quantity) bool { return q.Measures(length) }, at.holdsWhole)
}

func isHeight(q *quantity.Quantity) bool { return q.Axis == quantity.Height }

// showsHeight goes by the page's labels, so that cutting a legend off the quote frees no number of its axis.
func (s sizeClaim) showsHeight(at occurrence) bool {
	test, axis := unlabelledHeightTest, quantity.Unlabelled
	if at.find(anyHeightTest, isHeight, always) {
		test, axis = labelledHeightTest, quantity.Height
	}
	return s.size.Height == 0 ||
		at.find(test, func(q *quantity.Quantity) bool { return q.Axis == axis && q.Measures(s.size.Height) }, at.holdsWhole)
}

func (s sizeClaim) explain(at occurrence) []evidence.Failure {
	var failures []evidence.Failure
	refuse := func(name, format string, args ...any) {
		failures = append(failures, evidence.Failure{Field: s.field + "." + name, Message: fmt.Sprintf(format, args...)})
	}
	for _, dimension := range []struct {
		name   string
		test   int
		length float64
	}{{"width", widthTest, s.size.Width}, {"height", heightTest, s.size.Height}, {"depth", depthTest, s.size.Depth}} {
		claimed := millimetres(dimension.length)
		switch {
		case !shows(at, dimension.test, dimension.length):
			refuse(dimension.name, "%s is not in the quote; %s", claimed, at.holdings("lengths", (*quantity.Quantity).IsLength))
		case dimension.test != heightTest || s.showsHeight(at):
		case at.find(anyHeightTest, isHeight, always):
			refuse(dimension.name, "%s is not what the page labels as the height; %s", claimed, at.holdings("heights", isHeight))
		default:
			refuse(dimension.name, "%s is not the height: the page labels another number as that, just outside the quote", claimed)
		}
	}
	return failures
}
