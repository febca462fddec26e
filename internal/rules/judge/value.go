package judge

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/refleet/internal/rules/quantity"
	"example.com/refleet/internal/rules/sheet"
	"example.com/refleet/tasks/evidence"
)

// valueClaim is a spec's value. It holds if the quote has each of its numbers and each of its words, all of one model.
type valueClaim struct {
	field string
	spec  evidence.Spec
	// readings holds the value's numbers, and then those of its other reading if it has one.
	readings [][]quantity.Quantity
	wording  wordClaim
	// ofProduct is set by a title such as "Net weight", which no package's figure proves.
	ofProduct bool
	// name is the subject's.
	name sheet.Name
}

// spacedGroup is the space of 1 200, which a page's no-break space is likely to come back as.
var spacedGroup = regexp.MustCompile(`(\d) (\d{3})`)

func newValueClaim(field string, spec evidence.Spec) *valueClaim {
	// A line break in a value ends no row: it may not part a number from its unit.
	value := strings.Join(strings.FieldsFunc(spec.Value, quantity.IsLineBreak), " ")
	v := &valueClaim{field: field, spec: spec, name: sheet.NameOf(spec.Subject)}
	title := quantity.ReadPhrase(spec.Title, "")
	v.ofProduct = title.Whole && title.Thing == quantity.NoThing && title.Unknown == 0
	for _, text := range slices.Compact([]string{value, spacedGroup.ReplaceAllString(value, "$1\u00a0$2")}) {
		v.readings = append(v.readings, quantity.Read(text, ""))
	}
	if title.NamesAxis() && !listsAxes(spec.Title, &title) {
		for _, numbers := range v.readings {
			for chain := range quantity.Chains(numbers) {
				title.LendAxes(chain)
			}
		}
	}
	v.wording = newWordClaim(value, v.readings[0])
	return v
}

// listsAxes reports whether a title names several axes in no order, as "Width and height" does.
func listsAxes(title string, read *quantity.Phrase) bool {
	named := 0
	for _, word := range quantity.Words(title) {
		if word.Axis && !word.Joined {
			named++
		}
	}
	return len(read.Axes) == 1 && named > 1
}

func (v *valueClaim) check(page *Page, place sheet.Span) finding {
	if v.spec.Value == "" {
		return finding{place: place}
	}
	best := v.checkReading(page, place, v.readings[0])
	if best.faults > 0 && len(v.readings) > 1 {
		if other := v.checkReading(page, place, v.readings[1]); other.faults == 0 {
			return other
		}
	}
	return best
}

// checkReading tries the models of the figures that show the first numbers, and keeps the one that fares best.
func (v *valueClaim) checkReading(page *Page, place sheet.Span, numbers []quantity.Quantity) finding {
	const mostModels = 32
	options, models := make([][]figure, len(numbers)), []sheet.Model{}
	for fig := range page.figures(place) {
		for i := range numbers {
			if claimed := &numbers[i]; fig.Shows(claimed) && place.Holds(fig.NumberAt) && (!claimed.HasKnownUnit() || place.Holds(fig.Whole())) {
				if options[i] = append(options[i], fig); len(models) < mostModels && !slices.Contains(models, fig.in.Model()) {
					models = append(models, fig.in.Model())
				}
			}
		}
	}
	// The zero model agrees with all, so it is tried only where there is no other.
	if models = slices.DeleteFunc(models, func(m sheet.Model) bool { return m == sheet.Model{} }); len(models) == 0 {
		models = append(models, sheet.Model{})
	}
	var best finding
	for i, model := range models {
		f, faults := finding{place: place, figures: make([]figure, len(numbers))}, make([]fault, len(numbers))
		for n := range numbers {
			f.figures[n], faults[n] = v.choose(page, &numbers[n], options[n], model)
			f.figures[n].claimed = &numbers[n]
			f.faults += int(faults[n])
		}
		var unsaid string
		if f.faults == 0 {
			if unsaid = v.wording.check(page, place, model, v.name); unsaid != "" {
				f.faults, f.onlyWords = 1, true
			}
		}
		figures := slices.Clone(f.figures)
		f.explain = func() []evidence.Failure { return v.explain(page, place, numbers, figures, faults, unsaid) }
		if f.figures = slices.DeleteFunc(f.figures, func(fig figure) bool { return fig.Quantity == nil }); i == 0 || f.faults < best.faults {
			best = f
		}
	}
	return best
}

// choose returns the figure that best shows a claimed number for a model.
func (v *valueClaim) choose(page *Page, claimed *quantity.Quantity, options []figure, model sheet.Model) (best figure, least fault) {
	least = absent
	for _, fig := range options {
		found := proven
		switch fig.owner = page.Sheet.Owner(fig.in, v.name); {
		case v.spec.Subject != "" && (fig.owner.Picked != "" || fig.owner.Subject != "" && fig.in.Model() != sheet.Model{} && !v.name.Mentions(fig.owner.Subject)):
			found = otherOwner
		case v.isPackages(fig):
			found = otherOwner
		case fig.IsLength() && (claimed.IsLength() || claimed.Unit == "") && !fig.in.Size.Axes.AllowsCalling(fig.Axis, claimed.Axis):
			found = otherAxis
		case !fig.in.Model().Agrees(model):
			found = otherSize
		}
		if found < least {
			if best, least = fig, found; found == proven {
				break
			}
		}
	}
	return best, least
}

func (v *valueClaim) isPackages(fig figure) bool {
	return v.ofProduct && fig.owner.Of == evidence.OfPackage
}

func (v *valueClaim) explain(page *Page, place sheet.Span, numbers []quantity.Quantity, figures []figure, faults []fault, unsaid string) []evidence.Failure {
	failure := evidence.Failure{Field: v.field, Message: unsaid}
	var missing []string
	for i := range numbers {
		if faults[i] == absent {
			missing = append(missing, numbers[i].String())
		}
	}
	if len(missing) > 0 {
		failure.Message = "the quote does not show " + listed(missing) + "; " + page.holdings(place, "numbers", func(*quantity.Quantity) bool { return true })
	}
	i := slices.IndexFunc(faults, func(f fault) bool { return f != proven })
	if i < 0 || len(missing) > 0 {
		return []evidence.Failure{failure}
	}
	switch claimed, fig := &numbers[i], figures[i]; {
	case v.isPackages(fig):
		failure.Message = fmt.Sprintf("%s is the package's%s, and the title gives it as the product's", claimed, page.labelled(fig))
		if fig.owner.Rival != nil {
			page.offer(&failure, "the product's is", fig.owner.Rival)
		}
	case faults[i] == otherOwner:
		failure.Message = fmt.Sprintf("%s is %s's%s, and the subject is %s", claimed, quoted(fig.owner.Subject), page.labelled(fig),
			quoted(cmp.Or(fig.owner.Picked, v.spec.Subject)))
		if fig.owner.Rival != nil {
			page.offer(&failure, "that one has", fig.owner.Rival)
		}
	case faults[i] == otherAxis:
		failure.Message = fmt.Sprintf("%s is not the %s, as the value or the title has it: %s", claimed, claimed.Axis, page.otherwiseLabelled(fig))
		page.offer(&failure, "the size is", fig.in)
	default:
		failure.Message = fmt.Sprintf("%s%s is of another model than the value's other numbers; give each model a spec of its own", claimed, page.labelled(fig))
	}
	return []evidence.Failure{failure}
}
