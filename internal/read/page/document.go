package page

import (
	"cmp"
	"net/url"
)

// document settles what the page is, once all its markup is read.
func (p *page) document(markup []byte, pageURL *url.URL) Document {
	title, base := cmp.Or(p.title, p.shareTitle), p.baseURL(pageURL)
	p.markAsides()
	if isPlaceholder(p.out.Bytes()) {
		p.out.Reset()
	}
	body := p.out.Bytes()
	wall := noWall
	if len(body) <= maxWallText {
		wall = wallIn(title, string(body), string(p.notices), markup)
	}
	doc := wall.document()
	if wall == noWall {
		doc = FromLayout(title, p.out)
		doc.ImageCandidates = p.images.candidates(title, base, pageURL)
	}
	if doc.Reason == "" {
		doc.Shape.Language = cmp.Or(p.language, p.metaLanguage)
	}
	if wall != botWall && len(body) <= maxRefreshText && p.refresh != nil && !measurement().Match(body) {
		doc.Refresh = refreshTarget(unescapeAttribute(p.refresh), base)
	}
	return doc
}
