package pdf

import (
	"fmt"

	"golang.org/x/text/encoding/unicode"

	"example.com/refleet/internal/read/layout"
	"example.com/refleet/internal/read/pdf/sheet"
)

// Document is what a PDF says. Its body is empty if the pages are only pictures.
type Document struct {
	Title string
	Body  *layout.Builder
}

// reader reads one document.
type reader struct {
	*library
	document handle
	// pixelsLeft is what may still be spent on looking at pages.
	pixelsLeft float64
}

// readDocument fails if any page does, so that part of a document never passes for all of it.
func readDocument(l *library, data []byte, maxText int) (Document, error) {
	r := reader{library: l, pixelsLeft: maxPixels}
	if r.document = l.call("FPDF_LoadMemDocument", l.store(data), handle(len(data)), 0); r.document == 0 {
		return Document{}, r.failure("open it")
	}
	var laid sheet.Document
	for i := range l.count("FPDF_GetPageCount", r.document) {
		page := l.call("FPDF_LoadPage", r.document, i)
		if page == 0 {
			return Document{}, r.failure(fmt.Sprint("load page ", i+1))
		}
		laid.Add(r.readPage(page, i))
		l.call("FPDF_ClosePage", page)
		if laid.Size() > maxText {
			return Document{}, ErrTooMuchText
		}
	}
	doc := Document{Title: r.title(), Body: laid.Write()}
	switch {
	case l.err != nil:
		return Document{}, r.failure("read it")
	case doc.Body.Len() > maxText:
		return Document{}, ErrTooMuchText
	}
	return doc, nil
}

func (r *reader) failure(action string) error {
	if r.err != nil {
		return fmt.Errorf("%w: %w", ErrUnreadable, r.err)
	}
	return fmt.Errorf("%w: PDFium could not %s", ErrUnreadable, action)
}

func (r *reader) title() string {
	return r.utf16(r.call("FPDF_GetMetaText", r.document, r.store([]byte("Title\x00")), r.out, scratchSize))
}

// utf16 returns the string that a call has put out, given its size with the terminator. One that had no room is empty.
func (r *reader) utf16(size handle) string {
	if size < 2 || size > scratchSize {
		return ""
	}
	text, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Bytes(r.bytes(r.out, size-2))
	return string(text)
}

// readPage returns what a reader sees of a page, which has that index.
func (r *reader) readPage(page, index handle) sheet.Page {
	if r.isAnnotated(page) {
		single := r.flattened(page, index)
		defer r.call("FPDF_CloseDocument", single)
		if flat := r.call("FPDF_LoadPage", single, 0); flat != 0 {
			defer r.call("FPDF_ClosePage", flat)
			page = flat
		}
	}
	text := r.call("FPDFText_LoadPage", page)
	if text == 0 && r.err == nil {
		r.err = errNoMemory
	}
	glyphs := r.readGlyphs(text)
	r.call("FPDFText_ClosePage", text)
	if len(glyphs) == 0 {
		return sheet.Page{}
	}
	drawn := r.readDrawing(page)
	return sheet.Page{Bounds: drawn.bounds, Glyphs: r.seen(page, drawn, glyphs), Rules: drawn.rules, Shades: drawn.shades}
}
