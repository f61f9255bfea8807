package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fieldkit/lib/cli"
)

// A tool is a binary and the files that ship with it.
type tool struct {
	cli.Model
	source  string
	notices string
}

func load(name string) tool {
	t := tool{source: filepath.Join("cmd", name)}
	if !strings.HasPrefix(name, "fk-") {
		t.source = name
	}
	check(json.Unmarshal([]byte(output("", nil, filepath.Join(".", "bin", name), "--help-json")), &t.Model))
	t.notices = notices(t.source)
	return t
}

// files returns what installing the tool puts below a prefix. Suffix is ".exe" or empty.
func (t tool) files(binary, suffix string) tree {
	files := tree{
		"bin/" + t.Name + suffix:                              {read(binary), 0o755},
		"share/man/man1/" + t.Name + ".1":                     {t.manPage(), 0o644},
		"share/bash-completion/completions/" + t.Name:         {t.bash(), 0o644},
		"share/zsh/site-functions/_" + t.Name:                 {t.zsh(), 0o644},
		"share/fish/vendor_completions.d/" + t.Name + ".fish": {t.fish(), 0o644},
		"share/doc/" + t.Name + "/README.md":                  {read(filepath.Join(t.source, "README.md")), 0o644},
		"share/doc/" + t.Name + "/LICENSE":                    {read("LICENSE"), 0o644},
		"share/doc/" + t.Name + "/NOTICES":                    {[]byte(t.notices), 0o644},
	}
	if manifest, err := os.ReadFile(filepath.Join("tools", t.Name+".yaml")); err == nil {
		files["share/fieldkit/tools/"+t.Name+".yaml"] = file{manifest, 0o644}
	}
	if unit, err := os.ReadFile(filepath.Join(t.source, t.Name+".service")); err == nil && suffix == "" {
		files["lib/systemd/user/"+t.Name+".service"] = file{unit, 0o644}
	}
	return files
}

// notices gathers the licences of all that is linked into a binary, on any system.
func notices(source string) string {
	modules := []string{"Go " + strings.TrimSpace(output("", nil, "go", "env", "GOROOT"))}
	for _, system := range []string{"linux", "darwin", "windows"} {
		list := output(source, []string{"GOOS=" + system, "CGO_ENABLED=0"}, "go", "list", "-deps", "-f", "{{with .Module}}{{.Path}} {{.Dir}}{{end}}", ".")
		modules = append(modules, strings.Split(list, "\n")...)
	}
	embedded, _ := filepath.Glob(filepath.Join(source, "internal", "*", "data", "NOTICE")) // the pattern is sound
	for _, notice := range embedded {
		modules = append(modules, "data "+filepath.Dir(notice))
	}
	slices.Sort(modules)
	text := "This program includes the following software.\n"
	for _, module := range slices.Compact(modules) {
		name, dir, _ := strings.Cut(module, " ")
		if name == "" || strings.HasPrefix(name, "fieldkit/") {
			continue
		}
		entries, err := os.ReadDir(dir)
		check(err)
		before := len(text)
		for _, entry := range entries {
			upper := strings.ToUpper(entry.Name())
			if !entry.IsDir() && !strings.HasSuffix(upper, ".GO") && slices.ContainsFunc([]string{"LICEN", "COPYING", "NOTICE", "UNLICEN"}, func(start string) bool { return strings.HasPrefix(upper, start) }) {
				text += fmt.Sprintf("\n==== %s (%s)\n\n%s", name, entry.Name(), read(filepath.Join(dir, entry.Name())))
			}
		}
		if len(text) == before && name == "Go" { // some distributions move it
			text += "\n==== Go\n\nBSD-3-Clause; see https://go.dev/LICENSE\n"
		} else if len(text) == before {
			check(fmt.Errorf("%s has no licence file", name))
		}
	}
	return text
}
