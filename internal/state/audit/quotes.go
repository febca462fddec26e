package audit

import (
	"fmt"
	"maps"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"example.com/refleet/internal/rules/passage"
	"example.com/refleet/internal/rules/shape"
	"example.com/refleet/tasks/evidence"
)

// quotes checks that each quote of a judgement is in its page's text. The idea of a match changes, so the first rules'
// quotes are held to the same characters, and later ones to the same letters and digits, or else to today's idea.
func (a *auditor) quotes(judgement *evidence.Judgement, pages map[string]shape.Page, first bool) {
	folding := folding{norm.NFKD, letterOrDigit}
	if first {
		folding.form, folding.char = norm.NFKC, spaceOrItself
	}
	var fields []string
	var quotes []evidence.Quote
	for i, candidate := range evidence.OrZero(judgement.Identity).Candidates {
		fields, quotes = append(fields, fmt.Sprintf("judgement.identity.candidates[%d].quote", i)), append(quotes, candidate.Quote)
		if candidate.NameQuote != nil {
			fields, quotes = append(fields, fmt.Sprintf("judgement.identity.candidates[%d].name_quote", i)), append(quotes, *candidate.NameQuote)
		}
	}
	for i, spec := range judgement.Specs {
		fields, quotes = append(fields, fmt.Sprintf("judgement.specs[%d].quote", i)), append(quotes, spec.Quote)
	}
	missing := map[string]map[int]string{}
	for i, quote := range quotes {
		if missing[quote.PageID] == nil {
			missing[quote.PageID] = map[int]string{}
		}
		if !strings.Contains(pages[quote.PageID].Text, quote.Text) {
			missing[quote.PageID][i] = strings.TrimSpace(folding.add("", quote.Text))
		}
	}
	for page, wanted := range missing {
		if folding.strike(pages[page].Text, wanted); !first && len(wanted) > 0 {
			today := passage.NewPage(pages[page].Text)
			maps.DeleteFunc(wanted, func(i int, _ string) bool { return today.Contains(quotes[i].Text) })
		}
	}
	for i, quote := range quotes {
		if _, saved := pages[quote.PageID]; !saved {
			a.differs(fields[i], "cannot be checked without the saved text of its page")
		} else if _, lost := missing[quote.PageID][i]; lost {
			a.differs(fields[i]+".text", "is not in the saved text of %s", quote.PageID)
		}
	}
	a.result.Checked.Quotes = len(quotes)
}

// folding is a form in which texts are compared. char maps each character, to -1 if it does not count.
type folding struct {
	form norm.Form
	char func(rune) rune
}

func letterOrDigit(r rune) rune {
	if unicode.In(r, unicode.Lu, unicode.Ll, unicode.Lt, unicode.Lo, unicode.N) {
		return unicode.ToLower(unicode.ToUpper(r))
	}
	return -1
}

func spaceOrItself(r rune) rune {
	if unicode.IsSpace(r) {
		return ' '
	}
	return r
}

// add returns folded text followed by more, with no two spaces in a row.
func (f folding) add(folded, more string) string {
	spaced := strings.HasSuffix(folded, " ")
	return folded + strings.Map(func(r rune) rune {
		if r = f.char(r); r == ' ' && spaced {
			return -1
		}
		spaced = r == ' '
		return r
	}, f.form.String(more))
}

// strike deletes the folded quotes that are in text. It folds a piece at a time, since that can swell a text elevenfold.
func (f folding) strike(text string, quotes map[int]string) {
	const piece = 64 << 10
	overlap := 1
	for _, quote := range quotes {
		overlap = max(overlap, len(quote))
	}
	for folded := ""; text != "" && len(quotes) > 0; {
		end := len(text)
		if end > piece {
			if end = f.form.LastBoundary([]byte(text[:piece])); end <= 0 {
				end = piece
			}
		}
		folded, text = f.add(folded[max(0, len(folded)-overlap):], text[:end]), text[end:]
		maps.DeleteFunc(quotes, func(_ int, quote string) bool { return strings.Contains(folded, quote) })
	}
}
