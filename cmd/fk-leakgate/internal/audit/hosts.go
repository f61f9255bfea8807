package audit

import (
	"bytes"
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// commonEndings are the top-level domains that are seldom a file extension or a field name.
// Only they are believed without a scheme in front.
func commonEndings() []string {
	return []string{"com", "net", "org", "edu", "gov", "io", "dev", "cloud", "xyz", "invalid", "onion"}
}

func isHostByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '.' || c == '-'
}

// findHosts reports the hosts that start in data[from:to]; the bytes around are context.
func findHosts(data []byte, from, to int, found func(string)) {
	const shortest, longest = 4, 253
	for start := 0; start < to; start++ {
		if data[start] == '[' && start >= from && afterScheme(data[:start]) {
			literal, _, _ := bytes.Cut(data[start+1:min(len(data), start+48)], []byte("]"))
			foundAddress(string(literal), found)
		}
		end := start
		for end < len(data) && isHostByte(data[end]) {
			end++
		}
		if word := data[start:end]; start >= from && len(word) >= shortest && len(word) <= longest && bytes.IndexByte(word, '.') > 0 {
			name := strings.TrimRight(string(word), ".-")
			if afterScheme(data[:start]) && (end == len(data) || data[end] != '@') {
				foundInURL(strings.ToLower(name), found)
			} else if standsAlone(data, start, end) && wellFormed(name) && name == strings.ToLower(name) && slices.Contains(commonEndings(), ending(name)) && strings.LastIndexByte(name, '.') > 2 {
				found(name)
			}
		}
		start = end
	}
}

// afterScheme reports whether a URL's host would come next, with or without a user before it.
func afterScheme(before []byte) bool {
	if bytes.HasSuffix(before, []byte("@")) {
		before = before[max(0, len(before)-margin/4):]
		return bytes.HasSuffix(before[:bytes.LastIndexAny(before, "/ \n\x00")+1], []byte("://"))
	}
	return bytes.HasSuffix(before, []byte("://")) || bytes.HasSuffix(before, []byte(`:\/\/`))
}

// standsAlone reports whether a word is a whole string or a whole quotation, and so no import path or field access.
func standsAlone(data []byte, start, end int) bool {
	return (start == 0 || strings.IndexByte("\x00\"'`\n", data[start-1]) >= 0) && (end == len(data) || strings.IndexByte("\x00\"'`\r\n:", data[end]) >= 0)
}

func ending(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

func wellFormed(name string) bool {
	return strings.Contains(name, ".") && !strings.Contains(name, "..") && name[0] != '-'
}

func foundAddress(text string, found func(string)) bool {
	address, err := netip.ParseAddr(text)
	if err == nil && !address.IsLoopback() && !address.IsUnspecified() {
		found(address.String())
	}
	return err == nil
}

func foundInURL(name string, found func(string)) {
	if foundAddress(name, found) || !wellFormed(name) {
		return
	}
	last := ending(name)
	if _, known := publicsuffix.PublicSuffix("a.a." + last); known || slices.Contains([]string{"test", "example", "invalid", "local", "internal", "lan"}, last) {
		found(name)
		return
	}
	// Go and Rust store strings end to end, so the next one may be stuck to the name.
	for _, common := range commonEndings() {
		if at := strings.LastIndex(name, "."+common); at > 0 {
			found(name[:at+1+len(common)])
			return
		}
	}
}
