package prune

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"slices"
	"sync/atomic"
)

const digestLength = 64

// keyOf returns the first 16 hex digits of a digest or an id as a number.
func keyOf(digits []byte) (key uint64, ok bool) {
	var raw [8]byte
	if len(digits) < 2*len(raw) {
		return 0, false
	}
	_, err := hex.Decode(raw[:], digits[:2*len(raw)])
	return binary.BigEndian.Uint64(raw[:]), err == nil
}

// candidates are the blobs that may be deleted, at eight bytes and a bit each. Two digests that begin alike share a
// place, and so are both kept if either is.
type candidates struct {
	keys []uint64
	kept []atomic.Uint64
}

// add comes before seal. It reports whether name begins with a digest.
func (c *candidates) add(name string) bool {
	key, ok := keyOf([]byte(name))
	if ok = ok && len(name) >= digestLength; ok {
		c.keys = append(c.keys, key)
	}
	return ok
}

func (c *candidates) seal() {
	slices.Sort(c.keys)
	c.keys = slices.Compact(c.keys)
	c.kept = make([]atomic.Uint64, len(c.keys)/64+1)
}

func (c *candidates) find(digest []byte) (at int, found bool) {
	key, ok := keyOf(digest)
	at, found = slices.BinarySearch(c.keys, key)
	return at, ok && found
}

// keepNamed keeps every blob whose ref stands anywhere in data, so that a field which this build does not know counts.
func (c *candidates) keepNamed(data []byte) {
	for more := true; more; {
		if _, data, more = bytes.Cut(data, []byte("sha256:")); more {
			if at, found := c.find(data); found {
				c.kept[at/64].Or(1 << (at % 64))
			}
		}
	}
}

// judge says of a name that begins with a digest whether it is a candidate, and whether anything names it.
func (c *candidates) judge(name string) (candidate, named bool) {
	at, found := c.find([]byte(name))
	return found && len(name) >= digestLength, found && c.kept[at/64].Load()&(1<<(at%64)) != 0
}

// Plans is a set of plan ids, at eight bytes each. It is filled before it is read.
type Plans struct{ keys []uint64 }

func planKey(name string) (uint64, bool) {
	digits, isID := bytes.CutPrefix([]byte(name), []byte("ref-"))
	key, ok := keyOf(digits)
	return key, isID && ok
}

// Add is cheap for ids that come in order.
func (p *Plans) Add(id string) {
	if key, ok := planKey(id); ok {
		if at, found := slices.BinarySearch(p.keys, key); !found {
			p.keys = slices.Insert(p.keys, at, key)
		}
	}
}

// Has reports whether a record's name begins with an id in the set.
func (p *Plans) Has(name string) bool {
	key, ok := planKey(name)
	_, found := slices.BinarySearch(p.keys, key)
	return ok && found
}
