package check

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"fieldkit/cmd/fk-stage/internal/pipeline"
)

func TestTextAsPeopleSaveIt(t *testing.T) {
	for name, text := range map[string]string{
		"plain":        "one\ncafé ok\n",
		"no last end":  "one\ncafé ok",
		"CRLF and BOM": "\ufeffone\r\ncafé ok\r\n",
		"Windows-1252": "one\r\ncaf\xe9 ok\r\n",
		"UTF-16":       "\xff\xfeo\x00\n\x00c\x00a\x00f\x00\xe9\x00 \x00o\x00k\x00\r\x00\n\x00",
		"a long line":  strings.Repeat("x", 1<<20) + "\ncafé ok\n",
		"binary":       "\x7fELF\x00\x00\x01\x02\ncafé ok\n",
	} {
		for want, c := range map[string]pipeline.Check{
			"":                               {Contains: new("é ok"), Lacks: new("Café"), Matches: new("^café ok$")},
			`contains "café", on line 2`:     {Contains: new("o"), Lacks: new("café")},
			`does not contain "tea"`:         {Contains: new("tea")},
			"has no line that matches '^ok'": {Matches: new("^ok")},
		} {
			if got := inText(strings.NewReader(text), &c); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

func TestUnreadTextLacksNothing(t *testing.T) {
	c := &pipeline.Check{Lacks: new("error")}
	if inText(io.MultiReader(strings.NewReader("fine\n"), iotest.ErrReader(errors.New("bad sector"))), c) == "" {
		t.Error("text that was cut short passed")
	}
	if inFile("f", t.TempDir(), c) == "" || inFile("f", "no-such-file", c) == "" {
		t.Error("a folder or a missing file passed")
	}
}
