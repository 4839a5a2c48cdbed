"""The compiled kernels draw what the CPU draws."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

SCENES = Path(__file__).parents[2] / "scenes"
PASSES = ["--passes", "color,albedo,normal,depth,id,material"]


def assert_same_pictures(first, second, least):
    """Within two levels of 255, but for the rays that graze an edge or a shader's threshold."""
    names = sorted(path.relative_to(first) for path in first.rglob("*.png"))
    assert names == sorted(path.relative_to(second) for path in second.rglob("*.png"))
    assert len(names) >= least
    for name in names:
        a, b = (np.atleast_3d(Image.open(each / name)).astype(int) for each in (first, second))
        assert a.any(), name
        allowed = 0 if name.stem.endswith("_id") else 2
        assert (np.abs(a - b).max(-1) > allowed).mean() <= 0.002, name


def batch_on_both(run, folder, *words, least):
    for backend in ("cpu", "cuda"):
        done = run("batch", *words, "-o", backend, "--backend", backend, "--json")
        assert json.loads(done.stdout)["failed"] == 0
    assert_same_pictures(folder / "cpu", folder / "cuda", least)


@pytest.mark.parametrize("shard", range(4))
def test_gpu_tests(run, shard, monkeypatch):
    monkeypatch.setenv("GTEST_TOTAL_SHARDS", "4")
    monkeypatch.setenv("GTEST_SHARD_INDEX", str(shard))
    report = run("--gtest_filter=*/cuda", program="gpu-tests").stdout
    assert "[       OK ]" in report and "SKIPPED" not in report


def test_the_pool_on_a_driver_without_fences(run):
    if json.loads(run("doctor", "--json", gpus=0).stdout)["built_with_cuda"].startswith("13"):
        pytest.skip("every driver that runs CUDA 13 has fences")
    assert "OK" in run("--gtest_filter=ImagePool*", program="gpu-tests", driver=12020).stdout


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--model", "pbr", "--shadows", "--ground"],
        ["--model", "pbr", "--look", "trellis", "--set", "bake.resolution=16"],
    ],
)
def test_a_textured_batch_with_every_pass(run, tmp_path, options):
    assets = tmp_path / "assets"
    assets.mkdir()
    x, y = np.meshgrid(np.arange(48), np.arange(40))
    texels = np.stack([5 * x, 6 * y, 255 * ((x // 8 + y // 8) % 2), 255 - 4 * y], -1)
    Image.fromarray(texels.astype(np.uint8)).save(assets / "cloth.png")
    (assets / "tent.mtl").write_text("newmtl cloth\nKd 1 1 1\nmap_Kd cloth.png\n")
    (assets / "tent.obj").write_text(
        "mtllib tent.mtl\nusemtl cloth\n"
        "v 4 0 0\nv 7 0 0\nv 7 0 2\nv 4 0 2\nv 5 2.5 0.5\nvt 0 0\nvt 1 0\nvt 0.5 1\n"
        "f 2/1 1/2 5/3\nf 3/1 2/2 5/3\nf 4/1 3/2 5/3\nf 1/1 4/2 5/3\n"
    )
    inputs = [assets, SCENES / "assets/knot.obj", "--views", "sphere:3", "--size", 96]
    batch_on_both(run, tmp_path, *inputs, *PASSES, *options, least=2 * 3 * 5)


@pytest.mark.parametrize("scene", ["gallery", "shaders"])
def test_the_example_scenes(run, tmp_path, scene):
    """The second has three users' shaders, which go through NVRTC and the driver's calls."""
    for backend in ("cpu", "cuda"):
        words = [SCENES / f"{scene}.json", "--size", "175x85", "--samples", 4, *PASSES]
        run(
            "render", *words, "--depth-format=png16", "-o", f"{backend}/a.png", "--backend", backend
        )
    assert_same_pictures(tmp_path / "cpu", tmp_path / "cuda", 5)


def test_real_assets(run, tmp_path):
    if "SHADECAST_ASSETS" not in os.environ:
        pytest.skip("SHADECAST_ASSETS names none")
    assets = os.environ["SHADECAST_ASSETS"].split(":")
    words = ["--views", "sphere:2", "--size", 160, "--passes", "color,depth,normal"]
    batch_on_both(run, tmp_path, *assets, *words, least=len(assets) * 2 * 3)
