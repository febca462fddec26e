package quantity

// neighbourTokens is the most that may stand between the labelled lengths of one size, as in the rows of a table.
const neighbourTokens = 10

// settleAxes tells each length whether it is the height of its size.
func (r *reader) settleAxes() {
	chains := r.chains
	for i := 1; i < len(chains); i++ {
		r.shareLabels(chains[i-1], chains[i])
	}
	for len(chains) > 0 {
		size := 1
		for size < len(chains) && areNeighbours(chains[size-1], chains[size]) {
			size++
		}
		r.markHeights(chains[:size])
		chains = chains[size:]
	}
}

// shareLabels copies the labels between two chains that give one size in two units.
func (r *reader) shareLabels(a, b chain) {
	if len(a) != len(b) || len(a) == 1 || !r.tokens.onlyPunctuation(a[len(a)-1].last+1, b[0].first) {
		return
	}
	for i := range a {
		if !restates(&r.found[a[i].from], &r.found[b[i].from]) {
			return
		}
	}
	if b.hasHeight() {
		a, b = b, a
	}
	if !b.hasHeight() {
		for i := range a {
			b[i].labelled, b[i].tall = a[i].labelled, a[i].tall
		}
	}
}

// areNeighbours reports whether two chains are parts of one size: "Width 118 mm, Height 215 mm".
func areNeighbours(a, b chain) bool {
	last := &a[len(a)-1]
	return last.labelled && b[0].labelled && b[0].first-last.last <= neighbourTokens
}

// markHeights marks the lengths of one size, if it has a height. The H of a model name such as H510 is none: it has no
// unit of length.
func (r *reader) markHeights(size []chain) {
	found := false
	for _, c := range size {
		for i := range c {
			found = found || c[i].tall && (c[i].unit.millimetres > 0 || len(c) > 1)
		}
	}
	if !found {
		return
	}
	for _, c := range size {
		for _, m := range c {
			for i := m.from; i < m.to; i++ {
				switch q := &r.found[i]; {
				case !q.IsLength():
				case m.tall && (i == m.from || i != m.tolerance):
					q.Axis = Height
				default:
					q.Axis = NotHeight
				}
			}
		}
	}
}
