package page

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/atom"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

var utf8BOM = []byte("\ufeff")

// toUTF8 decodes a body as it is declared. Without a declaration the body must be UTF-8: nothing is guessed.
// UTF-8 is returned as it is, and the text writer replaces its broken sequences.
func toUTF8(body []byte, headerCharset string, format format) ([]byte, bool) {
	switch enc := declaredEncoding(body, headerCharset, format); enc {
	case nil:
		return body, utf8.Valid(body)
	case unicode.UTF8:
		return bytes.TrimPrefix(body, utf8BOM), true
	case encoding.Replacement:
		return nil, false
	default:
		decoded, err := enc.NewDecoder().Bytes(body)
		return decoded, err == nil
	}
}

// declaredEncoding goes by the byte order mark, then the header, then the markup. A label that names no encoding
// declares nothing.
func declaredEncoding(body []byte, headerCharset string, format format) encoding.Encoding {
	switch {
	case bytes.HasPrefix(body, utf8BOM):
		return unicode.UTF8
	case bytes.HasPrefix(body, []byte{0xff, 0xfe}), bytes.HasPrefix(body, []byte{0xfe, 0xff}):
		return unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM)
	}
	if enc := encodingNamed(headerCharset); enc != nil || format != formatHTML && format != formatXHTML {
		return enc
	}
	if enc := metaEncoding(body, format); enc != nil {
		return enc
	}
	if prolog, _, _ := bytes.Cut(body[:min(len(body), sniffLength)], []byte(">")); bytes.HasPrefix(prolog, []byte("<?xml")) {
		return encodingInMarkup(parameter(string(prolog), "encoding"))
	}
	return nil
}

// metaEncoding finds the first meta tag that names an encoding, wherever it stands.
func metaEncoding(body []byte, format format) encoding.Encoding {
	// The tokenizer changes the case of what it takes for names, which must not happen to bytes yet to be decoded.
	tokens := newTokenizer(bytes.Clone(body), format)
	for tokens.next() {
		if tokens.kind != startTag || tokens.tag != atom.Meta {
			continue
		}
		label := string(tokens.attr("charset"))
		if label == "" && equalFold(tokens.attr("http-equiv"), "content-type") {
			_, label = ParseContentType(string(tokens.attr("content")))
		}
		if enc := encodingInMarkup(strings.Trim(label, `/;"' `)); enc != nil {
			return enc
		}
	}
	return nil
}

// encodingInMarkup takes UTF-16 for UTF-8, as HTML does: a declaration that was legible as ASCII is not in UTF-16.
func encodingInMarkup(label string) encoding.Encoding {
	enc := encodingNamed(label)
	if name, _ := htmlindex.Name(enc); strings.HasPrefix(name, "utf-16") {
		return unicode.UTF8
	}
	return enc
}

func encodingNamed(label string) encoding.Encoding {
	enc, _ := htmlindex.Get(label)
	if enc == simplifiedchinese.GBK {
		return simplifiedchinese.GB18030 // its superset, which browsers use for gbk and gb2312
	}
	return enc
}
