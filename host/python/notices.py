#!/usr/bin/env python3
"""Collects the licences that must go with a binary copy of shadecast.

Those of the code that is compiled in are always collected. A bundled library that is not in the
table below is an error: read its licence, and add it only if it may be redistributed.
"""

import argparse
import json
import re
import shutil
import sys
from pathlib import Path
from typing import NamedTuple


class Component(NamedTuple):
    name: str
    licence: str
    debian: str  # The package that has its copyright file.
    conda: str
    libraries: str  # Names between "lib" and ".so". Empty for code that is compiled in.


COMPONENTS = [
    Component("assimp", "BSD-3-Clause", "libassimp-dev", "assimp", "assimp"),
    Component("CLI11", "BSD-3-Clause", "libcli11-dev", "cli11", ""),
    Component("Draco", "Apache-2.0", "libdraco-dev", "draco", "draco"),
    Component("Embree", "Apache-2.0", "libembree-dev", "embree3", "embree3 embree4"),
    Component("fast_float", "MIT", "libfast-float-dev", "fast_float", ""),
    Component("fmt", "MIT", "libfmt-dev", "fmt", "fmt"),
    Component(
        "GCC", "GPL-3.0 WITH GCC-exception-3.1", "libstdc++6", "", "stdc++ gcc_s gcc8_compat"
    ),
    Component("gemmi", "MPL-2.0", "gemmi-dev", "", ""),
    Component("glm", "MIT", "libglm-dev", "glm", ""),
    Component("Google-Benchmark", "Apache-2.0", "libbenchmark-dev", "", "benchmark"),
    Component("Imath", "BSD-3-Clause", "libimath-dev", "imath", "Imath"),
    Component("libdeflate", "MIT", "libdeflate-dev", "libdeflate", "deflate"),
    Component("libjpeg-turbo", "IJG AND BSD-3-Clause", "libjpeg*turbo*", "libjpeg-turbo", "jpeg"),
    Component("libpng", "libpng-2.0", "libpng-dev", "", "png16"),
    Component("libspng", "BSD-2-Clause", "libspng-dev", "", "spng"),
    Component("libwebp", "BSD-3-Clause", "libwebp-dev", "libwebp-base", "webp sharpyuv"),
    Component("LibYAML", "MIT", "libyaml-dev", "yaml", "yaml yaml-0"),
    Component("meshoptimizer", "MIT", "libmeshoptimizer-dev", "meshoptimizer", "meshoptimizer"),
    Component("minizip", "Zlib", "libminizip1", "", "minizip"),
    Component("nlohmann-json", "MIT", "nlohmann-json3-dev", "nlohmann_json", ""),
    Component("oneTBB", "Apache-2.0", "libtbb-dev", "tbb", "tbb tbbmalloc"),
    Component(
        "OpenEXR",
        "BSD-3-Clause",
        "libopenexr-dev",
        "openexr",
        "OpenEXR OpenEXRCore OpenEXRUtil Iex IlmThread",
    ),
    Component("PEGTL", "MIT", "tao-pegtl-dev", "", ""),
    Component("pugixml", "MIT", "libpugixml-dev", "pugixml", "pugixml"),
    Component("SPIRV-Headers", "MIT", "spirv-headers", "", ""),
    Component("stb", "MIT", "libstb-dev", "", "stb"),
    Component("zlib", "Zlib", "zlib1g-dev", "libzlib", "z"),
]
PARTLY_COMPILED_IN = {"fmt", "GCC", "minizip", "oneTBB", "stb"}

PREFACE = """\
shadecast is under the MIT licence. This copy contains the software below, and each one's folder
here has its notices and terms.

This software is based in part on the work of the Independent JPEG Group.
gemmi is unmodified. Its source is at https://github.com/project-gemmi/gemmi.
GCC's source is at https://gcc.gnu.org.
Bundled libraries are unmodified, but for the names, paths and symbol versions that they load by.

"""


def chosen_components(libraries: list[Path]) -> list[Component]:
    # auditwheel turns libz.so.1 into libz-0123abcd.so.1. Debian has libIex-3_1.so.30.
    names = {re.sub(r"^lib|(-\d_\d+)?(-[0-9a-f]{8})?\.so.*", "", path.name) for path in libraries}
    if unknown := names.difference(*(each.libraries.split() for each in COMPONENTS)):
        sys.exit(f"{__file__} does not know the licence of: {', '.join(sorted(unknown))}")
    return [
        each
        for each in COMPONENTS
        if not each.libraries
        or each.name in PARTLY_COMPILED_IN
        or names.intersection(each.libraries.split())
    ]


def copy_debian_notice(package: str, folder: Path) -> None:
    source = next(Path("/usr/share/doc").glob(f"{package}/copyright"), None)
    if source is None:
        sys.exit(f"/usr/share/doc/{package}/copyright is missing; install that package")
    shutil.copy(source, folder)
    for name in set(re.findall(r"/usr/share/common-licenses/([\w.+-]*\w)", source.read_text())):
        shutil.copy(Path("/usr/share/common-licenses", name), folder)


def copy_conda_notices(prefix: Path, package: str, folder: Path) -> None:
    for record in prefix.glob(f"conda-meta/{package}-[0-9]*.json"):
        licences = Path(json.loads(record.read_text())["extracted_package_dir"], "info/licenses")
        if licences.exists():
            shutil.copytree(licences, folder, dirs_exist_ok=True)


def copy_cuda_notices(toolkit: Path, output: Path) -> str:
    """The CUDA licence lists the static runtime as distributable. Thrust and NVTX are open."""
    for name in ("CUDA-runtime", "CCCL-and-NVTX"):
        (output / name).mkdir(exist_ok=True)
    copy_conda_notices(toolkit, "cuda-cudart-static", output / "CUDA-runtime")
    if not any((output / "CUDA-runtime").iterdir()):
        sys.exit(f"{toolkit} is no conda environment with cuda-cudart-static and its licence")
    shutil.copy("/usr/share/common-licenses/Apache-2.0", output / "CCCL-and-NVTX")
    for name in ("thrust/sort.h", "cub/cub.cuh", "cuda/atomic", "nvtx3/nvToolsExt.h"):
        header = next(toolkit.glob(f"targets/*/include/**/{name}")).read_text()
        notice = output / "CCCL-and-NVTX" / f"{Path(name).parent}.txt"
        notice.write_text(header[: header.index("\n#")])
    return (
        "CUDA-runtime: the NVIDIA CUDA Toolkit's licence, for use with NVIDIA GPUs\n"
        "CCCL-and-NVTX: Apache-2.0, Apache-2.0 WITH LLVM-exception, BSD-3-Clause\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the folder to fill")
    parser.add_argument("libraries", type=Path, nargs="*", help="the bundled shared libraries")
    parser.add_argument("--conda", type=Path, help="an environment that libraries came from")
    parser.add_argument("--cuda", type=Path, help="the toolkit's folder (that of nvcc on PATH)")
    parser.add_argument("--nanobind", type=Path, help="its licence, if the Python module ships")
    arguments = parser.parse_args()
    output: Path = arguments.output

    index = PREFACE
    for component in chosen_components(arguments.libraries):
        folder = output / component.name
        folder.mkdir(parents=True, exist_ok=True)
        copy_debian_notice(component.debian, folder)
        if arguments.conda and component.conda:
            copy_conda_notices(arguments.conda, component.conda, folder)
        index += f"{component.name}: {component.licence}\n"
    if arguments.nanobind:
        (output / "nanobind").mkdir(exist_ok=True)
        shutil.copy(arguments.nanobind, output / "nanobind")
        robin_map = next(arguments.nanobind.parents[2].glob("nanobind/**/robin_map.h")).read_text()
        (output / "nanobind/robin-map.txt").write_text(robin_map[: robin_map.index("\n#")])
        index += "nanobind: BSD-3-Clause, and MIT for robin-map\n"
    nvcc = shutil.which("nvcc")
    if toolkit := arguments.cuda or (nvcc and Path(nvcc).resolve().parents[1]):
        index += copy_cuda_notices(Path(toolkit), output)
    (output / "NOTICE.txt").write_text(index)


if __name__ == "__main__":
    main()
