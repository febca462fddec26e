package quantity

import (
	"slices"
	"strings"
)

// Convention is the sign that a text puts before decimals. It decides whether 1.600 and 1,250 are thousands.
type Convention uint8

// The conventions.
const (
	NoConvention Convention = iota
	DecimalPoint
	DecimalComma
	// BothConventions is that of a text whose signs disagree.
	BothConventions
)

// ConventionOf returns that of a language tag such as de-CH.
func ConventionOf(tag string) Convention {
	subtags := strings.FieldsFunc(strings.ToLower(tag), func(r rune) bool { return r == '-' || r == '_' })
	switch spoken := languageOf(tag); {
	case spoken != nil && slices.Contains(spoken.otherwise, subtags[len(subtags)-1]) && len(subtags) > 1:
		return DecimalPoint
	case spoken != nil:
		return spoken.convention
	case len(subtags) > 0 && slices.Contains(otherCommaLanguages, subtags[0]):
		return DecimalComma
	}
	return NoConvention
}

// otherCommaLanguages have a decimal comma and no word table of their own.
var otherCommaLanguages = strings.Fields("be bg ca da el et hr is lt lv nb nn no sk sl sr")

// ConventionIn returns the one that a text's own sizes, weights and prices show, as in 11,8 cm. A few strays among
// many do not count.
func ConventionIn(text string) Convention {
	const majority = 3
	var counts [BothConventions]int
	for at := 1; at+1 < len(text); at++ {
		if text[at] != '.' && text[at] != ',' || !isDigit(text[at-1]) {
			continue
		}
		places := leadingDigits(text[at+1:])
		if len(places) == 0 || len(places) == 3 && (text[at-1] != '0' || at > 1 && isDigit(text[at-2])) {
			continue
		}
		after := text[at+1+len(places):]
		after = strings.TrimLeft(after[:min(len(after), longestGluedWord)], " \u00a0")
		if unit := lookUp(strings.ToLower(leadingWord(after))); unit.kind != Other && unit.symbol != "in" || strings.HasPrefix(after, "€") {
			counts[conventionWith(text[at])]++
		}
	}
	switch points, commas := counts[DecimalPoint], counts[DecimalComma]; {
	case points+commas == 0:
		return NoConvention
	case points >= majority*commas:
		return DecimalPoint
	case commas >= majority*points:
		return DecimalComma
	}
	return BothConventions
}

func conventionWith(decimalSign byte) Convention {
	if decimalSign == ',' {
		return DecimalComma
	}
	return DecimalPoint
}

// openSign returns the sign in a number such as 1.600 or 12,500, which may group thousands or begin decimals, or 0.
func (q *Quantity) openSign() byte {
	whole := leadingDigits(q.Written)
	if whole == "" || whole[0] == '0' || len(whole) > 3 || len(q.Written) != len(whole)+4 ||
		len(leadingDigits(q.Written[len(whole)+1:])) != 3 || !strings.ContainsRune(".,", rune(q.Written[len(whole)])) {
		return 0
	}
	return q.Written[len(whole)]
}

// Settle decides the numbers of one chain that can be read two ways. Read took them as English does. declared is the
// convention of the text's language, and used returns the one of its other numbers.
func Settle(chain []Quantity, declared Convention, used func() Convention) {
	for i := range chain {
		q := &chain[i]
		sign := q.openSign()
		if sign == 0 || sign == '.' && q.Unit == "in" {
			continue
		}
		convention := q.conventionAmong(chain[max(i-maxAxes, 0):min(i+maxAxes, len(chain))])
		if convention == NoConvention {
			convention = q.weigh(declared, used())
		}
		thousands, decimals := q.Value, q.Value/1000
		if sign == '.' {
			thousands, decimals = decimal("", strings.Replace(q.Written, ".", "", 1)).value, q.Value
		}
		if q.Value < 0 {
			thousands = min(thousands, -thousands)
		}
		switch convention {
		case NoConvention:
		case BothConventions:
			q.Value, q.Or = thousands, decimals
		case conventionWith(sign):
			q.Value = decimals
		default:
			q.Value = thousands
		}
		q.Amount = q.Value * scales[q.Unit].size
	}
}

// grouping returns the convention under which q's sign groups thousands.
func (q *Quantity) grouping() Convention {
	return DecimalPoint + DecimalComma - conventionWith(q.openSign())
}

// conventionAmong returns what the other sides of q's size show: decimals of their own, or hundreds of millimetres,
// beside which nobody gives thousandths of one.
func (q *Quantity) conventionAmong(chain []Quantity) Convention {
	for i := range chain {
		side := &chain[i]
		whole := leadingDigits(side.Written)
		switch {
		case side.Unit != q.Unit || side.openSign() != 0 || side.Code != "":
		case len(whole) < len(side.Written) && strings.ContainsRune(".,", rune(side.Written[len(whole)])):
			return conventionWith(side.Written[strings.LastIndexAny(side.Written, ".,")])
		case q.Unit == "mm" && side.Value >= 100:
			return q.grouping()
		}
	}
	return NoConvention
}

// weigh returns the convention for q of a text with these signs.
func (q *Quantity) weigh(declared, used Convention) Convention {
	// Thousandths of a metre, a kilogram or a litre are common. Those of a smaller unit are not.
	small := scales[q.Unit].size <= 10
	switch {
	case declared == NoConvention && used == NoConvention && q.Unit == "mm" && q.openSign() == '.':
		return BothConventions
	case declared == NoConvention:
		return used
	case used == NoConvention || used == declared || used == BothConventions || small && declared == q.grouping():
		return declared
	case small:
		return used
	}
	return BothConventions
}
