package pattern

import "strings"

// MinKeyword is the shortest keyword that an Index can find.
const MinKeyword = 4

const (
	slotBits = 16
	// foldCase makes letters lower case. What it does to other bytes only adds candidates.
	foldCase = 0x20202020
)

// An Index finds many keywords in one pass, in any letter case. It files each
// under its rarest four bytes, so that most places in a text cost one look-up
// in a small table. Unlike an automaton it takes no time to build.
type Index struct {
	used    [1 << slotBits]bool
	first   map[uint16]int32
	entries []entry
}

type entry struct {
	keyword string
	gram    uint32
	// offset is where gram lies in the keyword; next is the slot's next entry, counted from 1.
	offset, next int32
}

// A Hit says that a keyword, numbered in the order of Add, starts at a place.
type Hit struct{ At, Keyword int }

// Add files a keyword of at least MinKeyword bytes.
func (x *Index) Add(keyword string) {
	offset, least := 0, 1<<30
	for i := 0; i+MinKeyword <= len(keyword); i++ {
		cost := 0
		for _, c := range []byte(keyword[i : i+MinKeyword]) {
			cost += commonness(c)
		}
		if cost < least {
			offset, least = i, cost
		}
	}
	if x.first == nil {
		x.first = make(map[uint16]int32, 1024)
	}
	g := gram(keyword[offset:])
	x.entries = append(x.entries, entry{keyword, g, int32(offset), x.first[slot(g)]})
	x.used[slot(g)], x.first[slot(g)] = true, int32(len(x.entries))
}

// commonness guesses how often a byte occurs in logs. A space counts as rare,
// since four bytes that span two words are rarer than four within one.
func commonness(c byte) int {
	const rareToCommon = "zqjxkwvy fbhgmudpclnraoiste"
	switch {
	case c == '=' || c == '-' || c == '.' || c == '_' || c == '*': // rules are drawn with these
		return 22
	case c >= 'A' && c <= 'Z':
		c |= 0x20
	}
	return 4 + strings.IndexByte(rareToCommon, c)
}

func gram(s string) uint32 {
	_ = s[3]
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24 | foldCase
}

func slot(gram uint32) uint16 { return uint16(gram * 0x9e3779b1 >> (32 - slotBits)) }

// Search appends the keywords in text to hits. Those of one line come before those of the next.
func (x *Index) Search(text string, hits []Hit) []Hit {
	for at := x.skip(text, 0); at+MinKeyword <= len(text); at = x.skip(text, at+1) {
		g := gram(text[at:])
		for n := x.first[slot(g)]; n != 0; n = x.entries[n-1].next {
			e := &x.entries[n-1]
			if start := at - int(e.offset); e.gram == g && start >= 0 && hasPrefixFolded(text[start:], e.keyword) {
				hits = append(hits, Hit{start, int(n - 1)})
			}
		}
	}
	return hits
}

// skip returns the next place whose slot is used. It stands alone so that its loop stays in registers.
func (x *Index) skip(text string, at int) int {
	used := &x.used
	for ; at+7 <= len(text); at += 4 {
		s := text[at : at+7]
		switch {
		case used[slot(gram(s))]:
			return at
		case used[slot(gram(s[1:]))]:
			return at + 1
		case used[slot(gram(s[2:]))]:
			return at + 2
		case used[slot(gram(s[3:]))]:
			return at + 3
		}
	}
	return at
}

func hasPrefixFolded(s, prefix string) bool {
	if len(s) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if a, b := s[i], prefix[i]; a != b && (a^b != 0x20 || a|0x20 < 'a' || a|0x20 > 'z') {
			return false
		}
	}
	return true
}
