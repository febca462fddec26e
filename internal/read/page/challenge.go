package page

import (
	"bytes"
	"slices"
	"strings"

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
	// leastProse is the shortest sentence that shows a page to have something of its own to say.
	leastProse = 36
)

type wall int

const (
	noWall wall = iota
	scriptNotice
	botWall
)

func (w wall) document() Document {
	return Document{Reason: evidence.ReasonChallenge, ScriptNotice: w == scriptNotice, Scripted: w == scriptNotice}
}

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
	if slices.ContainsFunc(wallMarkers, inMarkup) {
		return botWall
	}
	if len(text) > maxBareWallText && explainsWalls(fold(title)) {
		return noWall
	}
	found := wallInWords(title, text, slices.ContainsFunc(captchaWidgets, inMarkup))
	if found == noWall && text == "" && weigh(fold(noscript)).notices > 0 {
		return scriptNotice
	}
	return found
}

// wallInWords judges a page that has no vendor's markup by its title and its folded text.
func wallInWords(title, text string, hasWidget bool) wall {
	isBare := len(text) <= maxBareWallText
	heading, _, _ := strings.Cut(text, "\n")
	isTitled := func(titles []string) bool { return isOneOf(title, titles) || isOneOf(heading, titles) }
	isMuchOfText := func(weight int) bool { return len(text) <= maxPlainWallText && 3*weight >= len(text) }
	said := weigh(text)
	// Ordinary pages have widgets, prompts and notices too, so those count only where a page says nothing of its own.
	if said.hasProse {
		hasWidget = false
	} else {
		said.demands += said.prompts
	}
	switch {
	case isBare && (said.demands > 0 || hasWidget || isTitled(wallTitles) || isTitled(topicTitles)),
		said.demands+said.notices > 0 && isTitled(wallTitles),
		said.demands > 0 && !said.hasProse && len(text) <= maxPlainWallText && (hasWidget || isTitled(topicTitles)),
		said.demands > 0 && isMuchOfText(said.demands+said.notices+said.smallPrint):
		return botWall
	case said.notices > 0 && !said.hasProse && (isBare || isMuchOfText(said.notices)):
		return scriptNotice
	}
	return noWall
}

// explainsWalls recognises the title of an article about walls, which is a question that no wall asks.
func explainsWalls(title string) bool {
	return hasAny(title, wallTopics) && question().MatchString(title)
}

// tally holds how many bytes of a text are in each kind of sentence.
type tally struct {
	demands, prompts, notices, smallPrint int
	// hasProse says that a full sentence is about something other than the reader's visit.
	hasProse bool
}

func weigh(text string) tally {
	var t tally
	for sentence, end := range sentences(text) {
		weight, voice := min(len(sentence), maxDemand), ownVoice(sentence)
		switch {
		case hasAny(voice, wallPhrases), hasAny(voice, theVisit) && hasAny(voice, refusals):
			t.demands += weight
		case hasAny(voice, scriptNames) && hasAny(voice, scriptVerbs):
			t.notices += weight
		case len(sentence) >= leastProse && isProse(sentence, end):
			t.hasProse = true
		case hasAny(voice, prompts):
			t.prompts += weight
		case hasAny(voice, smallPrint):
			t.smallPrint += weight
		}
	}
	return t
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
