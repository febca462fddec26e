package page

import (
	"bytes"
	"html"
)

// unescapeText decodes the entities of text, and copies it only if it has any.
func unescapeText(text []byte) []byte {
	if bytes.IndexByte(text, '&') < 0 {
		return text
	}
	return []byte(html.UnescapeString(string(text)))
}

// unescapeAttribute decodes the entities of an attribute. There a name needs its semicolon, so the query ?a=1&copy=2
// stays as it is.
func unescapeAttribute(value []byte) string {
	if bytes.IndexByte(value, '&') < 0 {
		return string(value)
	}
	out := make([]byte, 0, len(value))
	for i, c := range value {
		out = append(out, c)
		if c != '&' {
			continue
		}
		rest := value[i+1:]
		end := bytes.IndexFunc(rest, func(r rune) bool { return !isASCIILetter(r) && (r < '0' || r > '9') })
		if end < 0 || end > 0 && rest[end] != ';' {
			out = append(out, "amp;"...)
		}
	}
	return html.UnescapeString(string(out))
}
