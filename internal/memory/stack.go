package memory

import "runtime"

// GrowStack gives a new goroutine, while its stack is still empty, the room that a call to Redis or the store needs. Left
// to itself the runtime would double the stack several times, each time adjusting every frame on it.
//
//go:noinline
func GrowStack() {
	if never { // The room is made on entry. Using it would only push other things out of the processor's cache.
		var frame [24 << 10]byte
		runtime.KeepAlive(&frame)
	}
}

var never bool
