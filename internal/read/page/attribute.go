package page

import (
	"bytes"
	"slices"
)

// maxAttributes is how many attributes of one tag are looked at.
const maxAttributes = 128

type attribute struct{ name, value []byte }

// plainAttribute reads an attribute that is written as nearly all are, name="value" after one space. Most of a page's bytes are
// in those, and the lexer would take them one by one.
func (t *tokenizer) plainAttribute() (attribute, bool) {
	rest, end := t.rest(), 1
	if len(rest) == 0 || rest[0] != ' ' {
		return attribute{}, false
	}
	for end < len(rest) && ('a' <= rest[end] && rest[end] <= 'z' || rest[end] == '-') {
		end++
	}
	if end == 1 || end+1 >= len(rest) || rest[end] != '=' || rest[end+1] != '"' {
		return attribute{}, false
	}
	length := bytes.IndexByte(rest[end+2:], '"')
	if length < 0 {
		return attribute{}, false
	}
	t.input.Move(end + length + 3)
	t.input.Skip()
	return attribute{rest[1:end], rest[end+1 : end+length+3]}, true
}

// attr returns the value of the current tag's first attribute of that name, trimmed, with its entities not decoded.
func (t *tokenizer) attr(name string) []byte {
	for _, a := range t.attrs {
		if string(a.name) == name {
			return a.unquoted()
		}
	}
	return nil
}

func (t *tokenizer) has(name string) bool {
	return slices.ContainsFunc(t.attrs, func(a attribute) bool { return string(a.name) == name })
}

func (a attribute) unquoted() []byte {
	value := a.value
	if len(value) >= 2 && (value[0] == '"' || value[0] == '\'') {
		value = value[1 : len(value)-1]
	}
	return bytes.TrimSpace(value)
}
