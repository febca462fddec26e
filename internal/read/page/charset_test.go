package page_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"example.com/refleet/internal/read/page"
	"example.com/refleet/tasks/evidence"
)

func TestEncodingIsTheOneDeclared(t *testing.T) {
	t.Parallel()
	const words = "寸法 高 215 漆器"
	gbk, utf8 := simplifiedchinese.GBK, unicode.UTF8
	script := "<script>" + strings.Repeat("var a = 1;", 500) + `x('<meta charset="big5">')</script><!-- <meta charset=big5> -->`
	for name, c := range map[string]struct {
		enc          encoding.Encoding
		header, head string
	}{
		"header":                     {gbk, `text/html;Charset="GBK"`, ""},
		"header over a stale meta":   {utf8, "text/html; charset=utf-8; charset=gbk", `<meta charset="gb2312">`},
		"mark over the header":       {unicode.UTF8BOM, "text/html; charset=gbk", ""},
		"mark of UTF-16":             {unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "text/html; charset=utf-8", ""},
		"UTF-16 by the header":       {unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "text/html; charset=utf-16be", ""},
		"meta after a long script":   {gbk, "text/html", script + `<meta content="text/html; charset=gb2312" http-equiv=Content-Type>`},
		"meta without quotes":        {gbk, "text/html", `<meta charset=gbk/>`},
		"meta after a useless label": {gbk, "text/html; charset=none", `<meta charset=""><meta charset=gbk>`},
		"meta that claims UTF-16":    {utf8, "text/html", `<meta charset="utf-16">`},
		"XML declaration":            {gbk, "application/xhtml+xml", `<?xml version="1.0" encoding="GBK"?>`},
		"plain text":                 {gbk, "text/plain; charset=gb2312", ""},
		"no declaration":             {utf8, "text/html", script},
	} {
		body, err := c.enc.NewEncoder().String(c.head + words)
		require.NoError(t, err)
		assert.Equal(t, words, readAs(c.header, body).Text, name)
	}
}

func TestTextBeforeTheMetaTagIsDecodedUnharmed(t *testing.T) {
	t.Parallel()
	body, err := japanese.ISO2022JP.NewEncoder().String("<p>質実芝写</p>a>b<meta charset=iso-2022-jp>") // its bytes look like tags
	require.NoError(t, err)
	assert.Equal(t, "質実芝写\na>b", readAs("text/html", body).Text)
}

func TestGB2312MeansAllOfGB18030(t *testing.T) {
	t.Parallel()
	body, err := simplifiedchinese.GB18030.NewEncoder().String("⌀118 𠮷")
	require.NoError(t, err)
	assert.Equal(t, "⌀118 𠮷", readAs("text/html; charset=gb2312", body).Text)
}

func TestEncodingIsNeverGuessed(t *testing.T) {
	t.Parallel()
	const gbkWords = "<p>\xb3\xdf\xb4\xe7"
	for _, header := range []string{"text/html", "text/plain", "text/html; charset=nonsense", "text/html; charset=hz-gb-2312"} {
		assert.Equal(t, page.Document{Reason: evidence.ReasonUnknownEncoding}, readAs(header, gbkWords), header)
	}
}
