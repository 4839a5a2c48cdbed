#!/bin/bash
# usage: build_wheel.sh [PYTHON_VERSION...]      such as 3.10 3.12; by default that of python3
# Leaves a self-contained manylinux_2_28 wheel for each in dist/. `./dev wheel` runs it with CUDA 12
# on PATH and Debian's packages in place. CMAKE_ARGS and CMAKE_BUILD_PARALLEL_LEVEL apply.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
root=$(realpath "$here/../..")
work=$root/build-wheel
toolchain=$work/toolchain
for tool in micromamba nvcc; do
  command -v $tool >/dev/null || { echo "build_wheel.sh: put $tool on PATH first" >&2; exit 1; }
done
(($#)) || set -- "$(python3 -c 'import sys; print("%d.%d" % sys.version_info[:2])')"

if [[ ! -e $toolchain/complete || -n $(find "$here/wheel" -newer "$toolchain/complete") ]]; then
  echo "Installing a toolchain for glibc 2.28 from conda-forge into $toolchain"
  rm -rf "$toolchain"
  "$here/wheel/make_toolchain.sh" "$toolchain"
fi
export CXX=$toolchain/bin/x86_64-conda-linux-gnu-g++
export CUDAHOSTCXX=$CXX
export CMAKE_PREFIX_PATH=$toolchain PKG_CONFIG_LIBDIR=$toolchain/lib/pkgconfig
# Our own code needs GCC 12's libstdc++, so each binary has a hidden copy of the parts that it uses.
export LDFLAGS="-static-libstdc++ -Wl,--exclude-libs,ALL,--as-needed,-rpath-link,$toolchain/lib"

for version; do
  python=$work/python-$version/bin/python
  [[ -x $python ]] || micromamba create --quiet --yes --prefix "$work/python-$version" \
    --override-channels --channel conda-forge "python=$version" pip
  "$python" -m pip install --quiet scikit-build-core 'nanobind>=3.1,<4' ninja
  # One build folder serves every version, so only the bindings are compiled again.
  rm -rf "$work"/{plain,repaired,unpacked,build/CMakeCache.txt}
  "$python" -m pip wheel --verbose --no-deps --no-build-isolation --wheel-dir "$work/plain" \
    --config-settings=cmake.define.SHADECAST_LOCAL_GPUS=OFF \
    --config-settings build-dir="$work/build" "$root"

  PATH=$toolchain/bin:$PATH auditwheel repair --plat manylinux_2_28_x86_64 --only-plat \
    --wheel-dir "$work/repaired" "$work"/plain/*.whl
  "$toolchain/bin/wheel" unpack --dest "$work/unpacked" "$work"/repaired/*.whl
  contents=$(echo "$work"/unpacked/*)
  "$python" "$here/notices.py" "$(echo "$contents"/*.dist-info)/licenses" \
    "$contents"/shadecast.libs/* --conda "$toolchain" --nanobind \
    "$(echo "$work/python-$version/lib/python$version"/site-packages/nanobind-*/licenses/LICENSE)"
  mkdir -p "$root/dist"
  "$toolchain/bin/wheel" pack --dest-dir "$root/dist" "$contents"
done
