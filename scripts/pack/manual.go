package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/cpuguy83/go-md2man/v2/md2man"

	"fieldkit/lib/cli"
)

// manPage is the tool's manual, followed by its flags.
func (t tool) manPage() []byte {
	_, manual, _ := strings.Cut(string(read(filepath.Join(t.source, "README.md"))), "\n")
	manual = regexp.MustCompile(`\[([^\]]+)\]\((?:[^)h]|h[^t])[^)]*\)`).ReplaceAllString(manual, "$1") // links within the repository
	manual = regexp.MustCompile(`(?m)^## .*`).ReplaceAllStringFunc(manual, func(heading string) string { return strings.ToUpper(heading[1:]) })
	page := fmt.Sprintf("%% %s 1 \"\" \"Fieldkit %s\" \"User Commands\"\n\n# NAME\n%s - %s\n\n# DESCRIPTION\n%s\n# ALL FLAGS\n%s",
		strings.ToUpper(t.Name), cli.Version, t.Name, t.Help, tablesAsLists(manual), flagList(t.Model, t.Name))
	return md2man.Render([]byte(page + "\n# EXIT STATUS\n0 fine, 1 something broke, 2 wrong usage, 3 findings.\n"))
}

// tablesAsLists suits a terminal, where a table of sentences does not fit.
func tablesAsLists(manual string) string {
	var out strings.Builder
	var header []string
	for line := range strings.Lines(manual) {
		if !strings.HasPrefix(line, "|") {
			header = nil
			out.WriteString(line)
			continue
		}
		cells := strings.Split(strings.ReplaceAll(strings.Trim(strings.TrimSpace(line), "|"), `\|`, "\x00"), "|")
		if header == nil {
			header = cells
		} else if !strings.HasPrefix(line, "|--") {
			var rest []string
			for i, cell := range cells[1:] {
				if cell = strings.TrimSpace(cell); cell != "" && len(header) > 2 && i+1 < len(header) {
					rest = append(rest, "*"+strings.TrimSpace(header[i+1])+":* "+cell)
				} else if cell != "" {
					rest = append(rest, cell)
				}
			}
			out.WriteString(strings.ReplaceAll(fmt.Sprintf("%s\n: %s\n\n", strings.TrimSpace(cells[0]), strings.Join(rest, "; ")), "\x00", "|"))
		}
	}
	return out.String()
}

func flagList(m cli.Model, command string) (list string) {
	plain := strings.NewReplacer("_", `\_`, "*", `\*`, "<", `\<`)
	for _, f := range m.Flags {
		list += fmt.Sprintf("\n`--%s`\n: %s\n", strings.TrimSuffix(f.Name+"="+f.Value, "="), plain.Replace(f.Help))
	}
	for _, verb := range m.Verbs {
		list += fmt.Sprintf("\n## %s %s\n%s\n%s", command, verb.Name, plain.Replace(verb.Help), flagList(verb, command+" "+verb.Name))
	}
	return list
}
