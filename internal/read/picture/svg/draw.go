package svg

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strings"
)

// drawing is a document while it is drawn. The first error sticks, and stops the rest.
type drawing struct {
	bounds image.Rectangle
	byID   map[string]*element
	decode func([]byte) (image.Image, error)
	// drawn counts elements, and depth those that are open.
	drawn, depth int
	spareLayers  []*image.RGBA
	err          error
}

// place is what an element gets from those around it.
type place struct {
	style
	toPixels matrix
	// viewport is the size that percentages refer to.
	viewport point
}

func (p place) hidden() bool { return p.get("visibility", "visible") != "visible" }

// Draw returns the drawing at the given size. It calls decode for each picture that the file embeds.
func Draw(data []byte, size image.Point, decode func([]byte) (image.Image, error)) (image.Image, error) {
	all, err := parse(data)
	if err == nil {
		err = cascade(all)
	}
	if err != nil {
		return nil, err
	}
	d := &drawing{bounds: image.Rectangle{Max: size}, byID: map[string]*element{}, decode: decode}
	for _, e := range slices.Backward(all) {
		d.byID[e.attributes["id"]] = e
		if e.name == "script" || e.name == "set" || strings.HasPrefix(e.name, "animate") {
			d.refuse("it is scripted or animated")
		}
	}
	root, canvas := all[0], image.NewRGBA(d.bounds)
	if background := cmp.Or(root.attributes["background-color"], root.attributes["background"], "none"); background != "none" {
		c := d.colour(background, styleOf(root))
		level := func(i int) uint8 { return uint8(c[i]*255 + 0.5) }
		draw.Draw(canvas, d.bounds, image.NewUniform(color.NRGBA{level(0), level(1), level(2), level(3)}), image.Point{}, draw.Src)
	}
	natural := naturalSize(root)
	d.element(canvas, root, place{toPixels: scaling(point{float64(size.X) / natural.x, float64(size.Y) / natural.y}), viewport: natural})
	if d.err == nil && slices.Max(canvas.Pix) == 0 {
		d.err = errors.New("it shows nothing")
	}
	return canvas, d.err
}

func (d *drawing) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

func (d *drawing) refuse(format string, args ...any) { d.fail(fmt.Errorf(format, args...)) }

// unseenElements show nothing where they stand. The empty name is any element of another namespace.
var unseenElements = []string{
	"", "defs", "title", "desc", "metadata", "style", "view", "symbol", "linearGradient", "radialGradient", "pattern",
	"clipPath", "mask", "filter", "marker", "font", "font-face",
}

// unseen also holds for the empty text that editors leave behind.
func unseen(e *element) bool {
	if e.name == "text" || e.name == "tspan" {
		return len(bytes.TrimSpace(e.text)) == 0 && !slices.ContainsFunc(e.children, func(e *element) bool { return !unseen(e) })
	}
	return slices.Contains(unseenElements, e.name)
}

// enter returns the place inside an element, and whether there is anything to draw there.
func (d *drawing) enter(e *element, at place) (place, bool) {
	if d.drawn++; d.drawn > maxElements || d.depth > maxDepth {
		d.refuse("it draws over %d elements, or nests them over %d deep", maxElements, maxDepth)
	}
	// A condition names an editor's own extension, or a language.
	_, conditional := e.attributes["requiredExtensions"]
	if d.err != nil || conditional || e.attributes["display"] == "none" {
		return at, false
	}
	if _, conditional = e.attributes["systemLanguage"]; conditional {
		d.refuse("it depends on the reader's language")
	}
	at.style, at.toPixels = at.child(e), at.toPixels.after(d.transform(e.attributes["transform"]))
	for _, name := range unsupportedProperties {
		if !slices.Contains(harmlessValues, at.get(name, "")) {
			d.refuse("it uses %s", name)
		}
	}
	return at, d.err == nil
}

func (d *drawing) element(layer *image.RGBA, e *element, at place) {
	if !unseen(e) {
		d.instance(layer, e, e, at)
	}
}

// instance draws e. If it has a viewport, sized may give its width and height: it is the use that shows e, or e itself.
func (d *drawing) instance(layer *image.RGBA, e, sized *element, at place) {
	d.depth++
	defer func() { d.depth-- }()
	at, shown := d.enter(e, at)
	if !shown {
		return
	}
	var used *element
	if e.name == "use" {
		used, at = d.used(e, at)
	}
	var mask *image.Alpha
	if clip := at.get("clip-path", "none"); clip != "none" {
		if target := d.target(clip); target != nil {
			mask = d.clipMask(target, at)
		}
	}
	d.layered(layer, d.opacity(at.style, "opacity"), mask, func(layer *image.RGBA) {
		switch o := d.outline(e, at); {
		case o != nil:
			d.shape(layer, o, at)
		case used != nil && (used.name == "symbol" || !unseen(used)):
			d.instance(layer, used, e, at)
		case e.name == "svg" || e.name == "symbol":
			d.viewport(layer, e, sized, at)
		case e.name == "g" || e.name == "a" || e.name == "switch":
			d.children(layer, e, at)
		case e.name == "image":
			d.picture(layer, e, at)
		case e.name != "use":
			d.refuse("it uses %s", e.name)
		}
	})
}

func (d *drawing) children(layer *image.RGBA, e *element, at place) {
	for _, child := range e.children {
		d.element(layer, child, at)
		if _, conditional := child.attributes["requiredExtensions"]; e.name == "switch" && !conditional && !unseen(child) {
			return
		}
	}
}

// used returns the element that a use shows, and where.
func (d *drawing) used(use *element, at place) (*element, place) {
	at.toPixels = at.toPixels.after(translation(d.point(use, "x", "y", point{}, at.viewport)))
	return d.target(use.attributes["href"]), at
}

func (d *drawing) viewport(layer *image.RGBA, e, sized *element, at place) {
	port := rect{size: at.viewport}
	var mask *image.Alpha
	if e.parent != nil {
		port.corner = d.point(e, "x", "y", point{}, at.viewport)
		port.size = d.point(sized, "width", "height", d.point(e, "width", "height", at.viewport, at.viewport), at.viewport)
		if overflow := at.get("overflow", ""); overflow != "visible" && overflow != "auto" {
			mask = d.rectMask(port, at.toPixels)
		}
	}
	content, ok := viewBox(e)
	if !ok {
		content = rect{size: port.size}
	}
	at.toPixels, at.viewport = at.toPixels.after(fitInto(port, content, e.attributes["preserveAspectRatio"])), content.size
	d.layered(layer, 1, mask, func(layer *image.RGBA) { d.children(layer, e, at) })
}
