"""Samplers, normalisation, templates, sweeps and turntables."""

import json
from pathlib import Path

import numpy as np
import pytest
from batch_support import BOX_CENTER, SMALL, batch, pixels, read_json, write, write_box
from PIL import Image


def positions(*options, name="box.obj"):
    write_box(name)
    batch(name, "-o", "out", "--size", 16, *options)
    frames = read_json(f"out/{name}/transforms.json")["frames"]
    return np.array([frame["transform_matrix"] for frame in frames])[:, :3, 3]


def test_ring_starts_in_front_and_turns_towards_x():
    found = positions("--views", "ring:4", "--elevation", -30, "--distance", 2)
    side = np.sqrt(3)
    assert np.allclose(found, [[0, -1, side], [side, -1, 0], [0, -1, -side], [-side, -1, 0]])


@pytest.mark.parametrize(
    "options, low, high",
    [
        (("sphere:10",), -1, 1),
        (("upper:10",), 0, 1),
        (("sphere:10", "--elevation", "-30:30"), -0.5, 0.5),
    ],
)
def test_lattices_cut_their_band_into_equal_areas(options, low, high):
    heights = positions("--distance", 1, "--views", *options)[:, 1]
    assert np.allclose(heights, high - (high - low) * (np.arange(10) + 0.5) / 10)


def test_random_views_depend_on_the_seed_and_the_name_alone():
    options = ("--views", "random:5", "--distance", "2:3")
    first = positions(*options)
    assert 2 <= np.linalg.norm(first, axis=1).min() <= np.linalg.norm(first, axis=1).max() <= 3
    assert not np.allclose(first, positions(*options, "--seed", 1))
    assert not np.allclose(first, positions(*options, name="other.obj"))
    assert (first == positions(*options, "--samples", 1)).all()


@pytest.mark.parametrize("size, fov", [("24x64", 40), ("64x24", 100)])
def test_no_view_crops_a_cube_or_wastes_the_frame(size, fov):
    write_box("cube.obj", [1, 1, 1])
    batch("cube.obj", "-o", "out", "--size", size, "--fov", fov, "--views", "sphere:100")
    covered = np.max([pixels(x)[..., 3] for x in Path("out/cube.obj").glob("*.png")], 0) > 0
    assert not covered[[0, -1]].any() and not covered[:, [0, -1]].any()
    assert min(covered.any(0).sum(), covered.any(1).sum()) >= 20


def test_a_plain_turntable_moves_in_on_its_asset():
    # The box's corners are sqrt(21)/8 from its middle, and 7 of 8 pixels span tan(45) * 7/8.
    least = np.sqrt(21) / 8 / np.sin(np.arctan(7 / 8))
    distances = np.linalg.norm(positions("--turntable", "--fov", 90), axis=1)
    assert len(distances) == 72 and np.allclose(distances, np.ceil(100 * least) / 100)


def test_the_record_maps_the_file_to_the_world():
    write_box("box.obj")
    batch("box.obj", "-o", "out", *SMALL, "--up", "z")
    record = read_json("out/box.obj/asset.json")
    assert record["format_version"] == 2
    assert record["counts"].items() >= {"triangles": 12, "spheres": 0, "views": 2}.items()
    top = np.append(BOX_CENTER + np.array([0, 0, 4]), 1)
    assert np.allclose(record["normalization"]["matrix"] @ top, [0, 0.5, 0, 1])
    sizes = {x.name: x.stat().st_size for x in Path("out/box.obj").iterdir()}
    assert record["files"] | {"asset.json": sizes["asset.json"]} == sizes


def test_16_bit_depth_has_one_factor_everywhere():
    write_box("box.obj")
    batch("box.obj", "-o", "png", *SMALL, "--passes", "depth")
    batch("box.obj", "-o", "npy", *SMALL, "--passes", "depth", "--depth-format", "npy")
    image, key = Image.open("png/box.obj/001_depth.png"), "depth_unit_scale_factor"
    unit = read_json("png/box.obj/asset.json")[key]
    assert unit == float(image.text[key]) == read_json("png/box.obj/transforms.json")[key]
    error = np.asarray(image) * unit - np.load("npy/box.obj/001_depth.npy")
    assert np.abs(error).max() <= 0.51 * unit


def test_a_template_gives_every_asset_its_material_and_image():
    write_box("box.obj")
    image = {"width": 20, "height": 10, "background": [0, 0, 1, 1]}
    paint = {"model": "unlit", "color": [0, 1, 0]}
    write("look.json", json.dumps({"image": image, "materials": {"paint": paint}}))
    batch("box.obj", "-o", "out", "--scene", "look.json", "--views", "ring:4")
    picture = pixels("out/box.obj/001.png")
    assert picture.shape == (10, 20, 4)
    assert tuple(picture[5, 10]) == (0, 255, 0, 255) and tuple(picture[0, 0]) == (0, 0, 255, 255)


SCENE = {
    "image": {"width": 40, "height": 40},
    "camera": {"position": [3, 4, 0], "look_at": [0, 0, 0]},
    "materials": {"red": {"model": "unlit"}},
    "objects": [{"sphere": {"radius": 1}, "material": "red"}],
}


def test_two_sweeps_of_a_scene_make_a_grid():
    write("ball.json", json.dumps(SCENE))
    colors, radii = "materials.red.color=[1,0,0],[0, 1, 0]", "objects.0.sphere.radius=0.5,1,1.5"
    batch("ball.json", "-o", "out", "--sweep", colors, "--sweep", radii)
    variants = read_json("out/ball.json/asset.json")["sweep"]
    assert list(variants[4]["values"].values()) == ["[0, 1, 0]", "1"]
    views = [pixels(f"out/ball.json/{x['folder']}/000.png") for x in variants]
    assert [tuple(view[20, 20, :2]) for view in views] == [(255, 0)] * 3 + [(0, 255)] * 3
    areas = [view[..., 3].sum() for view in views]
    assert areas[:3] == areas[3:] == sorted(set(areas))

    sheet = pixels("out/ball.json/sheet.png")[..., :3]
    red, green = ((sheet == color).all(2) for color in ([255, 0, 0], [0, 255, 0]))
    assert np.nonzero(red)[0].max() < len(sheet) / 2 < np.nonzero(green)[0].min()
    assert (np.diff(red.any(0).astype(int)) == 1).sum() == 3
    assert (sheet.max(2) < 50).sum() > 600  # The labels' ink.


@pytest.mark.parametrize("gpu", [False, True])
def test_the_turntable_holds_every_view_and_starts_at_the_scenes_camera(gpu):
    moon = {"sphere": {"center": [0, 0, 1], "radius": 0.5}}
    write("ball.json", json.dumps(SCENE | {"objects": [*SCENE["objects"], moon]}))
    batch("ball.json", "-o", "out", "--turntable", "--views", "ring:5", "--fps", 10, gpu=gpu)
    first = read_json("out/ball.json/transforms.json")["frames"][0]["transform_matrix"]
    assert np.allclose(np.array(first)[:3, 3], [3, 4, 0])
    animation = Image.open("out/ball.json/turntable.png")
    assert (animation.n_frames, animation.info["duration"], animation.info["loop"]) == (5, 100, 0)
    for index in range(5):
        animation.seek(index)
        assert (np.asarray(animation) == pixels(f"out/ball.json/{index:03}.png")).all()


@pytest.mark.parametrize(
    "options, phrase",
    [
        ("--views cube:3", "sphere:N"),
        ("--views ring:0", "from 1 to 100000"),
        ("--views sphere:1e12", "from 1 to 100000"),
        ("--elevation 22,5", "comma"),
        ("--distance 3:2", "lower end first"),
        ("--fov nan", "not a number"),
        ("--shard 3/3", "from 0 to 2"),
        ("--cameras colmpa", '"colmap"'),
        ("--preset trellis --cameras nerfstudio", "both write transforms.json"),
        ("--sweep materials.red.gloss", "KEY=A,B,C"),
        ("--sweep camera.azimuth=0,90 --views ring:1", "--views camera"),
        ("--pack zip", "tar"),
        ("--timeout nan", "--timeout"),
        ("--seed -1", "whole number"),
    ],
)
def test_a_wrong_option_is_named_before_any_work(options, phrase):
    write_box("box.obj")
    assert phrase in batch("box.obj", "-o", "out", *options.split(), status=2)["stderr"]
    assert not Path("out").exists()
