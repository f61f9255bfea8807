//go:build !unix

package plan

import "io/fs"

func umask() fs.FileMode { return 0 }

func hardLinks(fs.FileInfo) uint64 { return 1 }
