// Package read picks a reader for each input by its content, and closes each
// input with a file record that says whether all of it was read.
package read

import (
	"bytes"
	"errors"
	"io"

	"fieldkit/cmd/fk-read/internal/document"
	"fieldkit/cmd/fk-read/internal/ooxml"
	"fieldkit/cmd/fk-read/internal/pdftext"
	"fieldkit/lib/cli"
	"fieldkit/lib/container"
	"fieldkit/lib/input"
	"fieldkit/lib/record"
)

type facts struct {
	record.File
	Format string `json:"format,omitempty"`
	Read   string `json:"read"`
}

// Run reads every input.
func Run(run *cli.Run, source *input.Source, limits container.Limits) error {
	err := source.Each(run, func(item input.Item) {
		switch item.Kind {
		case input.File, input.Content:
			run.Progress(item.Path)
			out := &document.Output{Place: item.Place(), Emit: run.Out.Emit}
			f := facts{File: record.File{Place: item.Place()}, Format: one(item, limits, out), Read: "all"}
			if out.Partial {
				f.Read = "part"
			}
			run.Out.Emit(item.FileRecord(run.Tool.Name, f))
			run.Out.Flush()
		case input.Upstream, input.Report:
			run.Out.Emit(item.Record)
			if place, ok := input.Unopened(item); ok {
				run.Out.Emit(facts{File: record.File{Place: place}, Read: "part"})
			}
		}
	})
	if counts := run.Out.Counts(); err == nil && counts == (record.Counts{}) {
		return cli.NothingToCheck("name a document, or a folder that holds some")
	}
	return err
}

func one(item input.Item, limits container.Limits, out *document.Output) (format string) {
	defer func() {
		if cause := recover(); cause != nil {
			out.Partial = true
			out.Emit(record.Panicked(out.Place, cause))
		}
	}()
	content := item.Reader
	if content == nil {
		f, info, err := input.Open(item.Path)
		if err != nil {
			out.Partial = true
			out.Emit(input.Unreadable(out.Place, err))
			return ""
		}
		defer f.Close()
		content = io.NewSectionReader(f, 0, info.Size())
	}
	whole, release, err := container.Spool(content)
	if err == nil {
		defer release()
		format, err = dispatch(whole, limits.Budget(whole.Size()), out)
	}
	if errors.Is(err, errors.ErrUnsupported) {
		out.Unread("", "is not a docx, xlsx, pptx or PDF document", "save it in one of those formats")
	} else if err != nil {
		out.Partial = true
		out.Emit(container.NotScanned(out.Place, err))
	}
	return format
}

func dispatch(whole *io.SectionReader, budget *container.Budget, out *document.Output) (string, error) {
	head := make([]byte, 1024)
	n, _ := whole.ReadAt(head, 0) // a fault shows again in the reader
	switch {
	case container.Detect(head[:n]) == container.Zip:
		return ooxml.Read(whole, budget, out)
	case bytes.Contains(head[:n], []byte("%PDF-")):
		return "pdf", pdftext.Read(whole, out)
	}
	return "", errors.ErrUnsupported
}
