//go:build !amd64

package rowmath

const hasAVX2 = false

// These are never called: without AVX2, the loops in Go take the whole row.

func subtractAVX2(_, _, _ []byte)                    {}
func addAVX2(_, _ []uint64, _ []byte, _ uint16)      {}
func takeAVX2(_, _ []uint64, _ []byte)               {}
func squeezeAVX2(_, _ []byte, _ []int32, _ []uint64) {}
func toRGBAVX2(_, _, _, _ []byte, _ *gains)          {}
func adlerAVX2([]byte) (_, _ uint64)                 { return 0, 0 }
