package codec

import (
	"bytes"
	"encoding/binary"

	"example.com/refleet/internal/read/picture/pixels"
)

const exifPrefix = "Exif\x00\x00"

// Tags of TIFF, whose layout EXIF shares.
const (
	tagOrientation = 274
	tagPlanar      = 284
	tagSamples     = 277
	tagProfile     = 34675
)

func exifOrientation(exif []byte) pixels.Orientation {
	return pixels.FromEXIF(directoryOf(bytes.TrimPrefix(exif, []byte(exifPrefix))).number(tagOrientation))
}

// directory is the first list of fields in a TIFF structure. A damaged one has no fields.
type directory struct {
	data, fields []byte
	order        binary.ByteOrder
}

const fieldSize = 12

func directoryOf(data []byte) directory {
	d := directory{data: data, order: binary.BigEndian}
	if len(data) < 8 {
		return d
	}
	if data[0] == 'I' {
		d.order = binary.LittleEndian
	}
	if list := from(data, d.order.Uint32(data[4:])); len(list) >= 2 {
		d.fields = list[2:min(len(list), 2+int(d.order.Uint16(list))*fieldSize)]
	}
	return d
}

func (d directory) field(tag uint16) []byte {
	for fields := d.fields; len(fields) >= fieldSize; fields = fields[fieldSize:] {
		if d.order.Uint16(fields) == tag {
			return fields[:fieldSize]
		}
	}
	return make([]byte, fieldSize)
}

// number returns the value of a field that holds one number, or 0.
func (d directory) number(tag uint16) uint32 {
	const typeLong = 4
	field := d.field(tag)
	if d.order.Uint16(field[2:]) == typeLong {
		return d.order.Uint32(field[8:])
	}
	return uint32(d.order.Uint16(field[8:]))
}

// blob returns the value of a field that holds more than four bytes, or nil.
func (d directory) blob(tag uint16) []byte {
	field := d.field(tag)
	size, rest := d.order.Uint32(field[4:]), from(d.data, d.order.Uint32(field[8:]))
	if size <= 4 || uint64(size) > uint64(len(rest)) {
		return nil
	}
	return rest[:size]
}

// from returns data from an offset on, or nothing if that lies beyond its end.
func from(data []byte, offset uint32) []byte {
	return data[min(uint64(offset), uint64(len(data))):]
}
