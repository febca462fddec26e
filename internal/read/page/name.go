package page

import "golang.org/x/net/html/atom"

// customID is a bit that no atom has.
const customID = 1 << 31

// nameCache remembers the atoms of a page's few tag names, each by its bytes as a number.
type nameCache [64]struct {
	packed uint64
	tag    atom.Atom
}

// lookup is [atom.Lookup]. packed holds the name's last 8 bytes.
func (c *nameCache) lookup(name []byte, packed uint64) atom.Atom {
	if len(name) > 8 {
		return atom.Lookup(name)
	}
	seen := &c[packed*0x9e3779b97f4a7c15>>58]
	if seen.packed != packed {
		seen.packed, seen.tag = packed, atom.Lookup(name)
	}
	return seen.tag
}

// setName takes the name that a tag begins with, and puts it in lower case.
func (t *tokenizer) setName(name []byte) {
	end, packed := 0, uint64(0)
	for ; end < len(name) && (name[end] >= 'a' || !endsName(name[end:])); end++ {
		name[end] = lower(name[end])
		packed = packed<<8 | uint64(name[end])
	}
	t.name, t.tag = name, t.names.lookup(name[:end], packed)
	if t.id = uint32(t.tag); t.tag == 0 {
		for _, c := range name[:end] {
			t.id = t.id*31 + uint32(c|0x20)
		}
		t.id |= customID
	}
}

func endsName(rest []byte) bool {
	return len(rest) == 0 || isASCIISpace(rest[0]) || rest[0] == '/' || rest[0] == '>'
}
