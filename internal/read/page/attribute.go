package page

import (
	"bytes"
	"slices"

	lex "github.com/tdewolff/parse/v2/html"
)

// maxAttributes is how many attributes of one tag are looked at.
const maxAttributes = 128

type attribute struct{ name, value []byte }

// readAttributes reads the rest of a start tag, and returns the token that ended it.
func (t *tokenizer) readAttributes() lex.TokenType {
	t.attrs = t.attrs[:0]
	for {
		name, value := t.plainAttribute()
		if name == nil {
			if kind, _ := t.lexer.Next(); kind != lex.AttributeToken {
				return kind
			}
			name, value = t.lexer.AttrKey(), t.lexer.AttrVal()
		}
		if n := len(t.attrs); n < maxAttributes {
			t.attrs = append(t.attrs, attribute{}) // Filled in place, which is much quicker than a copy.
			t.attrs[n].name, t.attrs[n].value = name, value
		}
	}
}

// plainAttribute reads an attribute that is written as nearly all are, name="value" after one space, or else returns nil. Most of
// a page's bytes are in those, and the lexer would take them one by one.
func (t *tokenizer) plainAttribute() (name, value []byte) {
	rest, end := t.rest(), 1
	if len(rest) == 0 || rest[0] != ' ' {
		return nil, nil
	}
	for end < len(rest) && ('a' <= rest[end] && rest[end] <= 'z' || rest[end] == '-') {
		end++
	}
	if end == 1 || end+1 >= len(rest) || rest[end] != '=' || rest[end+1] != '"' {
		return nil, nil
	}
	length := bytes.IndexByte(rest[end+2:], '"')
	if length < 0 {
		return nil, nil
	}
	t.input.Move(end + length + 3)
	t.input.Skip()
	return rest[1:end], rest[end+1 : end+length+3]
}

// attr returns the value of the current tag's first attribute of that name, trimmed, with its entities not decoded.
func (t *tokenizer) attr(name string) []byte {
	for i := range t.attrs {
		if a := &t.attrs[i]; string(a.name) == name {
			return a.unquoted()
		}
	}
	return nil
}

func (t *tokenizer) has(name string) bool {
	return slices.ContainsFunc(t.attrs, func(a attribute) bool { return string(a.name) == name })
}

func (a *attribute) unquoted() []byte {
	value := a.value
	if len(value) >= 2 && (value[0] == '"' || value[0] == '\'') {
		value = value[1 : len(value)-1]
	}
	return bytes.TrimSpace(value)
}
