package page

import (
	"bytes"

	"example.com/refleet/internal/read/layout"
)

const (
	// maxNotice is the longest text in noscript that is taken for a notice, and maxLookBack how far back a repeat is looked for.
	maxNotice   = 600
	maxLookBack = 4096
)

// browserWords are in every notice to a reader without scripts, in lower case.
var browserWords = []string{
	"script", " js", "browser", "navigateur", "navegador", "przeglądar", "браузер", "浏览器", "瀏覽器", "脚本", "ブラウザ", "브라우저",
}

// readNoscript reads an element's content in its place, unless that is a notice or repeats the text before it. What is left open
// in there ends with it.
func (p *page) readNoscript(markup []byte) {
	outside, floor, seam := p.context, p.floor, p.seam
	start, asides, outline := p.out.Here(), p.asides, p.outline
	p.inNoscript, p.floor, p.raised = true, len(p.stack), raisedText{}
	p.out.Separate(layout.Line)
	p.read(markup, formatHTML)
	p.context, p.floor = outside, floor

	before, text := p.out.Bytes()[max(start.Len-maxLookBack, 0):start.Len], p.out.Bytes()[p.out.Since(start.Len).Start:]
	switch {
	case len(text) == 0, len(text) <= maxLookBack && bytes.Contains(before, text):
	case len(text) <= maxNotice && hasAny(fold(text), browserWords) && !measurement().Match(text):
		p.notices = append(append(p.notices, text...), '\n')
	default:
		p.breakLine()
		return
	}
	p.rewind(start)
	p.seam, p.asides, p.outline = seam, asides, outline
}
