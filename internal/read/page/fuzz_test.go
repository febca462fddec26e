package page_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/refleet/internal/read/page"
)

func requireSound(t *testing.T, doc page.Document) {
	require.Equal(t, doc.Reason == "", doc.Text != "")
	require.True(t, utf8.ValidString(doc.Text) && utf8.ValidString(doc.Title))
	require.False(t, strings.ContainsFunc(doc.Text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }))
	require.Equal(t, strings.TrimSpace(doc.Text), strings.TrimLeft(doc.Text, "\t"))
	stored, err := doc.Shape.Pack().Unpack(doc.Text, doc.Title)
	require.NoError(t, err)
	if doc.Reason == "" {
		require.Equal(t, fmt.Sprint(doc.Shape), fmt.Sprint(stored.Shape), "storing changes the shape")
	}
	require.LessOrEqual(t, utf8.RuneCountInString(doc.Title), page.MaxTitle)
	require.LessOrEqual(t, len(doc.ImageCandidates), page.MaxCandidates)
	for _, candidate := range doc.ImageCandidates {
		require.True(t, strings.HasPrefix(candidate, "https://") && utf8.ValidString(candidate) && len(candidate) <= page.MaxURL, candidate)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("text/html", "<title>a</title><meta charset=gbk><table><tr><th>\xb3\xdf<td>1<br>2</table><svg><text x=1>3</text></svg>")
	f.Add("text/html;charset=utf-8", `<meta http-equiv=refresh content="0;url='/a'"><noscript><img src=a></noscript><script><!--<script></script>`)
	f.Add("application/xhtml+xml", `<?xml encoding="big5"?><script/><![CDATA[a]]><base href=//a/><picture><source srcset="a 1x"><img alt=a>`)
	f.Add("text/plain; charset=utf-16", "\xff\xfea\x00")
	f.Fuzz(func(t *testing.T, contentType, body string) { requireSound(t, readAs(contentType, body)) })
}

// Tags in any order, closed or not, give a shape that fits the text.
func TestTagSoupKeepsASoundShape(t *testing.T) {
	t.Parallel()
	parts := strings.Split("<table>|</table>|<tr>|</tr>|<td>|<td>|</td>|<th rowspan=2>|<td colspan=2>|<caption>|<tbody>|<dl>|</dl>|<dt>|<dd>|<div>|<div>|</div>|</div>|"+
		"<p>|</p>|<li>|<br>|<h1>|</h1>|<h2>Similar products|</h2>|<sup>|</sup>|<sub>|<s>|</s>|<span>|</span>|</span>|<span hidden>|<div hidden>|<span class=sr-only>|"+
		"<sup hidden>|<span id=menu>|<nav>|</nav>|<a href=/m>|</a>|<noscript>|</noscript>|<pre>|<svg>|<div role=table>|<div role=row>|<span role=cell>|"+
		"<span role=heading>|<td hidden>|<dd class=offscreen>|<b itemscope itemtype=Product>|<i itemprop=sku>|</b>|<div>宽</div><div>4</div>|"+
		"1|25|m|宽|宽|/|€| | |\n|script", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		var markup strings.Builder
		for range random.IntN(40) {
			markup.WriteString(parts[random.IntN(len(parts))])
		}
		doc := read(markup.String())
		require.NoError(t, doc.Shape.Check(doc.Text), "%q", markup.String())
		requireSound(t, doc)
	}
}

// The tokenizer reads plain tags itself, and leaves the others to the lexer.
func TestAPageReadsTheSameHoweverItsTagsAreWritten(t *testing.T) {
	t.Parallel()
	names := strings.Fields("div span a h2 img td table sup svg text math script title noscript template blockquote figcaption my-tag x1")
	attributes := [][2]string{
		{"class", "hidden"}, {"class", "related"}, {"id", "menu"}, {"href", "/specs>"}, {"src", "/a.jpg"}, {"x", "1"}, {"data-2", ""}, {"role", "row"},
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		var plain, odd strings.Builder
		for i := range random.IntN(30) {
			name := names[random.IntN(len(names))]
			if name == "script" || name == "title" || name == "noscript" { // Their content is text, which must be the same.
				fmt.Fprintf(&plain, "<%s>a<b>%d</%[1]s>", name, i)
				fmt.Fprintf(&odd, "<%s\n>a<b>%d</%[1]s >", strings.ToUpper(name), i)
				continue
			}
			if random.IntN(3) == 0 {
				name = "/" + name
			}
			plain.WriteString("<" + name)
			odd.WriteString("<" + strings.ToUpper(name))
			for n := random.IntN(3); n > 0 && name[0] != '/'; n-- {
				attribute := attributes[random.IntN(len(attributes))]
				fmt.Fprintf(&plain, ` %s="%s"`, attribute[0], attribute[1])
				fmt.Fprintf(&odd, "\t%s = '%s'", strings.ToUpper(attribute[0]), attribute[1])
			}
			fmt.Fprintf(&plain, ">word%d", i)
			fmt.Fprintf(&odd, "\n>word%d", i)
		}
		require.Equal(t, read(odd.String()), read(plain.String()), "%q", plain.String())
	}
}

func FuzzCandidates(f *testing.F) {
	f.Add(`{"@graph":[{"image":[{"@id":"#a"},"b"]},{"@id":"#a","@type":["ImageObject"],"url":"c"}]}`, "a,b 2x, c 100w")
	f.Add(`<![CDATA[{"author":{"@type":"Person","image":{"contentUrl":"//a/Logo"}}}]]>`, "&amp;&#47;&copy=1,")
	f.Fuzz(func(t *testing.T, json, srcset string) {
		requireSound(t, read(linked(json)+`<img srcset="`+srcset+`" style="`+srcset+`">a`))
	})
}

// The tree that a browser would build is the reference: the same characters must be visible, in the same order. Both
// read the page without what hides or adds text, which a tree does not know of.
func TestCorpusTextAgreesWithTheTree(t *testing.T) {
	t.Parallel()
	letters := func(s string) string {
		return strings.Map(func(r rune) rune {
			if r == '²' || r == '³' {
				return '2' + r - '²'
			}
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return r
			}
			return -1
		}, s)
	}
	unstyled := strings.NewReplacer("class=", "klass=", "style=", "stile=", "hidden", "hiddem", "noscript", "noframes", "<slot", "<span",
		"ld+json", "json", "itemtype", "itemkind", "shadowroot", "shadow")
	for _, saved := range corpusPages(t) {
		if !strings.EqualFold(saved.Encoding, "utf-8") {
			continue
		}
		src := saved.source(t)
		src.Body = []byte(unstyled.Replace(string(src.Body)))
		tree, err := html.Parse(strings.NewReader(string(src.Body)))
		require.NoError(t, err)
		doc := page.Read(src)
		want, got := letters(visibleText(tree)), letters(strings.TrimPrefix(doc.Text, doc.Title))
		same := 0
		for same < min(len(want), len(got)) && want[same] == got[same] {
			same++
		}
		assert.Equal(t, fmt.Sprintf("%.60s", want[same:]), fmt.Sprintf("%.60s", got[same:]), saved.File)
	}
}

func visibleText(n *html.Node) string {
	switch n.DataAtom {
	case atom.Script, atom.Style, atom.Template, atom.Noscript, atom.Noframes, atom.Iframe, atom.Title, atom.Desc:
		return ""
	}
	if n.Type == html.TextNode {
		if n.Parent.DataAtom == atom.Textarea && strings.Contains(n.Data, "</") {
			return ""
		}
		return n.Data
	}
	var text strings.Builder
	for child := range n.ChildNodes() {
		text.WriteString(visibleText(child))
	}
	return text.String()
}

// BenchmarkAwkwardMarkup shows that time is linear: each kind keeps its speed from the small page to the large.
func BenchmarkAwkwardMarkup(b *testing.B) {
	for name, c := range map[string]struct{ head, unit string }{
		"nesting": {"", "<div><font>"}, "bodies": {"", "<body a=1>"}, "stray ends": {"", "</p>a"}, "open svg": {"", "<svg>"},
		"attributes": {"<a", " a=1"}, "entities": {"", "&aaaaaaaa"}, "noscript": {"", "<noscript>"}, "script": {"<script>", "<!--</scrip"},
		"images": {"", "<meta name=og:image content=/logo>"}, "srcset": {`<img srcset="`, "a 1x,"}, "cdata": {"", "<![CDATA["},
		"JSON-LD": {`<script type=application/ld+json>`, `{"image":[`}, "metas": {"", "<meta charset=x>"},
		"cells": {"<table>", "<td rowspan=9 colspan=9>a"}, "tables": {"", "<table><td>a<td>"}, "hidden": {"", "<span hidden>a"},
		"raised": {"", "1<sup>1</sup>/"}, "boxes": {"<div>", "<div><p>a<p>1</div>"}, "links": {"", "<a href=/a>specs"},
		"stray inline ends": {strings.Repeat("<b><div>", 200), "</b></i>"}, "blanks": {"", "{{"}, "microdata": {"", "<i itemscope itemtype=Product>a</i>"},
	} {
		for _, size := range []int{256 << 10, 4 << 20} {
			markup := c.head + strings.Repeat(c.unit, size/len(c.unit)) + `">`
			b.Run(fmt.Sprintf("%s/%dkB", name, size>>10), func(b *testing.B) {
				b.SetBytes(int64(len(markup)))
				for b.Loop() {
					readAs("text/html", markup)
				}
			})
		}
	}
}
