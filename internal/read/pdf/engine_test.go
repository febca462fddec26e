package pdf

import (
	"bytes"
	"compress/zlib"
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"example.com/refleet/internal/testkit"
)

const helvetica = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>"

// songti is a Chinese font that is not embedded, with its text in one of PDF's predefined encodings.
func songti(cmap string) string {
	return "<< /Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /" + cmap + " /DescendantFonts [<< /Type /Font" +
		" /Subtype /CIDFontType0 /BaseFont /STSong-Light /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 2 >> >>] >>"
}

// file writes a PDF with one page for each content stream.
func file(font string, contents ...string) []byte {
	objects := []string{"<< /Type /Catalog /Pages 2 0 R >>", "", font, "<< /Title (Data sheet) >>"}
	kids := ""
	for _, content := range contents {
		var packed bytes.Buffer
		w, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
		_, _ = w.Write([]byte(content))
		_ = w.Close()
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects,
			fmt.Sprintf("<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources << /Font << /F 3 0 R >> >> /Contents %d 0 R >>", len(objects)+2),
			fmt.Sprintf("<< /Filter /FlateDecode /Length %d >>\nstream\n%s\nendstream", packed.Len(), &packed))
	}
	objects[1] = fmt.Sprintf("<< /Type /Pages /Kids [%s] /Count %d >>", kids, len(contents))
	return assemble(objects)
}

// assemble numbers objects from 1, which is the catalog. Object 4 gives the title, if it has one.
func assemble(objects []string) []byte {
	out := []byte("%PDF-1.4\n")
	table := fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(out))
		out = fmt.Appendf(out, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(out, "%strailer\n<< /Size %d /Root 1 0 R /Info 4 0 R >>\nstartxref\n%d\n%%%%EOF\n", table, len(objects)+1, len(out))
}

func show(text string) string { return fmt.Sprintf("BT /F 12 Tf 50 700 Td <%x> Tj ET\n", text) }

func encode(t *testing.T, enc encoding.Encoding, text string) string {
	encoded, err := enc.NewEncoder().String(text)
	require.NoError(t, err)
	return encoded
}

func testText(t *testing.T, engine *Engine) {
	for cmap, enc := range map[string]encoding.Encoding{
		"UniGB-UCS2-H": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "GBK-EUC-H": simplifiedchinese.GBK,
	} {
		t.Run("Chinese in "+cmap, func(t *testing.T) {
			doc, err := engine.Read(t.Context(), file(songti(cmap), show(encode(t, enc, "产品尺寸：118×215毫米"))))
			require.NoError(t, err)
			assert.Equal(t, "产品尺寸：118×215毫米", string(doc.Body.Bytes()))
		})
	}
	t.Run("hyphens at line ends", func(t *testing.T) {
		doc, err := engine.Read(t.Context(), file(helvetica, "BT /F 12 Tf 14 TL 50 700 Td (Dimen-) ' (sions 10 mm-) ' (20 mm) ' ET"))
		require.NoError(t, err)
		assert.Equal(t, "Dimensions 10 mm-20 mm", string(doc.Body.Bytes()))
	})
	t.Run("a table over two pages", func(t *testing.T) {
		row := func(y int, label, value string) string { return at(50, y, label) + at(150, y, value) }
		doc, err := engine.Read(t.Context(), file(helvetica,
			row(80, "Model", "Height")+row(66, "Nord", "82 cm"), row(780, "Sund", "90 cm")+row(766, "Vik", "96 cm")))
		require.NoError(t, err)
		tables := doc.Body.Page("").Shape.Tables
		require.Len(t, tables, 1)
		assert.Len(t, tables[0].Cells, 8)
	})
	t.Run("only a drawing", func(t *testing.T) {
		doc, err := engine.Read(t.Context(), file(helvetica, "0 0 100 100 re f"))
		require.NoError(t, err)
		assert.Empty(t, bytes.TrimSpace(doc.Body.Bytes()))
	})
}

// The cases share one engine, because starting it takes seconds.
func TestEngine(t *testing.T) {
	testkit.Slow(t)
	engine := NewEngine()
	engine.maxMemory = 48 << 20
	info, _ := debug.ReadBuildInfo()
	raced := slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	if raced {
		engine.runtime = wazero.NewRuntimeConfigInterpreter // under the race detector, compiling is too slow
	}
	defer engine.Close()
	require.Nil(t, engine.pool, "it starts on first use")
	twoPages := file(helvetica, show("Height 215 mm"), show("Width 118 mm"))
	readsTwoPages := func(t *testing.T) {
		doc, err := engine.Read(t.Context(), twoPages)
		require.NoError(t, err)
		assert.Equal(t, "Data sheet", doc.Title)
		assert.Equal(t, "Height 215 mm\nWidth 118 mm", string(doc.Body.Bytes()))
	}
	t.Run("pages in order", readsTwoPages)
	t.Run("reading", func(t *testing.T) {
		if raced {
			t.Skip("one goroutine reads a document, and the interpreter is slow: these run without the race detector")
		}
		testText(t, engine)
		testWhatAReaderSees(t, engine)
	})
	t.Run("damaged", func(t *testing.T) {
		_, err := engine.Read(t.Context(), twoPages[:60])
		assert.ErrorIs(t, err, ErrUnreadable)
	})
	t.Run("the limit on text", func(t *testing.T) {
		defer func() { engine.maxText = maxText }()
		engine.maxText = len("Height 215 mm\nWidth 118 mm")
		readsTwoPages(t)
		engine.maxText--
		_, err := engine.Read(t.Context(), twoPages)
		assert.ErrorIs(t, err, ErrTooMuchText)
	})
	t.Run("the limit on memory", func(t *testing.T) {
		_, err := engine.Read(t.Context(), append(bytes.Clone(twoPages), make([]byte, engine.maxMemory)...))
		assert.ErrorIs(t, err, ErrUnreadable)
		readsTwoPages(t)
	})
	t.Run("stopped while it runs", func(t *testing.T) {
		endless := file(helvetica, slices.Repeat([]string{strings.Repeat("q Q ", 1<<18)}, 20)...)
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		_, err := engine.Read(ctx, endless)
		assert.ErrorIs(t, err, context.DeadlineExceeded)
		readsTwoPages(t)
	})
	t.Run("closed when idle", func(t *testing.T) {
		engine.idleLife = time.Millisecond
		require.NoError(t, engine.Start())
		assert.Eventually(t, func() bool {
			engine.mu.Lock()
			defer engine.mu.Unlock()
			return engine.pool == nil
		}, time.Minute, time.Millisecond)
	})
}

func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		engine := NewEngine()
		require.NoError(b, engine.Start())
		engine.Close()
	}
}

func BenchmarkTenPages(b *testing.B) {
	engine := NewEngine()
	defer engine.Close()
	require.NoError(b, engine.Start())
	page := "BT /F 10 Tf 12 TL 50 800 Td " + strings.Repeat("(Height 215 mm, width 118 mm, depth 118 mm, weight 1187 g) ' ", 60) + "ET"
	data := file(helvetica, slices.Repeat([]string{page}, 10)...)
	for b.Loop() {
		_, err := engine.Read(b.Context(), data)
		require.NoError(b, err)
	}
}
