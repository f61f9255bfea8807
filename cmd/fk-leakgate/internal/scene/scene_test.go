package scene

import "testing"

func TestMatchHost(t *testing.T) {
	for _, c := range []struct {
		pattern, host string
		want          bool
	}{
		{"Example.com.", "example.com", true},
		{"example.com", "example.com.evil.test", false},
		{"example.com", "notexample.com", false},
		{"*.example.com", "a.b.example.com", true},
		{"*.example.com", "example.com", false},
		{"a*a.test", "a.test", false},
		{"*", "192.0.2.1", false},
		{"192.0.2.0/24", "192.0.2.9", true},
		{"192.0.2.0/24", "198.51.100.9", false},
		{"2001:DB8:0::1", "2001:db8::1", true},
	} {
		if got := MatchHost(c.pattern, c.host); got != c.want {
			t.Errorf("MatchHost(%q, %q) = %v", c.pattern, c.host, got)
		}
	}
}
