//go:build !unix

package find

import (
	"io"

	"fieldkit/lib/input"
)

func openFile(path string) (io.ReadCloser, error) {
	f, _, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	return f, nil
}
