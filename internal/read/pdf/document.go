package pdf

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/requests"
)

// Document is what a PDF says. Its text is in lines, and empty if the pages are only pictures.
type Document struct {
	Title string
	Text  []byte
}

// readDocument fails if any page does, so that part of a document never passes for all of it.
func readDocument(instance pdfium.Pdfium, data []byte, maxText int) (Document, error) {
	opened, err := instance.OpenDocument(&requests.OpenDocument{File: &data})
	if err != nil {
		return Document{}, unreadable(err)
	}
	count, err := instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return Document{}, unreadable(err)
	}
	var doc Document
	for i := range count.PageCount {
		page, err := instance.GetPageText(&requests.GetPageText{
			Page: requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}},
		})
		if err != nil {
			return Document{}, unreadable(err)
		}
		if len(doc.Text)+len(page.Text) > maxText {
			return Document{}, ErrTooMuchText
		}
		doc.Text = append(append(doc.Text, mendHyphens(page.Text)...), '\n')
	}
	if title, err := instance.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: opened.Document, Tag: "Title"}); err == nil {
		doc.Title = title.Value
	}
	return doc, nil
}

// mendHyphens reads the marks that PDFium leaves where it has joined two lines at a hyphen. Before a small letter that
// was a word divided; anywhere else, as in "A-5" or "10 mm-20 mm", the hyphen is part of the text.
func mendHyphens(text string) string {
	var mended strings.Builder
	for i, r := range text {
		if r != '\x02' && r != '\ufffe' {
			mended.WriteRune(r)
		} else if next, _ := utf8.DecodeRuneInString(text[i+utf8.RuneLen(r):]); !unicode.IsLower(next) {
			mended.WriteByte('-')
		}
	}
	return mended.String()
}

func unreadable(cause error) error { return fmt.Errorf("%w: %w", ErrUnreadable, cause) }
