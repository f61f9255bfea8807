// Package document is what the readers of all formats have in common: the
// pieces of text that they find, and the parts that they could not read.
package document

import "fieldkit/lib/record"

// Kinds of text.
const (
	Paragraph = "paragraph"
	Row       = "row"
	Note      = "note"
	Header    = "header"
	Footer    = "footer"
	Comment   = "comment"
	Deleted   = "deleted"
	Metadata  = "metadata"
)

// A Block is a text record.
type Block struct {
	record.Text
	Author string   `json:"author,omitempty"`
	Key    string   `json:"key,omitempty"`
	Cells  []string `json:"cells,omitempty"`
}

// An Output takes what a reader finds in one file.
type Output struct {
	Place record.Place
	Emit  func(record.Record)
	// Partial is set once something has been left unread.
	Partial bool
}

// Add emits a block at a place within the file. Empty text is dropped.
func (o *Output) Add(at, kind, text string, b Block) {
	if text != "" {
		b.Text = record.Text{Place: o.Place, Kind: kind, Text: text, Hidden: kind == Comment || kind == Deleted || kind == Metadata}
		b.At = at
		o.Emit(b)
	}
}

// Unread says that a part of the file was not read.
func (o *Output) Unread(at, why, fix string) {
	place := o.Place
	place.At, o.Partial = at, true
	o.Emit(record.NotScanned(place, why, fix))
}
