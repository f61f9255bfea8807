package input

import (
	"fmt"
	"path"
	"strings"
)

// A Glob is a path pattern as in .gitignore: without a slash it matches a name
// at any depth, a trailing slash means folders only, and ** spans folders.
type Glob struct {
	parts      []string
	folderOnly bool
}

// ParseGlob compiles a pattern.
func ParseGlob(pattern string) (Glob, error) {
	body, folderOnly := strings.CutSuffix(pattern, "/")
	if !strings.Contains(body, "/") {
		body = "**/" + body
	}
	g := Glob{folderOnly: folderOnly}
	for part := range strings.SplitSeq(strings.ReplaceAll(body, "[!", "[^"), "/") {
		if _, err := path.Match(part, ""); err != nil || pattern == "" {
			return Glob{}, fmt.Errorf("%q is not a valid path pattern", pattern)
		}
		if part != "" && part != "." && (part != "**" || len(g.parts) == 0 || g.parts[len(g.parts)-1] != "**") {
			g.parts = append(g.parts, part)
		}
	}
	return g, nil
}

// Match reports whether the pattern names exactly this slash-separated relative path.
func (g Glob) Match(name string, folder bool) bool {
	return (folder || !g.folderOnly) && matchParts(g.parts, strings.Split(name, "/"))
}

// Covers reports whether the pattern names the path or a folder above it.
func (g Glob) Covers(name string, folder bool) bool {
	for ; name != "." && name != "/"; name, folder = path.Dir(name), true {
		if g.Match(name, folder) {
			return true
		}
	}
	return false
}

// matchParts backs up only to the latest **, so its time is never exponential.
func matchParts(pattern, names []string) bool {
	p, n, star, resume := 0, 0, -1, 0
	for n < len(names) {
		if p < len(pattern) && pattern[p] == "**" {
			if p == len(pattern)-1 {
				return true
			}
			star, resume = p, n
			p++
			continue
		}
		if p < len(pattern) {
			if ok, _ := path.Match(pattern[p], names[n]); ok {
				p, n = p+1, n+1
				continue
			}
		}
		if star < 0 {
			return false
		}
		resume++
		p, n = star+1, resume
	}
	return p == len(pattern)
}
