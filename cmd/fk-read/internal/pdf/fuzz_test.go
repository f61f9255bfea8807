package pdf

import (
	"bytes"
	"io"
	"testing"
)

const tableless = "%PDF-2.0\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj 2 0 obj<</Kids[3 0 R]>>endobj 3 0 obj<</Type/Page/Contents 4 0 R>>endobj " +
	"4 0 obj<</Length 99/Filter/AHx>>stream\n4869>\nendstream endobj"

func contents(data []byte) (all []byte) {
	if f, err := Open(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), func(int) {}); err == nil {
		pages, _ := f.Pages()
		for _, page := range pages {
			content, _ := page.Key("Contents").Data()
			all = append(all, content...)
		}
	}
	return all
}

func TestRebuild(t *testing.T) {
	if got := string(contents([]byte(tableless))); got != "Hi" {
		t.Errorf("got %q, want Hi", got)
	}
}

func FuzzOpen(f *testing.F) {
	f.Add([]byte(tableless))
	f.Fuzz(func(_ *testing.T, data []byte) { contents(data) })
}
