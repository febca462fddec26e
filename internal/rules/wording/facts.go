package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/refleet/tasks/evidence"
)

// Disagreement says that facts give one model different values.
func (w Words) Disagreement(model string, facts []evidence.Fact) string {
	return fmt.Sprintf(w.pick("%s的%s说法不一：%s", "Values differ for the %[2]s of %[1]s: %[3]s"), w.model(model), w.kind(facts[0].Kind), w.sayings(facts))
}

// Disputed is the unknown that a claim leaves if its own evidence contradicts it.
func (w Words) Disputed(model string, claimed evidence.Fact, others []evidence.Fact) string {
	return fmt.Sprintf(w.pick("%s的%s有争议：%s，但 %s", "The %[2]s of %[1]s is disputed: %[3]s, but %[4]s"),
		w.model(model), w.kind(claimed.Kind), w.sayings([]evidence.Fact{claimed}), w.sayings(others))
}

func (w Words) model(name string) string {
	if name == "" {
		return w.pick("该产品", "the product")
	}
	return fmt.Sprintf(w.pick("「%s」", "“%s”"), name)
}

func (w Words) kind(kind evidence.FactKind) string {
	chinese := map[evidence.FactKind]string{evidence.FactSize: "尺寸", evidence.FactWeight: "重量", evidence.FactVolume: "容量", evidence.FactPower: "功率"}
	return w.pick(cmp.Or(chinese[kind], "参数"), string(kind))
}

// sayings lists the first few values, each with its page.
func (w Words) sayings(facts []evidence.Fact) string {
	const most = 6
	var parts []string
	for _, fact := range facts {
		value := fact.Value
		if fact.Kind == evidence.FactSize && !strings.ContainsAny(value, "×xX*") { // One side says little without its axis.
			value = fact.Label + " " + value
		}
		if part := fmt.Sprintf(w.pick("%s 为 %s", "%s says %s"), fact.Quote.PageID, value); !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	if len(parts) > most {
		parts = append(parts[:most], "…")
	}
	return strings.Join(parts, w.pick("；", "; "))
}
