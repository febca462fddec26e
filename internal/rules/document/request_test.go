package document_test

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"example.com/refleet/internal/rules/document"
	"example.com/refleet/tasks/evidence"
)

const (
	speaker = `{"intent":"create","changeable":["外形","尺寸"],"text":"做一个放在床头、能讲睡前故事的小音箱",` +
		`"plan":{"queries":[{"purpose":"similar","query":"bedside story speaker teardown","count":3}]}}`
	speakerID = "ref-c26edd6284aed5b5"
)

func httpsOnly(link string) error {
	if !strings.HasPrefix(link, "https://") {
		return errors.New("must be https")
	}
	return nil
}

func idOf(t *testing.T, raw string) string {
	t.Helper()
	request, _, err := document.ParseRequest([]byte(raw), httpsOnly)
	require.NoError(t, err)
	return request.ID()
}

// with returns the speaker request with more fields at its top level.
func with(fields string) string { return "{" + fields + "," + speaker[1:] }

func TestPlanIDsAreThoseThatHostsKnow(t *testing.T) {
	t.Parallel()
	assert.Equal(t, speakerID, idOf(t, speaker))

	request, _, err := document.ParseRequest([]byte(`{"intent":"restore","depth":"assembly","keep":["外形尺寸与比例"],
		"text":"帮我根据图片还原小爱音箱","plan":{"queries":[{"purpose":"identify","query":"Xiaomi XiaoAI speaker Pro dimensions"}]}}`), httpsOnly)
	require.NoError(t, err)
	request.UserImage = new("da0fadd6fd3ab5ccfbac94ca4e3f2b48e440987eee6834f1c30f04c02abd5d11")
	assert.Equal(t, "40ece5312c4ecbf6f5548d36589de25734706b8a333d22e1a3c32adeb75e09f5", request.Digest())
}

func TestTheSameRequestWrittenDifferentlyKeepsItsID(t *testing.T) {
	t.Parallel()
	utf16 := func(order unicode.Endianness) string {
		encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(speaker + "\r\n")
		require.NoError(t, err)
		return encoded
	}
	for name, raw := range map[string]string{
		"byte order mark": "\uFEFF" + speaker,
		"pretty, CRLF":    strings.ReplaceAll(speaker, ",", ",\r\n\t"),
		"UTF-16 LE":       utf16(unicode.LittleEndian),
		"UTF-16 BE":       utf16(unicode.BigEndian),
		"defaults given":  with(`"keep":[],"depth":null,"links":[],"locale":"zh","user_image":null`),
		"padded strings":  strings.Replace(speaker, `"外形"`, `" 外形\u3000\n"`, 1),
		"escapes":         strings.Replace(speaker, `外形`, `\u5916\u5f62`, 1),
		"count as 3.0":    strings.Replace(speaker, `:3}`, `:3.0}`, 1),
	} {
		assert.Equal(t, speakerID, idOf(t, raw), name)
	}
}

func TestLocaleScopeAndRetryEachMakeANewID(t *testing.T) {
	t.Parallel()
	retry := func(of string) string { return strings.Replace(speaker, `"plan":{`, `"plan":{"retry_of":"`+of+`",`, 1) }
	ids := map[string]bool{speakerID: true}
	for _, raw := range []string{with(`"locale":"en"`), with(`"scope":"a"`), with(`"scope":"b"`), retry(speakerID)} {
		ids[idOf(t, raw)] = true
	}
	assert.Len(t, ids, 5)
	assert.Equal(t, idOf(t, retry(speakerID)), idOf(t, retry(document.IDPrefix+speakerID)))
}

func imageField(png []byte) string {
	return `"user_image":{"media_type":"image/png","base64":"` + base64.StdEncoding.EncodeToString(png) + `"}`
}

func pngOfSize(size int) []byte {
	return append([]byte("\x89PNG\r\n\x1a\n"), make([]byte, size-8)...)
}

func TestARefusalNamesEveryField(t *testing.T) {
	t.Parallel()
	plan := func(fields string) string { return `{"intent":"create","text":"x","plan":{` + fields + `}}` }
	list := func(item string, n int) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }
	query := `{"purpose":"similar","query":"q"}`
	for _, tc := range []struct{ raw, want string }{
		{`{}`, "intent: is required; text: is required"},
		{`{"intent":"create","text":" \n"}`, "text: must not be blank"},
		{`{"intent":"create","text":"x","depth":"deep"}`, `depth: must be one of "appearance", "assembly", "functional", null`},
		{`{"intent":"make","text":"x"}`, `intent: must be one of "restore", "create", "modify"`},
		{`{"intent":"create","text":"` + strings.Repeat("𠮷", 4001) + `"}`, "text: must have at most 4000 characters, but has 4001"},
		{with(`"it's 宽\n\u202e":1`), `it's 宽\n\u202e: is not a known field`},
		{with(`"a\nb":1,"a\nb":2`), `the field a\nb is given twice`},
		{with(`"colour":1,"userImage":"x"`), "colour: is not a known field; userImage: is not a known field"},
		{with(`"keep":` + list(`"k"`, 21)), "keep: maximum 20 items"},
		{with(`"links":["https://a.example","ftp://b.example"]`), "links[1]: must be https"},
		{with(`"scope":""`), "scope: must not be blank"},
		{with(imageField([]byte("GIF89a"))), "user_image.base64: is not a PNG"},
		{with(`"user_image":{"media_type":"image/png","base64":"data:image/png;base64,AAAA"}`), "user_image.base64: must be plain"},
		{plan(`"queries":` + list(query, 7)), "plan.queries: maximum 6 items"},
		{plan(`"queries":[{"purpose":"similar","query":"q","count":6,"page":2}]`), "plan.queries[0].count: must be <= 5 but found 6; plan.queries[0].page: is not a known field"},
		{plan(`"max_pages":13,"max_images":1.5`), "plan.max_images: expected integer, but got number; plan.max_pages: must be <= 12"},
		{plan(`"max_pages":1e999`), "the number at plan.max_pages is out of range"},
		{plan(`"retry_of":"../x"`), "plan.retry_of: does not match"},
		{with(`"text":"again"`), "the field text is given twice"},
		{"{\n \"intent\": 'create'}", "line 2, column 12"},
		{"{\"text\":\"\xd2\xf4\xcf\xe4\"}", "not UTF-8"},
		{`{"intent":"create"`, "ends early"},
		{"[" + speaker + "]", "one to a line"},
		{" \n", "the input is empty"},
		{with(`"keep":` + list("0", 20_000)), "more than 10000 JSON tokens"},
	} {
		_, _, err := document.ParseRequest([]byte(tc.raw), httpsOnly)
		assert.Equal(t, evidence.CodeValidation, evidence.CodeOf(err), tc.want)
		assert.ErrorContains(t, err, tc.want)
	}
	idOf(t, `{"intent":"create","text":" `+strings.Repeat("𠮷", 4000)+` ","keep":`+list(`"k"`, 20)+`,"plan":{"max_pages":12,"queries":`+list(query, 6)+`}}`)
}

func TestTheImageLimitCountsDecodedBytes(t *testing.T) {
	t.Parallel()
	largest := pngOfSize(document.MaxUserImageBytes)
	request, png, err := document.ParseRequest([]byte(with(imageField(largest))), httpsOnly)
	require.NoError(t, err)
	assert.True(t, bytes.Equal(largest, png))
	assert.Equal(t, document.Digest(largest), *request.UserImage)

	_, _, err = document.ParseRequest([]byte(with(imageField(append(largest, 0)))), httpsOnly)
	require.ErrorContains(t, err, "user_image.base64: is larger than 16 MB")
	_, _, err = document.ParseRequest(make([]byte, document.MaxRequestBytes+1), httpsOnly)
	require.ErrorContains(t, err, "larger than 24 MB")
}

func TestSplitKeepsABrokenDocumentToItself(t *testing.T) {
	t.Parallel()
	for text, want := range map[string][]string{
		"{\n\"a\": [\n{}\n]\n}\n":               {"{\n\"a\": [\n{}\n]\n}"},
		"{}\r\n\r\n  {\"a\":1}\r\n":             {"{}", `{"a":1}`},
		"{\"a\":\n{}\nnonsense\nmore\n{}":       {`{"a":`, "{}", "nonsense", "more", "{}"},
		"{\n  \"a\": 1,\n}\n{\n  \"b\": 2\n}\n": {"{\n  \"a\": 1,\n}", "{\n  \"b\": 2\n}"},
		"{}{\n}\r{}":                            {"{}", "{\n}", "{}"},
		"\n \n":                                 nil,
	} {
		var got []string
		for _, entry := range document.Split([]byte(text)) {
			got = append(got, strings.TrimSpace(string(entry)))
		}
		assert.Equal(t, want, got, "%q", text)
	}
}

func TestTextBlobsHaveTheRefsThatHostsKnow(t *testing.T) {
	t.Parallel()
	blob, err := document.TextBlob("小米AI音箱 规格 尺寸 88 mm × 88 mm × 211.6 mm")
	require.NoError(t, err)
	assert.Equal(t, "2de9e3c9406bd62a2e9eef887fd42008382616377ac49fb751cd5a109f1e9a00", blob.SHA256)
	assert.Equal(t, "sha256:3dd43ad1e906a2e95af747cc8f8386c00b43df981af8b8bafe45bb2d173e7e3c", blob.Ref)

	awkward := "<a>&\u2028\"\\\n\x01\x7f"
	blob, err = document.TextBlob(awkward)
	require.NoError(t, err)
	assert.Equal(t, "{\"text\":\"<a>&\u2028\\\"\\\\\\n\\u0001\x7f\"}", string(blob.Bytes))
	text, err := document.BlobText(blob.Bytes)
	require.NoError(t, err)
	assert.Equal(t, awkward, text)
}

func TestOnlyWellFormedIDsAndRefsReachAKey(t *testing.T) {
	t.Parallel()
	id, err := document.ParseID(fmt.Sprintf(" %s%s-f89f84f29\r\n", document.IDPrefix, speakerID))
	require.NoError(t, err)
	assert.Equal(t, speakerID+"-f89f84f29", id)
	assert.Equal(t, speakerID, document.PlanID(id))
	for _, bad := range []string{"", "ref-../../etc/passwd", speakerID + "0", "sha256:../x", "sha256:" + strings.Repeat("A", 64)} {
		_, err := document.ParseID(bad)
		assert.Equal(t, evidence.CodeValidation, evidence.CodeOf(err), bad)
		_, err = document.ParseRef(bad)
		assert.Equal(t, evidence.CodeValidation, evidence.CodeOf(err), bad)
	}
}

func FuzzParseRequest(f *testing.F) {
	f.Add([]byte(speaker))
	f.Add([]byte(with(imageField(pngOfSize(12))) + "\n{\n \"a\""))
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, raw := range document.Split(text) {
			if request, _, err := document.ParseRequest(raw, httpsOnly); err != nil {
				require.Equal(t, evidence.CodeValidation, evidence.CodeOf(err))
			} else {
				require.Len(t, request.ID(), len(speakerID))
			}
		}
	})
}
