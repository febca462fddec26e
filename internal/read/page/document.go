package page

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/tasks/evidence"
)

// document settles what the page is, once all its markup is read.
func (p *page) document(markup []byte, src Source) Document {
	title, base := cmp.Or(p.title, p.shareTitle), p.baseURL(src.URL)
	if isPlaceholder(p.out.Bytes()) {
		p.dropText()
	}
	body, wall := p.out.Bytes(), noWall
	if len(body) <= maxWallText {
		wall = wallIn(title, string(body), string(p.notices), markup)
	}
	if wall == botWall {
		return wall.document()
	}
	refresh, isPointer := "", len(body) <= maxRefreshText && !measurement().Match(body)
	if isPointer && p.refresh != nil {
		refresh = refreshTarget(unescapeAttribute(p.refresh), base)
	}
	doc := p.content(src, title, base, wall)
	doc.Refresh = refresh
	return doc
}

// content returns the document of a page that is no bot wall.
func (p *page) content(src Source, title string, base *url.URL, wall wall) Document {
	asides, declared := p.settleAsides(), p.declaration(title)
	v := p.view(src, title, asides)
	v.hasDeclaration = len(declared) > 0
	isShell, isScripted := p.out.Len() == 0, true
	switch {
	case wall == scriptNotice && !describes(declared):
		return wall.document()
	case !isShell && v.leadsNowhere(), v.isMissing():
		return Document{Reason: evidence.ReasonNotFound}
	case v.isGate():
		// A banner may be all that there is until scripts have drawn the page beneath it.
		return Document{Reason: evidence.ReasonWall, Scripted: v.hasScript && v.own() == "" && v.ownLength <= maxGateText}
	case wall == scriptNotice, v.isUnfilled():
		p.dropText()
		isShell, asides = true, nil
	case isShell:
		isScripted = v.hasScript
	default:
		isScripted = v.isDrawnByScripts(func() []byte { return outside(asides, p.out.Bytes()) })
	}

	links := p.links(asides, base, src.URL)
	for _, span := range asides {
		p.out.MarkSpan(span, shape.Aside)
	}
	if !isShell || describes(declared) {
		p.declare(declared)
	}
	if countBlanks([]byte(title)) > 0 && isShell {
		title = ""
	}
	doc := FromLayout(title, p.out)
	doc.Scripted, doc.ImageCandidates = isScripted, p.images.candidates(title, base, src.URL)
	if doc.Reason == "" {
		doc.Shape.Language, doc.Shape.Links = cmp.Or(p.language, p.metaLanguage), links
	}
	return doc
}

// placeholders are what a page says, in lower case, until a script has drawn it.
var placeholders = []string{
	"loading", "please wait", "skip to content", "skip to main content",
	"加载中", "正在加载", "正在加载中", "页面加载中", "数据加载中", "努力加载中", "載入中", "请稍候", "请稍后", "请稍等",
}

// isPlaceholder recognises a body that stands in for what a script would draw.
func isPlaceholder(body []byte) bool {
	const longest = 80
	if len(body) > longest {
		return false
	}
	for part := range strings.FieldsFuncSeq(string(body), func(r rune) bool { return strings.ContainsRune(".…。,，!！\n", r) }) {
		if part = strings.ToLower(strings.TrimSpace(part)); part != "" && !slices.Contains(placeholders, part) {
			return false
		}
	}
	return true
}

// dropText forgets text that only stands in for the page's.
func (p *page) dropText() {
	p.out.Reset()
	p.asides, p.anchors, p.outline.subject = asides{}, nil, shape.Span{}
}
