package svg

import "strings"

// The methods here read attribute values, and record what they cannot read as the drawing's error.

func (d *drawing) length(text string, whole float64) float64 {
	length, err := parseLength(text, whole)
	d.fail(err)
	return length
}

// point reads two attributes as a horizontal and a vertical length. One that is missing comes from fallback.
func (d *drawing) point(e *element, x, y string, fallback, whole point) point {
	if text := e.attributes[x]; text != "" && text != "auto" {
		fallback.x = d.length(text, whole.x)
	}
	if text := e.attributes[y]; text != "" && text != "auto" {
		fallback.y = d.length(text, whole.y)
	}
	return fallback
}

func (d *drawing) opacity(s style, name string) float64 { return unit(d.length(s.get(name, "1"), 1)) }

func (d *drawing) transform(text string) matrix {
	m, err := parseTransform(text)
	d.fail(err)
	return m
}

// target returns the element that "#id" or "url(#id)" names, or else records an error and returns nil.
func (d *drawing) target(reference string) *element {
	address := reference
	if inner, ok := strings.CutPrefix(reference, "url("); ok {
		address, _, _ = strings.Cut(inner, ")")
	}
	id, inside := strings.CutPrefix(strings.Trim(address, ` "'`), "#")
	if !inside || id == "" || d.byID[id] == nil {
		d.refuse("it refers to %q, which is not in the file", reference)
		return nil
	}
	return d.byID[id]
}
