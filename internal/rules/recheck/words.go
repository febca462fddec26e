package recheck

import (
	"slices"
	"strings"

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
			return c.ofSameProduct(option{mention: mention{quote: grounds.Place}})
		}
		return c.decide(saved, nil, nil)
	}
	var options []option
	for _, line := range c.now.linesWith(slices.Concat(value, saved.own)) {
		for m := range c.now.wordMentions(line, passed) {
			o := option{mention: m, shows: c.now.Says(c.judged, m.quote, m.model)}
			if len(saved.all) > 0 {
				o.mention = c.now.underLine(m, passed)
			}
			if o.fit = c.weigh(o.mention, saved); o.fit == reworded && !o.shows && !overlap(stems(c.now.text(m.at)), slices.Concat(value, saved.own)) {
				o.fit = unfit
			}
			options = append(options, o)
		}
	}
	return c.decide(saved, options, func(o option) outcome {
		return outcome{change: evidence.ChangeValue, at: o.quote, now: strings.Join(strings.Fields(c.now.text(o.at)), " ")}
	})
}

// savedWords returns the cell or the sentence of the quote that has the value.
func (c *comparison) savedWords(passed []string) (mention, bool) {
	lines := c.then.lines(c.grounds.Place)
	at := lines.Start
	for line := range strings.Lines(c.then.text(lines)) {
		span := sheet.Span{Start: at, End: at + len(strings.TrimSuffix(line, "\n"))}
		for m := range c.then.wordMentions(span, passed) {
			if m.quote.Overlaps(c.grounds.Place) && c.then.Says(c.judged, m.quote, m.model) {
				return m, true
			}
		}
		at += len(line)
	}
	return mention{}, false
}

// linesWith returns the first lines that have any of the words.
func (p *Page) linesWith(words []string) (lines []sheet.Span) {
	at := 0
	for line := range strings.Lines(p.saved.Text) {
		lower := strings.ToLower(line)
		if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(lower, word) }) {
			if lines = append(lines, sheet.Span{Start: at, End: at + len(strings.TrimSuffix(line, "\n"))}); len(lines) == mostMentions {
				break
			}
		}
		at += len(line)
	}
	return lines
}
