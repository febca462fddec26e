package picture

import (
	"bytes"
	"encoding/binary"

	"example.com/refleet/internal/read/picture/pngwrite"
)

// WithoutMetadata returns the copy of a stored picture that may be shown. Of a PNG that is the chunks that draw it:
// no EXIF with its location, no text, time or profile, and nothing after the end. Other formats are returned as they
// are: a user's photo is always a PNG.
func WithoutMetadata(file []byte) []byte {
	rest, isPNG := bytes.CutPrefix(file, []byte(pngwrite.Signature))
	if !isPNG {
		return file
	}
	const header, checksum = 8, 4
	shown := append(make([]byte, 0, len(file)), pngwrite.Signature...)
	for len(rest) >= header {
		// A file that is cut off still shows the rows that it has.
		size := min(header+uint64(binary.BigEndian.Uint32(rest))+checksum, uint64(len(rest)))
		switch string(rest[4:header]) {
		case "IEND":
			return append(shown, "\x00\x00\x00\x00IEND\xae\x42\x60\x82"...)
		case "IHDR", "PLTE", "tRNS", "IDAT", "gAMA", "cHRM", "sRGB", "cICP":
			shown = append(shown, rest[:size]...)
		}
		rest = rest[size:]
	}
	return shown
}
