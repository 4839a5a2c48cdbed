"""The CPU reference draws wherever a back end is chosen, and `compare` needs no GPU."""

import json
from pathlib import Path

import pytest
from cli_support import ROOT, run

KNOT = ROOT / "scenes/assets/knot.obj"
# A GPU that would fault at its first upload, so any use of it shows.
BROKEN_GPU = {"SHADECAST_SIM_GPUS": "2", "SHADECAST_SIM_FAULT": "1"}


def test_render_names_the_reference_and_starts_no_gpu() -> None:
    words = ["render", KNOT, "--size", 16, "--backend", "reference", "--device", 7]
    done = run(*words, program="shadecast-sim", variables=BROKEN_GPU)
    assert "on reference" in done.stderr and "warning" not in done.stderr


def test_a_batch_has_one_worker_on_the_reference_and_records_it() -> None:
    words = ["batch", KNOT, "-o", "out", "--size", 16, "--views", "ring:1", "--device", "all"]
    done = run(*words, "--backend", "reference", program="shadecast-sim", variables=BROKEN_GPU)
    assert done.stderr.count("Rendering on") == done.stderr.count("Rendering on reference") == 1
    (record,) = Path("out").rglob("asset.json")
    assert json.loads(record.read_text())["backend"] == "reference"


def test_bench_names_the_reference() -> None:
    words = ["bench", KNOT, "--size", 16, "--views", 1, "--runs", 1, "--json"]
    assert json.loads(run(*words, "--backend", "reference").stdout)["backend"] == "reference"


@pytest.mark.parametrize(
    ("gpus", "words", "tested"),
    [("0", [], "cpu"), ("1", [], "cuda"), ("1", ["--backend", "cpu"], "cpu")],
)
def test_compare_holds_a_back_end_against_the_reference(
    gpus: str, words: list[str], tested: str
) -> None:
    command = ["compare", KNOT, "--size", 64, "--json", *words]
    done = run(*command, program="shadecast-sim", variables={"SHADECAST_SIM_GPUS": gpus})
    assert f"Comparing {tested} (" in done.stderr and "with reference (" in done.stderr
    report = json.loads(done.stdout)
    assert report["same"] and report["covered_pixels"] > 500


def test_compare_does_not_swap_a_missing_gpu_for_the_cpu() -> None:
    words = ["compare", KNOT, "--backend", "cuda"]
    done = run(*words, program="shadecast-sim", variables={"SHADECAST_SIM_GPUS": "0"}, status=1)
    assert "there is no GPU" in done.stderr


@pytest.mark.parametrize(("integrator", "samples"), [("baked", 9), ("baked", 16), ("path", 9)])
def test_pixels_do_not_depend_on_the_free_memory(integrator: str, samples: int) -> None:
    """With 48 MB the waves, the bake, the visibility buffer and the film are cut up."""
    steel = 'materials.paint={"model": "pbr", "metallic": 1, "roughness": 0.3}'
    words = ["render", KNOT, "--look", "trellis", "--integrator", integrator, "--set", steel]
    words += ["--size", 192, "--samples", samples, "--set", "bake.resolution=24"]
    words += ["--backend", "cuda"]
    for megabytes in (48, 8000):
        memory = {"SHADECAST_SIM_GPUS": "1", "SHADECAST_SIM_MEMORY": f"{megabytes}000000"}
        run(*words, "-o", f"{megabytes}.png", program="shadecast-sim", variables=memory)
    assert Path("48.png").read_bytes() == Path("8000.png").read_bytes()
