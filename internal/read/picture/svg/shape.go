package svg

import (
	"cmp"
	"encoding/base64"
	"image"
	"strings"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
)

// outline returns the geometry of a shape element, or nil for any other element.
func (d *drawing) outline(e *element, at place) *outline {
	o := &outline{scale: at.toPixels.scale()}
	pair := func(x, y string) point { return d.point(e, x, y, point{}, at.viewport) }
	// Either radius stands in for the other.
	radii := func() point {
		given := pair("rx", "ry")
		return d.point(e, "rx", "ry", point{given.y, given.x}, at.viewport)
	}
	ellipse := func(radii point) { o.roundedRect(rect{pair("cx", "cy").sub(radii), radii.times(2)}, radii) }
	switch e.name {
	case "path":
		d.fail(o.path(e.attributes["d"]))
	case "rect":
		o.roundedRect(rect{pair("x", "y"), pair("width", "height")}, radii())
	case "circle":
		ellipse(point{1, 1}.times(d.length(at.get("r", "0"), at.viewport.normalDiagonal())))
	case "ellipse":
		ellipse(radii())
	case "line":
		o.move(pair("x1", "y1"))
		o.line(pair("x2", "y2"))
	case "polyline", "polygon":
		if points := e.attributes["points"]; points != "" {
			d.fail(o.path("M" + points))
		}
		if e.name == "polygon" {
			o.close()
		}
	default:
		return nil
	}
	return o
}

func (d *drawing) shape(layer *image.RGBA, o *outline, at place) {
	if len(o.contours) == 0 || at.hidden() {
		return
	}
	fill := func() {
		if shade := d.shader(at.get("fill", "black"), at, o.bounds()); shade != nil {
			o.interior(at.toPixels, at.get("fill-rule", "") == "evenodd").paint(layer, shade, d.opacity(at.style, "fill-opacity"))
		}
	}
	order := at.get("paint-order", "") + " fill stroke"
	fillLast := strings.Index(order, "stroke") < strings.Index(order, "fill")
	if !fillLast {
		fill()
	}
	if shade := d.shader(at.get("stroke", "none"), at, o.bounds()); shade != nil {
		d.stroke(o, at).paint(layer, shade, d.opacity(at.style, "stroke-opacity"))
	}
	if fillLast {
		fill()
	}
}

// picture draws an image element, whose pixels must be in the file itself.
func (d *drawing) picture(layer *image.RGBA, e *element, at place) {
	header, encoded, _ := strings.Cut(e.attributes["href"], ",")
	if !strings.HasPrefix(header, "data:") || !strings.HasSuffix(header, ";base64") {
		d.refuse("it shows a picture from outside the file")
		return
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(encoded), ""), "="))
	if d.fail(err); err != nil || at.hidden() {
		return
	}
	img, err := d.decode(data)
	if d.fail(err); err != nil {
		return
	}
	natural := point{float64(img.Bounds().Dx()), float64(img.Bounds().Dy())}
	port := rect{d.point(e, "x", "y", point{}, at.viewport), d.point(e, "width", "height", point{-1, -1}, at.viewport)}
	if port.size.x < 0 || port.size.y < 0 {
		d.refuse("it shows a picture without a width and height")
	}
	m := at.toPixels.after(fitInto(port, rect{size: natural}, e.attributes["preserveAspectRatio"]))
	// Resampling takes time and memory with the square of the reduction.
	if d.err != nil || !(m.inverse().scale() < max(natural.x, natural.y)*2 && m.scale() < strokeReach) {
		return
	}
	d.layered(layer, 1, d.rectMask(port, at.toPixels), func(layer *image.RGBA) {
		draw.CatmullRom.Transform(layer, f64.Aff3{m[0], m[2], m[4], m[1], m[3], m[5]}, img, img.Bounds(), draw.Over, nil)
	})
}

func (d *drawing) rectMask(r rect, toPixels matrix) *image.Alpha {
	o, mask := new(outline), image.NewAlpha(d.bounds)
	o.roundedRect(r, point{})
	addToMask(mask, o.interior(toPixels, false))
	return mask
}

func addToMask(mask *image.Alpha, r *region) {
	r.cover(mask.Rect.Size(), func(x, y int, share float64) {
		pixel := &mask.Pix[mask.PixOffset(x, y)]
		*pixel += uint8(float64(0xff-*pixel)*share + 0.5)
	})
}

// clipMask returns the area that a clipPath element leaves visible.
func (d *drawing) clipMask(clip *element, at place) *image.Alpha {
	mask := image.NewAlpha(d.bounds)
	if clip.name != "clipPath" || clip.attributes["clipPathUnits"] == "objectBoundingBox" {
		d.refuse("it uses a clip that is not a clipPath in user space")
	}
	var add func(e *element, at place, depth int)
	add = func(e *element, at place, depth int) {
		at, shown := d.enter(e, at)
		if !shown {
			return
		}
		if depth > 2 || cmp.Or(e.attributes["clip-path"], "none") != "none" {
			d.refuse("it uses a clip within a clip")
			return
		}
		switch o := d.outline(e, at); {
		case o != nil:
			if !at.hidden() {
				addToMask(mask, o.interior(at.toPixels, at.get("clip-rule", "") == "evenodd"))
			}
		case e == clip:
			for _, child := range e.children {
				add(child, at, depth+1)
			}
		case e.name == "use":
			if used, at := d.used(e, at); used != nil {
				add(used, at, depth+1)
			}
		case !unseen(e):
			d.refuse("it clips with %s", e.name)
		}
	}
	at.style = styleOf(clip.parent)
	add(clip, at, 0)
	return mask
}
