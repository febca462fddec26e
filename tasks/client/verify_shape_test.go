package client_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

// giveShape makes the first page of the shelf's evidence name a blob with the given packed shape for the page at index.
func (s *shelf) giveShape(t *testing.T, index int, packed string) document.Blob {
	t.Helper()
	var shapes document.Shapes
	shapes.Add(&s.doc.Pages[index], []byte(packed))
	blob, err := shapes.Blob()
	require.NoError(t, err)
	require.NoError(t, s.archive.SaveBlob(t.Context(), blob, store.JSON))
	s.doc.Pages[0].ShapeBlobRef = blob.Ref
	require.True(t, s.rewrite(t, s.doc.ID, true, func(record *archive.Record) {
		record.Evidence, err = document.MarshalEvidence(s.doc)
		record.Format = record.Newest()
	}))
	require.NoError(t, err)
	return blob
}

func TestVerifyChecksAPagesShape(t *testing.T) {
	t.Parallel()
	const field, sound = "pages[0].shape_blob_ref", `{"headings":[0,1,1]}`
	s := newShelf(t)
	s.giveShape(t, 0, `{"headings":[0,99999,1]}`)
	assert.Equal(t, field, s.differences(t, s.doc.ID), "it does not fit")
	s.giveShape(t, 1, sound)
	assert.Equal(t, field, s.differences(t, s.doc.ID), "it is another page's")

	key := "blobs/" + strings.TrimPrefix(s.giveShape(t, 0, sound).Ref, "sha256:")
	assert.Empty(t, s.differences(t, s.doc.ID))
	s.alter(t, key, "[0,1,1]", "[0,1,2]")
	assert.Equal(t, field, s.differences(t, s.doc.ID), "it was altered")
	s.remove(t, key)
	assert.Equal(t, field, s.differences(t, s.doc.ID), "it is missing")
	_, err := s.Finalize(t.Context(), s.judgement())
	assert.Equal(t, evidence.CodeHost, evidence.CodeOf(err), "no quote is judged without its page's shape")
}
