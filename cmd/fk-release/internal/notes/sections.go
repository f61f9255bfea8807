package notes

import (
	"regexp"
	"slices"
	"strings"

	"fieldkit/cmd/fk-release/internal/platform"
)

// Notes are what a file says about one release.
type Notes struct {
	Claims []Claim
	// Titled is set if a heading names the release.
	Titled bool
	// Others are the headings of a change log's other releases, which are left out.
	Others []Claim
}

var versionNumber = regexp.MustCompile(`\d+(?:\.\d+)+(?:[-+~]?[A-Za-z0-9][\w.]*)?`)

// split returns a heading's first version, and its words before that.
func split(heading string) (lead, version string) {
	at := versionNumber.FindStringIndex(heading)
	if at == nil {
		return "", ""
	}
	return strings.TrimRight(strings.ToLower(heading[:at[0]]), "v[ "), strings.TrimRight(heading[at[0]:at[1]], ".")
}

func names(heading, tag string) bool {
	_, version := split(heading)
	if _, wanted := split(tag); wanted != "" {
		return version == wanted
	}
	return slices.Contains(strings.FieldsFunc(heading, func(r rune) bool { return strings.ContainsRune(" []():,", r) }), tag)
}

// Read returns the claims about a tag. Without a tag, the first version in a heading is the release.
func Read(data []byte, tag string) Notes {
	blocks := readBlocks(data)
	title := slices.IndexFunc(blocks, func(b block) bool {
		return b.level > 0 && (tag == "" && versionNumber.MatchString(b.Text) || tag != "" && names(b.Text, tag))
	})
	n := Notes{Titled: title >= 0}
	// Only a heading just like the title opens another release, so that "Go 1.26 support" hides nothing.
	another := func(b block) bool {
		if !n.Titled || b.level != blocks[title].level {
			return false
		}
		lead, version := split(b.Text)
		ownLead, ownVersion := split(blocks[title].Text)
		return version != "" && version != ownVersion && lead == ownLead || strings.EqualFold(strings.Trim(b.Text, "[]"), "unreleased")
	}
	var headings []block
	skipping := false
	for i, b := range blocks {
		if b.level > 0 {
			headings = append(slices.DeleteFunc(headings, func(h block) bool { return h.level >= b.level }), b)
			if skipping = slices.ContainsFunc(headings, another); another(b) {
				n.Others = append(n.Others, b.Claim)
			}
		}
		heads := b.level > 0 && (i == title || i+1 < len(blocks) && (blocks[i+1].level == 0 || blocks[i+1].level > b.level))
		preamble := i < title && !b.Bullet
		if skipping || heads || preamble {
			continue
		}
		for _, h := range headings {
			b.Platforms = platform.Set(b.Platforms, h.Platforms)
		}
		n.Claims = append(n.Claims, b.Claim)
	}
	return n
}
