package outline

import (
	"image"
	"slices"
)

// A reflection's edges have under one boldShare-th of the strength of its product's strongest.
const boldShare = 5

// body returns the edges that are the product's. The firm ones are. Faint ones beyond them are its pale case if they
// stand above them, or on both sides, or bound something lighter than the backdrop. Others could as well be a shadow's.
func (s scene) body(all figure) (body figure, sure bool) {
	all = s.withoutReflection(all)
	inner := all.from(int(s.firm)).bounds()
	// Where there is a table, a faint level line beside the product is the table's.
	outer := all.where(func(k mark) bool {
		return len(s.horizons) == 0 || k.axis == across || k.Y < inner.Min.Y || k.Y >= inner.Max.Y
	}).bounds().Union(inner)
	var pale []side
	for _, d := range sides {
		beyond := all.where(func(k mark) bool { return k.In(outer) && -d.depth(inner, k.Point) > d.axis.of(slackOf(outer)) })
		if len(beyond) > span { // Fewer are grain.
			pale = append(pale, d)
		}
	}
	switch {
	case inner.Empty(), slices.Contains(pale, top), slices.Contains(pale, left) && slices.Contains(pale, right):
		return all, true
	case len(pale) == 0:
		return all.where(func(k mark) bool { return k.In(inner.Inset(-1)) }), true
	}
	return all, !slices.ContainsFunc(pale, func(d side) bool {
		facing := all.on(d.axis).where(func(k mark) bool { return d.depth(inner, k.Point) < 0 })
		lighter := facing.where(func(k mark) bool { return k.rises == (d.outward < 0) })
		return 3*len(lighter) <= 2*len(facing)
	})
}

// withoutReflection drops the weak edges under a product that stands in its own shade. The ground is darkest at the
// product's foot and then clears, which a pale base does not.
func (s scene) withoutReflection(all figure) figure {
	var strongest uint8
	for _, k := range all {
		strongest = max(strongest, k.strength)
	}
	bold := all.from(max(2*int(s.firm), int(strongest)/boldShare))
	above, whole := bold.bounds(), all.bounds()
	foot := bold.on(down).where(func(k mark) bool { return k.Y >= above.Max.Y-span }).bounds()
	atHorizon := s.crosses(s.horizons, image.Rect(above.Min.X, above.Max.Y-1, above.Max.X, above.Max.Y+1))
	if foot.Empty() || atHorizon || whole.Max.Y <= above.Max.Y+span {
		return all
	}
	light := func(below int) int16 {
		return s.mean(image.Rect(foot.Min.X, above.Max.Y+below, foot.Max.X, above.Max.Y+below+2).Intersect(s.bounds()))[0]
	}
	// It must clear before the weak edges end, or they are those of a dark product on a dark table.
	if depth := whole.Max.Y - above.Max.Y; light(min(max(3*span, depth/2), depth-3))-light(2) < int16(s.firm) {
		return all
	}
	// A reflection is no wider than its product, and a pale case around a dark face is.
	under := all.where(func(k mark) bool { return k.Y > above.Max.Y })
	if wide := under.on(across).bounds(); !wide.Empty() && (wide.Min.X < above.Min.X-span || wide.Max.X > above.Max.X+span) {
		return all
	}
	return all.where(func(k mark) bool { return k.Y <= above.Max.Y || k.axis == down && k.Y <= above.Max.Y+span })
}
