package page_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/read/page"
	"example.com/refleet/tasks/evidence"
)

var pageURL = &url.URL{Scheme: "https", Host: "shop.example", Path: "/speakers/pro"}

func readAs(contentType, body string) page.Document {
	return page.Read(page.Source{Body: []byte(body), ContentType: contentType, URL: pageURL})
}

func read(markup string) page.Document { return readAs("text/html; charset=utf-8", markup) }

func TestText(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ markup, want string }{
		"the title comes first":  {"<p>Body</p><title> Pro\n&amp; Max </title><title>Second</title>", "Pro & Max\nBody"},
		"row header and break":   {"<table><tr><th>Height<td>215<br>118 mm", "Height\t215\n118 mm"},
		"rows":                   {"a<table><tr><td>1</td>\n<td></td><td>2</td></tr><tr><td>3<td>4</table>b", "a\n1\t\t2\n3\t4\nb"},
		"blocks within cells":    {"<table><tr><td><p>Height</p></td><td><div>215 mm</div></td></tr></table>", "Height\t215 mm"},
		"inline adds no space":   {"1<b>18</b> m<span><a href=x>m</a></span><!-- c --><wbr>.", "118 mm."},
		"blocks and lists":       {"<h1>A</h1><ul><li>1<li>2</ul><dl><dt>3<dd>4</dl>5<BR/ >6</P class=x>7", "A\n1\n2\n3\t4\n5\n6\n7"},
		"controls stand apart":   {"<button>38</button><button>40</button><select><option>S<option>M</select>", "38 40\nS\nM"},
		"closed tabs":            {`<div hidden>a</div><div style="display:none">b</div><details><summary>c</summary>d</details>`, "a\nb\nc\nd"},
		"no script or style":     {`a<script>x("</div>")</script><style>p{}</style><SCRIPT></SCRIPT >b`, "ab"},
		"script in a script":     {`a<script><!-- document.write("<script>x</script>"); y --></script>b`, "ab"},
		"no template":            {"a<template>x<template>y</template>z</template>b", "ab"},
		"no fallback content":    {"a<noscript>Turn JavaScript on.</noscript><iframe>y</iframe><noframes><p>z</noframes>b", "ab"},
		"left open in noscript":  {`<noscript><iframe src="x"/><template><!-- </noscript>a`, "a"},
		"a template in textarea": {"<textarea>a</textarea><textarea><li>x</li></textarea>", "a"},
		"data in a textarea":     {`a<textarea hidden>{}</textarea><textarea style="DISPLAY: none">[]</textarea>`, "a"},
		"preformatted":           {"<pre>W  118\r\nH  215</pre>a\nb", "W 118\nH 215\na b"},
		"entities":               {"118&nbsp;&times;&#32;215&#x20;mm &lt;b&gt; &amp;amp; &copy &nosuch;", "118 × 215 mm <b> &amp; © &nosuch;"},
		"invisible characters":   {"Ab\u00admes\u200bsung\x00\x1b[0m\u202e \u3000\u00a0ok", "Abmessung[0m ok"},
		"broken UTF-8":           {"a\xffb", "a\ufffdb"},
		"a drawing's labels":     {"<svg><title>x</title><desc>y</desc><metadata>z</metadata><text>118</text><text>2<tspan>15</tspan></text></svg>", "118 215"},
		"svg that closes itself": {`a<svg class="i"/><title>T</title>b`, "T\nab"},
		"svg left open":          {`<svg><title/><desc>x<p>8" wide`, `8" wide`},
		"math":                   {"<math><mn>5</mn><annotation>x</annotation></math> mm", "5 mm"},
		"Word's xml":             {"<xml><o:p></o:p><p>a", "a"},
		"short comments":         {"a<!-->b<!--->c</>d<![CDATA[x]]>e<![CDATA[ x >f", "abcdef"},
		"not a tag":              {"1 < 2 <3", "1 < 2 <3"},
		"unclosed fonts":         {strings.Repeat("<font>", 5000) + "a", "a"},
		"the share title":        {`<title></title><meta property="og:title" content="A &amp; B">c`, "A & B\nc"},
	} {
		doc := read(c.markup)
		assert.Empty(t, doc.Reason, name)
		assert.Equal(t, c.want, doc.Text, name)
	}
}

func TestFormats(t *testing.T) {
	t.Parallel()
	const xhtml = `<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><script src="a"/><p><![CDATA[1 < 2]]></p></html>`
	const png = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"
	for _, c := range []struct{ contentType, body, want string }{
		{"application/xhtml+xml", xhtml, "1 < 2"},
		{"text/xml", xhtml, "1 < 2"},
		{"TEXT/Plain", "a <b>  &amp;\r\n\r\nc", "a <b> &amp;\nc"},
		{"", "\ufeff<!DOCTYPE html><p>a", "a"},
		{"", "plain words", "plain words"},
		{"application/octet-stream", "<html>a", "a"},
		{"text/html", "BMW", "BMW"},
		{"text/html", "a\x00\x00b", "ab"},
		{"text/html", png, ""},
		{"application/json", `{"a":1}`, ""},
		{"text/xml", `<?xml version="1.0"?><rss>a</rss>`, ""},
		{"application/octet-stream", "plain words", ""},
	} {
		doc := readAs(c.contentType, c.body)
		assert.Equal(t, c.want, doc.Text, c)
		assert.Equal(t, c.want == "", doc.Reason == evidence.ReasonUnsupportedType, c)
	}
	assert.True(t, page.IsPDF("text/html", []byte("\r\n%PDF-1.7")))
	assert.True(t, page.IsPDF("application/pdf", []byte("Notice: x\n%PDF-1.7")))
	assert.False(t, page.IsPDF("text/html", []byte("<p>A PDF begins with %PDF-1.7")))
}

func TestAShellHasNoTextButKeepsItsTitleAndImage(t *testing.T) {
	t.Parallel()
	for _, body := range []string{"", "<div id=app> </div><script>draw()</script>", "<div>Loading…</div>", "加载中...", "正在加载中，请稍候…", "Loading, please wait"} {
		assert.Equal(t,
			page.Document{
				Reason: evidence.ReasonNoText, Title: "Shop", ImageCandidates: []string{"https://shop.example/a.jpg"},
				Scripted: strings.Contains(body, "<script>"),
			},
			read(`<title>Shop</title><meta property="og:image" content="/a.jpg">`+body), body)
	}
}

func TestAPageThatIsAllInNoscriptIsRead(t *testing.T) {
	t.Parallel()
	assert.Contains(t, read("<div id=app></div><noscript>"+strings.Repeat("<p>A post in a forum.", 200)+"</noscript>").Text, "A post")
}

func TestTitleLimit(t *testing.T) {
	t.Parallel()
	longest := strings.Repeat("音", page.MaxTitle)
	assert.Equal(t, longest, read("<title>"+longest+"</title>a").Title)
	assert.Equal(t, longest, read("<title>"+longest+"箱</title>a").Title)
}

func TestRefresh(t *testing.T) {
	t.Parallel()
	refresh := func(content, rest string) string {
		return read(`<META HTTP-EQUIV=Refresh content="` + content + `">` + rest).Refresh
	}
	for content, want := range map[string]string{
		"0;url=next?a=1&amp;b=2":         "https://shop.example/speakers/next?a=1&b=2",
		"0.5 ; URL = '/next' x":          "https://shop.example/next",
		"30, http://other.example/?a=b":  "https://other.example/?a=b",
		"0;url=ftp://other.example/file": "ftp://other.example/file",
		"31;url=/log-out":                "",
		"5":                              "",
		"soon":                           "",
	} {
		assert.Equal(t, want, refresh(content, "Redirecting."), content)
	}
	assert.Equal(t, "https://cdn.example/next", refresh("0;url=next", `<base href="//cdn.example/">`))
	assert.NotEmpty(t, refresh("0;url=/next", "<noscript>Please enable JavaScript.</noscript>"))
	assert.NotEmpty(t, refresh("0;url=/next", strings.Repeat("a", 250)))
	assert.Empty(t, refresh("0;url=/next", strings.Repeat("a", 251)))
	assert.Empty(t, refresh("0;url=/next", "Height 215 mm"))
}
