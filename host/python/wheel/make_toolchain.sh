#!/bin/bash
# usage: make_toolchain.sh NEW_FOLDER
# Makes a compiler and all of shadecast's libraries for RHEL 8: glibc 2.28 and GCC 8's libstdc++.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
prefix=$(realpath -m "$1")

# Copies, not links into the package cache, as some libraries are edited below.
micromamba create --quiet --yes --always-copy --prefix "$prefix" --override-channels \
  --channel conda-forge python=3.12 pip gxx_linux-64=12 sysroot_linux-64=2.28 \
  embree3=3.13 tbb-devel=2021.7 assimp=5.2.5 draco=1.5 meshoptimizer fmt=9 openexr=3.1 \
  libjpeg-turbo libdeflate libwebp-base zlib glm=0.9.9.8 nlohmann_json=3.11 cli11=2.3 fast_float \
  pugixml=1.13 yaml
"$prefix/bin/python" -m pip install --quiet auditwheel patchelf pyelftools wheel
export PATH=$prefix/bin:$PATH
cd "$prefix/lib"

# conda-forge lacks these, so they come from Debian's packages on this machine.
debian=/usr/lib/$(gcc -print-multiarch)
cp -rL /usr/include/{gemmi,tao,spirv,stb,spng.h} "/usr/include/${debian##*/}"/tiff*.h ../include/
cp -rL /usr/include/minizip ../include/debian-minizip
cp -P "$debian"/{libspng.so*,libstb.a} .
cp "$debian/libminizip.a" libdebian-minizip.a
describe() { printf 'Name: %s\nDescription:\nVersion:\nLibs: -L%s -l%s\nCflags: -I%s\n' \
  "$1" "$prefix/lib" "$1" "$prefix/include/${2-}" >"pkgconfig/$1.pc"; }
describe spng
describe stb stb
# conda-forge's assimp brings another library of this name.
describe debian-minizip debian-minizip
sed 's/-ldebian-minizip/& -lz/' pkgconfig/debian-minizip.pc >pkgconfig/minizip.pc

x86_64-conda-linux-gnu-g++ -O2 -shared -fPIC -Wl,-soname,libgcc8_compat.so \
  "$here/gcc8_compat.cpp" -o libgcc8_compat.so
python "$here/backport.py" lib{assimp,draco,embree3,fmt,Iex,IlmThread,Imath,OpenEXR,pugixml,spng}.so
touch "$prefix/complete"
