package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// imageReader gathers the images of a page's JSON-LD. It reads token by token, so a block with a syntax error still
// gives the images before the error.
type imageReader struct {
	json *jsontext.Decoder
	// subject holds the images of what the page is about, and lesser those of its makers and readers, and image
	// objects that stand alone. Either may hold an @id, which objects maps to a URL.
	subject, lesser []string
	objects         map[string]string
}

// linkedImages returns the image references of JSON-LD blocks, which it may change.
func linkedImages(blocks [][]byte) []string {
	if len(blocks) == 0 {
		return nil
	}
	d := imageReader{json: new(jsontext.Decoder), objects: map[string]string{}}
	for _, block := range blocks {
		openLinkedData(d.json, block)
		for d.value(false) == nil {
			continue
		}
	}
	refs := slices.Concat(d.subject, d.lesser)
	for i, ref := range refs {
		if url, isID := d.objects[ref]; isID {
			refs[i] = url
		}
	}
	return refs
}

// value reads one value. isImage says that it is that of an image property.
func (d *imageReader) value(isImage bool) error {
	if d.json.StackDepth() >= maxLinkedDepth {
		return d.json.SkipValue()
	}
	token, err := d.json.ReadToken()
	if err != nil {
		return err
	}
	switch token.Kind() {
	case '"':
		if isImage {
			d.subject = append(d.subject, token.String())
		}
	case '{':
		return d.object(isImage)
	case '[':
		for d.json.PeekKind() != ']' {
			if err := d.value(isImage); err != nil {
				return err
			}
		}
		_, err = d.json.ReadToken()
	}
	return err
}

// node is what one JSON-LD object says about itself.
type node struct{ id, kind, url, contentURL string }

func (d *imageReader) object(isImage bool) error {
	var n node
	first := len(d.subject)
	err := d.members(&n)
	ref := cmp.Or(n.contentURL, n.url)
	isImageObject := isImage || strings.HasSuffix(n.kind, "ImageObject")
	// An @id with a fragment is only a name. If nothing gives its URL it leads nowhere, and not to the page before the #.
	if isImageObject && n.id != "" && (ref != "" || strings.Contains(n.id, "#")) {
		d.objects[n.id] = cmp.Or(ref, d.objects[n.id])
	}
	switch {
	case isImage:
		d.subject = append(d.subject, cmp.Or(ref, n.id))
	case isImageObject && d.json.StackDepth() <= 2:
		d.lesser = append(d.lesser, ref)
	case slices.Contains([]string{"Person", "Organization", "Brand", "WebSite", "BreadcrumbList"}, n.kind):
		d.lesser, d.subject = append(d.lesser, d.subject[first:]...), d.subject[:first]
	}
	return err
}

func (d *imageReader) members(n *node) error {
	for {
		token, err := d.json.ReadToken()
		if err != nil || token.Kind() == '}' {
			return err
		}
		switch name := token.String(); name {
		case "@id":
			n.id, err = d.firstString()
		case "@type":
			n.kind, err = d.firstString()
		case "url":
			n.url, err = d.firstString()
		case "contentUrl":
			n.contentURL, err = d.firstString()
		case "logo":
			err = d.json.SkipValue()
		default:
			err = d.value(name == "image")
		}
		if err != nil {
			return err
		}
	}
}

// firstString reads a value that should be a string or a list of them.
func (d *imageReader) firstString() (string, error) {
	before := len(d.subject)
	err := d.value(true)
	values := d.subject[before:]
	d.subject = d.subject[:before]
	if len(values) == 0 {
		return "", err
	}
	return values[0], err
}
