// Package ooxml reads Word, Excel and PowerPoint files. It follows the
// package's relationships, so a part may have any name, and it matches elements
// by local name, which serves the strict and the transitional schema alike.
package ooxml

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zip"

	"fieldkit/cmd/fk-read/internal/document"
	"fieldkit/lib/container"
)

type reader struct {
	parts   map[string]*zip.File
	budget  *container.Budget
	out     *document.Output
	visited map[string]bool
	shared  []string
	format  string
}

type relationship struct {
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
	Mode   string `xml:"TargetMode,attr"`
}

// Read emits a document's text and returns its format.
func Read(whole *io.SectionReader, budget *container.Budget, out *document.Output) (string, error) {
	z, err := container.OpenZip(whole, budget)
	if err != nil {
		return "", err
	}
	r := &reader{parts: map[string]*zip.File{}, budget: budget, out: out, visited: map[string]bool{}}
	for _, f := range z.File {
		r.parts["/"+f.Name] = f
	}
	if err = r.follow("/", ""); err == nil && r.format == "" {
		err = errors.ErrUnsupported
	}
	return r.format, err
}

func (r *reader) decode(part string, use func(*xml.Decoder) error) error {
	if r.parts[part] == nil {
		return nil
	}
	content, err := container.OpenMember(r.parts[part], r.budget)
	if err != nil {
		return err
	}
	defer content.Close()
	return use(xml.NewDecoder(content))
}

// follow reads the parts that a part refers to, and theirs in turn.
func (r *reader) follow(part, at string) error {
	var rels struct {
		List []relationship `xml:"Relationship"`
	}
	dir, name := path.Split(part)
	if err := r.decode(dir+"_rels/"+name+".rels", func(d *xml.Decoder) error { return d.Decode(&rels) }); err != nil {
		return err
	}
	for _, sharedFirst := range []bool{true, false} {
		for _, rel := range rels.List {
			kind, target := path.Base(rel.Type), rel.Target
			if !path.IsAbs(target) {
				target = path.Join(dir, target)
			}
			if rel.Mode != "External" && !r.visited[target] && sharedFirst == (kind == "sharedStrings") {
				r.visited[target] = true
				if err := r.part(target, kind, at); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (r *reader) part(part, relation, at string) error {
	kind := document.Paragraph
	switch relation {
	case "officeDocument", "sharedStrings", "drawing", "chart", "diagramData":
	case "slide", "worksheet":
		at = strings.TrimSuffix(path.Base(part), ".xml")
	case "header", "footer":
		kind, at = relation, relation
	case "footnotes", "endnotes", "notesSlide":
		kind = document.Note
	case "comments", "threadedComment":
		kind = document.Comment
	case "core-properties", "extended-properties", "extendedProperties", "custom-properties", "customProperties":
		kind, at = document.Metadata, "properties"
	case "oleObject", "package":
		r.out.Unread("part "+part[1:], "holds an embedded file, which was not read", "save the embedded file and read it")
		return nil
	default:
		return nil
	}
	if err := r.decode(part, func(d *xml.Decoder) error { return r.text(d, kind, at) }); err != nil {
		return fmt.Errorf("%s: %w", part[1:], err)
	}
	return r.follow(part, at)
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// text joins the runs of each paragraph, shared string or row.
func (r *reader) text(d *xml.Decoder, kind, at string) error {
	var open xml.StartElement
	var block document.Block
	var text, deleted, cellType string
	for paragraph := 1; ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch t := token.(type) {
		case xml.StartElement:
			switch open = t; t.Name.Local {
			case "document":
				r.format = "docx"
			case "workbook":
				r.format = "xlsx"
			case "presentation":
				r.format = "pptx"
			case "comment":
				block.Author = attribute(t, "author")
			case "property":
				block.Key = attribute(t, "name")
			case "c":
				cellType = attribute(t, "t")
			case "tab", "br":
				text += " "
			case "Fallback":
				_ = d.Skip() // a fault shows at the next token
			}
		case xml.CharData:
			switch name := open.Name.Local; {
			case kind == document.Metadata && name != "":
				r.out.Add(at, kind, strings.TrimSpace(string(t)), document.Block{Key: cmp.Or(block.Key, name)})
			case name == "delText":
				deleted += string(t)
			case name == "v" && cellType == "s":
				if i, err := strconv.Atoi(string(t)); err == nil && i >= 0 && i < len(r.shared) {
					text += r.shared[i]
				}
			case name == "t" || name == "v" || name == "text":
				text += string(t)
			}
		case xml.EndElement:
			switch open = (xml.StartElement{}); t.Name.Local {
			case "si":
				r.shared, text = append(r.shared, text), ""
			case "c":
				block.Cells, text = append(block.Cells, text), ""
			case "row":
				r.out.Add(at, document.Row, strings.TrimSpace(strings.Join(block.Cells, "\t")), block)
				block.Cells = nil
			case "p", "comment", "cm", "threadedComment":
				where := cmp.Or(at, fmt.Sprint("paragraph ", paragraph))
				r.out.Add(where, kind, strings.TrimSpace(text), block)
				r.out.Add(where, document.Deleted, deleted, document.Block{})
				text, deleted, paragraph = "", "", paragraph+1
			}
		}
	}
}
