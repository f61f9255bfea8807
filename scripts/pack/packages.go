package main

import (
	"cmp"
	"compress/gzip"
	_ "embed" // the packages' relations
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"fieldkit/lib/cli"
	"fieldkit/lib/settings"
)

//go:embed relations.yaml
var relationsYAML []byte

type relations struct {
	Depends    []string `yaml:"depends" json:"depends,omitempty"`
	Recommends []string `yaml:"recommends" json:"recommends,omitempty"`
}

// recipe is nfpm's configuration.
type recipe struct {
	Name        string `json:"name"`
	Arch        string `json:"arch"`
	Version     string `json:"version"`
	Section     string `json:"section"`
	Priority    string `json:"priority"`
	Maintainer  string `json:"maintainer"`
	Description string `json:"description"`
	License     string `json:"license"`
	relations
	Contents []content `json:"contents"`
	RPM      struct {
		BuildHost string `json:"buildhost"`
	} `json:"rpm"`
}

type content struct {
	Src  string `json:"src"`
	Dst  string `json:"dst"`
	Info struct {
		Mode fs.FileMode `json:"mode"`
	} `json:"file_info"`
}

const about = "\nFieldkit is a set of small, static, offline tools that do one checking job\neach, read and write JSON lines, and join in a pipe."

func maintainer() string {
	return cmp.Or(os.Getenv("MAINTAINER"), "Fieldkit maintainers <maintainers@example.org>")
}

func (r release) toolPackages(t tool, arch string, files tree) {
	var known struct {
		Packages map[string]relations `yaml:"packages"`
	}
	check(settings.Parse("relations.yaml", relationsYAML, 1, &known))
	files = maps.Clone(files)
	page := "share/man/man1/" + t.Name + ".1"
	files[page+".gz"] = file{gzipped(files[page].data, gzip.BestCompression), 0o644}
	delete(files, page)
	r.pack(recipe{Name: t.Name, Arch: arch, Description: t.Help + about, relations: known.Packages[t.Name]}, files)
}

func (r release) metaPackage() {
	meta := recipe{Name: "fieldkit", Arch: "all", Description: "metapackage that installs every Fieldkit tool" + about}
	for _, t := range r.tools {
		meta.Depends = append(meta.Depends, t.Name)
	}
	r.pack(meta, tree{"share/doc/fieldkit/README.md": {read("README.md"), 0o644}})
}

func (r release) pack(p recipe, files tree) {
	p.Version, p.Section, p.Priority, p.Maintainer, p.License, p.RPM.BuildHost = cli.Version, "utils", "optional", maintainer(), "Apache-2.0", "localhost"
	for format, files := range map[string]tree{"rpm": files, "deb": r.forDebian(p.Name, files)} {
		stage := filepath.Join(r.scratch, "stage")
		check(os.RemoveAll(stage))
		files.write(stage)
		p.Contents = nil
		for _, name := range files.names() {
			c := content{Src: filepath.Join(stage, name), Dst: "/usr/" + name}
			c.Info.Mode = files[name].mode
			p.Contents = append(p.Contents, c)
		}
		config, err := json.Marshal(p) // JSON is YAML too
		check(err)
		tree{"nfpm.yaml": {config, 0o644}}.write(r.scratch)
		output("", nil, r.nfpm, "package", "--config", filepath.Join(r.scratch, "nfpm.yaml"), "--packager", format, "--target", r.dir)
	}
}

// forDebian moves and adds what Debian's policy asks for.
func (r release) forDebian(name string, files tree) tree {
	debian, doc := tree{}, "share/doc/"+name+"/"
	for path, f := range files {
		debian[strings.Replace(path, "zsh/site-functions", "zsh/vendor-completions", 1)] = f
	}
	delete(debian, doc+"LICENSE")
	debian[doc+"copyright"] = file{fmt.Appendf(nil, "Copyright %d The Fieldkit authors\n\nLicensed under the Apache License, version 2.0, which is in\n"+
		"/usr/share/common-licenses/Apache-2.0. NOTICES, beside a program's copy of this\nfile, has the licences of the software that it includes.\n", r.when.Year()), 0o644}
	changelog := fmt.Appendf(nil, "%s (%s) unstable; urgency=medium\n\n  * Release %[2]s.\n\n -- %s  %s\n", name, cli.Version, maintainer(), r.when.Format(time.RFC1123Z))
	debian[doc+"changelog.gz"] = file{gzipped(changelog, gzip.BestCompression), 0o644}
	return debian
}
