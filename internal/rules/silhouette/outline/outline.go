// Package outline finds a product in a photo by its edges. Uneven light, a gradient and a soft shadow all change
// slowly, and a table's edge is a straight line from the frame, so the sharp edges that remain are the product's.
//
// Whatever leaves the box in doubt gives no box. Like its parent, the package uses whole numbers only.
package outline

import (
	"image"
	"slices"

	"example.com/refleet/internal/rules/silhouette/raster"
)

const (
	// leastSide is the shortest side of a sketch that has room for a subject and a backdrop.
	leastSide = 96
	// leastBox is the shortest side of a box whose ratio a pixel's error does not spoil.
	leastBox = 32
	// A side of a box may be in doubt by one slackShare-th of the box.
	slackShare = 60
)

// Finding is what a photo's edges show, in the photo's pixels.
type Finding struct {
	// Box is around the product, or empty if that is in doubt.
	Box image.Rectangle
	// Reach is around the sharp edges of whatever is there. Beyond it there is only light and shade.
	Reach image.Rectangle
	// Looked is false for a picture that is too small to tell a sharp edge from a soft one.
	Looked bool
}

// Find looks for one product before a plain backdrop.
func Find(picture raster.Rows) Finding {
	if min(picture.Width, picture.Height)/factorFor(picture) < leastSide {
		return Finding{}
	}
	m := edgesOf(sketchOf(picture))
	horizons, few := m.removeHorizons()
	strokes := m.strokes()
	inPhoto := func(box image.Rectangle) image.Rectangle {
		return image.Rectangle{Min: box.Min.Mul(m.factor), Max: box.Max.Mul(m.factor)}
	}
	if len(strokes) == 0 {
		return Finding{Looked: true}
	}
	all, apart := m.gather(strokes)
	reach := all.bounds()
	for _, other := range apart {
		if m.isFirm(other) {
			reach = reach.Union(other.bounds())
		}
	}
	found := Finding{Reach: inPhoto(reach), Looked: true}
	if box, sure := (scene{m, horizons}).subject(all, apart); sure && few {
		found.Box = inPhoto(box)
	}
	return found
}

// scene is a sketch whose horizons are known.
type scene struct {
	*edgeMap
	horizons []horizon
}

func (s scene) subject(all figure, apart []figure) (image.Rectangle, bool) {
	body, sure := s.body(all.sharp())
	box, closed := s.enclosed(body)
	if !sure || !closed || min(box.Dx(), box.Dy()) < leastBox {
		return box, false
	}
	inDoubt := s.blursBeyond(all) || s.goesOnFaintly(box) || s.liesBetweenHorizons(box) || s.endsInHardShadow(body, box)
	return box, !inDoubt && s.isAlone(box, apart) && s.isPlain(box, s.horizons)
}

func slackOf(box image.Rectangle) image.Point {
	return image.Pt(max(box.Dx()/slackShare, 3), max(box.Dy()/slackShare, 3))
}

// isAlone reports whether the strokes apart from the subject are too slight to be another thing, or a part of this one.
func (s scene) isAlone(box image.Rectangle, apart []figure) bool {
	return !slices.ContainsFunc(apart, func(f figure) bool {
		return s.isFirm(f) || f.sharp().on(across).length() > box.Dy()/4 || f.length() > box.Dx()/2 && f.bounds().Max.Y < box.Min.Y
	})
}

// liesBetweenHorizons reports whether box could be a detail of something that runs out of both sides of the frame.
func (s scene) liesBetweenHorizons(box image.Rectangle) bool {
	var above, below bool
	for _, h := range s.horizons {
		y := s.heightOf(h, (box.Min.X+box.Max.X)/2)
		above, below = above || y <= box.Min.Y+horizonReach, below || y >= box.Max.Y-horizonReach
	}
	return above && below
}
