package quantity

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// The ways in which spec sheets run units, labels and joiners together. A bare m takes no label: mH, mL and mW are
// units of their own.
var (
	gluedPart = regexp.MustCompile(`^(?:([WDHLh])(mm|cm|MM)|((?i:mm|cm))((?i:[wdhlbt])|Height|Width|Depth|Length|Weight)|` +
		`(in|inch)([WDHL]))$`)
	initials = regexp.MustCompile(`^(?:LWH|LHW|WHD|WDH|DWH|HWD|HWL|BHT|BTH|HBT|LBH|ШВГ|ВШГ|ШГВ|ДШВ)$`)
)

const longestGluedWord = len("ШиринахВысотахГлубина")

// splitWord returns the pieces of a word such as mmxH or LxWxH, or nil if it is an ordinary word. after is the text
// that follows it.
func splitWord(run, after string) []string {
	if len(run) < 2 || len(run) > longestGluedWord {
		return nil
	}
	if (len(run) == 3 && strings.Contains(run, "H") || len(run) == len("ШВГ") && strings.Contains(run, "Ш")) && initials.MatchString(run) {
		return strings.Split(run, "")
	}
	if !mayBeGlued(run) || lookUp(strings.ToLower(run)).class != 0 || strings.HasPrefix(after, "2O") || strings.HasPrefix(after, "₂") {
		return nil
	}
	var pieces []string
	for rest := run; rest != ""; {
		end := strings.IndexAny(rest, crosses)
		if end < 0 {
			end = len(rest)
		}
		if end > 0 || len(pieces) > 0 {
			parts := gluedParts(rest[:end], len(pieces) > 0 || utf8.RuneCountInString(rest[end:]) > 1)
			if parts == nil {
				return nil
			}
			pieces = append(pieces, parts...)
		}
		if rest = rest[end:]; rest != "" {
			_, size := utf8.DecodeRuneInString(rest)
			pieces, rest = append(pieces, rest[:size]), rest[size:]
		}
	}
	// XL and MX are words, unless a number goes on from them.
	if len(run) == 2 && run == strings.ToUpper(run) && leadingDigits(after) == "" {
		return nil
	}
	return pieces
}

// crosses are the letters that serve as a multiplication sign, in Latin and Cyrillic.
const crosses = "xXхХ"

// gluedParts returns the unit and the label that stand between crosses, or nil. It takes company to make an initial one.
func gluedParts(text string, inCompany bool) []string {
	if known := lookUp(strings.ToLower(text)); known.is(label|length) || known.is(initial) && inCompany {
		return []string{text}
	}
	var parts []string
	for i, group := range gluedPart.FindStringSubmatch(text) {
		if i > 0 && group != "" {
			parts = append(parts, group)
		}
	}
	return parts
}

// mayBeGlued spares most words the regular expression.
func mayBeGlued(run string) bool {
	for _, r := range run {
		if r == 'x' || r == 'X' || r == 'х' || r == 'Х' {
			return true
		}
	}
	if len(run) < 3 {
		return false
	}
	metric := func(unit string) bool {
		return len(unit) == 2 && unit[1]|0x20 == 'm' && (unit[0]|0x20 == 'm' || unit[0]|0x20 == 'c')
	}
	return metric(run[:2]) || metric(run[1:]) || strings.HasPrefix(run, "in") && run[len(run)-1] <= 'Z'
}

// splitCompound returns the pieces of a word such as Sitzhöhe or Verpackungsmaße, or nil. lower is its token's text.
func splitCompound(run, lower string) []string {
	if len(run) < len("zitmaat") || len(lower) != len(run) {
		return nil
	}
	for _, ending := range lexicon().endings[lower[len(lower)-1]] {
		if stem, ends := strings.CutSuffix(lower, ending); ends && len(stem) >= len("zit") && lookUp(lower).class == 0 {
			return []string{run[:len(stem)], run[len(stem):]}
		}
	}
	return nil
}
