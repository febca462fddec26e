// Package golden_test fails when a rule gives other outputs and its version has not changed. Stored evidence names the
// version that made it, so a silent change would make that evidence read as tampered with.
//
// After changing a rule, raise its number in internal/rules/version unless that was done since the last release, and
//
//	go test ./test/golden -update
package golden_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
)

var update = flag.Bool("update", false, "write the outputs of rules whose version has not been released")

// outputs holds one line for each input, by the input's name.
type outputs map[string]string

// fingerprint stands for an output that is too long to show.
func fingerprint[T any](t *testing.T, output T) string {
	t.Helper()
	canonical, err := document.Canonical(output)
	require.NoError(t, err)
	return document.Digest(canonical)[:12]
}

// check compares a rule's outputs with its file. Inputs may be added at any time.
func check(t *testing.T, rule string, today, released int, got outputs) {
	t.Helper()
	file := "testdata/" + rule + ".txt"
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	want := outputs{}
	for line := range strings.Lines(string(text)) {
		name, output, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " => ")
		want[name] = output
	}
	got["(version)"] = fmt.Sprint(today)

	var lines, changes []string
	for _, name := range slices.Sorted(maps.Keys(got)) {
		lines = append(lines, name+" => "+got[name]+"\n")
		if was, known := want[name]; known && was != got[name] {
			changes = append(changes, fmt.Sprintf("%s\n\twas %s\n\tis  %s", name, was, got[name]))
		}
	}
	shown := strings.Join(changes[:min(len(changes), 10)], "\n")
	switch fresh := strings.Join(lines, ""); {
	case len(changes) > 0 && today <= released:
		t.Fatalf("%s version %d is released, and %d of its outputs have changed. Raise its version.\n%s", rule, today, len(changes), shown)
	case *update:
		require.NoError(t, os.WriteFile(file, []byte(fresh), 0o600))
	case fresh != string(text):
		t.Fatalf("%s is out of date, with %d outputs changed. If that is meant: go test ./test/golden -update\n%s", file, len(changes), shown)
	}
}
