package page

import (
	"bytes"
	"path"
	"strconv"
	"strings"
)

// minImageSide is in pixels. An img that is marked as narrower or lower is no candidate.
const minImageSide = 200

// lazyAttributes hold the real image where src is a placeholder, the better ones first.
var lazyAttributes = [...]string{
	"data-src", "data-original", "data-lazy-src", "data-lazyload", "data-lazy", "data-original-src", "data-actualsrc",
	"data-ks-lazyload", "data-lazy-img", "data-lazyload-src", "data-echo", "data-old-hires", "data-img-src", "data-image",
	"data-url", "lazy-src", "lazy_src", "original", "_src", "zoomfile", "file", "src2",
}

// offer is one entry of a srcset. Its size is its width or its pixel density, and 0 if there is no offer.
type offer struct {
	ref  []byte
	size float64
}

// imgRef returns the one reference that best stands for an img, or nil. source is the offer of the picture around it.
func imgRef(t *tokenizer, source offer) []byte {
	for _, name := range lazyAttributes {
		// Some of these names are also used for flags and numbers.
		if ref := t.attr(name); isFetchable(ref) && (name == "data-src" || bytes.ContainsAny(ref, "/.")) {
			return ref
		}
	}
	best := srcsetOffer(t)
	if source.size > best.size {
		best = source
	}
	if best.ref != nil {
		return best.ref
	}
	if ref := t.attr("src"); isFetchable(ref) {
		return ref
	}
	return nil
}

func isFetchable(ref []byte) bool {
	return len(ref) > 0 && !hasPrefixFold(ref, "data:") && !isUnfilledTemplate(ref)
}

// sourceOffer returns what a picture's source element offers, unless that is in a format that cannot be converted.
func sourceOffer(t *tokenizer) offer {
	switch string(bytes.ToLower(t.attr("type"))) {
	case "image/jxl", "image/jp2", "image/jxr", "image/vnd.ms-photo":
		return offer{}
	}
	return srcsetOffer(t)
}

func srcsetOffer(t *tokenizer) offer {
	for _, name := range [...]string{"data-srcset", "data-lazy-srcset", "srcset"} {
		if best := largestOffer(t.attr(name)); best.ref != nil {
			return best
		}
	}
	return offer{}
}

// largestOffer reads a srcset. A URL ends at white space, not at a comma: CDNs put commas in their paths.
func largestOffer(srcset []byte) offer {
	var best offer
	for {
		srcset = bytes.TrimLeft(srcset, ", \t\r\n\f")
		if len(srcset) == 0 {
			return best
		}
		end := bytes.IndexAny(srcset, " \t\r\n\f")
		if end < 0 {
			end = len(srcset)
		}
		next := offer{ref: bytes.TrimRight(srcset[:end], ","), size: 1}
		srcset = srcset[end:]
		if len(next.ref) == end {
			var descriptor []byte
			descriptor, srcset, _ = bytes.Cut(srcset, []byte(","))
			if size, _, ok := leadingNumber(descriptor); ok {
				next.size = size
			}
		}
		if next.size > best.size && isFetchable(next.ref) {
			best = next
		}
	}
}

// markedSmall reports whether an img's attributes or style give it a side under minImageSide.
func markedSmall(t *tokenizer) bool {
	if isSmall(t.attr("width")) || isSmall(t.attr("height")) {
		return true
	}
	for declaration := range bytes.SplitSeq(t.attr("style"), []byte(";")) {
		property, value, _ := bytes.Cut(declaration, []byte(":"))
		if property = bytes.TrimSpace(property); (equalFold(property, "width") || equalFold(property, "height")) && isSmall(value) {
			return true
		}
	}
	return false
}

func isSmall(length []byte) bool {
	n, unit, ok := leadingNumber(length)
	return ok && n < minImageSide && (len(unit) == 0 || hasPrefixFold(unit, "px"))
}

func leadingNumber(s []byte) (n float64, rest []byte, ok bool) {
	s = bytes.TrimSpace(s)
	rest = bytes.TrimLeft(s, "0123456789.")
	if len(rest) == len(s) {
		return 0, rest, false
	}
	n, err := strconv.ParseFloat(string(s[:len(s)-len(rest)]), 64)
	return n, rest, err == nil
}

var (
	// standInFiles are in the name of a sheet of a site's icons, and of what is shown for want of a picture.
	standInFiles = newPhrases("placeholder|place-holder|spritesheet|sprites|no-image|noimage|no-photo|nophoto|no-picture|nopic|no-pic-|no-img|noimg",
		"image-not-|image-unavailable|missing-image|image-missing|default-image|default-product|coming-soon|comingsoon|now-printing|nowprinting",
		"transparent-pixel|grey-pixel|ajax-loader|lazy-load|lazyload-")
	// standInWords are also the names of products, so they count as a file's whole name, or beside a site's own parts.
	standInWords = newPhrases("sprite|blank|spacer|transparent|loading|loader|spinner|lazy|empty|dummy")
	siteParts    = newPhrases("nav|global|header|footer|menu|common|main|site|css|button|btn|flag|social|sheet|ui-")
	standInAlts  = newPhrases("placeholder|no image|no image available|image not available|image coming soon|awaiting product image|暂无图片|kein bild")
)

// isStandIn recognises the path of a sprite sheet or a placeholder.
func isStandIn(file string) bool {
	folder, name := path.Split(strings.ReplaceAll(strings.ToLower(file), "_", "-"))
	name, _, _ = strings.Cut(name, ".")
	return standInFiles.in(name) || strings.Contains(folder, "/placeholder") || strings.Contains(folder, "/sprites/") ||
		standInWords.are(strings.TrimRight(name, "-@x0123456789")) || name == "1x1" || name == "pixel" ||
		strings.Contains(name, "sprite") && siteParts.in(name)
}

func isStandInAlt(alt []byte) bool {
	const longest = 24
	return len(alt) <= longest && standInAlts.are(fold(alt))
}
