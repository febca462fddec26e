// Package wording holds the fixed sentences of evidence, in Chinese and English. Hosts show them as they are.
package wording

import "example.com/refleet/tasks/evidence"

// Words speaks one language.
type Words struct{ english bool }

// For returns the wording of a locale. Chinese is the default.
func For(locale evidence.Locale) Words { return Words{english: locale == evidence.English} }

func (w Words) pick(chinese, english string) string {
	if w.english {
		return english
	}
	return chinese
}
