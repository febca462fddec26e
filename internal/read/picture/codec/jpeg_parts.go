package codec

import (
	"bytes"
	"encoding/binary"
	"iter"
)

const (
	markerBaseline     = 0xc0
	markerExtended     = 0xc1
	markerProgressive  = 0xc2
	markerHuffman      = 0xc4
	markerStartOfScan  = 0xda
	markerQuantization = 0xdb
	markerRestarts     = 0xdd
	markerEXIF         = 0xe1
	markerICC          = 0xe2
	startOfImage       = "\xff\xd8"
	endOfImage         = "\xff\xd9"
)

// jpegPart is a segment, with the coded data that follows it if it begins a scan.
type jpegPart struct {
	marker      byte
	body, coded []byte
	// restarts says that coded has restart markers.
	restarts bool
}

func (p jpegPart) appendTo(file []byte) []byte {
	file = binary.BigEndian.AppendUint16(append(file, 0xff, p.marker), uint16(2+len(p.body)))
	return append(append(file, p.body...), p.coded...)
}

func (p jpegPart) isFrame() bool { return p.marker >= markerBaseline && p.marker <= markerProgressive }

// isScanOf recognises a scan of this one component.
func (p jpegPart) isScanOf(component byte) bool {
	return p.marker == markerStartOfScan && len(p.body) == 6 && p.body[1] == component
}

// jpegParts yields a file's parts up to its end marker, skipping stray bytes as decoders do.
func jpegParts(data []byte) iter.Seq[jpegPart] {
	return func(yield func(jpegPart) bool) {
		for len(data) >= 4 && string(data[:2]) != endOfImage {
			part := jpegPart{marker: data[1]}
			if data[0] != 0xff || standsAlone(part.marker) {
				data = data[1:]
				continue
			}
			end := 2 + int(binary.BigEndian.Uint16(data[2:]))
			if end < 4 || end > len(data) {
				return
			}
			part.body, data = data[4:end], data[end:]
			if part.marker == markerStartOfScan {
				end, part.restarts = endOfScan(data)
				part.coded, data = data[:end], data[end:]
			}
			if !yield(part) {
				return
			}
		}
	}
}

func isRestart(marker byte) bool { return marker >= 0xd0 && marker <= 0xd7 }

func standsAlone(marker byte) bool {
	return marker == 0 || marker == 0xff || isRestart(marker) || marker == startOfImage[1]
}

func endOfScan(data []byte) (end int, restarts bool) {
	for {
		next := bytes.IndexByte(data[end:], 0xff)
		if end += next; next < 0 || end+1 == len(data) {
			return len(data), restarts
		}
		if !standsAlone(data[end+1]) {
			return end, restarts
		}
		end++
		restarts = restarts || isRestart(data[end])
	}
}
