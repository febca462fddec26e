package page

import (
	"bytes"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

const (
	// maxMarkdown is the most bytes that are parsed, as the parser's tree can be some hundred times their size.
	maxMarkdown = 256 << 10
	// maxMarkdownWork bounds what the parser does that is not linear, in steps of a few nanoseconds.
	maxMarkdownWork = 100 << 20
)

// markdown keeps a page's own HTML, which is only ever read, and its line ends, which part a list of sizes.
var markdown = goldmark.New(
	goldmark.WithExtensions(extension.Table, extension.Strikethrough),
	goldmark.WithParserOptions(parser.WithInlineParsers(util.Prioritized(signParser{}, 0))),
	goldmark.WithRendererOptions(html.WithUnsafe(), html.WithHardWraps()),
)

// fromMarkdown returns a Markdown page as HTML, or as the plain text that it is if parsing would cost too much.
func fromMarkdown(source []byte) ([]byte, format) {
	var markup bytes.Buffer
	if len(source) > maxMarkdown || markdownWork(source) > maxMarkdownWork || markdown.Convert(source, &markup) != nil {
		return source, formatPlain
	}
	return markup.Bytes(), formatHTML
}

// markdownWork estimates the worst that the parser could do. Within a paragraph it may try each sign against all the
// text, and it fills every row of a table up to the width of its head.
func markdownWork(source []byte) (work int) {
	const stepsPerCell = 500
	var signs, size, widest int
	for line := range bytes.Lines(source) {
		if len(bytes.Trim(line, " \t\r\n")) == 0 {
			signs, size, widest = 0, 0, 0
			continue
		}
		own := 0
		for _, c := range line {
			if bytes.IndexByte([]byte("*_~`[]<>"), c) >= 0 {
				own++
			}
		}
		nesting := len(line) - len(bytes.TrimLeft(line, "-+>.)0123456789 \t"))
		signs, size, widest = signs+own, size+len(line), max(widest, bytes.Count(line, []byte("|")))
		work += (own*size+signs*len(line))/4 + nesting*len(line) + widest*stepsPerCell
	}
	return work
}

// signParser keeps the * of 44*41*80 and the ~ of 10~20, which Markdown would take for markup and so join the numbers.
type signParser struct{}

func (signParser) Trigger() []byte { return []byte("*~") }

func (signParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, segment := block.PeekLine()
	if len(line) < 2 || line[1] == line[0] {
		return nil
	}
	isWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	before, after := block.PrecendingCharacter(), util.ToRune(line, 1)
	multiplies := isWord(before) && isWord(after) || unicode.IsDigit(after) && !unicode.IsSpace(before) && before != '('
	if line[0] == '*' && !multiplies {
		return nil
	}
	block.Advance(1)
	return ast.NewTextSegment(segment.WithStop(segment.Start + 1))
}
