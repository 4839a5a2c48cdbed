"""Values, panoramas and lenses that are drawn at random, and their records."""

from pathlib import Path

import numpy as np
import pytest
from batch_support import BUILD, batch, pixels, read_json, run, tree, write, write_box

KEY = "lights.0.intensity"
LIT = """{"image": {"width": 16, "height": 16, "samples": 1}, "ambient": [0, 0, 0],
  "lights": [{"type": "directional", "follow_camera": true, "to_light": [0, 0, 1]}],
  "materials": {"m": {"model": "lambert"}}}"""
FACING = ("--scene", "lit.json", "--views", "ring:4", "--elevation", 0)


@pytest.fixture(autouse=True)
def three_cubes(in_scratch_folder):
    write("lit.json", LIT)
    for name in "abc":
        write_box(f"assets/{name}.obj", (1, 1, 1))


def brightness(path):
    """Linear, of the middle pixel. A white face under a light from the camera has its intensity."""
    return ((pixels(path)[8, 8, 0] / 255 + 0.055) / 1.055) ** 2.4


def varied(folder):
    return [read_json(f"{folder}/{name}.obj/asset.json")["varied"] for name in "abc"]


def test_each_asset_is_drawn_with_its_recorded_value():
    batch("assets", "-o", "out", *FACING, "--vary", f"{KEY}=0.1:0.9")
    values = [drawn[KEY] for drawn in varied("out")]
    assert len(set(values)) == 3 and min(values) >= 0.1 and max(values) <= 0.9
    assert np.allclose([brightness(f"out/{x}.obj/002.png") for x in "abc"], values, atol=0.01)


def test_a_draw_depends_on_the_seed_and_the_name_alone():
    words = (*FACING, "--vary", f"{KEY}=0.1:0.9", "--vary-view", "image.exposure=-1:0")
    batch("assets", "-o", "whole", *words, "--fov", "20:60")
    for shard in range(3):
        batch("assets", "-o", "shards", *words, "--fov", "20:60", "--shard", f"{shard}/3")
    assert tree("whole") == tree("shards")

    values = [drawn[KEY] for drawn in varied("whole")]
    batch("assets", "-o", "more", "--vary", "shadows=true,false", *words)
    assert [drawn[KEY] for drawn in varied("more")] == values
    batch("assets", "-o", "other", *words, "--seed", 1)
    assert not {drawn[KEY] for drawn in varied("other")} & set(values)
    alone = run([BUILD / "shadecast", "render", "assets/b.obj", "--scene", "lit.json", *words[6:]])
    assert repr(values[1]) in alone.stdout


def test_each_view_is_drawn_with_the_value_beside_its_camera():
    batch("assets/a.obj", "-o", "out", *FACING, "--vary-view", f"{KEY}=0.1:0.9", "--passes=depth")
    folder = Path("out/assets/a.obj")
    frames = read_json(folder / "transforms.json")["frames"]
    values = [frame["varied"][KEY] for frame in frames]
    assert len(set(values)) == 4
    assert np.allclose([brightness(folder / x["file_path"]) for x in frames], values, atol=0.01)
    assert read_json(folder / "asset.json")["varied_views"] == [x["varied"] for x in frames]


def test_kinds_of_values():
    keys = ["image.samples=1:4", "lights.0.color=[0,0.5,1]:[0.5,1,1]", "model=phong,lambert"]
    batch(
        "assets", "-o", "out", *FACING[:2], "--views=ring:40", *[f"--vary-view={x}" for x in keys]
    )
    drawn = read_json("out/a.obj/asset.json")["varied_views"]
    assert {each["image.samples"] for each in drawn} == {1, 2, 3, 4}
    assert {each["model"] for each in drawn} == {"phong", "lambert"}
    colors = np.array([each["lights.0.color"] for each in drawn])
    assert np.allclose(
        [colors.min(axis=0), colors.max(axis=0)], [[0, 0.5, 1], [0.5, 1, 1]], atol=0.1
    )


def test_a_view_under_a_shared_bake_equals_one_with_its_own():
    words = ("assets/a.obj", "--look", "studio", "--size", 16, "--views", "ring:4")
    batch(*words, "-o", "mixed", "--vary-view", "image.exposure=-1,1")
    drawn = read_json("mixed/assets/a.obj/asset.json")["varied_views"]
    for stops in -1, 1:
        batch(*words, "-o", "plain", "--exposure", stops)
        for view in [i for i, each in enumerate(drawn) if each["image.exposure"] == stops]:
            ours, own = (pixels(f"{x}/assets/a.obj/{view:03}.png") for x in ("mixed", "plain"))
            assert np.array_equal(ours, own)


def write_sky(path, level):
    write(
        path, b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n" + bytes([level] * 3 + [128]) * 8
    )


def test_a_folder_of_panoramas():
    levels = {"dim, grey.HDR": 64, "deep/bright.hdr": 192}
    for name, level in levels.items():
        write_sky(f"skies/{name}", level)
    write("skies/notes.txt", "")
    words = ("assets", "-o", "out", "--size", 16, "--views=ring:1", "--model=lambert")
    words += ("--environment", "skies", "--seed", 1)
    batch(*words)
    names = [x["environment.file"] for x in varied("out")]
    assert set(names) == set(levels)
    lights = [
        brightness(f"out/{x}.obj/000.png") / levels[y] for x, y in zip("abc", names, strict=True)
    ]
    assert np.allclose(lights, lights[0], rtol=0.03)

    assert batch(*words)["skipped"] == 3
    write_sky(f"skies/{names[0]}", 100)
    assert batch(*words)["rendered"] >= names.count(names[0])
    assert brightness("out/a.obj/000.png") == pytest.approx(100 * lights[0], rel=0.03)


def test_a_lens_for_each_view_just_holds_the_bounding_sphere():
    write_box("box.obj", (1, 2, 2))  # Its radius is 3, or 3/4 of its longest side.
    batch("box.obj", "-o", "out", "--size=32", "--fov", "20:80", "--distance", "fit")
    frames = read_json("out/box.obj/transforms.json")["frames"]
    halves = np.arctan([16 / frame["fl_y"] for frame in frames])
    distances = [np.linalg.norm(np.array(frame["transform_matrix"])[:3, 3]) for frame in frames]
    assert 10 <= np.degrees(halves.min()) < 20 and 30 < np.degrees(halves.max()) <= 40
    assert np.allclose(distances * np.sin(halves), 0.75, atol=1e-5)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--vary", KEY], "KEY=LOW:HIGH"),
        (["--vary", f"{KEY}=2:1"], "lower end first"),
        (["--vary", f"{KEY}=1:x"], "KEY=LOW:HIGH"),
        (["--vary", f"{KEY}=1,,2"], "KEY=LOW:HIGH"),
        (["--vary", "lights.0.intensty=1:2"], "intensity"),
        (["--vary", "model=phong,fong"], "fong"),
        (["--vary", "image.samples=1:5000"], "samples"),
        (["--vary", f"{KEY}=1:2", "--vary-view", f"{KEY}=1:2"], "twice"),
        (["--vary", f"{KEY}=1:2", "--sweep", f"{KEY}=1,2"], "varied too"),
        (["--vary", "camera.azimuth=0:90"], "override"),
        (["--vary-view", "image.width=8:16"], "use --vary"),
        (["--fov", "20:60", "--cameras", "nerf"], "nerf"),
        (["--environment", "assets"], "no .hdr or .exr"),
    ],
)
def test_mistakes_come_before_any_work(options, cause):
    words = [BUILD / "shadecast", "batch", "assets", "-o", "out", *FACING, *options]
    done = run(list(map(str, words)), status=None)
    assert done.returncode in (1, 2) and cause in done.stderr and not list(Path().rglob("*.png"))
