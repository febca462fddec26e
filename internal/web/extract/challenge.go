package extract

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/refleet/tasks/evidence"
)

// Text is measured in bytes here, which gives a Chinese character about the weight of its meaning.
const (
	// maxWallText is the most text that a wall has. A longer page is never one, whatever it is about.
	maxWallText = 2500
	// maxPlainWallText is the most text of a wall that is known by its words alone.
	maxPlainWallText = 1000
	// maxBareWallText is the most text beside which one sign of a wall is enough.
	maxBareWallText = 200
	// maxDemand is the most that one sentence counts toward the share of a page that is a wall's demands.
	maxDemand = 120
)

type wall int

const (
	noWall wall = iota
	scriptNotice
	botWall
)

func (w wall) document() Document {
	return Document{Reason: evidence.ReasonChallenge, ScriptNotice: w == scriptNotice}
}

// measurement matches a size or a weight. No wall states one, and a page that does is worth reading.
var measurement = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b\d+ ?((mm|cm|kg|g|inch|inches|lbs?|oz)\b|毫米|厘米|英寸|千克|克)`)
})

// wallIn says what kind of wall a page with little text is. Talk of captchas does not make a wall: its markup must be
// a vendor's wall, or a good part of its text must be demands on the reader.
func wallIn(title, text, noscript string, markup []byte) wall {
	text = fold(text)
	if measurement().MatchString(text) {
		return noWall
	}
	inMarkup := func(marker string) bool {
		return bytes.Contains(markup, []byte(marker)) && !strings.Contains(text, strings.ToLower(marker))
	}
	isBare := len(text) <= maxBareWallText
	heading, _, _ := strings.Cut(text, "\n")
	isTitled := func(titles []string) bool { return isOneOf(title, titles) || isOneOf(heading, titles) }
	isMuchOfText := func(weight int) bool { return len(text) <= maxPlainWallText && 3*weight >= len(text) }
	demands, notices := weigh(text, isDemand), weigh(text, isScriptNotice)
	switch {
	case slices.ContainsFunc(wallMarkers, inMarkup),
		isBare && (demands > 0 || slices.ContainsFunc(captchaWidgets, inMarkup)),
		isBare && (isTitled(wallTitles) || isTitled(topicTitles)),
		demands+notices > 0 && isTitled(wallTitles),
		demands > 0 && isMuchOfText(demands+notices):
		return botWall
	case notices > 0 && (isBare || isMuchOfText(notices)),
		text == "" && weigh(fold(noscript), isScriptNotice) > 0:
		return scriptNotice
	}
	return noWall
}

func fold(s string) string { return strings.ReplaceAll(strings.ToLower(s), "’", "'") }

// weigh returns how many bytes of text are in sentences that match.
func weigh(text string, matches func(sentence string) bool) int {
	weight := 0
	for sentence := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(".!?\n。！？", r) }) {
		if matches(sentence) {
			weight += min(len(sentence), maxDemand)
		}
	}
	return weight
}

func isDemand(sentence string) bool { return says(sentence, wallPhrases) }

func isScriptNotice(sentence string) bool {
	return says(sentence, []string{"javascript", "enable js"}) && says(sentence, scriptVerbs)
}

// says reports whether a sentence has one of the phrases in its own voice.
func says(sentence string, phrases []string) bool {
	for _, mark := range reporting {
		sentence, _, _ = strings.Cut(sentence, mark)
	}
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(sentence, phrase) })
}

// isOneOf reports whether a title, or a part of it beside the site's name, is among titles.
func isOneOf(title string, titles []string) bool {
	for part := range strings.FieldsFuncSeq(fold(title), func(r rune) bool { return strings.ContainsRune("|-–—_·", r) }) {
		if slices.Contains(titles, strings.Trim(part, " .…!?！？。")) {
			return true
		}
	}
	return false
}
