package silhouette

import "image"

const (
	// leastRules is how many lines must cross a side of the frame for them to be a pattern.
	leastRules = 5
	// A rule is no thicker than one ruleShare-th of the side that it crosses.
	ruleShare = 50
)

// isRuled reports whether box runs from one side of the frame to the opposite one along many thin lines, as on lined or
// squared paper. They cover too little of the border to make it busy, but a box around them is the paper's.
func (m *contrastMap) isRuled(box image.Rectangle) bool {
	across, down := image.Pt(1, 0), image.Pt(0, 1)
	width, height := m.bounds.Dx(), m.bounds.Dy()
	return box.Dx() == width && m.hasRules(image.Point{}, down, height) && m.hasRules(image.Pt(width-1, 0), down, height) ||
		box.Dy() == height && m.hasRules(image.Point{}, across, width) && m.hasRules(image.Pt(0, height-1), across, width)
}

// hasRules reports whether thin marks are spread over more than half of the length pixels that go from start by step.
// Marks less than a cell apart count as one, so the ragged rim of a subject is one thick mark.
func (m *contrastMap) hasRules(start, step image.Point, length int) bool {
	var rules []int
	for i := 0; i < length; {
		first, last := i, -1
		for ; i < length && (i == first || last >= 0 && i-last < cell); i++ {
			if *m.at(start.Add(step.Mul(i))) > m.floor {
				last = i
			}
		}
		if last >= 0 && last-first <= length/ruleShare {
			rules = append(rules, first)
		}
	}
	return len(rules) >= leastRules && rules[len(rules)-1]-rules[0] > length/2
}
