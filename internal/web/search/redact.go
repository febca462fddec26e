package search

import (
	"html"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	redacted = "[redacted]"

	// These keep the work for each byte of a reply constant, even in a long run of backslashes.
	maxEscapeDepth = 4
	maxEntityBytes = 12
	// maxPadding is the NULs that stand between two ASCII characters in UTF-32. UTF-16 has one.
	maxPadding = 3
)

// secrets are the credentials that a reply may echo. None is empty.
type secrets []string

// receipt returns body as valid UTF-8 with the secrets redacted, or false if one can still be read from that.
func (s secrets) receipt(body []byte) (string, bool) {
	receipt := s.redact(strings.ToValidUTF8(string(body), "\uFFFD"))
	if s.readableIn(receipt) {
		return "", false
	}
	return receipt, true
}

// readableIn reports whether text holds a secret, as it stands or in any of its JSON strings once decoded. It shares
// no code with redact, which it checks.
func (s secrets) readableIn(text string) bool {
	holds := func(text string) bool {
		text = strings.ReplaceAll(text, "\x00", "")
		return slices.ContainsFunc(s, func(secret string) bool { return strings.Contains(text, secret) })
	}
	if holds(text) {
		return true
	}
	decoder := jsontext.NewDecoder(strings.NewReader(strings.TrimPrefix(text, "\uFEFF")), lenient)
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return false
		}
		if token.Kind() == '"' && holds(token.String()) {
			return true
		}
	}
}

// redact replaces each secret, with any of its characters escaped for JSON, a URL or HTML, and changes nothing else.
// It reads past NULs, which is all that UTF-16 and UTF-32 add to ASCII, in either byte order and in any part of a text.
func (s secrets) redact(text string) string {
	for _, secret := range s {
		var clean strings.Builder
		narrow, rest, read := strings.ReplaceAll(text, "\x00", ""), text, 0
		for i := 0; i < len(narrow); i++ {
			if b := narrow[i]; b != secret[0] && b != '\\' && b != '%' && b != '&' {
				continue
			}
			if after, found := cutSpelling(narrow[i:], secret); found {
				start, end := offsetPast(rest, i-read), len(narrow)-len(after)
				clean.WriteString(rest[:start])
				clean.WriteString(redacted)
				rest, read, i = rest[offsetPast(rest, end-read):], end, end-1
			}
		}
		if read > 0 {
			text = clean.String() + rest
		}
	}
	return text
}

// offsetPast returns where text's first count bytes that are not NUL end.
func offsetPast(text string, count int) (offset int) {
	for ; count > 0; offset++ {
		if text[offset] != 0 {
			count--
		}
	}
	return offset
}

// cutSpelling returns what follows the spelling of secret that text begins with, if it begins with one. The character
// that opens an escape may itself be escaped, as in JSON within JSON (\\u002f) or a URL within a URL (%252F).
func cutSpelling(text, secret string) (rest string, found bool) {
	if secret == "" || text == "" {
		return text, secret == ""
	}
	return cutSpellingFrom(text[:1], text[1:], secret, maxEscapeDepth)
}

// cutSpellingFrom reads char as the opener of an escape first, and then as itself, so that no escape is cut in half.
func cutSpellingFrom(char, text, secret string, depth int) (rest string, found bool) {
	if meant, after := unescape(char, text); meant != "" && depth > 0 {
		if rest, found = cutSpellingFrom(meant, after, secret, depth-1); found {
			return rest, true
		}
	}
	if unmatched, ok := strings.CutPrefix(secret, char); ok {
		for padding := 0; unmatched != "" && padding < maxPadding; padding++ {
			text = cutEscapedNUL(text)
		}
		return cutSpelling(text, unmatched)
	}
	return "", false
}

// cutEscapedNUL removes the escaped NUL that text begins with, if any: UTF-16 that was quoted as if it were UTF-8.
func cutEscapedNUL(text string) string {
	if text == "" {
		return text
	}
	char, rest := text[:1], text[1:]
	for range maxEscapeDepth {
		if char, rest = unescape(char, rest); char == "\x00" {
			return rest
		}
	}
	return text
}

// unescape reads the escape that opener begins and text continues. It returns no character if there is none.
func unescape(opener, text string) (char, rest string) {
	switch opener {
	case `\`:
		if text != "" && (text[0] == '\\' || text[0] == '/' || text[0] == '"') {
			return text[:1], text[1:]
		}
		if digits, ok := strings.CutPrefix(text, "u"); ok {
			if code, rest, ok := cutHex(digits, 4); ok {
				return string(rune(code)), rest
			}
		}
	case "%":
		if code, rest, ok := cutHex(text, 2); ok {
			return string([]byte{byte(code)}), rest
		}
	case "&":
		if end := strings.IndexByte(text[:min(len(text), maxEntityBytes)], ';') + 1; end > 0 {
			if char = html.UnescapeString(opener + text[:end]); utf8.RuneCountInString(char) == 1 {
				return char, text[end:]
			}
		}
	}
	return "", ""
}

func cutHex(text string, digits int) (code uint64, rest string, ok bool) {
	if len(text) < digits {
		return 0, "", false
	}
	code, err := strconv.ParseUint(text[:digits], 16, 16)
	return code, text[digits:], err == nil
}
