//go:build !linux

package journal

import "os"

// hasNoWriter cannot be proven here.
func hasNoWriter(*os.File) bool { return false }

func syncDisks(map[string]bool) bool { return false }
