package search

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"example.com/refleet/tasks/evidence"
)

// Bounds on what a reply adds to a checkpoint. The receipt keeps everything.
const (
	maxURLBytes       = 2048
	maxTitleChars     = 300
	maxSnippetChars   = 4000
	maxRequestIDChars = 200
	maxDetailChars    = 300
)

// contentResults is the list of results that Tavily and SearXNG both use.
type contentResults []struct {
	URL     string `json:"url"`
	Title   string `json:"title"`
	Content string `json:"content"`
}

func (results contentResults) hits() []hit {
	hits := make([]hit, len(results))
	for i, result := range results {
		hits[i] = hit{result.URL, result.Title, result.Content}
	}
	return hits
}

// results returns the first count hits that have a usable URL, ranked from 1.
func (c *Client) results(hits []hit, count int) []evidence.Result {
	results := []evidence.Result{}
	for _, found := range hits {
		if len(results) >= count {
			break
		}
		if address := strings.TrimSpace(found.url); usable(address) {
			results = append(results, evidence.Result{
				Rank:    len(results) + 1,
				URL:     address,
				Title:   c.line(found.title, maxTitleChars),
				Snippet: clip(c.plain(found.snippet), maxSnippetChars),
			})
		}
	}
	return results
}

// usable reports whether address names a web page. Whether that page may be read is for the reader to say.
func usable(address string) bool {
	if len(address) > maxURLBytes || strings.ContainsFunc(address, unicode.IsControl) {
		return false
	}
	parsed, err := url.Parse(address)
	return err == nil && (parsed.Scheme == "https" || parsed.Scheme == "http") && parsed.Hostname() != "" && parsed.User == nil
}

// highlight matches the tags that providers put around the query's words.
var highlight = regexp.MustCompile(`<(?i:/?(?:strong|em|b|mark))>`)

// plain removes highlights, and control characters other than the newline. It redacts once more, since a highlight
// may have split the key.
func (c *Client) plain(text string) string {
	text = strings.ReplaceAll(highlight.ReplaceAllString(text, ""), "\r\n", "\n")
	text = strings.Map(func(r rune) rune {
		if r != '\n' && unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
	return strings.TrimSpace(c.secrets.redact(text))
}

// line returns text as one plain line of at most limit characters.
func (c *Client) line(text string, limit int) string {
	return clip(strings.Join(strings.Fields(c.plain(text)), " "), limit)
}

// clip cuts text to at most limit characters, at a break between words if it has one. A snippet can be quoted as
// evidence, so "215 mm" must not be left as "215 m".
func clip(text string, limit int) string {
	chars, lastBreak := 0, 0
	for i, r := range text {
		if unicode.IsSpace(r) || strings.ContainsRune("。，、；！？", r) {
			lastBreak = i
		}
		if chars == limit {
			return strings.TrimSpace(text[:cmp.Or(lastBreak, i)])
		}
		chars++
	}
	return text
}
