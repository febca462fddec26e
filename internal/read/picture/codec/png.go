package codec

import (
	"bytes"
	"encoding/binary"
	"image/png"
	"io"

	"github.com/klauspost/compress/zlib"

	"example.com/refleet/internal/read/picture/pngwrite"
)

// maxProfileBytes is ample for a screen's profile, the only kind that a PNG holds.
const maxProfileBytes = 1 << 20

func openPNG(data []byte) (*File, error) {
	file, err := openWith(data, png.DecodeConfig, png.Decode, 4)
	if err != nil {
		return nil, err
	}
	const framing = 12
	for rest := data[len(pngwrite.Signature):]; len(rest) >= framing; {
		size := binary.BigEndian.Uint32(rest)
		if uint64(size) > uint64(len(rest)-framing) {
			break
		}
		kind, body := string(rest[4:8]), rest[8:8+size]
		switch {
		case kind == "IEND":
			return file, nil
		case kind == "IHDR" && len(body) == 13:
			// Deep samples double the memory, and so do the passes of an interlaced picture.
			file.bytesPerPixel = 4 * (1 + int64(body[8]/16)) * (1 + int64(body[12]))
		case kind == "acTL":
			file.Animated = true
		case kind == "eXIf":
			file.Orientation = exifOrientation(body)
		case kind == "iCCP" && file.profile == nil:
			file.profile = inflateProfile(body)
		}
		rest = rest[framing+size:]
	}
	return file, nil
}

// inflateProfile returns the profile that follows a name and a method. A damaged one is empty, but not nil.
func inflateProfile(chunk []byte) []byte {
	_, packed, _ := bytes.Cut(chunk, []byte{0, 0})
	inflater, err := zlib.NewReader(bytes.NewReader(packed))
	if err != nil {
		return []byte{}
	}
	profile, err := io.ReadAll(io.LimitReader(inflater, maxProfileBytes))
	if err != nil {
		return []byte{}
	}
	return profile
}
