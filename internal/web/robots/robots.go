// Package robots reads a robots.txt by RFC 9309. It uses no network.
package robots

import (
	"bytes"
	"cmp"
	"net/url"
	"slices"
	"strings"
)

// Path is where an origin keeps its rules.
const Path = "/robots.txt"

// MaxSize is how much of a file is read. The RFC asks for at least 500 KiB.
const MaxSize = 512 << 10

// Rules are what one file says to one crawler. The zero value allows everything.
type Rules struct {
	// rules has the longest first, and Allow before Disallow, so the first that matches decides.
	rules []rule
}

type rule struct {
	allow bool
	// pattern is in normal form. Its * and its final $ are the only ones that are not escaped.
	pattern string
}

// Parse returns the rules of the groups that name the crawler's product token or, if none does, of those for "*".
// Lines that it does not understand are passed over.
func Parse(file []byte, token string) Rules {
	if len(file) > MaxSize { // half a rule would say something else
		file = file[:bytes.LastIndexAny(file[:MaxSize+1], "\r\n")+1]
	}
	var own, general []rule
	var named, forUs, forAll, inRules bool
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(string(file), "\ufeff"), func(r rune) bool { return r == '\r' || r == '\n' }) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, ":")
		value = strings.TrimSpace(value)
		switch key = strings.ToLower(strings.TrimSpace(key)); key {
		case "user-agent":
			if inRules {
				forUs, forAll, inRules = false, false, false
			}
			forUs = forUs || strings.EqualFold(productToken(value), token)
			forAll = forAll || value == "*"
			named = named || forUs
		case "allow", "disallow":
			inRules = true
			if value == "" {
				continue
			}
			if forUs {
				own = append(own, rule{key == "allow", normalPattern(value)})
			} else if forAll {
				general = append(general, rule{key == "allow", normalPattern(value)})
			}
		}
	}
	if !named {
		own = general
	}
	slices.SortFunc(own, func(a, b rule) int { return cmp.Compare(b.rank(), a.rank()) })
	return Rules{own}
}

func (r rule) rank() int {
	if r.allow {
		return 2*len(r.pattern) + 1
	}
	return 2 * len(r.pattern)
}

// productToken drops what may follow a name, as in "Refleet/1.0".
func productToken(agent string) string {
	return agent[:len(agent)-len(strings.TrimLeft(agent, letters+"_-"))]
}

// Allows reports whether u, which is on the file's origin, may be fetched.
func (r Rules) Allows(u *url.URL) bool {
	target := normal(u.RequestURI())
	for _, rule := range r.rules {
		if matches(rule.pattern, target) {
			return rule.allow || target == Path
		}
	}
	return true
}

// Size returns about how many bytes the rules take.
func (r Rules) Size() int {
	const perRule = 32
	size := 0
	for _, rule := range r.rules {
		size += perRule + len(rule.pattern)
	}
	return size
}

// matches places each part between stars as early as it can, which leaves the most room for the rest.
func matches(pattern, target string) bool {
	pattern, anchored := strings.CutSuffix(pattern, "$")
	part, pattern, starred := strings.Cut(pattern, "*")
	target, found := strings.CutPrefix(target, part)
	for found && starred {
		if part, pattern, starred = strings.Cut(pattern, "*"); anchored && !starred {
			return strings.HasSuffix(target, part)
		}
		_, target, found = strings.Cut(target, part)
	}
	return found && (!anchored || target == "")
}
