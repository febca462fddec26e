package page

import (
	"bytes"
	"hash/maphash"
)

// classCache remembers the latest class attributes, most of which come again and again, by a hash of 64 bits. A fragment has none.
type classCache [512]struct {
	hash    uint64
	isBlock bool
	traits  traits
}

var classSeed = maphash.MakeSeed()

func (c *classCache) traits(names []byte, isBlock bool) traits {
	if c == nil {
		return classTraits(names, isBlock)
	}
	hash := maphash.Bytes(classSeed, names)
	entry := &c[hash%uint64(len(c))]
	if entry.hash != hash || entry.isBlock != isBlock {
		entry.hash, entry.isBlock, entry.traits = hash, isBlock, classTraits(names, isBlock)
	}
	return entry.traits
}

// classTraits reads a class attribute by the customs of the common frameworks and shops.
func classTraits(names []byte, isBlock bool) traits {
	var is traits
	isShownSomewhere := false
	for len(names) > 0 {
		name := names[:index(names, ' ')]
		names = names[min(len(name)+1, len(names)):]
		switch string(name) {
		case "hidden", "hide", "d-none", "is-hidden", "u-hidden", "aok-hidden", "invisible", "ng-hide":
			is |= hidden
		case "a-offscreen", "offscreen", "off-screen", "show-for-sr", "assistive-text", "a11y-hidden", "sr-text":
			is |= spoken
		case "line-through", "strike", "strikethrough", "a-text-strike", "text-decoration-line-through":
			is |= struck
		case "sup", "superscript", "align-super", "numerator":
			is |= raised
		default:
			isShownSomewhere = isShownSomewhere || is&hidden != 0 && (bytes.IndexByte(name, ':') > 0 || bytes.HasPrefix(name, []byte("d-")))
			is |= nameTraits(name, isBlock)
		}
	}
	if isShownSomewhere { // such as "hidden md:inline"
		is &^= hidden
	}
	return is
}

// nameTraits reads the words of one class name or id, such as pip-price__sr-text or relatedProducts.
func nameTraits(name []byte, isBlock bool) traits {
	var is traits
	var buffers [2]wordBuffer
	var previous []byte
	for n := 0; len(name) > 0; n++ {
		var word []byte
		word, name = cutWord(name, &buffers[n%2])
		if n == 0 && isState(word) {
			return 0
		}
		switch {
		case !isBlock:
			is |= inlineWordTraits(previous, word)
		case namesAside(previous, word):
			is |= aside
		case len(name) == 0 && namesSpecs(previous, word):
			is |= specs
		}
		previous = word
	}
	return is
}

// wordBuffer is longer than any word that is looked for.
type wordBuffer [16]byte

// cutWord returns the letters that a name begins with, in lower case, and what follows them and their separator.
func cutWord(name []byte, buffer *wordBuffer) (word, rest []byte) {
	for i, c := range name {
		switch {
		case c-'a' < 26 && i < len(buffer):
			buffer[i] = c
		case !isASCIILetter(rune(c)):
			return buffer[:min(i, len(buffer))], name[i+1:]
		case isUpper(c) && i > 0 && i+1 < len(name) && name[i+1] >= 'a':
			return buffer[:min(i, len(buffer))], name[i:]
		case i < len(buffer):
			buffer[i] = c | 0x20
		}
	}
	return buffer[:min(len(name), len(buffer))], nil
}

// namesSpecs recognises the end of a name such as product-specs or specTable.
func namesSpecs(previous, word []byte) bool {
	switch string(word) {
	case "spec", "specs", "specification", "specifications", "dimensions":
		return true
	case "table", "list", "container", "content":
		return namesSpecs(nil, previous)
	}
	return false
}

// isState recognises the first word of a name such as has-menu, which does not say what the element is.
func isState(word []byte) bool {
	switch string(word) {
	case "has", "no", "with", "without", "not", "is", "show":
		return true
	}
	return false
}

func inlineWordTraits(previous, word []byte) traits {
	switch string(word) {
	case "cents", "superscript":
		return raised
	case "visuallyhidden", "screenreader", "sronly":
		return spoken
	case "only", "text":
		if string(previous) == "sr" {
			return spoken
		}
	case "hidden":
		if string(previous) == "visually" {
			return spoken
		}
	case "reader":
		if string(previous) == "screen" {
			return spoken
		}
	case "strikethrough", "strikeout":
		return struck
	}
	return 0
}
