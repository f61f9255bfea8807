package main

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"fieldkit/lib/cli"
)

// A release is one run of `make dist`.
type release struct {
	dir, nfpm, scratch string
	when               time.Time
	tools              []tool
}

func dist(dir, nfpm string, names []string) {
	epoch := os.Getenv("SOURCE_DATE_EPOCH")
	if epoch == "" {
		epoch = strings.TrimSpace(output("", nil, "git", "log", "-1", "--format=%ct"))
	}
	seconds, err := strconv.ParseInt(epoch, 10, 64)
	check(err)
	check(os.Setenv("SOURCE_DATE_EPOCH", epoch))
	r := release{dir: dir, nfpm: nfpm, when: time.Unix(seconds, 0).UTC()}
	r.scratch, err = os.MkdirTemp("", "fieldkit-dist-")
	check(err)
	defer os.RemoveAll(r.scratch)
	check(os.MkdirAll(dir, 0o755))
	for _, name := range names {
		t := load(name)
		r.tools = append(r.tools, t)
		r.source(t)
	}
	for platform := range strings.FieldsSeq(cmp.Or(os.Getenv("PLATFORMS"), "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64")) {
		log.Println(platform)
		system, arch, _ := strings.Cut(platform, "/")
		r.binaries(system, arch)
	}
	r.metaPackage()
	tree{"install.sh": {read("scripts/install.sh"), 0o755}}.write(dir)
	made, sums := tree{}, ""
	made.add(dir, ".")
	for _, name := range made.names() {
		sums += fmt.Sprintf("%x  %s\n", sha256.Sum256(made[name].data), name)
	}
	r.save("SHA256SUMS", []byte(sums))
}

func (r release) save(name string, data []byte) { tree{name: {data, 0o644}}.write(r.dir) }

func (r release) binaries(system, arch string) {
	all, suffix := tree{}, ""
	if system == "windows" {
		suffix = ".exe"
	}
	for _, t := range r.tools {
		binary := filepath.Join(r.scratch, "binary")
		output(t.source, []string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + arch}, "go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, ".")
		files := t.files(binary, suffix)
		if maps.Copy(all, files); system == "linux" {
			r.toolPackages(t, arch, files)
		}
	}
	if top := fmt.Sprintf("fieldkit-%s-%s-%s", cli.Version, system, arch); system == "windows" {
		r.save(top+".zip", all.zip(top, r.when))
	} else {
		r.save(top+".tar.gz", all.tarGz(top, r.when))
	}
}

// source makes the tarball that builds one tool offline, without the workspace.
func (r release) source(t tool) {
	files, vendored := tree{}, filepath.Join(r.scratch, t.Name)
	for _, path := range []string{"LICENSE", "lib", t.source} {
		files.add(".", path)
	}
	if _, err := os.Stat(filepath.Join("tools", t.Name+".yaml")); err == nil {
		files.add(".", filepath.Join("tools", t.Name+".yaml"))
	}
	output(t.source, []string{"GOWORK=off"}, "go", "mod", "vendor", "-o", filepath.Join(vendored, t.source, "vendor"))
	files.add(vendored, t.source)
	files[t.Name+".1"] = file{t.manPage(), 0o644}
	files["Makefile"] = file{fmt.Appendf(nil, "all:\n\tcd %s && GOWORK=off CGO_ENABLED=0 go build -mod=vendor -trimpath -o \"$(CURDIR)/bin/\" .\n", filepath.ToSlash(t.source)), 0o644}
	top := t.Name + "-" + cli.Version
	r.save(top+"-src.tar.gz", files.tarGz(top, r.when))
}
