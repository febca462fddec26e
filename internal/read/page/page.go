// Package page turns the bytes of a page into its title, its text and its image candidates. It uses no network,
// and its time and memory are linear in the page.
package page

import (
	"bytes"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/refleet/internal/read/layout"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/tasks/evidence"
)

// MaxTitle is the most characters of a title that are kept.
const MaxTitle = 300

// Source is a page as it was served.
type Source struct {
	// Body is scratch space once it is handed over: reading it may change it. No Document refers to it.
	Body        []byte
	ContentType string
	// URL is where the page was found, after redirects.
	URL *url.URL
	// Asked is where it was looked for, if that is known.
	Asked *url.URL
}

// Document is what a page says. Its strings are valid UTF-8, without control characters but for the text's newlines and tabs.
type Document struct {
	// Reason is empty when there is Text. A page with the reason no_text keeps its Title and ImageCandidates.
	Reason          evidence.Reason
	Title           string
	Text            string
	Shape           shape.Shape
	ImageCandidates []string
	// Refresh is where a page with next to no text sends its reader, or "". It is absolute if it can be fetched.
	Refresh string
	// ScriptNotice marks a challenge that does no more than ask for JavaScript.
	ScriptNotice bool
	// Scripted says that scripts draw the page, so that a browser would find more: it is an empty shell, a frame of menus, an
	// unfilled template, a notice to enable JavaScript or a scripted redirect. A bot wall never is.
	Scripted bool
}

// Read reads an HTML, XHTML or plain-text page. Anything else is unsupported_type: see [IsPDF].
func Read(src Source) Document {
	mediaType, charset := ParseContentType(src.ContentType)
	format := formatOf(mediaType, charset, src.Body, src.URL)
	if format == formatOther {
		return Document{Reason: evidence.ReasonUnsupportedType}
	}
	body, ok := toUTF8(src.Body, charset, format)
	if !ok {
		return Document{Reason: evidence.ReasonUnknownEncoding}
	}
	if format == formatCSV {
		return fromCSV(body)
	}
	if format == formatMarkdown {
		body, format = fromMarkdown(body)
	}
	if format != formatPlain {
		return readMarkup(body, format, src)
	}
	doc := FromText("", body)
	if len(doc.Text) <= maxWallText {
		if wall := wallIn("", doc.Text, "", nil); wall != noWall {
			return wall.document()
		}
	}
	return doc
}

// FromText makes a document of text that is already laid out in lines.
func FromText(title string, text []byte) Document {
	var body layout.Builder
	body.WriteLines(text)
	return FromLayout(title, &body)
}

// FromLayout makes a document of what a reader has built, with the title before it.
func FromLayout(title string, body *layout.Builder) Document {
	title = cleanTitle([]byte(title))
	if body.Len() == 0 {
		return Document{Reason: evidence.ReasonNoText, Title: title}
	}
	built := body.Page(title)
	return Document{Title: title, Text: built.Text, Shape: built.Shape}
}

func cleanTitle(raw []byte) string { return cleanLine(raw, MaxTitle) }

// cleanLine returns text on one line, cut at limit characters.
func cleanLine(raw []byte, limit int) string {
	var line layout.Builder
	line.Write(raw)
	text := line.Bytes()
	end := 0
	for n := 0; n < limit && end < len(text); n++ {
		_, size := utf8.DecodeRune(text[end:])
		end += size
	}
	return string(bytes.TrimSpace(text[:end]))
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
