package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/tasks/evidence"
)

func (d *demoFolder) testVerify(t *testing.T) {
	stdout, _, _ := d.run(t, "", "finalize", filepath.Join(d.dir, "demo-judgement.json"))
	for _, id := range []string{d.doc.ID, printed[evidence.Evidence](t, stdout).ID} {
		stdout, stderr, status := d.run(t, "", "verify", id)
		require.Zero(t, status, stderr)
		assert.True(t, printed[evidence.Verification](t, stdout).Verified)
	}

	require.NoError(t, os.Remove(filepath.Join(d.dir, "blobs", strings.TrimPrefix(*d.doc.Pages[0].TextBlobRef, "sha256:"))))
	stdout, stderr, status := d.run(t, "", "verify", d.doc.ID)
	assert.Equal(t, exitFailed, status)
	differences := printed[evidence.Verification](t, stdout).Differences
	require.Len(t, differences, 1)
	assert.Equal(t, "pages[0].text_blob_ref", differences[0].Field)
	assert.Contains(t, stderr, *d.doc.Pages[0].TextBlobRef)
}
