package audit

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/tasks/evidence"
)

// compare notes each value of a stored document that is not the one in want. source says how want came about.
func (a *auditor) compare(stored jsontext.Value, want *evidence.Evidence, source string) {
	wanted, err := document.Canonical(want)
	if !a.usable("record", err) {
		return
	}
	stored = stored.Clone()
	if err := stored.Canonicalize(); err != nil {
		a.differs("record", "holds no document: %v", err)
		return
	}
	a.compareAt("", stored, wanted, source)
}

// compareAt takes canonical values, of which one may be absent.
func (a *auditor) compareAt(field string, stored, want jsontext.Value, source string) {
	var storedFields, wantFields map[string]jsontext.Value
	var storedEntries, wantEntries []jsontext.Value
	switch kind := stored.Kind(); {
	case bytes.Equal(stored, want):
	case kind == '{' && want.Kind() == kind && json.Unmarshal(stored, &storedFields) == nil && json.Unmarshal(want, &wantFields) == nil:
		names := maps.Clone(storedFields)
		maps.Copy(names, wantFields)
		for _, name := range slices.Sorted(maps.Keys(names)) {
			a.compareAt(strings.TrimPrefix(field+"."+document.Clip(name, shownLength), "."), storedFields[name], wantFields[name], source)
		}
	case kind == '[' && want.Kind() == kind && json.Unmarshal(stored, &storedEntries) == nil && json.Unmarshal(want, &wantEntries) == nil:
		for i := range max(len(storedEntries), len(wantEntries)) {
			a.compareAt(fmt.Sprintf("%s[%d]", field, i), entry(storedEntries, i), entry(wantEntries, i), source)
		}
	case field == "":
		a.differs("record", "holds no document")
	default:
		stored, want := excerpts(string(stored), string(want))
		a.differs(field, "is %s, and %s gives %s", stored, source, want)
	}
}

func entry(entries []jsontext.Value, i int) jsontext.Value {
	if i < len(entries) {
		return entries[i]
	}
	return nil
}

// shownLength is how many characters of a value a message shows. A blob's ref fits.
const shownLength = 80

// excerpts shortens two values, to a part in which they differ.
func excerpts(stored, want string) (string, string) {
	a, b := []rune(stored), []rune(want)
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	shorten := func(value []rune, absent string) string {
		if len(value) == 0 {
			return absent
		}
		text := string(value)
		if same >= shownLength {
			text = "…" + string(value[same-shownLength/2:])
		}
		if short := document.Clip(text, shownLength); short != text {
			return short + "…"
		}
		return text
	}
	return shorten(a, "missing"), shorten(b, "nothing there")
}
