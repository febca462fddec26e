package pngwrite

import (
	"bytes"
	"encoding/binary"
	"hash"
	"hash/adler32"

	"github.com/klauspost/compress/flate"
)

// Effort says where the compressor looks for repeats.
type Effort int

const (
	// Everywhere suits any picture. Its bytes never change, since those of a user's photo are in a plan id.
	Everywhere Effort = iota
	// WhereFlat suits a photograph, in whose detail the search costs much and finds little. It takes a half to two
	// thirds of the time, and the file is about a fifth larger.
	WhereFlat
)

// stream is a zlib stream whose bands may come from either of two compressors. Deflate allows that, provided that each
// ends on a whole byte and refers to nothing before its own start. Errors are ignored: they come only from an unknown
// level or a failed write, and a Buffer never fails.
type stream struct {
	file     *bytes.Buffer
	effort   Effort
	checksum hash.Hash32
	// searching looks for repeats, and plain only gives short codes to common bytes. current is one of them, or nil.
	searching, plain, current *flate.Writer
}

func (s *stream) begin(file *bytes.Buffer, effort Effort) {
	const zlibHeader = "\x78\x01" // deflate with a 32 KB window, at its fastest
	if s.searching == nil {
		s.searching, _ = flate.NewWriter(nil, flate.BestSpeed)
		s.plain, _ = flate.NewWriter(nil, flate.HuffmanOnly)
	}
	s.file, s.effort, s.checksum, s.current = file, effort, adler32.New(), nil
	file.WriteString(zlibHeader)
}

func (s *stream) write(band []byte) {
	next := s.searching
	if s.effort == WhereFlat && !isFlat(band) {
		next = s.plain
	}
	if next != s.current {
		if s.current != nil {
			_ = s.current.Flush()
		}
		s.current = next
		next.Reset(s.file)
	}
	_, _ = next.Write(band)
	_, _ = s.checksum.Write(band)
}

// end follows at least one write.
func (s *stream) end() {
	_ = s.current.Close()
	s.file.Write(s.checksum.Sum(nil))
}

// isFlat reports whether a third of a band is runs of zeros, on which plain codes would spend a bit for every byte.
func isFlat(band []byte) bool {
	const step = 61 // A prime, so that the samples fall in other columns in each row.
	samples, zeros := 0, 0
	for at := 0; at+8 <= len(band); at += step {
		if samples++; binary.LittleEndian.Uint64(band[at:]) == 0 {
			zeros++
		}
	}
	return 3*zeros >= samples
}
