package pdf

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
)

const (
	// inMemory is the size up to which a file is read whole.
	inMemory = 1 << 20
	// maxCached bounds the parsed objects and object streams that are kept.
	maxCached = 50_000
	maxObject = 64 << 20
)

// A File is one revision of a PDF.
type File struct {
	// Trailer leads to everything else.
	Trailer Value
	// Damage says why the cross-reference table had to be rebuilt, if it had.
	Damage error

	r        *io.SectionReader
	whole    []byte
	spend    func(int)
	sections []section
	entries  map[int]entry
	cache    map[int]Object
	packs    map[int]*pack
	crypt    *crypt
	inflater io.ReadCloser
	loading  int
	old      bool
}

// An entry places an object at an offset, or in the object stream numbered pack. A free one has neither.
type entry struct {
	offset int64
	pack   int
}

// A pack is an object stream.
type pack struct {
	data    []byte
	offsets map[int]int
}

// Open reads a file's cross-reference table. It calls spend with the bytes that
// it inflates or searches, and spend may panic to stop it.
func Open(r *io.SectionReader, spend func(int)) (*File, error) {
	head := make([]byte, 1024)
	n, _ := r.ReadAt(head, 0) // a fault shows as a missing table
	start := int64(max(bytes.Index(head[:n], []byte("%PDF-")), 0))
	f := &File{r: io.NewSectionReader(r, start, r.Size()-start), spend: spend}
	if f.r.Size() <= inMemory {
		f.whole = f.read(0, inMemory)
	}
	f.use(nil)
	if err := f.readSections(); err != nil {
		f.rebuild(err)
	}
	if f.Trailer.Kind == Null {
		return nil, fmt.Errorf("it has no catalogue of pages: %w", io.ErrUnexpectedEOF)
	}
	return f, nil
}

// read returns up to n bytes, which the caller must not change.
func (f *File) read(offset int64, n int) []byte {
	if offset < 0 || offset >= f.r.Size() || n <= 0 {
		return nil
	}
	n = int(min(int64(n), f.r.Size()-offset))
	if int64(len(f.whole)) == f.r.Size() {
		return f.whole[offset:][:n:n]
	}
	data := make([]byte, n)
	n, _ = f.r.ReadAt(data, offset) // what is missing shows as damage
	return data[:n]
}

// parse runs read on ever larger windows, until it stops short of the window's end.
func (f *File) parse(offset int64, read func(*Lexer)) {
	for size := 1 << 10; ; size *= 8 {
		l := Lexer{Data: f.read(offset, size), refs: true}
		read(&l)
		if f.spend(l.Pos); l.Pos+32 < len(l.Data) || len(l.Data) < size || size > maxObject {
			return
		}
	}
}

// objectAt parses "num gen obj". Num is -1 if that is not what is there.
func (f *File) objectAt(offset int64) (o Object, num, gen int) {
	f.parse(offset, func(l *Lexer) {
		o, num = Object{}, -1
		first, second := l.Next(), l.Next()
		if l.skipSpace(); first.Kind != Number || second.Kind != Number || !bytes.HasPrefix(l.Data[l.Pos:], []byte("obj")) {
			return
		}
		l.Pos += len("obj")
		o, num, gen = l.Next(), int(first.Num), int(second.Num)
		if l.skipSpace(); o.Kind == Dict && bytes.HasPrefix(l.Data[l.Pos:], []byte("stream")) {
			rest := l.Data[l.Pos+len("stream"):]
			if line := bytes.TrimLeft(rest, " "); len(line) > 0 && (line[0] == '\r' || line[0] == '\n') {
				rest = bytes.TrimPrefix(bytes.TrimPrefix(line, []byte("\r")), []byte("\n"))
			}
			o.Kind, o.body = Stream, &body{offset + int64(len(l.Data)-len(rest)), num, gen}
		}
	})
	return o, num, gen
}

func (f *File) object(num int) Object {
	if o, ok := f.cache[num]; ok {
		return o
	}
	if f.loading > 16 { // a stream's length may lead back to the stream
		return Object{}
	}
	f.loading++
	defer func() { f.loading-- }()
	var o Object
	if e := f.entries[num]; e.pack > 0 {
		p := f.pack(e.pack)
		if at, ok := p.offsets[num]; ok {
			l := Lexer{Data: p.data, Pos: at, refs: true}
			o = l.Next()
			f.spend(l.Pos - at)
		}
	} else if e.offset > 0 {
		var found, gen int
		if o, found, gen = f.objectAt(e.offset); found != num {
			if f.Damage != nil || f.old {
				return Object{}
			}
			f.rebuild(fmt.Errorf("object %d is not where the table says", num))
			return f.object(num)
		}
		if f.crypt != nil {
			f.crypt.decryptStrings(&o, num, gen)
		}
	}
	if len(f.cache) > maxCached {
		f.forget()
	}
	f.cache[num] = o
	return o
}

func (f *File) forget() { f.cache, f.packs = map[int]Object{}, map[int]*pack{} }

func (f *File) pack(num int) *pack {
	if p := f.packs[num]; p != nil {
		return p
	}
	p := &pack{offsets: map[int]int{}}
	f.packs[num] = p
	stream := f.Resolve(Object{Kind: Ref, Num: float64(num)})
	p.data, _ = stream.Data() // objects that are lost show as missing where they are used
	l, first := Lexer{Data: p.data}, stream.Key("First").Int()
	for range stream.Key("N").Int() {
		id, offset := l.Next(), l.Next()
		if offset.Kind != Number {
			break
		}
		if at := first + int(offset.Num); at >= 0 && at < len(p.data) {
			p.offsets[int(id.Num)] = at
		}
	}
	return p
}

// Objects returns the numbers of the objects in use, in order.
func (f *File) Objects() []int {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f.entries)), func(num int) bool { return f.entries[num] == entry{} })
}

// Pages returns the pages in order. If the page tree is broken, it also
// returns an error, and the pages that the tree no longer leads to come last.
func (f *File) Pages() (pages []Value, err error) {
	seen := map[int]bool{}
	var walk func(node Value, depth int)
	walk = func(node Value, depth int) {
		kids := node.Key("Kids")
		switch f.spend(64); {
		case node.Kind != Dict || depth > 1000 || seen[node.ID] && kids.Kind == Array:
			err = errors.New("its list of pages is broken")
		case kids.Kind == Array:
			seen[node.ID] = node.ID != 0
			for _, kid := range kids.List() {
				walk(kid, depth+1)
			}
		case !node.Key("Type").Is("Pages"):
			seen[node.ID], pages = true, append(pages, node)
		}
	}
	if walk(f.Trailer.Key("Root", "Pages"), 0); err != nil {
		for _, num := range f.Objects() {
			if page := f.Resolve(Object{Kind: Ref, Num: float64(num)}); !seen[num] && page.Key("Type").Is("Page") {
				pages = append(pages, page)
			}
		}
	}
	return pages, err
}
