version: 1
description: Vet, test and build a Go program, prove that it builds to the same bytes again, and write its checksums.
params:
  packages: {default: ./..., description: The packages to vet and test.}
  main: {default: ./..., description: The programs to build.}
  out: {default: dist, description: The folder for the programs and SHA256SUMS.}
  uncached: {default: "true", description: Whether the second build compiles everything anew.}
pass_env: [GOFLAGS, GOTOOLCHAIN, GOROOT, GOPATH, GOCACHE, GOMODCACHE, GOWORK, GOPROXY, GOPRIVATE, GONOSUMDB, GOSUMDB, CGO_ENABLED, CC]
stages:
- name: vet
  run: [go, vet, '${{packages}}']
  checks:
  - lacks: matched no packages

- name: test
  run: [go, test, -count=1, -v, '${{packages}}']
  checks:
  # A project without tests exits 0, and so does a TestMain that drops the result.
  - matches: '^--- PASS: '
  - lacks: '--- FAIL: '

- name: build
  outputs: ['${{out}}/bin']
  run: [go, build, -trimpath, -buildvcs=false, -o, '${{out}}/bin/', '${{main}}']
  checks:
  - run: [go, version, -m, '${{out}}/bin']
    contains: -trimpath=true

- name: reproduce
  outputs: ['${{out}}/rebuilt']
  env: {TZ: Etc/GMT-14}
  run: [go, build, '-a=${{uncached}}', -trimpath, -buildvcs=false, -o, '${{out}}/rebuilt/', '${{main}}']
  checks:
  - run: [fk-repro, --, '${{out}}/bin', '${{out}}/rebuilt']
    contains: '"identical":true'

- name: checksums
  dir: '${{out}}'
  inputs: ['${{out}}/bin']
  needs: [sha256sum]
  run: [sh, -c, 'sha256sum bin/*']
  stdout: '${{out}}/SHA256SUMS'
  checks:
  - run: [sha256sum, -c, SHA256SUMS]
    contains: ': OK'
