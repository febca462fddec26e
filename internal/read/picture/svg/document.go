// Package svg draws still SVG files: shapes, strokes, gradients, clips, opacity and embedded pictures. It refuses a
// file that shows anything else, such as text or a filter, rather than leave that out. It loads nothing from outside.
package svg

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	namespace = "http://www.w3.org/2000/svg"
	// maxPrologBytes is how far into a file its root element may end.
	maxPrologBytes = 64 << 10
	// maxElements bounds the elements that are read, and those that are drawn, each use of one counted.
	maxElements = 100_000
	maxDepth    = 100
)

// element is an SVG element. Its attributes include what style sheets and its style attribute declare.
type element struct {
	name       string
	attributes map[string]string
	parent     *element
	children   []*element
	text       []byte
}

// Is reports whether data is an XML document whose root is svg.
func Is(data []byte) bool {
	_, err := readRoot(newDecoder(data[:min(len(data), maxPrologBytes)]))
	return err == nil
}

// Size returns the size that a drawing asks for, in pixels.
func Size(data []byte) (image.Point, error) {
	root, err := readRoot(newDecoder(data))
	if err != nil {
		return image.Point{}, err
	}
	size := naturalSize(root)
	if !(size.x > 0 && size.y > 0 && max(size.x, size.y) < math.MaxInt32) {
		return image.Point{}, errors.New("it has no usable width and height, or viewBox")
	}
	return image.Pt(max(int(math.Round(size.x)), 1), max(int(math.Round(size.y)), 1)), nil
}

// naturalSize takes a side that is missing or relative from the viewBox.
func naturalSize(root *element) point {
	side := func(name string) float64 {
		value := root.attributes[name]
		if styled := declarations(root.attributes["style"])[name]; value == "" {
			value = styled
		}
		n, _ := parseLength(value, 0)
		return n
	}
	size := point{side("width"), side("height")}
	box, ok := viewBox(root)
	switch {
	case !ok || size.x > 0 && size.y > 0:
		return size
	case size.x > 0:
		return point{size.x, size.x * box.size.y / box.size.x}
	case size.y > 0:
		return point{size.y * box.size.x / box.size.y, size.y}
	}
	return box.size
}

func newDecoder(data []byte) *xml.Decoder {
	decoder := xml.NewDecoder(transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(encoding.Nop.NewDecoder())))
	decoder.Entity = map[string]string{}
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") {
			// The byte order mark has seen to that.
			return input, nil
		}
		return charset.NewReaderLabel(label, input)
	}
	return decoder
}

// shortEntity matches the entities that editors declare for namespaces and styles. Their values are taken as they
// stand, so none can expand another or name a file.
var shortEntity = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<!ENTITY\s+(\S+)\s+"([^"<&]{0,200})"`) })

func readRoot(decoder *xml.Decoder) (*element, error) {
	for {
		token, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		switch token := token.(type) {
		case xml.Directive:
			for _, match := range shortEntity().FindAllSubmatch(token, -1) {
				decoder.Entity[string(match[1])] = string(match[2])
			}
		case xml.CharData:
			if len(bytes.TrimSpace(token)) > 0 {
				return nil, errors.New("it is not XML")
			}
		case xml.StartElement:
			if root := newElement(token, nil); root.name == "svg" {
				return root, nil
			}
			return nil, errors.New("its root is not svg")
		}
	}
}

// newElement leaves the name of an element from another namespace empty, and drops attributes from other namespaces.
func newElement(start xml.StartElement, parent *element) *element {
	e := &element{attributes: make(map[string]string, len(start.Attr)), parent: parent}
	if start.Name.Space == namespace || start.Name.Space == "" {
		e.name = start.Name.Local
	}
	for _, a := range start.Attr {
		if a.Name.Space == "" || a.Name.Local == "href" {
			e.attributes[a.Name.Local] = strings.TrimSpace(a.Value)
		}
	}
	return e
}

// parse returns every element in document order, the root first.
func parse(data []byte) ([]*element, error) {
	decoder := newDecoder(data)
	open, err := readRoot(decoder)
	if err != nil {
		return nil, err
	}
	all := []*element{open}
	for depth := 1; open != nil; {
		token, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			child := newElement(token, open)
			open.children, open, all = append(open.children, child), child, append(all, child)
			if depth++; depth > maxDepth || len(all) > maxElements {
				return nil, fmt.Errorf("it has over %d elements, or nests them over %d deep", maxElements, maxDepth)
			}
		case xml.EndElement:
			open, depth = open.parent, depth-1
		case xml.CharData:
			open.text = append(open.text, token...)
		}
	}
	return all, nil
}
