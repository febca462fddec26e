package audit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/refleet/internal/rules/document"
)

// compare reports each value under field that is not the one in want. source says how want came about. It sees only
// the fields that this build knows: a record's digest guards the others.
func compare[T any](field string, stored, want T, source string, report report) {
	storedJSON, storedErr := document.Canonical(stored)
	wantJSON, wantErr := document.Canonical(want)
	if err := errors.Join(storedErr, wantErr); err != nil {
		report(cmp.Or(field, "record"), "cannot be compared: %v", err)
		return
	}
	compareJSON(field, storedJSON, wantJSON, source, report)
}

// compareJSON takes canonical values, of which one may be absent.
func compareJSON(field string, stored, want jsontext.Value, source string, report report) {
	var storedFields, wantFields map[string]jsontext.Value
	var storedEntries, wantEntries []jsontext.Value
	switch kind := stored.Kind(); {
	case bytes.Equal(stored, want):
	case kind == '{' && want.Kind() == kind && json.Unmarshal(stored, &storedFields) == nil && json.Unmarshal(want, &wantFields) == nil:
		names := maps.Clone(storedFields)
		maps.Copy(names, wantFields)
		for _, name := range slices.Sorted(maps.Keys(names)) {
			compareJSON(strings.TrimPrefix(field+"."+document.Clip(name, shownLength), "."), storedFields[name], wantFields[name], source, report)
		}
	case kind == '[' && want.Kind() == kind && json.Unmarshal(stored, &storedEntries) == nil && json.Unmarshal(want, &wantEntries) == nil:
		// After a record that one list lacks, every field of every later one would differ.
		if len(storedEntries) != len(wantEntries) && at(storedEntries, 0).Kind() == '{' {
			report(field, "has %d entries, and %s gives %d", len(storedEntries), source, len(wantEntries))
			return
		}
		for i := range max(len(storedEntries), len(wantEntries)) {
			compareJSON(fmt.Sprintf("%s[%d]", field, i), at(storedEntries, i), at(wantEntries, i), source, report)
		}
	default:
		stored, want := excerpts(string(stored), string(want))
		report(field, "is %s, and %s gives %s", stored, source, want)
	}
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
