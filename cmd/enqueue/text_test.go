package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
)

func (d *demoFolder) testText(t *testing.T) {
	text, stderr, status := d.run(t, "", "text", d.doc.ID, "p1")
	require.Zero(t, status, stderr)
	assert.Equal(t, *d.doc.Pages[0].TextSHA256, document.Digest([]byte(text)), "the text is printed exactly")

	found, stderr, status := d.run(t, "", "text", d.doc.ID, "p1", "--find", "MM")
	require.Zero(t, status, stderr)
	quote, _, _ := strings.Cut(found, "\n")
	assert.Less(t, len(quote), len(text))
	judgement := fmt.Sprintf(`{"evidence_id": %q, "specs": [{"title": "Unit", "value": "mm", "quote": {"page_id": "p1", "text": %q}}]}`, d.doc.ID, quote)
	_, stderr, status = d.run(t, judgement, "finalize")
	assert.Zero(t, status, stderr)

	found, stderr, status = d.run(t, "", "text", d.doc.ID, "p1", "--find", "zeppelin")
	assert.Zero(t, status)
	assert.Empty(t, found)
	assert.Contains(t, stderr, "none of these words")

	found, stderr, status = d.run(t, "", "text", d.doc.ID, "--find", "weight")
	assert.Zero(t, status, stderr)
	assert.Regexp(t, `(?s)# p1 Specifications\n.*Weight\t860 g\n`, found)
	_, _, status = d.run(t, "", "text", d.doc.ID)
	assert.NotZero(t, status)

	listed, stderr, status := d.run(t, "", "facts", d.doc.ID)
	assert.Zero(t, status, stderr)
	assert.Contains(t, listed, "104 × 104 × 172 mm")

	links, stderr, status := d.run(t, "", "links", d.doc.ID, "p1")
	assert.Zero(t, status, stderr)
	assert.Contains(t, links, `{"links":[`)

	_, _, status = d.run(t, "", "text", d.doc.ID, "p1", "--find", "")
	assert.Equal(t, exitInvalid, status)
	_, _, status = d.run(t, "", "text", d.doc.ID, "p99")
	assert.Equal(t, exitFailed, status)
}
