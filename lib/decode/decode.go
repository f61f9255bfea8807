// Package decode turns text as people save it into UTF-8: UTF-16 and UTF-32
// with a byte-order mark, UTF-16 without one, and Windows-1252.
package decode

import (
	"bufio"
	"bytes"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// An Encoding is what the first bytes of a file show it to be.
type Encoding string

// Bytes8 is UTF-8 or Windows-1252. They are told apart byte by byte, because
// logs mix them and a file's start proves nothing about its end.
const (
	Bytes8  Encoding = "8-bit"
	UTF16LE Encoding = "utf-16le"
	UTF16BE Encoding = "utf-16be"
	UTF32LE Encoding = "utf-32le"
	UTF32BE Encoding = "utf-32be"
	Binary  Encoding = "binary"
)

// HeadSize is how much of a file Sniff looks at.
const HeadSize = 4096

// Sniff names the encoding of a file that starts with head, and the length of
// its byte-order mark.
func Sniff(head []byte) (enc Encoding, bom int) {
	head = head[:min(len(head), HeadSize)]
	for _, mark := range []struct {
		bytes string
		enc   Encoding
	}{{"\xef\xbb\xbf", Bytes8}, {"\xff\xfe\x00\x00", UTF32LE}, {"\x00\x00\xfe\xff", UTF32BE}, {"\xff\xfe", UTF16LE}, {"\xfe\xff", UTF16BE}} {
		if bytes.HasPrefix(head, []byte(mark.bytes)) {
			return mark.enc, len(mark.bytes)
		}
	}
	switch {
	case bytes.IndexByte(head, 0) < 0:
		return Bytes8, 0
	case looksWide(head, 0):
		return UTF16LE, 0
	case looksWide(head, 1):
		return UTF16BE, 0
	}
	return Binary, 0
}

// looksWide reports whether head reads as UTF-16 with the low byte at the given
// offset: no control characters, and nearly all of it ASCII or an alphabet.
func looksWide(head []byte, low int) bool {
	units, ascii, alphabetic := len(head)/2, 0, 0
	for i := range units {
		switch lo, hi := head[2*i+low], head[2*i+1-low]; {
		case hi == 0 && lo < ' ' && (lo < '\t' || lo > '\r') && lo != 0x1b:
			return false
		case hi == 0:
			ascii++
		case hi <= 0x06:
			alphabetic++
		}
	}
	return ascii*2 > units || ascii*10 > units && (ascii+alphabetic)*10 > units*9
}

// Wide reports whether the encoding has units of more than one byte.
func (e Encoding) Wide() bool { return e != Bytes8 && e != Binary }

// Reader returns r, which is in encoding e and past its mark, as valid UTF-8.
func (e Encoding) Reader(r io.Reader) io.Reader {
	var wide encoding.Encoding
	switch e {
	case UTF16LE:
		wide = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case UTF16BE:
		wide = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case UTF32LE:
		wide = utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case UTF32BE:
		wide = utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	default:
		return transform.NewReader(r, mender{})
	}
	return transform.NewReader(r, wide.NewDecoder())
}

// NewReader sniffs r and returns it as valid UTF-8 without a mark.
func NewReader(r io.Reader) (io.Reader, Encoding) {
	in := bufio.NewReaderSize(r, 64<<10)
	head, _ := in.Peek(HeadSize) // a read error comes again with the data
	enc, bom := Sniff(head)
	_, _ = in.Discard(bom)
	return enc.Reader(in), enc
}

// String returns a whole file as valid UTF-8 without a mark.
func String(data []byte) string {
	enc, bom := Sniff(data)
	if !enc.Wide() && utf8.Valid(data) {
		return string(data[bom:])
	}
	text, _ := io.ReadAll(enc.Reader(bytes.NewReader(data[bom:]))) // the decoders replace what is invalid
	return string(text)
}

// Rune decodes the first character of 8-bit text: UTF-8 where that is valid,
// else Windows-1252.
func Rune(text []byte) (r rune, size int) {
	if r, size = utf8.DecodeRune(text); r == utf8.RuneError && size == 1 {
		r = charmap.Windows1252.DecodeByte(text[0])
	}
	return r, size
}

// mender passes UTF-8 through and reads every other byte as Windows-1252.
type mender struct{ transform.NopResetter }

func (mender) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	if len(src) <= len(dst) && utf8.Valid(src) {
		return copy(dst, src), len(src), nil
	}
	for nSrc < len(src) {
		if !atEOF && !utf8.FullRune(src[nSrc:]) {
			return nDst, nSrc, transform.ErrShortSrc
		}
		r, size := Rune(src[nSrc:])
		if nDst+utf8.RuneLen(r) > len(dst) {
			return nDst, nSrc, transform.ErrShortDst
		}
		nDst += utf8.EncodeRune(dst[nDst:], r)
		nSrc += size
	}
	return nDst, nSrc, nil
}
