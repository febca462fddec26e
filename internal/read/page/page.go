// Package page turns the bytes of a page into its title, its text with its shape, and its image candidates. It uses no network,
// and its time and memory are linear in the page.
//
// Markup is read in one pass, with no tree. tokenizer.go yields tags and text, and markup.go hands each to those that want it: flow.go
// and its helpers write the text, and the rest take notes. document.go then settles from both what kind of page it is.
package page

import (
	"bytes"
	"net/url"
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

// Read reads a page of HTML, XHTML, Markdown, CSV or plain text. Anything else is unsupported_type: see [IsPDF].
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
	if format == formatMarkdown {
		body, format = fromMarkdown(body)
	}
	switch format {
	case formatCSV:
		return fromCSV(body)
	case formatPlain:
		return fromPlainText(body)
	default:
		return readMarkup(body, format, src)
	}
}

func fromPlainText(text []byte) Document {
	var body layout.Builder
	body.WriteLines(text)
	doc := FromLayout("", &body)
	if len(doc.Text) <= maxWallText {
		if wall := wallIn("", doc.Text, "", nil); wall != noWall {
			return wall.document()
		}
	}
	return doc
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
