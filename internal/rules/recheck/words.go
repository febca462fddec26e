package recheck

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"example.com/refleet/internal/rules/passage"
	"example.com/refleet/internal/rules/sheet"
	"example.com/refleet/tasks/evidence"
)

// words is for a spec whose value has no number.
func (c *comparison) words() outcome {
	value := stems(c.value)
	passed := slices.Concat(c.names, value)
	saved, found := c.savedWords(passed)
	if !found {
		// The value spans several sentences, or is in the agent's own words. Only its quote can stand for it.
		if grounds, found := c.now.AtQuote(c.judged); found && (grounds.Proven || !c.grounds.Proven) {
			return c.unlessReplaced(outcome{at: grounds.Place})
		}
		return c.decide(saved, nil, nil)
	}
	telling := slices.Concat(value, saved.own)
	var options []option
	weigh := func(m mention) {
		o := c.optionOf(m, saved, passed)
		o.shows, o.fit = c.now.Says(c.judged, m.quote, m.model), c.weigh(o.mention, saved)
		if o.fit == reworded && !o.shows && !overlap(stems(c.now.text(m.at)), telling) {
			o.fit = unfit
		}
		options = append(options, o)
	}
	for m := range c.now.wordMentions(sheet.Span{End: len(c.now.saved.Text)}, telling, passed) {
		if weigh(m); len(options) == mostMentions {
			for m := range c.now.wordMentions(c.linesNearQuote(), telling, passed) {
				weigh(m)
			}
			break
		}
	}
	return c.decide(saved, options, func(m mention) outcome {
		return outcome{change: evidence.ChangeValue, at: m.quote, now: passage.OneLine(c.now.text(m.at))}
	})
}

// savedWords returns the cell or the sentence of the quote that has the value.
func (c *comparison) savedWords(passed []string) (mention, bool) {
	for m := range c.then.wordMentions(c.then.lines(c.grounds.Place), nil, passed) {
		if m.quote.Overlaps(c.grounds.Place) && c.then.Says(c.judged, m.quote, m.model) {
			return m, true
		}
	}
	return mention{}, false
}

// wordMentions yields the cells and sentences of the lines in span that have any of the wanted words, or of all if none is
// wanted. passed are words that are no part of any wording.
func (p *Page) wordMentions(span sheet.Span, wanted, passed []string) iter.Seq[mention] {
	return func(yield func(mention) bool) {
		at := span.Start
		for text := range strings.Lines(p.text(span)) {
			line, lower := sheet.Span{Start: at, End: at + len(strings.TrimSuffix(text, "\n"))}, strings.ToLower(text)
			if at += len(text); wanted != nil && !slices.ContainsFunc(wanted, func(word string) bool { return strings.Contains(lower, word) }) {
				continue
			}
			for m := range p.mentionsInLine(line, passed) {
				if !yield(m) {
					return
				}
			}
		}
	}
}

// sentenceEnd parts the mentions of a line.
var sentenceEnd = regexp.MustCompile(`[.!?](\s|$)|[;•。；！？\t]`)

// mentionsInLine yields its cells and sentences.
func (p *Page) mentionsInLine(line sheet.Span, passed []string) iter.Seq[mention] {
	return func(yield func(mention) bool) {
		row, _, isRow := strings.Cut(p.text(line), "\t")
		start := line.Start
		if isRow {
			start += len(row) + 1
		}
		for start < line.End {
			at := sheet.Span{Start: start, End: line.End}
			if end := sentenceEnd.FindStringIndex(p.text(at)); end != nil {
				at.End, start = start+end[0], start+end[1]
			} else {
				start = line.End
			}
			text := p.text(at)
			if strings.TrimSpace(text) == "" {
				continue
			}
			m, label := p.mentionAt(at, p.Sheet.ModelAt(at.Start)), true
			if colon := strings.IndexAny(text, ":："); isRow {
				text, m.quote.Start = row, line.Start
			} else if label = colon > 0 && len(strings.Fields(text[:colon])) <= labelWords; label {
				text, m.at.Start = text[:colon], at.End-len(strings.TrimLeft(text[colon:], ":： "))
			}
			if m.wording = readWording(text, label, p.saved.Shape.Language, passed); !yield(m) {
				return
			}
		}
	}
}
