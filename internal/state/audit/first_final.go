package audit

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"example.com/refleet/tasks/evidence"
)

// firstTolerance is the tolerance of every ratio check in format 1.
const firstTolerance = 0.1

// firstFinal checks that the verdicts of a final of format 1, which has no digest, go with its photo and its claims.
// Of a sentence it checks the figures and the agent's own words.
func (a *auditor) firstFinal(doc, collected *evidence.Evidence, judgement *evidence.Judgement) {
	identity, unknowns := evidence.OrZero(doc.Identity), doc.Unknowns[min(len(collected.Unknowns), len(doc.Unknowns)):]
	var chosen evidence.CheckedCandidate
	for i, candidate := range identity.Candidates {
		isChosen := candidate.ItemID == evidence.OrZero(identity.ChosenItemID)
		if isChosen {
			chosen = candidate
		}
		a.firstCandidate(fmt.Sprintf("identity.candidates[%d]", i), candidate, doc.UserImage)
		a.firstVerdict(doc, collected, candidate, isChosen)
	}
	for _, similar := range judgement.Similar {
		field, item := itemOf(doc, similar.ItemID)
		words := []string{similar.Why, similar.NotCopied}
		if similar.Decision == evidence.Borrow {
			words = append(words, similar.Borrowed)
		}
		a.says(field+".verdict.basis", evidence.OrZero(item.Verdict).Basis, words...)
	}
	for _, exclusion := range judgement.Excluded {
		field, item := itemOf(doc, exclusion.ItemID)
		a.says(field+".verdict.basis", evidence.OrZero(item.Verdict).Basis, exclusion.Reason)
	}

	status := chosen.RatioCheck.Status
	rival := slices.ContainsFunc(identity.Candidates, func(other evidence.CheckedCandidate) bool {
		return other.RatioCheck.Status == evidence.RatioConsistent && other.Name != chosen.Name
	})
	if (status == evidence.RatioMismatch || status != evidence.RatioConsistent && rival) != (identity.Conflict != nil) {
		a.differs("identity.conflict", "does not go with the ratio checks")
	} else if status == evidence.RatioMismatch {
		a.says("identity.conflict", *identity.Conflict, figuresOf(chosen.RatioCheck)[:2]...)
	}
	lacking := identity.UnidentifiedReason + string(chosen.RatioCheck.Reason)
	if len(unknowns) != min(len(lacking), 1) || !strings.Contains(at(unknowns, 0), lacking) {
		a.differs("unknowns", "do not go with the identity")
	}
}

func (a *auditor) firstCandidate(field string, candidate evidence.CheckedCandidate, photo *evidence.Photo) {
	want, measurement := candidate, evidence.OrZero(photo).Measurement
	switch check := &want.RatioCheck; {
	case candidate.DimensionsMM == nil:
		*check = evidence.RatioCheck{Status: evidence.RatioUnknown, Reason: evidence.NoDimensions}
	case measurement.Status != evidence.Measured:
		*check = evidence.RatioCheck{Status: evidence.RatioUnknown, Reason: evidence.NoMeasurement}
	case check.Status == evidence.RatioUnknown:
		a.differs(field+".ratio_check.status", "is unknown, though there is a size and a measured photo")
	default:
		check.Reason, check.Measured, check.Tolerance = "", &measurement.AspectHOverW, firstTolerance
	}
	caseless := func(text string) string {
		return strings.ToLower(strings.ToUpper(strings.TrimSpace(folding{norm.NFKC, spaceOrItself}.add("", text))))
	}
	want.NameInQuote = strings.Contains(caseless(candidate.Quote.Text), caseless(candidate.Name))
	compare(field, candidate, want, "the photo with the claim", a.differs)
}

func (a *auditor) firstVerdict(doc, collected *evidence.Evidence, candidate evidence.CheckedCandidate, chosen bool) {
	field, item := itemOf(doc, candidate.ItemID)
	_, want := itemOf(collected, candidate.ItemID)
	if candidate.NameInQuote {
		want.Title = candidate.Name
	}
	switch basis := evidence.OrZero(item.Verdict).Basis; {
	case candidate.RatioCheck.Status == evidence.RatioMismatch:
		want.Verdict = &evidence.Verdict{Code: evidence.VerdictRatioMismatch, Basis: basis}
		a.says(field+".verdict.basis", basis, figuresOf(candidate.RatioCheck)...)
	case chosen:
		want.Verdict = &evidence.Verdict{Code: evidence.VerdictClosest, Basis: basis}
		a.says(field+".verdict.basis", basis, append(figuresOf(candidate.RatioCheck), want.Title)...)
	}
	compare(field, item, want, "its candidate", a.differs)
}

var figure = regexp.MustCompile(`[0-9]+(\.[0-9]+)?`)

// says checks that a sentence has each of the parts, and no figure that they lack.
func (a *auditor) says(field, sentence string, parts ...string) {
	given := figure.FindAllString(strings.Join(parts, " "), -1)
	foreign := slices.ContainsFunc(figure.FindAllString(sentence, -1), func(number string) bool { return !slices.Contains(given, number) })
	if foreign || !containsAll(sentence, parts...) {
		a.differs(field, "does not have the words and figures of the claim that it is about")
	}
}

// figuresOf returns what a sentence shows of a ratio check.
func figuresOf(check evidence.RatioCheck) []string {
	if check.Status == evidence.RatioUnknown {
		return []string{string(check.Reason)}
	}
	decimal := func(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
	permille := math.Round(math.Round(evidence.OrZero(check.RelativeError)*1e4) / 10)
	return []string{decimal(evidence.OrZero(check.Measured)), decimal(evidence.OrZero(check.Spec)), decimal(permille/10) + "%"}
}

// itemOf returns an item with its field.
func itemOf(doc *evidence.Evidence, id string) (string, evidence.Item) {
	i := slices.IndexFunc(doc.Items, func(item evidence.Item) bool { return item.ID == id })
	if i < 0 {
		return "items", evidence.Item{}
	}
	return fmt.Sprintf("items[%d]", i), doc.Items[i]
}
