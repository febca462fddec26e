package page

import (
	"bytes"
	"cmp"
	"iter"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/internal/rules/urlpolicy"
)

const (
	// MaxLinks is the most links that are kept of a page.
	MaxLinks = 20
	// maxLinkText is in characters.
	maxLinkText = 100
	// maxLinksSeen is how many of a page's links are looked at.
	maxLinksSeen = 5000
	// maxLinkLabel is the most bytes of a link's text that can name a document. More is a headline or a product's card.
	maxLinkLabel = 80
)

// anchor is a link as the markup has it.
type anchor struct {
	shape.Span
	// label is what it is called if it has no text.
	ref, label []byte
	rank       linkRank
}

// linkRank orders links by their use to one who wants a product's facts.
type linkRank int

const (
	namedDocument linkRank = iota
	namedDocumentAside
	likelyDocument
	supportPage
	contentLink
	uselessLink
)

var (
	documentWords = newPhrases(
		"manual|datasheet|data sheet|data-sheet|spec sheet|specs|specification|technical d|technical inf|tech spec|dimensions|user guide",
		"user's guide|instructions|assembly|installation guide|quick start|product sheet|fact sheet|product fiche|brochure|drawing|size guide|size chart",
		"说明书|手册|规格|参数|尺寸|图纸|說明書|手冊|規格|參數|取扱説明|説明書|仕様|スペック|マニュアル|寸法|図面|설명서|사양|매뉴얼|스펙|제원|도면",
		"bedienungsanleitung|gebrauchsanweisung|montageanleitung|aufbauanleitung|anleitung|handbuch|datenblatt|produktdatenblatt|technische d|spezifikation|abmessungen",
		"manuel|mode d'emploi|notice d|fiche technique|fiche produit|caractéristiques|spécifications|ficha técnica|especificac|especificaç|instrucciones",
		"instruções|características|scheda tecnica|specifiche|istruzioni|dati tecnici|handleiding|specificaties|productblad|gebruiksaanwijzing",
		"instrukcja|specyfikacja|dane techniczne|karta produktu|karta katalogowa|инструкци|руководство по|характеристики|спецификаци|чертеж",
		"spesifikasi|buku panduan|panduan pengguna|thông số|hướng dẫn sử dụng|คู่มือ|ข้อมูลจำเพาะ|สเปค|สเปก")
	supportWords = newPhrases(
		"download|documentation|documents|product support|teardown|compare models|下载|资料|文档|拆解|ダウンロード|다운로드|dokumente|télécharge",
		"descargas|documentos|documenti|do pobrania|документаци|unduh|tải xuống|ดาวน์โหลด")
	// errandWords are in the names and addresses of what a visitor does on a site, and of its small print.
	errandWords = newPhrases(
		"login|logout|log in|signin|sign-in|sign_in|sign in|signup|sign_up|register|account|cart|basket|checkout|wishlist|add-to|share|intent/|pin/create|subscribe|newsletter",
		"privacy|terms|cookie|legal|impressum|datenschutz|agb|conditions|contact|careers|facebook|twitter|instagram|pinterest|linkedin|whatsapp")
)

// noteLink notes an element that leads to another page or shows a PDF, and reports whether it is one.
func (p *page) noteLink(t *tokenizer) bool {
	ref := t.attr("href")
	if t.tag != atom.A {
		if ref = t.attr("src"); !isPDFRef(ref) {
			return false
		}
	}
	if len(ref) == 0 || ref[0] == '#' || len(ref) > MaxURL || len(p.anchors) >= maxLinksSeen {
		return false
	}
	label := t.attr("aria-label")
	if label == nil {
		label = t.attr("title")
	}
	p.anchors = append(p.anchors, anchor{Span: shape.Span{Start: p.out.Len(), End: p.out.Len()}, ref: ref, label: label})
	return true
}

// leaveLink gives a link its text.
func (p *page) leaveLink(e *element) {
	if e.anchor < len(p.anchors) {
		a := p.anchors[e.anchor]
		a.Span = p.out.Since(e.start.Len)
		p.anchors = append(slices.Delete(p.anchors, e.anchor, e.anchor+1), a) // rewind needs them in the order of their ends.
	}
}

func isPDFRef(ref []byte) bool {
	file := ref[:min(index(ref, '?'), index(ref, '#'))]
	return len(file) > len(".pdf") && equalFold(file[len(file)-len(".pdf"):], ".pdf")
}

// links returns the page's most useful links, the best first. asides are in order, and do not overlap.
func (p *page) links(asides []shape.Span, base, pageURL *url.URL) []shape.Link {
	var links []shape.Link
	taken := append(make([]string, 0, MaxLinks+1), urlpolicy.Key(pageURL.String()))
	var last []byte
	tried := 0
	for a := range p.usefulAnchors(asides) {
		if tried++; tried > maxRefsTried || len(links) == MaxLinks {
			break
		}
		if bytes.Equal(a.ref, last) { // A picture and the name below it are often two links.
			continue
		}
		if last = a.ref; isUnfilledTemplate(a.ref) || a.rank >= supportPage && errandWords.inRaw(a.ref) {
			continue
		}
		u, err := urlpolicy.Resolve(base, unescapeAttribute(a.ref))
		if err != nil || isHome(u) || isPicture(u.Path) && a.rank > namedDocumentAside {
			continue
		}
		if address := urlpolicy.Untracked(u.String()); len(address) <= MaxURL && !slices.Contains(taken, address) {
			taken, links = append(taken, address), append(links, shape.Link{URL: address, Text: a.text(u)})
		}
	}
	return links
}

// usefulAnchors ranks the anchors, and yields them by rank, and within one in the page's order.
func (p *page) usefulAnchors(asides []shape.Span) iter.Seq[*anchor] {
	text := p.out.Bytes()
	for i := range p.anchors {
		a := &p.anchors[i]
		if a.Start < a.End {
			a.label = text[a.Start:a.End]
		} else {
			a.label = unescapeText(a.label)
		}
		a.rank = a.rankIn(within(asides, a.Start), a.Start < p.outline.subject.Start)
	}
	return func(yield func(*anchor) bool) {
		for rank := range uselessLink {
			for i := range p.anchors {
				if p.anchors[i].rank == rank && !yield(&p.anchors[i]) {
					return
				}
			}
		}
	}
}

// rankIn ranks a link by its words and its place. What leads up to the main heading is a site's furniture.
func (a *anchor) rankIn(isAside, isLeading bool) linkRank {
	label := make([]byte, 0, 2*maxLinkLabel)
	if len(a.label) <= maxLinkLabel && (!isAside || len(a.label) <= maxLinkLabel/2) {
		label = appendFolded(label, a.label)
	}
	isNamed := documentWords.inBytes(label)
	switch file := bytes.TrimRight(a.ref[:index(a.ref, '?')], "/"); {
	case isNamed && !isAside:
		return namedDocument
	case isNamed: // A product's own tabs are often a menu.
		return namedDocumentAside
	case isAside:
		return uselessLink
	case isPDFRef(a.ref), namesDocument(file[bytes.LastIndexByte(file, '/')+1:]):
		return likelyDocument
	case supportWords.inBytes(label):
		return supportPage
	case isLeading, len(a.label) < len("FAQ"), errandWords.inBytes(label), !bytes.ContainsFunc(a.label, unicode.IsLetter):
		return uselessLink
	}
	return contentLink
}

// namesDocument recognises the last part of a path such as /lumo/specs, and not a long one that is a headline.
func namesDocument(file []byte) bool {
	const longest = 24
	return len(file) <= longest && documentWords.inRaw(file)
}

func isPicture(file string) bool {
	return slices.Contains([]string{".jpg", ".jpeg", ".png", ".gif", ".webp", ".avif", ".svg"}, strings.ToLower(path.Ext(file)))
}

// text returns what a link says, or else its file's name.
func (a *anchor) text(u *url.URL) string {
	if label := cleanLine(a.label, maxLinkText); label != "" {
		return label
	}
	return cleanLine([]byte(path.Base(u.Path)), maxLinkText)
}

// within reports whether an offset is in one of the spans, which are in order and do not overlap.
func within(spans []shape.Span, offset int) bool {
	i, _ := slices.BinarySearchFunc(spans, offset, func(s shape.Span, at int) int { return cmp.Compare(s.End, at+1) })
	return i < len(spans) && spans[i].Start <= offset
}
