package decode

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func TestEveryEncodingGivesTheSameText(t *testing.T) {
	want := strings.Repeat("Café – 5 €\r\n", 500)
	for _, enc := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, charmap.Windows1252, utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		saved, err := enc.NewEncoder().String(want)
		if err != nil {
			t.Fatal(err)
		}
		r, _ := NewReader(iotest.OneByteReader(strings.NewReader(saved)))
		if streamed, _ := io.ReadAll(r); string(streamed) != want || String([]byte(saved)) != want {
			t.Errorf("%v: got %.30q", enc, streamed)
		}
	}
	if enc, _ := Sniff([]byte("\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00")); enc != Binary {
		t.Errorf("a program reads as %s", enc)
	}
}
