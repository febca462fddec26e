package page

import (
	"slices"
	"strings"
)

// maxGateText is the most text that a login, consent or country page has. Lists of countries and of partners are long.
const maxGateText = 10_000

// gate is a kind of page that stands before the one that was asked for.
type gate struct {
	// titles are its whole titles and headings, and demands what it asks of its reader. words are in most of its lines.
	titles, demands, words *phrases
	// addresses are the hosts and the parts of paths that a site sends its reader to for it.
	addresses []string
}

// isGate recognises a login, consent or country page. A banner or a box on a page with something of its own makes none.
func (v *view) isGate() bool {
	if v.length == 0 || v.length > maxGateText || v.hasDeclaration {
		return false
	}
	return slices.ContainsFunc(gates, func(g gate) bool { return v.shows(g) }) && !measurement().MatchString(v.own())
}

func (v *view) shows(g gate) bool {
	isTitled, isHeaded, isSent := slices.ContainsFunc(v.titleParts, g.isNamed), g.isNamed(v.heading), v.wasSentTo(g.addresses)
	hasOwnHeading := v.hasSubject && !isHeaded
	if !isTitled && !isSent && (hasOwnHeading || !isHeaded && v.length > maxWallText) {
		return false
	}
	said := g.weigh(v.text())
	switch {
	case isSent:
		return isTitled || isHeaded || said.lines > 0
	case isTitled:
		return !hasOwnHeading || said.prose == 0 || v.hasPassword
	case isHeaded && v.hasSubject:
		return 3*said.prose < len(v.text())
	}
	return said.prose == 0 && v.isMostly(said, isHeaded) && !v.describesTitle(g)
}

// isMostly reports whether a gate's sentences make up a page that does not name itself as one.
func (v *view) isMostly(said gateTally, isHeaded bool) bool {
	return isHeaded && 2*said.bytes >= v.unlinked || 3*said.bytes >= 2*len(v.text()) && (said.isDemanded || said.lines > 1 && v.hasPassword)
}

func (g gate) isNamed(title string) bool {
	title = strings.Trim(title, " .:!…！。：")
	return len(title) <= maxVerdictTitle && (g.titles.are(title) || g.demands.in(title))
}

// gateTally holds how much of a text is in a gate's sentences, and how many bytes are prose about something else.
type gateTally struct {
	bytes, lines, prose int
	isDemanded          bool
}

func (g gate) weigh(text string) gateTally {
	var t gateTally
	for sentence, end := range sentences(text) {
		switch demands := g.demands.in(sentence); {
		case demands, g.words.in(sentence):
			t.bytes, t.lines, t.isDemanded = t.bytes+len(sentence), t.lines+1, t.isDemanded || demands
		case isProse(sentence, end):
			t.prose += len(sentence)
		}
	}
	return t
}

// describesTitle reports whether a line that is not the gate's says something of what the title names, however little.
func (v *view) describesTitle(g gate) bool {
	name := v.titleParts[0]
	return name != "" && slices.ContainsFunc(strings.Split(v.own(), "\n"), func(line string) bool {
		return len(line) > len(name) && strings.Contains(line, name) && !g.words.in(line) && !g.demands.in(line)
	})
}

// wasSentTo reports whether redirects led to an address with one of the names, as its host's first or as a part of its path.
func (v *view) wasSentTo(names []string) bool {
	if v.asked == nil || v.asked.Host == v.url.Host && v.asked.Path == v.url.Path {
		return false
	}
	host, _, _ := strings.Cut(v.url.Hostname(), ".")
	parts := append(strings.Split(strings.ToLower(v.url.Path), "/"), fileName(v.url), host)
	return slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(names, part) })
}
