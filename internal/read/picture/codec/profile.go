package codec

import "encoding/binary"

// plainProfile reports whether an ICC profile is absent, or holds only a matrix and curves that lie within it. The
// profile library allocates whatever sizes a profile declares, so only such a profile has a known cost.
func plainProfile(profile []byte) bool {
	const tableAt, entrySize = 128, 12
	number := func(b []byte) uint64 { return uint64(binary.BigEndian.Uint32(b)) }
	if len(profile) < tableAt+4 {
		return true
	}
	count, table := number(profile[tableAt:]), profile[tableAt+4:]
	if count*entrySize > uint64(len(table)) {
		return false
	}
	for ; count > 0; count, table = count-1, table[entrySize:] {
		offset, size := number(table[4:]), number(table[8:])
		if offset+size > uint64(len(profile)) {
			return false
		}
		if size < 12 {
			continue
		}
		switch tag := profile[offset:][:size]; string(tag[:4]) {
		case "mft1", "mft2", "mAB ", "mBA ":
			return false
		case "curv":
			if 12+2*number(tag[8:]) > size {
				return false
			}
		}
	}
	return true
}
