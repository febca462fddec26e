package page

import (
	"bytes"
	"slices"
)

// index is [bytes.IndexByte], but for returning len(b) where there is no c.
func index(b []byte, c byte) int {
	if i := bytes.IndexByte(b, c); i >= 0 {
		return i
	}
	return len(b)
}

// equalFold compares as HTML does, without regard to the case of ASCII letters.
func equalFold(b []byte, s string) bool { return len(b) == len(s) && hasPrefixFold(b, s) }

func hasPrefixFold(b []byte, prefix string) bool {
	for i := range len(prefix) {
		if i == len(b) || lower(b[i]) != lower(prefix[i]) {
			return false
		}
	}
	return true
}

func lower(c byte) byte {
	if isUpper(c) {
		c += 'a' - 'A'
	}
	return c
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

func isASCIILetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }

func isASCIISpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func hasDigit(text []byte) bool { return slices.ContainsFunc(text, isDigit) }

func endsInDigit(text []byte) bool { return len(text) > 0 && isDigit(text[len(text)-1]) }
