package robots

import (
	"strconv"
	"strings"
)

const (
	letters    = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	unreserved = letters + "0123456789-._~"
	// delimiters mean something else when escaped. RFC 3986 has * and $ among them too, but a rule can name those two
	// only by their escapes.
	delimiters = ":/?#[]@!&'()+,;="
)

func normalPattern(pattern string) string {
	pattern, anchored := strings.CutSuffix(pattern, "$")
	parts := strings.Split(pattern, "*")
	for i, part := range parts {
		parts[i] = normal(part)
	}
	if anchored {
		parts[len(parts)-1] += "$"
	}
	return strings.Join(parts, "*")
}

// normal gives a path one spelling: unreserved characters bare, delimiters as they were, and all else escaped in
// upper case.
func normal(path string) string {
	var out strings.Builder
	for i := 0; i < len(path); i++ {
		c, bare := path[i], unreserved+delimiters
		if c == '%' && i+2 < len(path) {
			if escaped, err := strconv.ParseUint(path[i+1:i+3], 16, 8); err == nil {
				c, bare = byte(escaped), unreserved
				i += 2
			}
		}
		if strings.IndexByte(bare, c) >= 0 {
			out.WriteByte(c)
		} else {
			const hex = "0123456789ABCDEF"
			out.Write([]byte{'%', hex[c>>4], hex[c&0xf]})
		}
	}
	return out.String()
}
