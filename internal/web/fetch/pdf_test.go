package fetch

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/read/layout"
	"example.com/refleet/internal/read/pdf"
	"example.com/refleet/internal/rules/document"
	"example.com/refleet/tasks/evidence"
)

// slowEngine stands in for PDFium, which has tests of its own. It takes a minute to start.
type slowEngine struct {
	takes time.Duration
	text  string
	err   error
}

func (slowEngine) Start() error { time.Sleep(time.Minute); return nil }
func (slowEngine) Close()       {}
func (e slowEngine) Read(ctx context.Context, _ []byte) (pdf.Document, error) {
	select {
	case <-time.After(e.takes):
		var body layout.Builder
		body.WriteLines([]byte(e.text))
		return pdf.Document{Title: "Pro", Body: &body}, e.err
	case <-ctx.Done():
		return pdf.Document{}, ctx.Err()
	}
}

func TestPDFs(t *testing.T) {
	onFakeClock(t, func(t *testing.T, w *web) {
		w.pdfLimit = context.WithTimeout // The fake clock knows no processor time.
		file := []byte("%PDF-1.7\n")
		w.serve("/sheet", "application/octet-stream", file)
		for engine, want := range map[slowEngine]Page{
			{takes: 20*time.Second - moment, text: "118 ×  215 mm\r\n"}: {Title: "Pro", Text: specText, Shape: specShape},
			{takes: 20*time.Second + moment}:                            {Reason: evidence.ReasonTimeout},
			{text: "\n\n"}:                                              {Reason: evidence.ReasonNoText, Title: "Pro"},
			{err: pdf.ErrUnreadable}:                                    {Reason: evidence.ReasonUnsupportedType},
			{err: pdf.ErrTooMuchText}:                                   {Reason: evidence.ReasonTooLarge},
		} {
			w.pdf, w.requests = engine, nil
			want.FinalURL, want.RawSHA256 = shop+"/sheet", document.Digest(file)
			assert.Equal(t, want, w.page(t, shop+"/sheet"))
			assert.Equal(t, 1, w.requestCount())
		}

		fault := errors.New("a fault of the engine")
		w.pdf = slowEngine{err: fault}
		_, err := w.Page(t.Context(), Request{URL: shop + "/sheet"})
		assert.ErrorIs(t, err, fault)
	})
}

func TestAPDFHoldsUpNoPage(t *testing.T) {
	onFakeClock(t, func(t *testing.T, w *web) {
		w.pdf, w.pageSlots = slowEngine{text: "a"}, newSlots(1)
		w.serve("/sheet", "application/pdf", []byte("%PDF-1.7\n"))
		sheet := make(chan Page)
		go func() { sheet <- w.page(t, shop+"/sheet") }()
		synctest.Wait()
		start := time.Now()
		assert.Equal(t, specText, w.page(t, shop+"/spec").Text)
		assert.Zero(t, time.Since(start))
		assert.Empty(t, (<-sheet).Reason)
	})
}
