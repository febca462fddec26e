package page

import (
	"bytes"
	"iter"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"example.com/refleet/internal/rules/urlpolicy"
)

const (
	// MaxCandidates is the most image candidates that a page has.
	MaxCandidates = 4
	// MaxURL is the most bytes in the URL of a candidate.
	MaxURL = 2048
	// maxRefsTried is how many of a page's references are looked at to find its candidates.
	maxRefsTried = 1000
)

// bodyImage is an img that is not marked as small.
type bodyImage struct{ ref, alt []byte }

// imageFinder notes where a page names images, as slices of its markup. Only as many are resolved as are needed.
type imageFinder struct {
	shared, imageSrc, linkedData [][]byte
	body                         []bodyImage
	// source is the best offer of the open picture element.
	source    offer
	inPicture bool
	// imageItem is the open element that is an image in microdata, and whose URL is a property within it; else 0.
	imageItem atom.Atom
}

func (f *imageFinder) open(t *tokenizer) {
	switch t.tag {
	case atom.Meta:
		if isShareImage(t.attr("property")) || isShareImage(t.attr("name")) {
			f.shared = append(f.shared, t.attr("content"))
		}
	case atom.Link:
		if hasToken(t.attr("rel"), "image_src") {
			f.imageSrc = append(f.imageSrc, t.attr("href"))
		}
	case atom.Script:
		if hasPrefixFold(t.attr("type"), "application/ld+json") {
			f.linkedData = append(f.linkedData, t.text)
		}
	case atom.Picture:
		f.inPicture, f.source = true, offer{}
	case atom.Source:
		if source := sourceOffer(t); f.inPicture && source.size > f.source.size {
			f.source = source
		}
	case atom.Img:
		if len(f.body) == maxRefsTried || markedSmall(t) {
			break
		}
		if ref := imgRef(t, f.source); ref != nil && !isStandInAlt(t.attr("alt")) {
			f.body = append(f.body, bodyImage{ref, t.attr("alt")})
		}
	}
	if property := t.attr("itemprop"); property != nil {
		f.property(t, property)
	}
}

// property notes an element's microdata, if that is an image or the URL of one.
func (f *imageFinder) property(t *tokenizer, names []byte) {
	if !hasToken(names, "image") && (f.imageItem == 0 || !hasToken(names, "url") && !hasToken(names, "contentUrl")) {
		return
	}
	f.imageItem = 0
	if ref := f.itemValue(t); len(ref) > 0 {
		f.shared = append(f.shared, ref)
	} else if bytes.HasSuffix(t.attr("itemtype"), []byte("ImageObject")) && t.tag != atom.Meta {
		f.imageItem = t.tag
	}
}

func (f *imageFinder) close(t *tokenizer) {
	if t.tag == atom.Picture {
		f.inPicture, f.source = false, offer{}
	}
	if t.tag == f.imageItem {
		f.imageItem = 0
	}
}

// itemValue returns the URL that an element gives as a microdata property.
func (f *imageFinder) itemValue(t *tokenizer) []byte {
	if content := t.attr("content"); len(content) > 0 {
		return content
	}
	if t.tag == atom.Img {
		return imgRef(t, f.source)
	}
	return t.attr("href")
}

func isShareImage(property []byte) bool {
	return slices.ContainsFunc(
		[]string{"og:image", "og:image:url", "og:image:secure_url", "twitter:image", "twitter:image:src"},
		func(name string) bool { return equalFold(property, name) })
}

func hasToken(list []byte, token string) bool {
	if len(list) == 0 {
		return false
	}
	for field := range bytes.FieldsSeq(list) {
		if equalFold(field, token) {
			return true
		}
	}
	return false
}

// candidates returns the page's best images, as URLs to fetch.
func (f *imageFinder) candidates(title string, base, pageURL *url.URL) []string {
	var found []string
	var last []byte
	tried := 0
	for ref := range f.refs(title) {
		if tried++; tried > maxRefsTried {
			break
		}
		if len(ref) == 0 || len(ref) > MaxURL || ref[0] == '#' || bytes.Equal(ref, last) || isUnfilledTemplate(ref) {
			continue
		}
		last = ref
		u, err := urlpolicy.Resolve(base, unescapeAttribute(ref))
		if err != nil || namesDecoration(u.Hostname()) || namesDecoration(u.Path) || isStandIn(u.Path) {
			continue
		}
		candidate := u.String()
		if len(candidate) > MaxURL || candidate == pageURL.String() || slices.Contains(found, candidate) {
			continue
		}
		if found = append(found, candidate); len(found) == MaxCandidates {
			break
		}
	}
	return found
}

// refs yields the page's references to images, the most trusted first.
func (f *imageFinder) refs(title string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for _, ref := range slices.Concat(f.shared, f.imageSrc) {
			if !yield(ref) {
				return
			}
		}
		for _, ref := range linkedImages(f.linkedData) {
			if len(ref) <= MaxURL && !yield([]byte(strings.TrimSpace(ref))) {
				return
			}
		}
		// On a shop's page, banners come before the product's photo.
		for _, wantSubject := range []bool{true, false} {
			for _, image := range f.body {
				if image.showsSubject(title) == wantSubject && !yield(image.ref) {
					return
				}
			}
		}
	}
}

// showsSubject reports whether an image's description is a good part of the page's title, which the site's name is not.
func (b bodyImage) showsSubject(title string) bool {
	const leastAlt = 16
	if len(b.alt) < max(leastAlt, len(title)/3) || title == "" {
		return false
	}
	alt := cleanTitle(unescapeText([]byte(unescapeAttribute(b.alt)))) // some shops escape it twice
	return len(alt) >= leastAlt && strings.Contains(title, alt[:max(leastAlt, min(len(alt), len(title)/3))])
}

// isUnfilledTemplate recognises a reference with a blank that a script was to fill in, such as photo_{width}.jpg.
func isUnfilledTemplate(ref []byte) bool {
	end := index(ref, '?')
	return index(ref[:end], '{') < end || index(ref[:end], '<') < end
}

// namesDecoration reports whether s holds one of the words that mark a site's furniture. A word ends where letters
// do, and before a capital that follows a small letter: siteLogo2.png has one, and silicone-case.jpg has none.
func namesDecoration(s string) bool {
	for run := range strings.FieldsFuncSeq(s, func(r rune) bool { return !isASCIILetter(r) && (r < utf8.RuneSelf || !unicode.Is(unicode.Latin, r)) }) {
		start := 0
		for end := 1; end <= len(run); end++ {
			if end < len(run) && (run[end-1] < 'a' || run[end] > 'Z') {
				continue
			}
			if isDecoration(run[start:end]) {
				return true
			}
			start = end
		}
		if isDecoration(run) {
			return true
		}
	}
	return false
}

func isDecoration(word string) bool {
	switch strings.TrimSuffix(strings.ToLower(word), "s") {
	case "avatar", "logo", "icon", "qrcode":
		return true
	}
	return false
}
