package svg

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// maxRuleMatches bounds the work of applying style sheets.
const maxRuleMatches = 20 * maxElements

// inheritedProperties pass from an element to its children.
var inheritedProperties = []string{
	"fill", "fill-opacity", "fill-rule", "clip-rule", "color", "visibility", "paint-order",
	"stroke", "stroke-opacity", "stroke-width", "stroke-linecap", "stroke-linejoin", "stroke-miterlimit",
	"stroke-dasharray", "stroke-dashoffset", "marker", "marker-start", "marker-mid", "marker-end",
}

// unsupportedProperties change the picture in ways that are not drawn, unless they have one of harmlessValues.
var (
	unsupportedProperties = []string{
		"filter", "mask", "mask-image", "mix-blend-mode", "vector-effect", "transform-origin", "transform-box", "rotate",
		"scale", "translate", "marker", "marker-start", "marker-mid", "marker-end", "pathLength", "clip",
	}
	harmlessValues = []string{"", "none", "normal", "auto"}
)

// style holds the properties of an element, its own and those it inherits.
type style struct {
	own, inherited map[string]string
}

func (s style) child(e *element) style {
	child, shared := style{e.attributes, s.inherited}, true
	for _, name := range inheritedProperties {
		if value := e.attributes[name]; value != "" && value != "inherit" {
			if shared {
				child.inherited, shared = make(map[string]string, len(s.inherited)+1), false
				maps.Copy(child.inherited, s.inherited)
			}
			child.inherited[name] = value
		}
	}
	return child
}

// styleOf returns the style that an element has where it stands in the document.
func styleOf(e *element) style {
	if e == nil {
		return style{}
	}
	return styleOf(e.parent).child(e)
}

func (s style) get(name, fallback string) string {
	if slices.Contains(inheritedProperties, name) {
		return cmp.Or(s.inherited[name], fallback)
	}
	return cmp.Or(s.own[name], fallback)
}

// declarations parses "name: value; …".
func declarations(text string) map[string]string {
	all := map[string]string{}
	for declaration := range strings.SplitSeq(withoutComments(text), ";") {
		if name, value, ok := strings.Cut(declaration, ":"); ok {
			all[strings.ToLower(strings.TrimSpace(name))] = strings.TrimSpace(value)
		}
	}
	return all
}

func withoutComments(text string) string {
	var kept strings.Builder
	for text != "" {
		before, comment, _ := strings.Cut(text, "/*")
		kept.WriteString(before)
		_, text, _ = strings.Cut(comment, "*/")
	}
	return kept.String()
}

// rule gives declarations to the elements with one name, class or id.
type rule struct {
	selector     string
	declarations map[string]string
}

// specificity orders the selectors *, name, .class and #id.
func (r rule) specificity() int { return map[byte]int{'*': -1, '.': 1, '#': 2}[r.selector[0]] }

func parseSheet(sheet string) ([]rule, error) {
	var rules []rule
	for block := range strings.SplitSeq(withoutComments(sheet), "}") {
		selectors, body, _ := strings.Cut(block, "{")
		if selectors = strings.TrimSpace(selectors); selectors == "" || selectors == "@font-face" {
			continue
		}
		declared := declarations(body)
		for selector := range strings.SplitSeq(selectors, ",") {
			selector = strings.TrimSpace(selector)
			if selector == "" || selector[0] == '@' || selector[0] == ':' || strings.ContainsAny(selector[1:], " \t\r\n.#>+~:[*\\") {
				return nil, fmt.Errorf("it uses the selector %q", selector)
			}
			rules = append(rules, rule{selector, declared})
		}
	}
	return rules, nil
}

// cascade folds style sheets and style attributes into the attributes of all elements.
func cascade(all []*element) error {
	var rules []rule
	selected := map[string][]*element{"*": all}
	for _, e := range all {
		selectors := []string{e.name, "#" + e.attributes["id"]}
		for class := range strings.FieldsSeq(e.attributes["class"]) {
			selectors = append(selectors, "."+class)
		}
		for _, selector := range selectors {
			selected[selector] = append(selected[selector], e)
		}
		if e.name == "style" {
			sheet, err := parseSheet(string(e.text))
			if err != nil {
				return err
			}
			rules = append(rules, sheet...)
		}
	}
	slices.SortStableFunc(rules, func(a, b rule) int { return a.specificity() - b.specificity() })
	work := 0
	for _, important := range []bool{false, true} {
		for _, r := range rules {
			if work += len(selected[r.selector]) * len(r.declarations); work > maxRuleMatches {
				return errors.New("its style sheets are too large")
			}
			for _, e := range selected[r.selector] {
				e.declare(r.declarations, important)
			}
		}
		for _, e := range all {
			e.declare(declarations(e.attributes["style"]), important)
		}
	}
	return nil
}

// declare sets the properties that are marked important, or those that are not.
func (e *element) declare(declared map[string]string, important bool) {
	for name, value := range declared {
		if value, marked := strings.CutSuffix(value, "!important"); marked == important && name != "style" {
			e.attributes[name] = strings.TrimSpace(value)
		}
	}
}
