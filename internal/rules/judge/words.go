package judge

import (
	"slices"
	"strings"

	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/sheet"
)

// wordClaim is what a value says besides its numbers.
type wordClaim struct {
	// words are those that the quote must have.
	words []quantity.Word
	// signs is all of a value that has neither words nor numbers.
	signs string
}

// newWordClaim leaves out what is free: units, the names of axes, and small words such as "about" and "by". A value
// that has nothing else must have those.
func newWordClaim(value string, numbers []quantity.Quantity) wordClaim {
	all := quantity.Words(value)
	if len(all)+len(numbers) == 0 {
		return wordClaim{signs: value}
	}
	hasLength := slices.ContainsFunc(numbers, func(q quantity.Quantity) bool { return q.IsLength() || q.Axis != quantity.Unlabelled })
	denies := slices.ContainsFunc(all, func(w quantity.Word) bool { return w.Denied })
	var words []quantity.Word
	for i, w := range all {
		free := w.Unit && len(numbers) > 0 || w.Axis && hasLength || w.Grammar || w.Denies && denies
		if !free {
			w.Joined = w.Joined && len(words) > 0 && words[len(words)-1].At == all[i-1].At
			words = append(words, w)
		}
	}
	if len(words)+len(numbers) == 0 {
		words = all
	}
	return wordClaim{words: words}
}

const ownWords = "; a value may say only what its quote does, so put your own words in the title"

// check returns why the place does not say what the value does, or "". Its words must not be of another model than
// the value's numbers, or than its subject.
func (c wordClaim) check(page *Page, place sheet.Span, model sheet.Model, subject sheet.Name) string {
	if c.signs != "" && !strings.Contains(caseless(page.text.Saved[place.Start:place.End]), caseless(c.signs)) {
		return "the quote does not have " + quoted(c.signs) + ownWords
	}
	if len(c.words) == 0 {
		return ""
	}
	said := page.Sheet.Words(place)
	var lacking []string
	for i, w := range c.words {
		var twins []quantity.Word
		for k := range said {
			if c.matches(i, said, k) {
				twins = append(twins, said[k])
			}
		}
		// Only the first word of a denial is surely what it denies.
		mustDeny := w.Denied && (i == 0 || !c.words[i-1].Denied)
		switch {
		case len(twins) == 0 && w.Joined && len(lacking) > 0:
			lacking[len(lacking)-1] += w.Text
		case len(twins) == 0:
			lacking = append(lacking, w.Text)
		case !w.Denied && !w.Denies && !slices.ContainsFunc(twins, func(t quantity.Word) bool { return !t.Denied }):
			return "the page denies " + quoted(c.run(i)) + ", and the value does not"
		case mustDeny && !slices.ContainsFunc(twins, func(t quantity.Word) bool { return t.Denied }):
			return "the value denies " + quoted(c.run(i)) + ", and the page does not"
		case !slices.ContainsFunc(twins, func(t quantity.Word) bool { return page.mayBeOf(t.At, model, subject) }):
			return quoted(c.run(i)) + " is said of another model, " + quoted(page.Sheet.NameOfModel(page.Sheet.ModelAt(twins[0].At.Start)))
		}
	}
	if len(lacking) > 0 {
		return "the quote does not say " + quoted(strings.Join(lacking, " ")) + ownWords
	}
	return ""
}

// matches reports whether the k-th word that is said is the value's i-th. A character of an unspaced script counts only
// beside one of its neighbours, so that no word is pieced together from others.
func (c wordClaim) matches(i int, said []quantity.Word, k int) bool {
	w, text := c.words[i], said[k].Text
	if !w.Unspaced {
		bare := func(word string) string { return strings.TrimRight(word, "0123456789") }
		if digits := w.Text[len(bare(w.Text)):]; digits != "" && text == bare(text) {
			return text == bare(w.Text) // The page has "IP 68", and the number has been checked.
		}
		return w.Text == text || w.Text == bare(text) || len(text) > 3 && strings.TrimSuffix(w.Text, "s") == strings.TrimSuffix(text, "s")
	}
	goesOn := i+1 < len(c.words) && c.words[i+1].Joined
	return w.Text == text && (!w.Joined && !goesOn ||
		w.Joined && k > 0 && said[k-1].Text == c.words[i-1].Text ||
		goesOn && k+1 < len(said) && said[k+1].Text == c.words[i+1].Text)
}

// run returns the value's i-th word, with the characters that are joined to it.
func (c wordClaim) run(i int) string {
	text := c.words[i].Text
	for i++; i < len(c.words) && c.words[i].Joined; i++ {
		text += c.words[i].Text
	}
	return text
}

// mayBeOf reports whether the text at span may be about a model, and about the one that a name means.
func (p *Page) mayBeOf(span sheet.Span, model sheet.Model, name sheet.Name) bool {
	own := p.Sheet.ModelAt(span.Start)
	return own.Agrees(model) && p.Sheet.Picked(own, name) == sheet.Model{}
}
