package pdf

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
)

// A section is one cross-reference table and its trailer.
type section struct {
	offset  int64
	entries map[int]entry
	trailer Object
}

// use makes the file the revision that these sections, newest first, describe.
func (f *File) use(sections []section) {
	f.sections, f.entries, f.Trailer = sections, map[int]entry{}, Value{}
	f.forget()
	trailer := Object{Kind: Dict}
	for _, s := range slices.Backward(sections) {
		maps.Copy(f.entries, s.entries)
		f.spend(16 * len(s.entries))
		trailer.Items = append(trailer.Items, s.trailer.Items...) // Key takes the last
		f.Trailer = f.Resolve(trailer)
	}
}

func (f *File) readSections() error {
	tail := f.read(max(0, f.r.Size()-4096), 4096)
	i := bytes.LastIndex(tail, []byte("startxref"))
	if i < 0 {
		return errors.New("startxref is missing")
	}
	l := Lexer{Data: tail, Pos: i + len("startxref")}
	var sections []section
	seen := map[int64]bool{}
	for offset := int64(l.Next().Num); offset != 0 && !seen[offset]; {
		seen[offset] = true
		s, ok := f.section(offset)
		if !ok {
			return fmt.Errorf("there is no table at byte %d", offset)
		}
		if hybrid := f.Resolve(s.trailer).Key("XRefStm"); hybrid.Kind == Number {
			extra, _ := f.section(int64(hybrid.Num))
			for num, e := range extra.entries {
				if s.entries[num] == (entry{}) {
					s.entries[num] = e
				}
			}
		}
		sections, offset = append(sections, s), int64(f.Resolve(s.trailer).Key("Prev").Num)
	}
	if f.use(sections); f.Trailer.Key("Encrypt").Kind == Null && f.Trailer.Key("Root", "Pages").Kind != Dict {
		return errors.New("the table leads to no pages")
	}
	return nil
}

func (f *File) section(offset int64) (s section, ok bool) {
	s = section{offset: offset, entries: map[int]entry{}}
	if o, _, _ := f.objectAt(offset); o.Kind == Stream {
		s.trailer = o
		return s, streamEntries(f.Resolve(o), s.entries)
	}
	f.parse(offset, func(l *Lexer) {
		if l.refs, ok = false, false; !l.Next().Is("xref") {
			return
		}
		first := l.Next()
		for ; first.Kind == Number; first = l.Next() {
			for i := range int(l.Next().Num) {
				at, _, kind := l.Next(), l.Next(), l.Next()
				if kind.Is("f") {
					at.Num = 0
				} else if !kind.Is("n") {
					return
				}
				s.entries[int(first.Num)+i] = entry{offset: int64(at.Num)}
			}
		}
		l.refs = true
		s.trailer = l.Next()
		ok = first.Is("trailer") && s.trailer.Kind == Dict
	})
	return s, ok
}

func streamEntries(v Value, entries map[int]entry) bool {
	data, err := v.Data()
	var widths [3]int
	size := 0
	for i := range widths {
		widths[i] = min(max(v.Key("W").Index(i).Int(), 0), 8)
		size += widths[i]
	}
	if err != nil || size == 0 || len(data)/size > 1<<23 {
		return false
	}
	index := v.Key("Index").List()
	if index == nil {
		index = []Value{{}, v.Key("Size")}
	}
	for ; len(index) >= 2; index = index[2:] {
		for i := 0; i < index[1].Int() && len(data) >= size; i++ {
			var fields [3]int64
			for k, width := range widths {
				for _, b := range data[:width] {
					fields[k] = fields[k]<<8 | int64(b)
				}
				data = data[width:]
			}
			var e entry
			if fields[0] == 1 || widths[0] == 0 {
				e.offset = fields[1]
			} else if fields[0] == 2 {
				e.pack = int(fields[1])
			}
			entries[index[0].Int()+i] = e
		}
	}
	return true
}

// find yields each offset of word from start on.
func (f *File) find(word string, start int64) iter.Seq[int64] {
	const chunk = 64 << 10
	return func(yield func(int64) bool) {
		for ; start >= 0 && start < f.r.Size(); start += chunk {
			data := f.read(start, chunk+len(word)-1)
			for at := 0; ; at++ {
				i := bytes.Index(data[at:], []byte(word))
				if i < 0 {
					break
				}
				if at += i; !yield(start + int64(at)) {
					return
				}
			}
			f.spend(len(data))
		}
	}
}

// objectStart returns how far before its end b holds "num gen ", or 0.
func objectStart(b []byte) int {
	i := len(b)
	for range 2 {
		for i > 0 && isSpace(b[i-1]) {
			i--
		}
		end := i
		for i > 0 && isDigit(b[i-1]) {
			i--
		}
		if i == end {
			return 0
		}
	}
	return len(b) - i
}

// rebuild finds the objects by searching the whole file. Of two with one number, the later wins.
func (f *File) rebuild(cause error) {
	f.Damage = cause
	s := section{entries: map[int]entry{}, trailer: Object{Kind: Dict}}
	f.use(nil)
	for at := range f.find("obj", 0) {
		back := objectStart(f.read(max(0, at-24), int(min(at, 24))))
		if back == 0 {
			continue
		}
		o, num, _ := f.objectAt(at - int64(back))
		if num < 0 {
			continue
		}
		s.entries[num] = entry{offset: at - int64(back)}
		if kind := f.Resolve(o).Key("Type"); kind.Is("XRef") {
			s.trailer.Items = append(s.trailer.Items, o.Items...)
		}
	}
	for at := range f.find("trailer", 0) {
		var o Object
		if f.parse(at+int64(len("trailer")), func(l *Lexer) { o = l.Next() }); o.Kind == Dict {
			s.trailer.Items = append(s.trailer.Items, o.Items...)
		}
	}
	if len(s.entries) > 0 {
		f.use([]section{s})
		f.adoptPacked()
	}
}

// adoptPacked adds to a rebuilt table what lies in object streams, and finds a lost catalogue.
func (f *File) adoptPacked() {
	direct := maps.Clone(f.entries)
	place := func(e entry) int64 { return e.offset + direct[e.pack].offset }
	for _, num := range f.Objects() {
		if f.Resolve(Object{Kind: Ref, Num: float64(num)}).Key("Type").Is("ObjStm") {
			for id := range f.pack(num).offsets {
				if place(f.entries[id]) < direct[num].offset {
					f.entries[id] = entry{pack: num}
				}
			}
		}
	}
	f.forget()
	for _, num := range f.Objects() {
		ref := Object{Kind: Ref, Num: float64(num)}
		if f.Trailer.Key("Root", "Pages").Kind != Dict && f.Resolve(ref).Key("Type").Is("Catalog") {
			f.Trailer.Items = append(f.Trailer.Items, Object{Kind: Name, Bytes: []byte("Root")}, ref)
		}
	}
}

// Earlier yields the revisions that incremental saves have left behind, newest first.
func (f *File) Earlier() iter.Seq[*File] {
	return func(yield func(*File) bool) {
		for i, sections := 1, f.sections; i < len(sections); i++ {
			// A linearised file's first table points forward to the rest of the same revision.
			if sections[i].offset > sections[i-1].offset || len(sections[i-1].entries) == 0 {
				continue
			}
			old := &File{r: f.r, whole: f.whole, spend: f.spend, crypt: f.crypt, old: true}
			if old.use(sections[i:]); !yield(old) {
				return
			}
		}
	}
}
