#!/usr/bin/env python3
"""Tests the SASS interpreter on wavefront.cu, and on a small picture."""

import shutil
import sys
from pathlib import Path

sys.dont_write_bytecode = True
from profile import HERE, RUNNER, Profiler, call, make_parser, open_profiler, total  # noqa: E402


def build_wavefront(profiler: Profiler, folder: Path) -> Path:
    nvcc = shutil.which("nvcc") or sys.exit("self_test.py: nvcc is not on PATH")
    host, kernels, program = folder / "host.o", folder / "kernels.o", folder / "wavefront"
    library = profiler.program.parent / "ptx/libcuda.so.1"
    options = ["-O3", "-std=c++20", "-arch=sm_90", "-lineinfo", "--keep", f"--keep-dir={folder}"]
    call([nvcc, *options, "-c", HERE / "wavefront.cu", "-o", host])
    translator = RUNNER / "translator/ptx2c.py"
    call([sys.executable, "-B", translator, folder / "wavefront.ptx", kernels])
    rpath = f"-Wl,--disable-new-dtags,-rpath,{library.parent}"
    call(["c++", host, kernels, library, rpath, "-o", program])
    profiler.disassemble([folder / "wavefront.sm_90.cubin"], folder / "listings")
    return program


def test_wavefront(profiler: Profiler, program: Path, listings: Path) -> None:
    """The program checks its own answers, whichever of the two computed each block's share."""
    exact = profiler.run([program], listings=listings, spacing=0, keep=1)
    assert all(each["interpreted"] == each["warp_instructions"] for each in exact.values())
    for name in ("collectives", "block_sums"):
        assert exact[name]["same_words"] == exact[name]["words"] > 0
    # 5,120 threads append with one atomic for each warp, and write ten words each.
    assert exact["append"]["atomics"] == 5120 / 32
    assert exact["collectives"]["words"] == 5120 * 10
    for keep in (0, 1):
        for seed in range(3):
            sampled = profiler.run([program], listings=listings, keep=keep, seed=seed)
            assert sampled["append"]["interpreted"] < exact["append"]["interpreted"] / 2
            for name, kernel in exact.items():
                assert (
                    abs(sampled[name]["warp_instructions"] / kernel["warp_instructions"] - 1) < 0.1
                )


def test_unknown_instructions(profiler: Profiler, program: Path, listings: Path) -> None:
    listing = next(listings.iterdir())
    original = listing.read_text()
    for known, unknown in ((" POPC ", " FROB "), ("SHFL.IDX", "SHFL.ODD"), ("SR_LTMASK", "SR_ODD")):
        listing.write_text(original.replace(known, unknown))
        message = ""
        try:
            profiler.run([program], listings=listings)
        except SystemExit as error:
            message = str(error)
        assert "unknown SASS instruction" in message and unknown.strip() in message, message
    listing.write_text(original)


def test_pixels(profiler: Profiler, asset: Path, folder: Path) -> None:
    """Every kernel, from the tree's sort to the PNG encoder, goes on from SASS's own results."""
    words: list[str | Path] = [profiler.program, "batch", asset, "--preset", "trellis"]
    words += ["--size", "64", "--set", "bake.resolution=8", "--views", "hammersley:1"]
    words += ["--backend", "cuda", "--output"]
    call([*words, folder / "ptx"], {"PTX_JITTER": "0", "SHADECAST_CACHE": str(folder / "cache")})
    counts = total(profiler.run([*words, folder / "sass"], spacing=0, keep=1))
    assert counts["interpreted"] == counts["warp_instructions"]
    images = [next((folder / name).rglob("000.png")) for name in ("ptx", "sass")]
    print(call([profiler.program, "compare", *images]), end="")


def main() -> None:
    parser = make_parser(__doc__)
    arguments = parser.parse_args()
    if not arguments.corpus:
        parser.error("give --corpus, the folder that holds Shoe.glb")
    with open_profiler(arguments) as profiler:
        folder = profiler.scratch / "self-test"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        program = build_wavefront(profiler, folder)
        test_wavefront(profiler, program, folder / "listings")
        test_unknown_instructions(profiler, program, folder / "listings")
        test_pixels(profiler, arguments.corpus / "Shoe.glb", folder)
    print("passed")


if __name__ == "__main__":
    main()
