package rowmath

import (
	"hash/adler32"
	"slices"
)

// Adler is the running checksum that ends a zlib stream. The zero value is that of no bytes.
type Adler struct {
	// sum adds up the bytes, and weighted counts each of them as often as there are bytes from it to the end.
	length, sum, weighted uint64
}

const adlerModulus = 65521

// Write adds data to what is summed.
func (a *Adler) Write(data []byte) {
	const mostAtOnce = 1 << 20 // More could overflow a lane in the assembly.
	for part := range slices.Chunk(data, mostAtOnce) {
		done := vectored(len(part), vectorBytes)
		if done > 0 {
			sum, weighted := adlerAVX2(part[:done])
			a.join(uint64(done), sum, weighted)
		}
		length, rest := uint64(len(part)-done), uint64(adler32.Checksum(part[done:]))
		a.join(length, rest&0xffff+adlerModulus-1, rest>>16+adlerModulus-length%adlerModulus)
	}
}

func (a *Adler) join(length, sum, weighted uint64) {
	*a = Adler{a.length + length, (a.sum + sum) % adlerModulus, (a.weighted + length*a.sum + weighted) % adlerModulus}
}

// Sum32 returns what hash/adler32 gives for the same bytes.
func (a *Adler) Sum32() uint32 {
	return uint32((a.weighted+a.length)%adlerModulus<<16 | (a.sum+1)%adlerModulus)
}
