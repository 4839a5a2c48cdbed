#!/usr/bin/env bash
# bundle.sh BUILD ARCHIVE: packs the programs, their libraries and the GPU checks.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
build=$(realpath "$1")
archive=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
bundle=$work/shadecast

cmake --install "$build" --prefix "$bundle" --component Runtime --strip >/dev/null
install -s "$build"/gpu-tests "$build"/peer-* "$bundle/bin"
install "$root/tests/gpu/dev" "$bundle"
cp -r "$root"/{README.md,scenes} "$bundle"
(cd "$root" && cp --parents docs/*.md tests/gpu/kernel_profile.py tests/bench/peers/*.py "$bundle")

# glibc belongs to the machine, and so does OpenGL, which only its peer needs.
programs=("$bundle"/bin/* "$bundle"/libexec/shadecast/*)
mkdir "$bundle/lib"
ldd "${programs[@]}" | awk '$2 == "=>" { print $3 }' | sort -u |
  grep -vE '/lib(c|m|dl|rt|pthread|EGL|OpenGL|GLdispatch)\.so' | xargs cp -L -t "$bundle/lib"
# shellcheck disable=SC2016
patchelf --set-rpath '$ORIGIN:$ORIGIN/../lib:$ORIGIN/../../lib' "${programs[@]}" "$bundle"/lib/*
python3 "$root/host/python/notices.py" "$bundle/share/doc/shadecast/licenses" "$bundle"/lib/*

mkdir -p "$(dirname "$archive")"
tar -C "$work" --sort=name --owner=0 --group=0 -cf - shadecast | xz --x86 --lzma2=preset=9e >"$work/archive"
mv "$work/archive" "$archive"
glibc=$(objdump -T "${programs[@]}" "$bundle"/lib/* | grep -oE 'GLIBC_[0-9.]+' | sort -Vu | tail -1)
echo "$archive: $(($(stat -c %s "$archive") / 100000 + 1))00 kB, for glibc ${glibc#*_} or later"
