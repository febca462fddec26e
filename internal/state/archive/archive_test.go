package archive_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/internal/state/archive"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/tasks/evidence"
)

func TestUnfinishedAreThePlansWithoutEvidence(t *testing.T) {
	t.Parallel()
	s := store.NewDir(t.TempDir())
	for _, key := range []string{
		"requests/a", "requests/b", "requests/c", "requests/e", "requests/f", "requests/g",
		"evidence/b", "evidence/b-f1", "evidence/c-f1", "evidence/d", "evidence/e",
	} {
		require.NoError(t, s.Put(t.Context(), key, store.Object{}))
	}
	var unfinished []string
	for id, err := range archive.New(s).Unfinished(t.Context()) {
		require.NoError(t, err)
		unfinished = append(unfinished, id)
	}
	assert.Equal(t, []string{"a", "c", "f", "g"}, unfinished)
}

func TestABlobIsNeverServedUnderAnotherDigest(t *testing.T) {
	t.Parallel()
	s := store.NewDir(t.TempDir())
	a, blob := archive.New(s), document.RawBlob([]byte("a picture"))
	_, err := a.Blob(t.Context(), blob.Ref)
	assert.Equal(t, evidence.CodeNotFound, evidence.CodeOf(err))

	require.NoError(t, a.SaveBlob(t.Context(), blob, evidence.MediaTypePNG))
	data, err := a.Blob(t.Context(), blob.Ref)
	require.NoError(t, err)
	assert.Equal(t, blob.Bytes, data)

	require.NoError(t, s.Put(t.Context(), "blobs/"+blob.SHA256, store.Object{Data: []byte("another")}))
	_, err = a.Blob(t.Context(), blob.Ref)
	require.ErrorIs(t, err, archive.ErrAltered)
}
