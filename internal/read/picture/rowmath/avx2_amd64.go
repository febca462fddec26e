package rowmath

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2

// The assembly checks no bounds. Its callers slice every argument to the length that it needs, and give it at least
// one whole group.

//go:noescape
func subtractAVX2(out, a, b []byte)

//go:noescape
func addAVX2(evens, odds []uint64, row []byte, weight uint16)

//go:noescape
func takeAVX2(evens, odds []uint64, out []byte)

//go:noescape
func squeezeAVX2(out, row []byte, first []int32, factors []uint64)

//go:noescape
func toRGBAVX2(out, luma, blue, red []byte, with *gains)

//go:noescape
func adlerAVX2(data []byte) (sum, weighted uint64)
