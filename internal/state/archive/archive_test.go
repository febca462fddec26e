package archive_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/memory"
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

func TestAPageIsNotLostBecauseItsReaderGaveUpWaitingForMemory(t *testing.T) {
	t.Parallel()
	a := archive.New(store.NewDir(t.TempDir()))
	blob, err := document.TextBlob(strings.Repeat("a", memory.Small))
	require.NoError(t, err)
	require.NoError(t, a.SaveBlob(t.Context(), blob, store.JSON))
	ctx, giveUp := context.WithCancel(memory.Under(t.Context(), memory.NewBudget(memory.Small)))
	giveUp()
	other, release := memory.Open(ctx)
	defer release()
	require.True(t, memory.Try(other, memory.MaxWork))

	ctx, closeScope := memory.Open(ctx)
	defer closeScope()
	_, err = archive.Pages(ctx, a, []evidence.Page{{ID: "p1", TextBlobRef: &blob.Ref}})
	assert.ErrorIs(t, err, context.Canceled)
	assert.NotErrorIs(t, err, archive.ErrTextLost)
}
