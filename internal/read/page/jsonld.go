package page

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// maxLinkedDepth is how deep JSON-LD is read.
const maxLinkedDepth = 32

// openLinkedData makes a decoder read a block of JSON-LD as shops write it. It may change the block.
func openLinkedData(json *jsontext.Decoder, block []byte) {
	start := bytes.IndexAny(block, "{[")
	if marker := bytes.Index(block, []byte("<![CDATA[")); marker >= 0 && marker < start {
		start = marker + len("<![CDATA[")
		start += bytes.IndexAny(block[start:], "{[")
	}
	block = block[max(start, 0):]
	for i, c := range block {
		block[i] = max(c, ' ') // shops put raw line ends inside strings
	}
	json.Reset(bytes.NewBuffer(block), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// thingReader reads JSON-LD token by token, so a block with a syntax error still gives what stands before the error.
type thingReader struct {
	json  *jsontext.Decoder
	count int
}

// linkedThings returns a thing that holds those of the JSON-LD blocks that mention a product. It may change the blocks.
func linkedThings(blocks [][]byte) *thing {
	root, reader := new(thing), thingReader{json: new(jsontext.Decoder)}
	for _, block := range blocks {
		if !bytes.Contains(block, []byte("Product")) {
			continue
		}
		for openLinkedData(reader.json, block); reader.value(root, "") == nil; {
			continue
		}
	}
	return root
}

// value reads one value into the named property of a thing.
func (r *thingReader) value(of *thing, name string) error {
	if r.json.StackDepth() >= maxLinkedDepth || r.count >= maxProperties || !isWanted(name) {
		return r.json.SkipValue()
	}
	token, err := r.json.ReadToken()
	if err != nil {
		return err
	}
	r.count++
	switch token.Kind() {
	case '"', '0', 't', 'f':
		of.properties = append(of.properties, property{name: name, text: strings.TrimSpace(token.String())})
	case '{':
		inner := new(thing)
		of.properties = append(of.properties, property{name: name, thing: inner})
		return r.members(inner)
	case '[':
		for err == nil && r.json.PeekKind() != ']' {
			err = r.value(of, name)
		}
		if err == nil {
			_, err = r.json.ReadToken()
		}
	}
	return err
}

func (r *thingReader) members(of *thing) error {
	for {
		token, err := r.json.ReadToken()
		if err != nil || token.Kind() == '}' {
			return err
		}
		if err := r.value(of, localName(token.String())); err != nil {
			return err
		}
	}
}
