// Package format1 knows what a record of format 1 can hold. The release that reads only that format takes anything
// else for damage, so whatever goes beyond it is written with a later format, which that release reports as newer.
package format1

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Shape is the fields of an object, or of each object in a list. A Shape without fields is not looked into.
type Shape struct {
	fields map[string]Shape
	// words are the strings that a field may hold, if not any.
	words []string
}

// FormatOf returns 1 if the JSON of value fits the shape, else 2.
func FormatOf[T any](value T, shape Shape) int {
	if data, err := json.Marshal(value); err == nil && shape.Beyond(data) == "" {
		return 1
	}
	return 2
}

// Beyond returns a JSON pointer to the first field or word in data that the shape lacks, or "" if there is none.
func (s Shape) Beyond(data []byte) string {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data))
	if s.fits(decoder) {
		return ""
	}
	return string(decoder.StackPointer())
}

func (s Shape) fits(decoder *jsontext.Decoder) bool {
	if s.fields == nil && s.words == nil {
		return decoder.SkipValue() == nil
	}
	token, err := decoder.ReadToken()
	switch kind := token.Kind(); {
	case err != nil:
		return false
	case kind == '"':
		return slices.Contains(s.words, token.String())
	case kind == '[' || kind == '{':
		for next := decoder.PeekKind(); next != ']' && next != '}'; next = decoder.PeekKind() {
			inner, known := s, true
			if kind == '{' {
				name, _ := decoder.ReadToken() // A broken name is no field's.
				inner, known = s.fields[name.String()]
			}
			if !known || !inner.fits(decoder) {
				return false
			}
		}
		_, err = decoder.ReadToken()
	}
	return err == nil
}
