package recheck

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/sheet"
	"example.com/refleet/tasks/evidence"
)

var (
	spacedWord = regexp.MustCompile(`[\p{Latin}\p{Cyrillic}\p{Greek}\d]+`)
	// variant is a word that makes a name another model's.
	variant = regexp.MustCompile(`^(\d{1,2}|i{2,3}|iv|gen|mk\w{0,3}|v\d|pro|max|plu|mini|lite|ultra|air|se|x[ls])$`)
)

// nameWords returns those that surely name the product in a title or a name: its first two that have a capital and no meaning to
// the reader, and any beside them with a digit or of a variant. What follows a separator is the shop's.
func nameWords(text string) (words []string) {
	const leading = 2
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(strings.NewReplacer(" - ", "|", " – ", "|", " — ", "|", "_", "|", ",", "|").Replace(line), "|")
		capitals := 0
		for _, word := range spacedWord.FindAllString(line, -1) {
			switch folded := stems(word); {
			case strings.ContainsFunc(word, unicode.IsDigit) && capitals > 0, len(folded) == 1 && variant.MatchString(folded[0]):
				words = append(words, folded...)
			case strings.ContainsFunc(word, unicode.IsUpper) && capitals < leading && quantity.ReadPhrase(word, "").Unknown > 0:
				words, capitals = append(words, folded...), capitals+1
			}
		}
	}
	return words
}

// unlessReplaced returns found, unless the page has become another product's, as it does when an address is reused or redirects
// to a successor. subject is the model that the page names at the place: that one is not the page's product anyway.
func (c *comparison) unlessReplaced(found outcome, subject ...string) outcome {
	if head, at := c.now.head(); len(subject) == 0 && c.replaced(head) {
		return outcome{change: evidence.ChangeProduct, at: at, now: c.now.text(at)}
	}
	return found
}

func (c *comparison) replaced(head string) bool {
	lacks := func(page *Page) func(string) bool {
		return func(word string) bool { return !strings.Contains(page.lowered(), word) }
	}
	headThen, _ := c.then.head()
	if headThen == "" { // A snippet has no title to compare.
		return slices.ContainsFunc(slices.DeleteFunc(nameWords(c.product), lacks(c.then)), lacks(c.now))
	}
	was, is := stems(headThen), stems(head)
	naming := slices.DeleteFunc(nameWords(cmp.Or(c.product, headThen)), func(word string) bool { return !slices.Contains(was, word) })
	fresh := slices.DeleteFunc(nameWords(head), func(word string) bool { return slices.Contains(was, word) || slices.Contains(c.names, word) })
	missing := slices.DeleteFunc(slices.Clone(naming), func(word string) bool { return slices.Contains(is, word) })
	switch {
	case len(missing) == 0:
		return len(naming) > 0 && becameVariant(is, naming, fresh)
	case len(missing) < len(naming): // The brand stays, and the model is another, or has lost its variant.
		return len(fresh) > 0 || slices.ContainsFunc(missing, variant.MatchString)
	}
	return len(fresh) > 0 && slices.ContainsFunc(missing, lacks(c.now))
}

// becameVariant reports whether a title has the product's name only with a new variant after it: "Halo 2" for "Halo".
func becameVariant(title, naming, fresh []string) (always bool) {
	for i, word := range title {
		if word != naming[len(naming)-1] {
			continue
		}
		if always = i+1 < len(title) && variant.MatchString(title[i+1]) && slices.Contains(fresh, title[i+1]); !always {
			break
		}
	}
	return always
}

// sameModel reports whether a mention may be of the saved one's model.
func (c *comparison) sameModel(m, saved mention) bool {
	head, _ := c.now.head()
	if len(saved.subject) > 0 {
		brand := c.names[:min(1, len(c.names))]
		return within(m.subject, slices.Concat(saved.subject, stems(c.name), brand)) &&
			within(saved.subject, slices.Concat(m.subject, m.all, stems(m.heading), stems(c.now.text(m.quote)), stems(head)))
	}
	// The saved page may have had its model in the value's own line, or as the page's product.
	headThen, _ := c.then.head()
	return within(m.subject, slices.Concat(c.names, stems(headThen), stems(c.then.text(c.then.lines(saved.quote)))))
}

// lostHeading returns the model of a column in a page that was saved without its shape. The new page's table says which names to
// look for, and the saved line that has them, their order.
func (c *comparison) lostHeading(st *sheet.Statement) []string {
	const reach = 4096
	column, columns := 0, 0
	for other := range c.then.Sheet.Statements(c.then.lines(st.Span)) {
		if kindOf(other) == kindOf(st) {
			if columns++; other.Start <= st.Start {
				column++
			}
		}
	}
	if columns < 2 {
		return nil
	}
	var names []string
	for _, other := range c.now.statements(kindOf(st)) {
		if name := c.now.Sheet.NameOfModel(other.Model()); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return len(b) - len(a) })
	for i, name := range names {
		names[i] = regexp.QuoteMeta(name)
	}
	pattern, err := regexp.Compile(strings.Join(names, "|"))
	if len(names) == 0 || err != nil {
		return nil
	}
	for _, line := range slices.Backward(strings.Split(c.then.saved.Text[max(st.Start-reach, 0):st.Start], "\n")) {
		if found := pattern.FindAllString(line, -1); len(found) >= columns {
			return modelWords(found[len(found)-columns+column-1])
		}
	}
	return nil
}
