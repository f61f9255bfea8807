//go:build !linux

package child

// Unconfined says why children cannot be confined here.
func Unconfined() string { return "this system has no Landlock" }

func confine(*Access) error { return nil }
