package store

import "example.com/refleet/internal/memory"

// roomFor returns the room in memory that reading an object takes in the caller's scope. It covers what is made of the
// bytes too: a text is decoded and folded, and a picture goes into a page in base64. Records are small, and a walk over
// many holds few, so small objects take none.
func roomFor(size int64) int64 {
	const copies = 6
	if size <= memory.Small {
		return 0
	}
	return copies * size
}
