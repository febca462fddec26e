package fetch

import (
	"context"

	"example.com/refleet/internal/memory"
)

// largestKept is the largest buffer that a slot keeps for its next body.
const largestKept = 4 << 20

// slots bounds how many decompressed bodies exist at once. Each free slot is a workspace.
type slots chan *workspace

func newSlots(count int) slots {
	s := make(slots, count)
	for range count {
		s <- new(workspace)
	}
	return s
}

// withBody waits for a slot, and lends use the decompressed body with what came of decompressing it. With an error,
// the bytes are what there is of its beginning, up to maxBody.
func (s slots) withBody(ctx context.Context, body *wireBody, use func(data []byte, err error) error) error {
	select {
	case w := <-s:
		defer s.free(w)
		return use(w.decompress(body))
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s slots) free(w *workspace) {
	if w.out.Cap() > largestKept {
		w = new(workspace)
	}
	s <- w
}

// The room in memory that is taken for a body of a given size, and for what is made of it.
func pageRoom(size int) int64  { return 8 * int64(size) } // Its text may be three times its size, and is stored as a copy.
func imageRoom(size int) int64 { return int64(size) }
func pdfRoom(int) int64        { return 3 * maxBody }

// withRoom is withBody for a use whose result outlasts the slot. The room is added to ctx's scope. If it must be waited
// for, that is done outside the slot, holding only the body as it was sent.
func (s slots) withRoom(ctx context.Context, body *wireBody, room func(size int) int64, use func(data []byte, err error) error) error {
	var lacking int64
	err := s.withBody(ctx, body, func(data []byte, err error) error {
		if !memory.Try(ctx, room(len(data))) {
			lacking = room(len(data))
			return nil
		}
		return use(data, err)
	})
	if lacking == 0 {
		return err
	}
	if err := memory.Take(ctx, lacking); err != nil {
		return err
	}
	return s.withBody(ctx, body, use)
}
