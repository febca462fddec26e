package silhouette

import (
	"cmp"
	"image"

	"example.com/refleet/internal/rules/silhouette/outline"
	"example.com/refleet/internal/rules/silhouette/raster"
	"example.com/refleet/tasks/evidence"
)

// Two boxes agree if they differ by at most one agreeShare-th of their size.
const agreeShare = 50

// mostShade is how many times its own area a product and its shadow may take.
const mostShade = 3

// MeasurePhotoPNG is MeasurePhoto for a PNG file, and treats the file as MeasurePNG does.
func MeasurePhotoPNG(data []byte) evidence.Measurement { return measureFile(data, MeasurePhoto) }

// MeasurePhoto measures the user's photo. It gives what Measure does for a clean picture. Where that finds the
// background busy, or takes light and shade for the subject, it goes by the product's edges, which costs more.
func MeasurePhoto(picture raster.Rows) evidence.Measurement {
	ground, plain := backgroundOf(picture)
	quick := measureOn(picture, ground, plain)
	if ground.transparent {
		return quick
	}
	found := outline.Find(picture)
	if quick.Status == evidence.Measured {
		box := image.Rect(0, 0, quick.BBox.Width, quick.BBox.Height).Add(image.Pt(quick.BBox.X, quick.BBox.Y))
		edges := cmp.Or(found.Box, found.Reach)
		// On anything but white, what runs into the frame is more likely the furniture.
		isCutOut := standsFree(box, picture) || ground.rgb == [3]uint8{0xff, 0xff, 0xff}
		switch more, less := passes(box, edges), passes(edges, box); {
		case !more && !less, edges.Empty() && (ground.flat || !found.Looked):
			return quick
		case ground.flat && (!more || isCutOut && !ground.isShade(picture, box, edges)):
			return quick // On one colour, all that differs is the subject, but for shade.
		case ground.flat && box.Dx()*box.Dy() > mostShade*edges.Dx()*edges.Dy():
			return Unknown(evidence.BusyBackground) // The edges may be only those of a label.
		}
		quick = Unknown(evidence.BusyBackground)
	}
	if found.Box.Empty() {
		return quick
	}
	return measured(picture, found.Box, ground)
}

// isShade reports whether what lies in box and clear of subject could be a soft shadow: it is deeper than a drawing's
// faintest tints, and nowhere sharp.
func (b *background) isShade(picture raster.Rows, box, subject image.Rectangle) bool {
	const leastShade, steepestShade = 4, 24
	// Near the subject, a sharp step is its own rim, or ringing.
	near := subject.Inset(-cell - max(subject.Dx(), subject.Dy())/agreeShare)
	subject, box = subject.Inset(-cell), box.Inset(-1).Intersect(image.Rect(0, 0, picture.Width, picture.Height))
	row, above := make([]uint8, picture.Width), make([]uint8, picture.Width)
	var deepest uint8
	for y := box.Min.Y; y < box.Max.Y; y++ {
		row, above = above, row
		b.contrastRow(row, picture.Row(y), picture.Channels)
		for x := box.Min.X + 1; x < box.Max.X; x++ {
			if image.Pt(x, y).In(subject) {
				continue
			}
			step := max(abs(int32(row[x])-int32(row[x-1])), abs(int32(row[x])-int32(above[x])))
			if step > steepestShade && !image.Pt(x, y).In(near) {
				return false
			}
			deepest = max(deepest, row[x])
		}
	}
	return deepest >= leastShade
}

// passes reports whether box goes well beyond other.
func passes(box, other image.Rectangle) bool {
	shared := box.Intersect(other)
	return box.Dx()-shared.Dx() > max(box.Dx()/agreeShare, patch) || box.Dy()-shared.Dy() > max(box.Dy()/agreeShare, patch)
}

func standsFree(box image.Rectangle, picture raster.Rows) bool {
	return box.In(image.Rect(0, 0, picture.Width, picture.Height).Inset(1))
}
