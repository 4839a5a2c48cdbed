#!/bin/bash
# usage: run.sh [cmake] [wheel] [git]      by default all three
# Installs shadecast each way in a new folder outside the checkout, and uses it there.
# cmake needs build/ configured. wheel takes the one in dist/ for this Python, or else builds it.
# git installs the last commit. CMAKE_ARGS and CMAKE_BUILD_PARALLEL_LEVEL apply to the last two.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
root=$(realpath "$here/../..")
build=$(realpath "${SHADECAST_BUILD:-$root/build}")
asset=$(realpath "${ASSET:-$root/scenes/assets/knot.obj}")
(($#)) || set -- cmake wheel git
unset PYTHONPATH LD_LIBRARY_PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

enter_venv() {
  python3 -m venv venv
  export PATH=$PWD/venv/bin:$PATH
}

try_cmake() {
  cmake --build "$build" --target shadecast shadecast_library
  cmake --install "$build" --prefix first
  mv first moved
  cmake -S "$here/project" -B project -DCMAKE_PREFIX_PATH="$PWD/moved"
  cmake --build project
  for input in "$asset" "$root/tests/fuzz/seeds/assimp/arrow.dae"; do
    project/render "$input" library.png
    moved/bin/shadecast render "$input" -o command.png
    moved/bin/shadecast compare library.png command.png --tolerance 0 --allow 0
  done
}

try_wheel() {
  local tag wheel
  tag=$(python3 -c 'import sys; print("cp%d%d" % sys.version_info[:2])')
  compgen -G "$root/dist/*-$tag-*.whl" >/dev/null || "$root/dev" wheel
  wheel=$(ls -t "$root"/dist/*-"$tag"-*.whl | head -1)
  enter_venv
  pip install --quiet "$wheel"
  python "$here/use_package.py" "$asset" --self-contained
  rm -r dataset
  # A processor without AVX, which NumPy must find for itself. Child processes escape the emulator.
  local old=(env -u OPENBLAS_CORETYPE qemu-x86_64 -cpu Nehalem)
  "${old[@]}" venv/bin/python "$here/use_package.py" "$asset" --self-contained
  "${old[@]}" venv/lib/*/site-packages/shadecast/shadecast render "$asset" -o old.png
  shadecast compare old.png command.png --tolerance 0 --allow 0
}

try_git() {
  enter_venv
  pip install --quiet "git+file://$root@$(git -C "$root" rev-parse HEAD)"
  python "$here/use_package.py" "$asset"
}

for way; do
  [[ $way =~ ^(cmake|wheel|git)$ ]] || { echo "usage: run.sh [cmake] [wheel] [git]" >&2; exit 2; }
  mkdir "$work/$way"
  (cd "$work/$way"; "try_$way")
  echo "$way: installed and used"
done
