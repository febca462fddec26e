package search

import (
	"strings"
	"unicode"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

// braveScripts gives Brave's code for the main language of each script. Kana and Hangul come first, since Han is mixed
// with both. Latin says nothing: brands and models are written in it in every language. Nor does Greek, which units use.
var braveScripts = []struct {
	script   *unicode.RangeTable
	language string
}{
	{unicode.Hiragana, "jp"}, {unicode.Katakana, "jp"}, {unicode.Hangul, "ko"}, {unicode.Han, "zh-hans"},
	{unicode.Cyrillic, "ru"}, {unicode.Arabic, "ar"}, {unicode.Hebrew, "he"}, {unicode.Thai, "th"},
	{unicode.Devanagari, "hi"}, {unicode.Bengali, "bn"}, {unicode.Gujarati, "gu"}, {unicode.Gurmukhi, "pa"},
	{unicode.Kannada, "kn"}, {unicode.Malayalam, "ml"}, {unicode.Tamil, "ta"}, {unicode.Telugu, "te"},
}

// braveLanguage returns the search_lang for a query, or "" for Brave's default, which is English.
func braveLanguage(query string) string {
	for _, known := range braveScripts {
		letters := strings.Map(func(r rune) rune {
			if unicode.Is(known.script, r) && unicode.IsLetter(r) {
				return unicode.ToLower(r)
			}
			return -1
		}, query)
		switch {
		case letters == "":
			continue
		case known.script == unicode.Han && !spells(simplifiedchinese.HZGB2312, letters) && spells(traditionalchinese.Big5, letters):
			return "zh-hant"
		case strings.ContainsAny(letters, "іїєґ"):
			return "uk"
		case strings.ContainsAny(letters, "ђћџљњј"):
			return "sr"
		}
		return known.language
	}
	return ""
}

// spells reports whether a character set has all of text. GB 2312 has no traditional forms.
func spells(set encoding.Encoding, text string) bool {
	_, err := set.NewEncoder().String(text)
	return err == nil
}
