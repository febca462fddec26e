package page

import (
	"bytes"
	"cmp"
	"net/url"
	"strings"

	"golang.org/x/net/html/atom"

	"example.com/refleet/internal/rules/urlpolicy"
)

// head is what a page says of itself as a whole. Of each thing, the first that it says stands.
type head struct {
	title, shareTitle      string
	language, metaLanguage string
	base, refresh          []byte
}

func (h *head) note(t *tokenizer) {
	switch t.tag {
	case atom.Html:
		h.language = cmp.Or(h.language, languageTag(t.attr("lang")), languageTag(t.attr("xml:lang")))
	case atom.Title:
		if h.title == "" && t.foreign == 0 {
			h.title = cleanTitle(unescapeText(t.text))
		}
	case atom.Base:
		if h.base == nil {
			h.base = t.attr("href")
		}
	default:
		h.meta(t)
	}
}

func (h *head) meta(t *tokenizer) {
	switch header, property := t.attr("http-equiv"), t.attr("property"); {
	case h.refresh == nil && equalFold(header, "refresh"):
		h.refresh = t.attr("content")
	case h.shareTitle == "" && equalFold(property, "og:title"):
		h.shareTitle = cleanTitle([]byte(unescapeAttribute(t.attr("content"))))
	case h.metaLanguage == "" && (equalFold(header, "content-language") || equalFold(property, "og:locale")):
		h.metaLanguage = languageTag(t.attr("content"))
	}
}

// baseURL returns what the page's references are relative to.
func (h *head) baseURL(pageURL *url.URL) *url.URL {
	if u, err := urlpolicy.Resolve(pageURL, unescapeAttribute(h.base)); err == nil && len(h.base) <= MaxURL {
		return u
	}
	return pageURL
}

// languageTag returns a tag such as de-AT or de_AT in the first form, or "" for anything else.
func languageTag(raw []byte) string {
	const longest = 35
	if len(raw) > longest || bytes.ContainsFunc(raw, func(r rune) bool { return !isASCIILetter(r) && !strings.ContainsRune("-_0123456789", r) }) {
		return ""
	}
	return strings.ReplaceAll(string(raw), "_", "-")
}
