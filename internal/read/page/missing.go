package page

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"example.com/refleet/internal/rules/urlpolicy"
)

const (
	// maxVerdictTitle is the most bytes in a title or a heading that says that a page is missing. A longer one is about something.
	maxVerdictTitle = 130
	// maxMissingText is the most text of its own that a page has which says so only in a sentence.
	maxMissingText = 600
)

// isMissing recognises a page that says that what was asked for is not there.
func (v *view) isMissing() bool {
	if v.hasDeclaration {
		return false
	}
	if slices.ContainsFunc(v.titleParts, saysMissing) || saysMissing(v.heading) {
		return !question().MatchString(v.title) && !v.explains()
	}
	if v.ownLength > maxMissingText || v.own() == "" || measurement().MatchString(v.own()) {
		return false
	}
	isSaid, hasProse := false, false
	for sentence, end := range sentences(v.own()) {
		if missingThings.in(sentence) && (missingStates.in(sentence) || withdrawnStates.in(sentence) && !v.isOwnHeading(sentence)) {
			isSaid = true
		} else if isProse(sentence, end) && !missingAdvice.in(sentence) {
			hasProse = true
		}
	}
	return isSaid && !hasProse
}

// isOwnHeading reports whether a page has a main heading other than a sentence: a withdrawn product that is still shown.
func (v *view) isOwnHeading(sentence string) bool {
	return v.hasSubject && !strings.Contains(v.heading, strings.TrimSpace(sentence))
}

// explains recognises a long page under a heading of its own, whose title alone is an error's.
func (v *view) explains() bool {
	return v.hasSubject && !saysMissing(v.heading) && !missingAdvice.in(v.heading) && v.ownLength > maxWallText
}

// saysMissing recognises a title or a heading, in lower case, that is an error's.
func saysMissing(title string) bool {
	if len(title) > maxVerdictTitle {
		return false
	}
	bare := strings.Trim(strings.Replace(title, "404", "", 1), " .,:!()！。：")
	switch {
	case len(bare) < len(title) && strings.Contains(title, "404") && (bare == "" || errorWords.are(bare)):
		return true
	case missingStates.are(bare):
		return true
	}
	bare = ownVoice(bare)
	return missingThings.in(bare) && missingStates.in(bare) && !repairWords.in(bare)
}

// leadsNowhere reports whether redirects led from a page to its site's home page or error page.
func (v *view) leadsNowhere() bool {
	if v.asked == nil || isHome(v.asked) || v.asked.Path == v.url.Path && v.asked.RawQuery == v.url.RawQuery {
		return false
	}
	if slices.Contains([]string{"404", "error404", "error-404", "404-error", "notfound", "not-found", "page-not-found", "pagenotfound"}, fileName(v.url)) {
		return fileName(v.asked) != fileName(v.url) && (fileName(v.url) != "404" || !v.hasSubject || saysMissing(v.heading))
	}
	// A short link, or a maker's link to a product's own site, may well lead to a home page. So may a site with one product.
	return isHome(v.url) && isSameSite(v.asked, v.url) && !v.isNamedBy(v.asked)
}

// isNamedBy reports whether the title has all of the two or more words that an address ends in.
func (v *view) isNamedBy(u *url.URL) bool {
	words, title := nameWords(fileName(u)), nameWords(v.title)
	for word := range words {
		if !title[word] {
			return false
		}
	}
	return len(words) > 1
}

// fileName returns the last part of a URL's path, in lower case and without its extension.
func fileName(u *url.URL) string {
	file := strings.ToLower(path.Base(u.Path))
	return strings.TrimSuffix(file, path.Ext(file))
}

func isSameSite(a, b *url.URL) bool {
	x, y := "."+strings.TrimPrefix(a.Hostname(), "www."), "."+strings.TrimPrefix(b.Hostname(), "www.")
	return strings.HasSuffix(x, y) || strings.HasSuffix(y, x)
}

// isHome recognises the address of a site's front page, in any language or country.
func isHome(u *url.URL) bool {
	for part := range strings.SplitSeq(strings.ToLower(strings.Trim(u.Path, "/")), "/") {
		name := strings.TrimSuffix(part, path.Ext(part))
		if name != "" && !isLocale(name) && !slices.Contains([]string{"index", "home", "default", "homepage", "global"}, name) {
			return false
		}
	}
	_, query, _ := strings.Cut(urlpolicy.Untracked("?"+u.RawQuery), "?")
	for parameter := range strings.SplitSeq(strings.ToLower(query), "&") {
		if name, _, _ := strings.Cut(parameter, "="); name != "" && !asideParameters.in(name) {
			return false
		}
	}
	return true
}

// asideParameters say how a visitor came to a page, and not which page it is.
var asideParameters = newPhrases("from|redirect|err|notfound|not_found|404|lang|locale|country|source|aspxerrorpath|referrer|msg|message")

// isLocale recognises de, en-gb and zh_cn.
func isLocale(name string) bool {
	isCode := func(s string) bool { return len(s) == 2 && isASCIILetter(rune(s[0])) && isASCIILetter(rune(s[1])) }
	return isCode(name) || len(name) == len("en-gb") && isCode(name[:2]) && isCode(name[3:]) && (name[2] == '-' || name[2] == '_')
}
