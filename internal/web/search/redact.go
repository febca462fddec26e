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

	// maxEscapeBytes bounds one escaped character, so that a long run of backslashes costs no more than other text.
	maxEscapeBytes = 16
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
func (s secrets) redact(text string) string {
	for _, secret := range s {
		var clean strings.Builder
		copied := 0
		for i := 0; i < len(text); i++ {
			if b := text[i]; b != secret[0] && b != '\\' && b != '%' && b != '&' {
				continue
			}
			if rest, found := cutSpelling(text[i:], secret); found {
				clean.WriteString(text[copied:i])
				clean.WriteString(redacted)
				copied = len(text) - len(rest)
				i = copied - 1
			}
		}
		if copied > 0 {
			text = clean.String() + text[copied:]
		}
	}
	return text
}

// cutSpelling returns what follows the spelling of secret that text begins with, if it begins with one.
func cutSpelling(text, secret string) (rest string, found bool) {
	if secret == "" || text == "" {
		return text, secret == ""
	}
	if char, size := unescape(text); size > 0 && strings.HasPrefix(secret, char) {
		if rest, found = cutSpelling(text[size:], secret[len(char):]); found {
			return rest, true
		}
	}
	if text[0] != secret[0] {
		return "", false
	}
	return cutSpelling(text[1:], secret[1:])
}

// unescape returns the character that the escape at the start of text stands for and the escape's size, or size 0.
// An escape may itself be escaped, as in JSON within JSON (\\u002f) or a URL within a URL (%252F).
func unescape(text string) (char string, size int) {
	text = text[:min(len(text), maxEscapeBytes)]
	switch text[0] {
	case '\\':
		rest := strings.TrimLeft(text, `\`)
		run := len(text) - len(rest)
		if code, ok := hexAfter(rest, "u", 4); ok {
			return string(rune(code)), run + len("uXXXX")
		}
		// After an even run, a quote ends its string.
		if strings.HasPrefix(rest, "/") || (strings.HasPrefix(rest, `"`) && run%2 == 1) {
			return rest[:1], run + 1
		}
		if run > 1 {
			return `\`, 2
		}
	case '%':
		for _, prefix := range []string{"%25", "%"} {
			if code, ok := hexAfter(text, prefix, 2); ok {
				return string([]byte{byte(code)}), len(prefix) + 2
			}
		}
	case '&':
		size = strings.IndexByte(text, ';') + 1
		if char = html.UnescapeString(text[:size]); utf8.RuneCountInString(char) == 1 {
			return char, size
		}
	}
	return "", 0
}

// hexAfter reads the number that follows prefix at the start of text.
func hexAfter(text, prefix string, digits int) (uint64, bool) {
	text, ok := strings.CutPrefix(text, prefix)
	if !ok || len(text) < digits {
		return 0, false
	}
	code, err := strconv.ParseUint(text[:digits], 16, 16)
	return code, err == nil
}
