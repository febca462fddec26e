package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// tree is JSON of a shape not yet known, in the form that the schema validator takes.
type tree = any

// maxTokens is far above what any valid input holds. It keeps a huge array from being built only to be refused.
const maxTokens = 10_000

// parse reads one JSON document as a user saved it. It returns the document and its UTF-8 text.
func parse(raw []byte, limit int) (tree, []byte, error) {
	text, err := ReadText(bytes.NewReader(raw), limit)
	if err != nil {
		return nil, nil, err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, nil, invalid("the input is empty")
	}
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, nil, invalid("the input is not UTF-8: save it as UTF-8, or as UTF-16 with a byte order mark")
	}
	for decoder, tokens := jsontext.NewDecoder(bytes.NewBuffer(text)), 0; ; tokens++ {
		if _, err := decoder.ReadToken(); err != nil {
			break
		}
		if tokens == maxTokens {
			return nil, nil, invalid(fmt.Sprintf("the input has more than %d JSON tokens", maxTokens))
		}
	}
	var root tree
	if err := json.Unmarshal(text, &root); err != nil {
		return nil, nil, invalid(describeSyntax(text, err))
	}
	return root, text, nil
}

func describeSyntax(text []byte, err error) string {
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Sprintf("the number at %s is out of range", FieldPath(semantic.JSONPointer))
	}
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case !ok || errors.Is(err, io.ErrUnexpectedEOF):
		return "the JSON ends early: a closing quote, bracket or brace is missing"
	case errors.Is(err, jsontext.ErrDuplicateName):
		return fmt.Sprintf("the field %s is given twice", FieldPath(syntax.JSONPointer))
	}
	before := text[:min(int(syntax.ByteOffset), len(text))]
	line := bytes.Count(before, []byte("\n")) + 1
	column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
	return fmt.Sprintf("not valid JSON at line %d, column %d: %v", line, column, syntax.Err)
}

// trimStrings trims every string value under node, in place where it can.
func trimStrings(node tree) tree {
	switch node := node.(type) {
	case string:
		return trim(node)
	case []tree:
		for i, item := range node {
			node[i] = trimStrings(item)
		}
	case map[string]tree:
		for name, value := range node {
			node[name] = trimStrings(value)
		}
	}
	return node
}

// trim also drops U+FEFF, which text pasted from a Windows file begins with.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' })
}

// into copies a tree that its schema has passed to the struct that describes it.
func into[T any](root tree) (T, error) {
	var typed T
	data, err := json.Marshal(root)
	if err == nil {
		err = json.Unmarshal(data, &typed)
	}
	return typed, err
}

// FieldPath turns /plan/queries/0/count into plan.queries[0].count.
func FieldPath(pointer jsontext.Pointer) string {
	var path strings.Builder
	for token := range pointer.Tokens() {
		switch {
		case token != "" && strings.Trim(token, "0123456789") == "":
			path.WriteString("[" + token + "]")
		case path.Len() > 0:
			path.WriteString("." + printable(token))
		default:
			path.WriteString(printable(token))
		}
	}
	return path.String()
}

// printable returns the beginning of a user's name for a field, with escapes for what would not show as itself.
func printable(name string) string {
	quoted := strconv.Quote(Clip(name, 80))
	return quoted[1 : len(quoted)-1]
}
