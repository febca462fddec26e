package search

import (
	"crypto/sha256"
	"fmt"
	"html"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"example.com/refleet/tasks/evidence"
)

func TestAnEchoedKeyReachesNoRecord(t *testing.T) {
	t.Parallel()
	for _, d := range dialects {
		if d.keyHeader == "" {
			continue
		}
		body := d.success(hit{"https://a.example/?k=" + url.QueryEscape(testKey), "for " + testKey, testKey[:5] + "<b>" + testKey[5:]})
		body = strings.ReplaceAll(strings.Replace(body, "req-1", "req-"+testKey, 1), "/", `\/`)
		reply := sendTo(t, d.name, replying(200, body))

		assert.Equal(t, []evidence.Result{{Rank: 1, URL: "https://a.example/?k=[redacted]", Title: "for [redacted]", Snippet: "[redacted]"}}, reply.Results)
		assert.Equal(t, strings.Replace(d.requestID, "1", "[redacted]", 1), reply.RequestID)
		assert.Equal(t, fmt.Sprintf("%x", sha256.Sum256([]byte(body))), reply.ResponseSHA256, "the digest is of the reply as received")
		assert.NotContains(t, fmt.Sprintf("%+v", reply), "sk-Zq81")
	}
}

func TestDetailIsFreeOfTheKey(t *testing.T) {
	t.Parallel()
	refusal := sendTo(t, "tavily", replying(401, `{"detail":{"error":"bad key `+testKey+`"}}`))
	assert.Equal(t, "HTTP 401: bad key [redacted]", refusal.Detail)

	// net/http quotes a malformed reply in its error.
	garbled := sendTo(t, "volc", func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		fmt.Fprint(conn, testKey+"\r\n\r\n")
	})
	assert.Contains(t, garbled.Detail, redacted)
	assert.NotContains(t, garbled.Detail, testKey)
}

func TestSpellingsOfAKey(t *testing.T) {
	t.Parallel()
	for _, key := range []string{testKey, `a"b\c%41&lt;d`, "9f1c2e4a-77b0"} {
		inJSON := func(text string) string { return strings.ReplaceAll(strings.Trim(quoted(text), `"`), "/", `\/`) }
		for name, spelling := range map[string]string{
			"as it is":             key,
			"in JSON":              inJSON(key),
			"in JSON within JSON":  inJSON(inJSON(key)),
			"in a query":           url.QueryEscape(key),
			"in a path":            url.PathEscape(key),
			"in a URL within URL":  url.QueryEscape(url.QueryEscape(key)),
			"in HTML":              html.EscapeString(key),
			"in HTML within JSON":  strings.ReplaceAll(inJSON(html.EscapeString(key)), "&", `\u0026`),
			"in a URL within JSON": strings.ReplaceAll(url.QueryEscape(key), "%", `\u0025`),
		} {
			assert.Equal(t, "é[redacted][redacted]&%\\", secrets{key}.redact("é"+spelling+spelling+"&%\\"), "%s %s", key, name)
		}
	}
}

func TestAnyMixOfEscapesIsRedacted(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	formats := []string{`\u%04x`, `\u%04X`, `\\u%04x`, "%%%02x", "%%%02X", "%%25%02X", "&#%d;", "&#x%x;"}
	for range 2000 {
		var key, spelling strings.Builder
		for range 8 + random.IntN(40) {
			char := string(rune('!' + random.IntN('~'-'!'+1)))
			key.WriteString(char)
			if random.IntN(2) == 0 {
				fmt.Fprintf(&spelling, formats[random.IntN(len(formats))], char[0])
			} else {
				literal := quoted(char)
				spelling.WriteString(literal[1 : len(literal)-1])
			}
		}
		receipt, clean := secrets{key.String()}.receipt([]byte(`{"echo":"key: ` + spelling.String() + `","n":1}`))
		require.True(t, clean, spelling.String())
		require.Equal(t, `{"echo":"key: [redacted]","n":1}`, receipt, "%s as %s", key.String(), spelling.String())
	}
}

func TestAKeyInAWideEncodingIsRedacted(t *testing.T) {
	t.Parallel()
	for name, wide := range map[string]encoding.Encoding{
		"UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		"UTF-32LE": utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), "UTF-32BE": utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
	} {
		widen := func(text string) string {
			text, err := wide.NewEncoder().String(text)
			require.NoError(t, err)
			return text
		}
		misread := strings.ToValidUTF8(widen(testKey), "")
		for form, body := range map[string]string{
			"the whole reply":   widen("bad key: " + testKey + ", 密钥 " + testKey + " end"),
			"escaped within it": widen(`{"key":"` + strings.ReplaceAll(testKey, "/", `\/`) + `"} end`),
			"a part":            "bad key: " + widen(testKey) + " end",
			"quoted in JSON":    `{"key":` + quoted(misread) + `} end`,
			"quoted twice":      quoted(quoted(misread)) + " end",
			"quoted in a URL":   "?key=" + url.QueryEscape(misread) + " end",
		} {
			receipt, clean := secrets{testKey}.receipt([]byte(body))
			require.True(t, clean, "%s, %s", name, form)
			assert.Contains(t, receipt, redacted, "%s, %s", name, form)
			narrow := strings.NewReplacer("\x00", "", `\\u0000`, "", `\u0000`, "", "%00", "").Replace(receipt)
			assert.NotContains(t, narrow, testKey[:5], "%s, %s", name, form)
			assert.True(t, strings.HasSuffix(narrow, " end"), "%s, %s: the rest is kept", name, form)
		}
	}
}

func TestEscapesAreFollowedToALimit(t *testing.T) {
	t.Parallel()
	for _, over := range []int{0, 1} {
		nested := "%" + strings.Repeat("25", maxEscapeDepth-1+over) + "2Fkey"
		padded := "&#" + strings.Repeat("0", maxEntityBytes-len("#47;")+over) + "47;key"
		assert.Equal(t, over == 0, secrets{"/key"}.redact(nested) == redacted, nested)
		assert.Equal(t, over == 0, secrets{"/key"}.redact(padded) == redacted, padded)
	}
}

func TestTheCheckFindsAKeyAfterDecoding(t *testing.T) {
	t.Parallel()
	key := secrets{"abc/def"}
	assert.True(t, key.readableIn(`abc/def`))
	assert.True(t, key.readableIn(`{"a":[1,"x\u0061bc\/def"]}`))
	assert.True(t, key.readableIn(`{"\u0061bc/def":`))
	assert.False(t, key.readableIn(`{"a":"abc","b":"/def"}`))
}

func TestAReceiptThatStillHoldsTheKeyIsDropped(t *testing.T) {
	t.Parallel()
	m := startMock(t, "volc", replying(200, dialects[0].success(hit{"https://a.example/", "dacted", ""})))
	m.config.Key = "dacted"
	reply := newClient(t, m.config).Send(t.Context(), testQuery, nil)
	assertFailed(t, inDoubt, reply)
	assert.False(t, reply.HasReceipt)
	assert.Empty(t, reply.Receipt)
}

func FuzzReceipt(f *testing.F) {
	f.Add([]byte(dialects[0].success(hit{"https://a.example/", testKey, "%2"})))
	f.Add([]byte("\xff\\\\u00&#;%25"))
	f.Fuzz(func(t *testing.T, body []byte) {
		receipt, clean := secrets{testKey}.receipt(body)
		require.True(t, clean)
		require.True(t, utf8.ValidString(receipt))
		if !strings.Contains(receipt, redacted) && utf8.Valid(body) {
			require.Equal(t, string(body), receipt)
		}
		for _, p := range providers {
			said := p.answer(200, receipt)
			require.Equal(t, said.code == "", said.outcome == evidence.OutcomeReceived)
		}
	})
}

// BenchmarkSend is a search on loopback whose reply has five results with 20 kB of text each.
func BenchmarkSend(b *testing.B) {
	result := fmt.Sprintf(`{"Url":"https://a.example/","Title":"t","Summary":"s","Content":%s}`,
		quoted(strings.Repeat("尺寸 118 mm, \"sold\" as is & 5% off\n", 500)))
	body := fmt.Sprintf(dialects[0].envelope, strings.Repeat(result+",", 4)+result)
	m := startMock(b, "volc", replying(200, body))
	b.SetBytes(int64(len(body)))
	for b.Loop() {
		require.Empty(b, m.Send(b.Context(), testQuery, nil).Code)
	}
}
