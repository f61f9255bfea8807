// Package ole reads the text of Word 97 documents and the cells of Excel 97
// workbooks. It reads nothing else of them, and says so.
package ole

import (
	"errors"
	"io"
	"math"
	"strings"
	"unicode/utf16"

	"github.com/richardlehane/mscfb"
	"golang.org/x/text/encoding/charmap"

	"fieldkit/cmd/fk-read/internal/document"
	"fieldkit/cmd/fk-read/internal/numfmt"
)

// A blob is little-endian data. Reading outside it gives zeros.
type blob []byte

func (b blob) from(i int) blob { return b[min(max(i, 0), len(b)):] }

func (b blob) uint(at, size int) (n int) {
	for i, c := range b.from(at)[:min(size, len(b.from(at)))] {
		n |= int(c) << (8 * i)
	}
	return n
}

// units returns up to count characters of width bytes each.
func (b blob) units(count, width int) (units []uint16) {
	for i := range min(count, len(b)/width) {
		u := b.uint(i*width, width)
		if width == 1 {
			u = int(charmap.Windows1252.DecodeByte(b[i]))
		}
		units = append(units, uint16(u))
	}
	return units
}

func (b blob) text(count int) string {
	return string(utf16.Decode(b.from(1).units(count, 1+b.uint(0, 1)&1)))
}

// Read emits the text of a compound file.
func Read(whole *io.SectionReader, out *document.Output) error {
	file, err := mscfb.New(whole)
	if err != nil {
		return err
	}
	streams := map[string]blob{}
	for _, f := range file.File {
		if len(f.Path) == 0 && f.Size > 0 && f.Size <= whole.Size() {
			if streams[f.Name], err = document.ReadAll(f); err != nil {
				return err
			}
			out.Spend(int(f.Size))
		}
	}
	const encrypted, word97 = 0x100, 0xC0
	why := "is a legacy Office file, whose properties, objects and hidden marks were not read"
	if main := streams["WordDocument"]; main.uint(2, 2) >= word97 && main.uint(10, 2)&encrypted == 0 {
		out.Format = "doc"
		word(main, streams[string(rune('0'+main.uint(10, 2)>>9&1))+"Table"], out)
	} else if book := streams["Workbook"]; book != nil {
		out.Format = "xls"
		err = workbook(book, out)
	} else {
		why = "is an encrypted Office file, or an OLE file that cannot be read here"
	}
	out.Unread("", why, "save it as docx, xlsx, pptx or PDF, without a password")
	return err
}

// word follows the piece table.
func word(main, table blob, out *document.Output) {
	clx := table.from(main.uint(0x1A2, 4))
	for clx.uint(0, 1) == 1 {
		clx = clx.from(3 + clx.uint(1, 2))
	}
	pieces, plc := min(clx.uint(1, 4), len(clx))/12, clx.from(5)
	var units []uint16
	for i := 0; i < pieces && len(units) < len(main); i++ {
		offset, width := plc.uint(4*(pieces+1)+8*i+2, 4), 2
		if offset&(1<<30) != 0 {
			offset, width = offset&^(1<<30)/2, 1
		}
		units = append(units, main.from(offset).units(plc.uint(4*i+4, 4)-plc.uint(4*i, 4), width)...)
	}
	marks := strings.NewReplacer("\a\a", "\r", "\a", "\t", "\v", "\n", "\f", "\r", "\x1e", "-", "\x1f", "",
		"\x13", "{", "\x14", "}", "\x15", "", "\x01", "", "\x02", "", "\x03", "", "\x04", "", "\x05", "", "\b", "")
	for text := range strings.SplitSeq(marks.Replace(string(utf16.Decode(units))), "\r") {
		out.Add("", document.Block{Kind: document.Paragraph, Text: text})
	}
}

// sharedStrings reads a table whose strings may run on into the next record, changing width there.
func sharedStrings(parts []blob) (all []string) {
	b := parts[0].from(8)
	more := func() bool {
		for len(b) == 0 && len(parts) > 1 {
			b, parts = parts[1], parts[1:]
		}
		return len(b) > 0
	}
	for more() {
		count, flags := b.uint(0, 2), b.uint(2, 1)
		runs, extra := flags>>3&1*2, flags>>2&1*4
		skip := 4*b.uint(3, runs) + b.uint(3+runs, extra)
		var units []uint16
		for b = b.from(3 + runs + extra); ; flags, b = b.uint(0, 1), b.from(1) {
			got := b.units(count-len(units), 1+flags&1)
			if units, b = append(units, got...), b.from(len(got)*(1+flags&1)); len(units) == count || !more() {
				break
			}
		}
		for skip > 0 && more() {
			skip, b = skip-len(b), b.from(skip)
		}
		all = append(all, string(utf16.Decode(units)))
	}
	return all
}

func workbook(book blob, out *document.Output) error {
	sheets, codes, formats := map[int]blob{}, map[int]string{}, map[int]numfmt.Format{}
	var shared []string
	var grid *document.Grid
	row, column, from1904 := 0, 0, false
	for at := 0; at+4 <= len(book); {
		if s := sheets[at]; s != nil {
			name := s.from(7).text(s.uint(6, 1))
			out.Sheet(name)
			grid = out.NewGrid(name, s.uint(4, 1) != 0)
		}
		kind := book.uint(at, 2)
		var parts []blob
		for len(parts) == 0 || book.uint(at, 2) == 0x3C { // Continue
			end := min(at+4+book.uint(at+2, 2), len(book))
			parts, at = append(parts, book[:end].from(at+4)), end
		}
		b := parts[0]
		set := func(offset int, text string) {
			if grid != nil {
				if b.uint(0, 2)+1 != row {
					grid.EndRow(row, false)
				}
				row, column = b.uint(0, 2)+1, b.uint(2, 2)+offset
				grid.Set(column, row, text, "")
			}
		}
		switch kind {
		case 0x2F: // FilePass
			return errors.Join(errors.ErrUnsupported, errors.New("it is encrypted"))
		case 0x22: // Date1904
			from1904 = b.uint(0, 2) == 1
		case 0x85: // BoundSheet8
			sheets[b.uint(0, 4)] = b
		case 0x41E: // Format
			codes[b.uint(0, 2)] = b.from(4).text(b.uint(2, 2))
		case 0xE0: // XF
			code, ok := codes[b.uint(2, 2)]
			if !ok {
				code = numfmt.BuiltIn(b.uint(2, 2))
			}
			formats[len(formats)] = numfmt.Parse(code)
		case 0xFC: // SST
			shared = sharedStrings(parts)
		case 0xFD: // LabelSst
			if i := b.uint(6, 4); i < len(shared) {
				set(0, shared[i])
			}
		case 0x204: // Label
			set(0, b.from(8).text(b.uint(6, 2)))
		case 0x203, 0x06: // Number, Formula
			if set(0, ""); b.uint(12, 2) != 0xFFFF {
				set(0, formats[b.uint(4, 2)].Show(math.Float64frombits(uint64(b.uint(6, 8))), from1904))
			}
		case 0x207: // String, the value of the formula before
			if grid != nil {
				grid.Set(column, row, b.from(2).text(b.uint(0, 2)), "")
			}
		case 0x27E, 0xBD: // RK, MulRk
			for i := range (len(b) - 4) / 6 {
				rk := b.uint(6+6*i, 4)
				v := math.Float64frombits(uint64(rk&^3) << 32)
				if rk&2 != 0 {
					v = float64(int32(rk) >> 2)
				}
				set(i, formats[b.uint(4+6*i, 2)].Show(v/float64(1+99*(rk&1)), from1904))
			}
		case 0x0A: // EOF
			if grid != nil {
				grid.EndRow(row, false)
			}
		}
	}
	return nil
}
