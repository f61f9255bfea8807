package xmlscan

import (
	"strings"
	"testing"
	"testing/iotest"
)

// How the bytes arrive must not change what they say.
func FuzzParse(f *testing.F) {
	f.Add(`<?xml version="1.0"?><!DOCTYPE a><a xmlns:b="c" b:d='&lt;'><!-- e --><f/>g&#x41;<![CDATA[<h>]]></a>`)
	f.Fuzz(func(t *testing.T, text string) {
		whole, _ := Parse(strings.NewReader(text))
		if pieces, _ := Parse(iotest.OneByteReader(strings.NewReader(text))); whole.Text() != pieces.Text() {
			t.Errorf("%q at once, %q in pieces", whole.Text(), pieces.Text())
		}
	})
}
