// Package pdftext reads the text, annotations and properties of a PDF.
package pdftext

import (
	"fmt"
	"io"
	"strings"

	"github.com/ledongthuc/pdf"

	"fieldkit/cmd/fk-read/internal/document"
)

// Read emits a PDF's text.
func Read(whole *io.SectionReader, out *document.Output) (err error) {
	defer func() { // the library reports damage by panicking
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	r, err := pdf.NewReader(whole, whole.Size())
	if err != nil {
		return err
	}
	for n := 1; n <= r.NumPage(); n++ {
		page, at := r.Page(n), fmt.Sprint("page ", n)
		text, err := page.GetPlainText(nil)
		if text = strings.TrimSpace(text); err != nil {
			out.Unread(at, "cannot be read: "+err.Error(), "print it to a new PDF")
		} else if text == "" && page.Resources().Key("XObject").Kind() == pdf.Dict {
			out.Unread(at, "is only a picture", "run it through OCR, or look at it yourself")
		}
		out.Add(at, document.Paragraph, text, document.Block{})
		for annotations, i := page.V.Key("Annots"), 0; i < annotations.Len(); i++ {
			a := annotations.Index(i)
			out.Add(at, document.Comment, a.Key("Contents").Text(), document.Block{Author: a.Key("T").Text()})
		}
	}
	info := r.Trailer().Key("Info")
	for _, key := range info.Keys() {
		out.Add("properties", document.Metadata, info.Key(key).Text(), document.Block{Key: key})
	}
	return nil
}
