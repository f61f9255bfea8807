#!/bin/sh
# Installs a Fieldkit archive into one folder, without root, git or Go.
# Usage: sh install.sh ARCHIVE [FOLDER]     SHA256SUMS must lie beside ARCHIVE.
set -eu

fail() {
	printf 'install.sh: %s\n' "$1" >&2
	exit "${2:-1}"
}

[ $# -eq 1 ] || [ $# -eq 2 ] || fail 'usage: sh install.sh fieldkit-VERSION-SYSTEM-ARCH.tar.gz [FOLDER]' 2
archive=$1
folder=${2:-${XDG_DATA_HOME:-$HOME/.local/share}/fieldkit}
case $folder in /*) folder=${folder%/} ;; *) folder=$PWD/${folder%/} ;; esac
sums=$(dirname -- "$archive")/SHA256SUMS
[ -f "$archive" ] || fail "$archive is not a file"
[ -f "$sums" ] || fail "$sums is missing; fetch it from where the archive came"

want=$(tr -d '\r' <"$sums" | NAME=$(basename -- "$archive") awk '$2 == ENVIRON["NAME"] || $2 == "*" ENVIRON["NAME"] { print $1 }')
if command -v sha256sum >/dev/null; then got=$(sha256sum <"$archive"); else got=$(shasum -a 256 <"$archive"); fi
[ -n "$want" ] || fail "$sums does not list this archive; keep the name that it came with"
[ "$want" = "${got%% *}" ] || fail 'the archive does not match its sum, so nothing was installed; fetch it again'

# Only an empty folder, or one that this script filled, is ever replaced.
mark=.fieldkit-install
if [ -e "$folder" ] && [ ! -f "$folder/$mark" ] && [ -n "$(ls -A "$folder")" ]; then
	fail "$folder holds other files; name a new folder"
fi
mkdir -p "$(dirname "$folder")"
new=$(mktemp -d "$folder.XXXXXX")
trap 'rm -rf "$new"' EXIT
tar -xzf - -C "$new" --strip-components 1 <"$archive"
for tool in "$new"/bin/*; do
	"$tool" --version >/dev/null 2>&1 || fail "these programs do not run here; take the archive for $(uname -sm)"
done
: >"$new/$mark"
chmod 755 "$new"
rm -rf "$folder"
mv "$new" "$folder"

cat <<END
Installed in $folder
To use it, add this line to your shell's start-up file:
    export PATH="$folder/bin:\$PATH"
To remove it:
    rm -r "$folder"
END
