//go:build !linux && !darwin

package digest

import (
	"io/fs"
	"time"
)

// identity knows nothing here, so every file is read every time.
func identity(fs.FileInfo) (device, inode uint64, changed time.Time) { return 0, 0, time.Time{} }
