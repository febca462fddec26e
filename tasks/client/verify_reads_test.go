package client_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/state/audit"
	"example.com/refleet/internal/state/store"
	"example.com/refleet/internal/testkit/fakeweb"
	"example.com/refleet/internal/testkit/fleet"
)

// blobReads counts the reads of each blob, by its ref.
type blobReads struct {
	store.Store
	mu     sync.Mutex
	counts map[string]int
}

func (r *blobReads) Get(ctx context.Context, key string) ([]byte, error) {
	if digest, isBlob := strings.CutPrefix(key, "blobs/"); isBlob {
		r.mu.Lock()
		r.counts["sha256:"+digest]++
		r.mu.Unlock()
	}
	return r.Store.Get(ctx, key)
}

func TestVerifyReadsEachBlobOfAPlanOnce(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	s.giveShape(t, 0, `{"headings":[0,1,1]}`)
	judgement := s.judgement()
	judgement.Specs = nil // Its page is then read only to see whether it disputes a claim.
	final, err := s.Finalize(t.Context(), judgement)
	require.NoError(t, err)
	once := map[string]int{}
	for _, ref := range final.BlobRefs() {
		once[ref] = 1
	}
	for _, id := range []string{s.doc.ID, final.ID} {
		reads := &blobReads{Store: s.store, counts: map[string]int{}}
		verification, err := audit.Verify(t.Context(), reads, id)
		require.NoError(t, err)
		assert.Empty(t, verification.Differences)
		assert.Equal(t, once, reads.counts, id)
	}
}

func TestVerifyHoldsNoMorePagesThanOnePlanMayHave(t *testing.T) {
	t.Parallel()
	f := fleet.Embedded(t)
	c, extends := working(t, f), ""
	for n, step := range []struct{ pages, reads int }{{5, 1}, {5, 1}, {2, 1}, {1, 2}} {
		request := fleet.Request("a speaker")
		request.Plan.Extends, request.Plan.MaxPages = extends, &step.pages
		for i := range step.pages {
			name := fmt.Sprint(n, "-", i)
			request.Links = append(request.Links, f.Web.Page("/"+name, "<h1>Speaker "+name+"</h1><h2>Size</h2><p>"+fakeweb.Size))
		}
		doc := research(t, c, request)
		reads := &blobReads{Store: store.NewDir(f.Env["REFLEET_DATA_DIR"]), counts: map[string]int{}}
		verification, err := audit.Verify(t.Context(), reads, doc.ID)
		require.NoError(t, err)
		assert.True(t, verification.Verified)
		assert.Equal(t, step.reads, reads.counts[*doc.Pages[0].TextBlobRef], "%d pages", len(doc.Pages))
		extends = doc.ID
	}
}
