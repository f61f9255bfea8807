// Fk-read turns documents into text records.
package main

import (
	"fieldkit/cmd/fk-read/internal/read"
	"fieldkit/lib/cli"
	"fieldkit/lib/container"
	"fieldkit/lib/input"
)

type flags struct {
	Input  input.Flags      `embed:""`
	Limits container.Limits `embed:""`
	cli.Common
}

func main() {
	var f flags
	cli.Main(cli.Tool{
		Name:    "fk-read",
		Summary: "read documents as text, hidden parts included",
		Examples: []cli.Example{
			{Purpose: "Read a document", Command: "fk-read report.docx"},
			{Purpose: "Show only its comments", Command: "fk-read report.docx --where 'kind == comment'"},
			{Purpose: "Check it for what would leak", Command: "fk-read report.docx | fk-privacy"},
		},
	}, &f, func(run *cli.Run) error {
		// fk-privacy asks for one path at a time and awaits each answer.
		return read.Run(run, &input.Source{Flags: f.Input, Repeats: f.Input.Stdin == "paths"}, f.Limits)
	})
}
