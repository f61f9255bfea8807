package input

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"fieldkit/lib/decode"
)

// An ignoreFile is the patterns of one .gitignore, relative to dir.
type ignoreFile struct {
	dir   string
	rules []ignoreRule
}

type ignoreRule struct {
	glob Glob
	keep bool
}

// gitignores decides what git would leave out of one walk.
type gitignores struct {
	// tracked holds the files that git tracks in spite of a pattern, and their folders.
	tracked map[string]bool
	// entered holds the ignored folders that are walked for those files alone.
	entered map[string]bool
}

// newGitignores also returns the rules that root inherits from its repository.
func newGitignores(root string) (*gitignores, []ignoreFile) {
	g := &gitignores{tracked: map[string]bool{}, entered: map[string]bool{}}
	var above []string
	top := root
	for {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			break
		}
		if filepath.Dir(top) == top {
			return g, nil
		}
		top = filepath.Dir(top)
		above = append(above, top)
	}
	rules := withIgnoreFile(nil, top, ".git/info/exclude")
	for _, dir := range slices.Backward(above) {
		rules = withIgnoreFile(rules, dir, ".gitignore")
	}
	// Without git nothing is known to be tracked, and the patterns alone decide.
	listed, _ := exec.Command("git", "-c", "core.fsmonitor=false", "-C", root, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard").Output()
	for name := range strings.SplitSeq(string(listed), "\x00") {
		for path := filepath.Join(root, name); len(path) > len(root); path = filepath.Dir(path) {
			g.tracked[path] = true
		}
	}
	return g, rules
}

func withIgnoreFile(rules []ignoreFile, dir, name string) []ignoreFile {
	f, _, err := Open(filepath.Join(dir, name))
	if err != nil {
		return rules
	}
	defer f.Close()
	data, _ := io.ReadAll(f) // fewer patterns only mean that more is read
	file := ignoreFile{dir: dir}
	for line := range strings.Lines(decode.String(data)) {
		if line = strings.TrimRight(line, " \r\n"); strings.HasSuffix(line, `\`) {
			line += " "
		}
		pattern, keep := strings.CutPrefix(line, "!")
		if glob, err := ParseGlob(pattern); err == nil && !strings.HasPrefix(line, "#") {
			file.rules = append(file.rules, ignoreRule{glob, keep})
		}
	}
	return append(slices.Clip(rules), file)
}

func (g *gitignores) leavesOut(files []ignoreFile, path string, folder bool) bool {
	ignored := g.entered[filepath.Dir(path)] || ignoredBy(files, path, folder)
	if ignored && g.tracked[path] {
		g.entered[path] = true
		return false
	}
	return ignored
}

func ignoredBy(files []ignoreFile, path string, folder bool) bool {
	for _, file := range slices.Backward(files) {
		name := strings.TrimPrefix(filepath.ToSlash(path[len(file.dir):]), "/")
		for _, rule := range slices.Backward(file.rules) {
			if rule.glob.Match(name, folder) {
				return !rule.keep
			}
		}
	}
	return false
}
