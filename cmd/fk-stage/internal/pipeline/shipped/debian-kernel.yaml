version: 1
description: Build Debian packages of a Linux kernel, and prove that a second build gives the same bytes.
params:
  source: {default: /usr/src/linux-source-6.1.tar.xz, description: "The source archive, as the package linux-source installs it."}
  target: {default: defconfig, description: "The make target that configures it, such as tinyconfig, or olddefconfig with config."}
  config: {default: "", description: A configuration file to start from.}
  out: {default: kernel, description: The folder to work in.}
  limit: {default: "", description: Keep the builds under this many °C.}
stages:
- name: unpack
  platform: [linux]
  needs: [tar, xz, sha256sum]
  inputs: ['${{source}}']
  # The tree is no output, since it may be patched. For the same reason it is never unpacked over.
  stdout: '${{out}}/source.sha256'
  env: {OUT: '${{out}}', SOURCE: '${{source}}'}
  run:
  - sh
  - -euc
  - |
    sum="$(sha256sum < "$SOURCE")"
    if [ ! -e "$OUT/source" ]; then
      rm -rf "$OUT/source.partial" "$OUT/work"
      mkdir "$OUT/source.partial"
      tar --extract --no-same-owner --strip-components=1 --force-local --directory="$OUT/source.partial" --file="$SOURCE"
      echo "$sum" > "$OUT/source.partial/.unpacked-from"
      mv "$OUT/source.partial" "$OUT/source"
    elif ! grep -qsxF "$sum" "$OUT/source/.unpacked-from"; then
      echo "$OUT/source is not from $SOURCE, and may hold your patches: move it away, or give --set out=FOLDER" >&2
      exit 1
    fi
    echo "$sum"
  checks:
  - run: [grep, '^PATCHLEVEL = [0-9]', '${{out}}/source/Makefile']

- name: configure
  needs: [make, gcc, flex, bison]
  inputs: ['${{out}}/source', '${{config}}']
  outputs: ['${{out}}/configured']
  env: {OUT: '${{out}}', CONFIG: '${{config}}', TARGET: '${{target}}'}
  run:
  - sh
  - -euc
  - |
    mkdir "$OUT/configured"
    [ -z "$CONFIG" ] || cp "$CONFIG" "$OUT/configured/.config"
    # Without this, tinyconfig is for 32 bits.
    [ "$(uname -m)" != x86_64 ] || export ARCH=x86_64
    make -C "$OUT/source" O="$PWD/$OUT/configured" "$TARGET"
  checks:
  - {file: '${{out}}/configured/.config', matches: '^CONFIG_CC_VERSION_TEXT='}

- name: build
  needs: &tools [make, gcc, bc, cpio, rsync, xz, dpkg-buildpackage]
  inputs: ['${{out}}/source']
  outputs: ['${{out}}/packages']
  timeout: 24h
  thermal: {limit: '${{limit}}'}
  env: {OUT: '${{out}}', JOBS: '${{cores}}', INTO: packages}
  run: &build
  - sh
  - -euc
  - |
    cd "$OUT"
    # The first build keeps its objects, so that it resumes. The second starts from nothing.
    [ "$INTO" = packages ] || rm -rf work
    mkdir -p work/objects work/bin "$INTO"
    rm -f work/*.deb work/bin/date
    cp configured/.config work/objects/.config
    [ "$(uname -m)" != x86_64 ] || export ARCH=x86_64
    export SOURCE_DATE_EPOCH="$(stat -c %Y source/Makefile)"
    export KBUILD_BUILD_TIMESTAMP="$(date -u -d "@$SOURCE_DATE_EPOCH")"
    export KBUILD_BUILD_USER=builder KBUILD_BUILD_HOST=localhost KBUILD_BUILD_VERSION=1
    export KDEB_PKGVERSION="$(make -s -C source kernelversion)-1" KDEB_CHANGELOG_DIST=unstable
    # The kernel dates the packages' changelog by running date, whatever SOURCE_DATE_EPOCH says.
    printf '#!/bin/sh\nexec %s -u -d @%s "$@"\n' "$(command -v date)" "$SOURCE_DATE_EPOCH" > work/bin/date
    chmod +x work/bin/date
    PATH="$PWD/work/bin:$PATH" make -C source O="$PWD/work/objects" -j"$JOBS" bindeb-pkg
    mv work/*.deb "$INTO"
  checks:
  - exists: '${{out}}/packages/linux-image-*.deb'
  - run: [sh, -euc, 'for deb in "$OUT"/packages/linux-image-*.deb; do dpkg-deb --contents "$deb"; done']
    matches: '/boot/vmlinu[xz]-'

- name: reproduce
  needs: *tools
  inputs: ['${{out}}/source']
  outputs: ['${{out}}/rebuilt']
  timeout: 24h
  thermal: {limit: '${{limit}}'}
  env: {OUT: '${{out}}', JOBS: '${{cores}}', INTO: rebuilt}
  run: *build
  checks:
  - run: [fk-repro, --, '${{out}}/packages', '${{out}}/rebuilt']
    contains: '"identical":true'
