package main

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTextFromTheWebCannotSteerATerminal(t *testing.T) {
	t.Parallel()
	const hostile = "尺寸\t118 mm\n\x1b]0;title\a\u009b2J\r\u202e\x7f"
	assert.Equal(t, "尺寸\t118 mm\n�]0;title��2J���", harmless(hostile))

	encoded, err := json.Marshal(hostile)
	require.NoError(t, err)
	escaped := escapeControls(encoded)
	assert.Equal(t, string(escaped), harmless(string(escaped)))
	var decoded string
	require.NoError(t, json.Unmarshal(escaped, &decoded))
	assert.Equal(t, hostile, decoded)
}

// A line that wrapped would leave a row behind each time it was drawn.
func TestTheProgressLineFitsANarrowTerminal(t *testing.T) {
	t.Parallel()
	const counts = "running: searches 1/2, pages 4/4, images 0/3"
	const line = "ref-c26edd6284aed5b5 " + counts
	for columns, want := range map[int]string{0: line, len(line) + 1: line, len(line): counts, 11: "images 0/3", 1: ""} {
		assert.Equal(t, want, fit(line, columns), columns)
	}
}
