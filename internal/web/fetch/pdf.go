package fetch

import (
	"context"
	"errors"

	"example.com/refleet/internal/read/page"
	"example.com/refleet/internal/read/pdf"
)

// pdfEngine is what a Reader needs of [pdf.Engine].
type pdfEngine interface {
	Start() error
	Read(ctx context.Context, data []byte) (pdf.Document, error)
	Close()
}

// errSlowPDF is a time-out that another download would not mend.
var errSlowPDF = errors.New("the PDF took too long to read")

// readPDF decompresses the body anew when its turn comes, so that waiting PDFs hold no page's slot.
func (r *Reader) readPDF(ctx context.Context, body *wireBody) (doc page.Document, err error) {
	release, err := r.pdfTurns.Take(ctx)
	if err != nil {
		return doc, err
	}
	defer release()
	err = r.pdfSlots.withRoom(ctx, body, pdfRoom, func(data []byte, _ error) error {
		if err := r.pdf.Start(); err != nil {
			return err
		}
		ctx, stop := r.pdfLimit(ctx, pdfTime)
		defer stop()
		read, err := r.pdf.Read(ctx, data)
		switch {
		case err == nil:
			doc = page.FromLayout(read.Title, read.Body)
		case errors.Is(context.Cause(ctx), context.DeadlineExceeded):
			return errSlowPDF
		case errors.Is(err, pdf.ErrUnreadable):
			return errType
		case errors.Is(err, pdf.ErrTooMuchText):
			return errTooLarge
		}
		return err
	})
	return doc, err
}
