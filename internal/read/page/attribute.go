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
	for {
		t.input.Move(t.plainAttributes(t.rest()))
		t.input.Skip()
		if kind, _ := t.lexer.Next(); kind != lex.AttributeToken {
			return kind
		}
		t.addAttribute(t.lexer.AttrKey(), t.lexer.AttrVal())
	}
}

func (t *tokenizer) addAttribute(name, value []byte) {
	if n := len(t.attrs); n < maxAttributes {
		t.attrs = append(t.attrs, attribute{}) // Filled in place, which is much quicker than a copy.
		t.attrs[n].name, t.attrs[n].value = name, value
	}
}

// plainAttributes reads the attributes that are written as nearly all are, name="value" after one space, and returns their length.
// Most of a page's bytes are in those, and the lexer would take them one by one.
func (t *tokenizer) plainAttributes(rest []byte) (length int) {
	for length < len(rest) && rest[length] == ' ' {
		end := length + 1 + plainName(rest[length+1:])
		if end == length+1 || end+1 >= len(rest) || rest[end] != '=' || rest[end+1] != '"' {
			break
		}
		closing := end + 2 + index(rest[end+2:], '"')
		if closing == len(rest) {
			break
		}
		t.addAttribute(rest[length+1:end], rest[end+1:closing+1])
		length = closing + 1
	}
	return length
}

// plainName returns how many small letters, digits and hyphens rest begins with.
func plainName(rest []byte) int {
	for i, c := range rest {
		if c-'a' >= 26 && c != '-' && !isDigit(c) {
			return i
		}
	}
	return len(rest)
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
