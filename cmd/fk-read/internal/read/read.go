// Package read picks a reader for each input by its content, and closes each
// input with a file record that says whether all of it was read.
package read

import (
	"bytes"
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fieldkit/cmd/fk-read/internal/document"
	"fieldkit/cmd/fk-read/internal/odf"
	"fieldkit/cmd/fk-read/internal/ole"
	"fieldkit/cmd/fk-read/internal/ooxml"
	"fieldkit/cmd/fk-read/internal/pdftext"
	"fieldkit/lib/cli"
	"fieldkit/lib/container"
	"fieldkit/lib/decode"
	"fieldkit/lib/input"
	"fieldkit/lib/record"
)

type facts struct {
	record.File
	document.Facts
	Read string `json:"read"`
}

// Run reads every input.
func Run(run *cli.Run, source *input.Source, o Options) error {
	err := source.Each(run, func(item input.Item) {
		switch item.Kind {
		case input.File, input.Content:
			run.Progress(item.Path)
			out := &document.Output{Place: item.Place(), Input: &document.Input{Emit: run.Out.Emit, Check: o.Check,
				Selection: o.Selection, Deadline: time.Now().Add(o.MaxTime),
				Open:   func(out *document.Output, content io.Reader) { open(out, content, o.Limits) },
				Unlock: func(_ record.Place, try func(string) bool) bool { return slices.ContainsFunc(o.Passwords, try) }}}
			one(item, o.Limits, out)
			f := facts{File: record.File{Place: item.Place()}, Facts: out.Facts, Read: "all"}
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

// Options say how to read.
type Options struct {
	Limits    container.Limits
	Selection *document.Selection
	Check     bool
	MaxTime   time.Duration
	Passwords []string
}

func one(item input.Item, limits container.Limits, out *document.Output) {
	defer func() {
		if cause := recover(); cause != nil {
			out.Partial = true
			if abort, ok := cause.(document.Abort); !ok {
				out.Emit(record.Panicked(out.Place, cause))
			} else if abort.Err != nil {
				out.Emit(container.NotScanned(out.Place, abort.Err))
			}
		}
	}()
	content := item.Reader
	if content == nil {
		f, info, err := input.Open(item.Path)
		if err != nil {
			out.Partial = true
			out.Emit(input.Unreadable(out.Place, err))
			return
		}
		defer f.Close()
		content = io.NewSectionReader(f, 0, info.Size())
	}
	open(out, content, limits)
	if err := out.Unmatched(); err != nil {
		out.Emit(err)
	}
}

func open(out *document.Output, content io.Reader, limits container.Limits) {
	defer out.Close()
	whole, release, err := container.Spool(content)
	if err == nil {
		defer release()
		if out.Budget == nil {
			out.Budget = limits.Budget(whole.Size())
		}
		err = dispatch(whole, out)
	}
	if err != nil {
		out.Failed(document.Structure, "", err)
	}
	ext := strings.ToLower(filepath.Ext(cmp.Or(out.Place.Member, out.Place.Path)))
	if out.Format != "" && ext != "."+out.Format && slices.Contains([]string{".pdf", ".docx", ".xlsx", ".pptx", ".doc", ".xls"}, ext) {
		out.Notice(document.Extension, "", "it is "+out.Format)
	}
}

func dispatch(whole *io.SectionReader, out *document.Output) error {
	head := make([]byte, 1024)
	n, _ := whole.ReadAt(head, 0) // a fault shows again in the reader
	head = head[:n]
	packing := container.Detect(head)
	if packing == container.Zip {
		z, err := container.OpenZip(whole, out.Budget)
		if err != nil {
			return err
		}
		for _, f := range z.File {
			switch f.Name {
			case "_rels/.rels":
				ooxml.Read(z, out)
				return nil
			case "mimetype":
				odf.Read(z, out)
				return nil
			}
		}
	}
	switch encoding, _ := decode.Sniff(head); {
	case packing.Compressed():
		stream, err := container.Decompress(packing, whole, out.Budget)
		if err != nil {
			return err
		}
		defer stream.Close()
		out.Depth++
		if err = out.Budget.Enter(out.Depth); err == nil {
			out.Open(out, stream)
		}
		return err
	case packing != "":
		out.Format = string(packing)
		return container.Walk(packing, whole, out.Budget, func(e container.Entry, content io.Reader) error {
			if e.Mode.IsRegular() {
				out.Embedded(cmp.Or(e.Name, e.Note), content)
			}
			return nil
		})
	case bytes.HasPrefix(head, []byte("\xd0\xcf\x11\xe0")):
		return ole.Read(whole, out)
	case bytes.Contains(head, []byte("%PDF-")):
		out.Format = "pdf"
		return pdftext.Read(whole, out)
	case out.Depth > 0 && (bytes.HasPrefix(head, []byte("\xff\xd8\xff")) || bytes.HasPrefix(head, []byte("\x89PNG"))):
		out.Pictures++
	case encoding == decode.Binary || bytes.HasPrefix(head, []byte("{\\rtf")):
		out.Unread("", "is in a format that cannot be read here", "save it as docx, xlsx, pptx or PDF")
	default:
		out.Format = "text"
		data, err := document.ReadAll(whole)
		line := 1
		for text := range strings.SplitSeq(strings.ReplaceAll(decode.String(data), "\r\n", "\n"), "\n\n") {
			out.Add("", document.Block{Place: record.Place{Line: line + len(text) - len(strings.TrimLeft(text, "\n"))}, Kind: document.Paragraph, Text: text})
			line += strings.Count(text, "\n") + 2
		}
		return err
	}
	return nil
}
