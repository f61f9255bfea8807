package input

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"fieldkit/lib/decode"
	"fieldkit/lib/record"
)

const peekSize = 64 << 10

func (s *Source) standardInput(stdin io.Reader) error {
	in := bufio.NewReaderSize(stdin, peekSize)
	head := peekLine(in)
	if len(head) == 0 {
		if _, err := in.Peek(1); !errors.Is(err, io.EOF) {
			return &record.Error{Code: "unreadable", Message: "standard input cannot be read: " + err.Error(), Hint: "name the file as an argument"}
		}
		// Never content: it is also what an upstream tool that died early leaves.
		return &record.Error{Code: "nothing-to-check", Message: "standard input is empty",
			Hint: "name a file or folder; if a command feeds this one, run it alone to see why it printed nothing"}
	}
	var text io.Reader = in
	if enc, bom := decode.Sniff(head); bom > 0 && enc.Wide() { // as Windows PowerShell writes
		text = enc.Reader(in)
	}
	first := decode.String(head)
	switch {
	case s.Stdin == "paths":
		return s.paths(text)
	case s.Stdin == "records", s.Stdin != "content" && isRecord(first):
		return s.records(text)
	case s.Stdin != "content":
		if err := slip(in, first); err != nil {
			return err
		}
	}
	if s.RefuseContent {
		return record.Usage("this tool changes files, and standard input is not one", "name the file as an argument")
	}
	s.visit(Item{Kind: Content, Path: record.Stdin, Reader: in})
	return nil
}

// peekLine waits for no more than the first line or name, so that a live pipe flows.
func peekLine(in *bufio.Reader) []byte {
	for n := 1; ; n = in.Buffered() + 1 {
		_, err := in.Peek(n)
		head, _ := in.Peek(in.Buffered())
		if err != nil || bytes.ContainsAny(head, "\n\x00") {
			return head
		}
	}
}

func isRecord(head string) bool {
	line, _, whole := strings.Cut(head, "\n")
	const opening = `{"type":"begin","tool":"fk-`
	if !whole && len(line) > 1 && strings.HasPrefix(opening, line) {
		return true // a stream cut off in its first line
	}
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "{") && (ownTool(gjson.Get(line, "tool").Str) || strings.HasPrefix(line, opening))
}

func ownTool(name string) bool { return strings.HasPrefix(name, "fk-") || name == "mcpwrap" }

// slip catches two mistakes that would otherwise pass as harmless content.
func slip(in *bufio.Reader, first string) error {
	start := strings.TrimSpace(first)
	name, _, _ := strings.Cut(strings.ReplaceAll(start, "\x00", "\n"), "\n")
	if start != "" && !strings.ContainsAny(start[:1], "{[") && !exists(name) {
		return nil
	}
	head, err := in.Peek(peekSize)
	text := strings.TrimSpace(string(head))
	if enc, bom := decode.Sniff(head); enc == decode.Bytes8 || bom > 0 {
		text = strings.TrimSpace(decode.String(head))
	}
	if object := strings.TrimLeft(text, "[ \t\r\n"); strings.HasPrefix(object, "{") &&
		ownTool(gjson.Get(object, "tool").Str) && gjson.Get(object, "type").Exists() {
		return record.Usage("standard input holds records, but not one a line", "use jq -c; or add --stdin content to treat them as text")
	}
	names := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == 0 })
	if err == nil && len(names) > 0 {
		names = names[:len(names)-1] // cut off by the peek
	}
	for _, name := range names {
		if !exists(name) {
			return nil
		}
	}
	if len(names) == 0 {
		return nil
	}
	return record.Usage("every line of standard input names a file, but the names would be read, not the files",
		"add --stdin paths to read the files, or --stdin content to read the list itself")
}

func exists(line string) bool {
	_, err := os.Lstat(listedName(line))
	return err == nil
}

// listedName undoes what a line does to a name: a mark, a CR, git's quoting.
func listedName(line string) string {
	name := strings.TrimSuffix(strings.TrimPrefix(line, "\ufeff"), "\r")
	if strings.HasPrefix(name, `"`) {
		if _, err := os.Lstat(name); err != nil {
			if plain, err := strconv.Unquote(name); err == nil {
				return plain
			}
		}
	}
	return name
}

func (s *Source) paths(r io.Reader) error {
	in := bufio.NewReaderSize(r, peekSize)
	separator := byte('\n')
	if bytes.IndexByte(peekLine(in), 0) >= 0 {
		separator = 0
	}
	for s.run.Context.Err() == nil {
		name, err := in.ReadString(separator)
		if name = strings.TrimSuffix(name, string(separator)); separator == '\n' {
			name = listedName(name)
		}
		if name != "" {
			s.named(Item{Path: name})
		}
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (s *Source) records(r io.Reader) error {
	from := ""
	in := record.NewReader(r)
	in.Loose = s.Stdin == "records"
	in.Begun = func(tool string, b record.Begin) {
		if from = tool; b.Filtered || in.Loose {
			from = ""
			s.run.Out.MarkFiltered()
		}
	}
	in.Ended = func(_ record.Summary, unseen record.Counts) { s.run.Out.Count(unseen) }
	for s.run.Context.Err() == nil {
		l, err := in.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		item := Item{Kind: Upstream, Record: l, From: from}
		if l.Type == record.TypeFile && !s.PassFiles {
			// What an upstream tool read from a pipe cannot be opened again.
			if item.Path = l.Place().Path; item.Path != record.Stdin && item.Path != "" && !strings.HasPrefix(item.Path, "/dev/fd/") {
				item.Kind = File
				s.named(item)
				continue
			}
		}
		s.visit(item)
	}
	return nil
}
