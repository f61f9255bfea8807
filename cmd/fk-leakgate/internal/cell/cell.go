// Package cell runs a scene where nothing can leave and everything is seen.
//
// Three processes take part. The tool itself stays outside. It starts the warden,
// a copy of itself that is process 1 of new user, network, mount, PID and IPC
// namespaces, and that hosts the witnesses. The warden starts the launcher, a
// third copy, which gives up all capabilities, takes on the seccomp filter, makes
// the probe that every witness must see, and only then becomes the program.
package cell

import (
	"io"
	"os"

	"fieldkit/cmd/fk-leakgate/internal/scene"
)

// Home is the throwaway home folder, within Options.Scratch.
const Home = "home"

// Options say what to run.
type Options struct {
	Scene scene.Scene
	// Folder is the working folder; empty means the present one.
	Folder string
	// Scratch is an empty folder for the throwaway home and the cell's own files.
	Scratch string
	// Hide lists folders that the program must not see.
	Hide []string
	// Drill names a witness to stop once the opening probe is over.
	Drill string

	// Stdin is used if the scene has no input. It may be nil.
	Stdin *os.File `json:"-"`
	// Pcap, if not nil, has the packets appended.
	Pcap *os.File `json:"-"`
	// Forward, if not nil, says which hosts are let through to the real network.
	Forward func(host string, port uint16) bool `json:"-"`
	// Output takes all that the program prints.
	Output io.Writer `json:"-"`
}
