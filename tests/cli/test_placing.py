"""Up axes, framing and scale, and camera files."""

import json
from pathlib import Path

import numpy as np
import pytest
from cli_support import SQUARE, encoded, info, pixels, quad, run, write, write_gltf

TINY = ("-o", "out", "--size", 8, "--views", "ring:1")
FACET = "solid\nfacet normal 0 0 0\nouter loop\n{}endloop\nendfacet\nendsolid\n"
CORNERS = "vertex 0 0 0\nvertex 1 0 0\nvertex 0 2 4\n"
POSE = {"transform_matrix": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 3], [0, 0, 0, 1]]}


def stored(pattern):
    return json.loads(next(Path("out").glob(pattern)).read_text())


def normalization(asset, *options):
    run("batch", asset, *TINY, *options)
    return stored("*/asset.json")["normalization"]


@pytest.mark.parametrize(
    ("up", "height"),
    [
        ("x", 1),
        ("-x", -1),
        ("-y", -2),
        ("Z", 4),
        ("-z", -4),
        ("stl=z", 4),
        ("z,STL=y", 2),
        ("obj=z", 2),
    ],
)
def test_up_axes(up, height):
    asset = write("a.stl", FACET.format(CORNERS))
    bounds = info(asset, "--up", up)["bounds"]
    assert bounds["min"][1] + bounds["max"][1] == height
    assert np.linalg.det(normalization(asset, "--up", up)["matrix"]) > 0


@pytest.mark.parametrize("up", ["w", "stl=", "slt=z", "z,"])
def test_a_wrong_up_axis(up):
    assert "--up" in run("info", "a.stl", "--up", up, status=2).stderr


def test_the_presets_take_stl_as_blender_does_unless_told():
    asset, trellis = write("a.stl", FACET.format(CORNERS)), ("--preset", "trellis")
    assert normalization(asset, *trellis)["offset"] == [-0.125, -0.25, -0.5]
    assert normalization(asset, *trellis, "--up", "y")["offset"] == [-0.125, 0.5, -0.25]


def test_the_presets_measure_each_objects_own_box():
    # A diamond that its node turns into a square. Its own box becomes a diamond twice as wide.
    diamond = {"POSITION": [[-1, 0, 0], [1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0], [1, 0, 0]]}
    turn = [0, 0, np.sin(np.pi / 8), np.cos(np.pi / 8)]
    asset = write_gltf([diamond], nodes=[{"mesh": 0, "rotation": turn}])
    assert normalization(asset)["scale"] == pytest.approx(2**-0.5)
    Path("out").rename("plain")
    assert normalization(asset, "--preset", "trellis")["scale"] == pytest.approx(2**-1.5)


def test_strays_do_not_count_but_a_thin_mast_does():
    def write_cloud(*more):
        points = np.vstack([np.random.default_rng(1).uniform(0, 1, (3000, 3)), *more])
        return write("a.xyz", "".join("{} {} {}\n".format(*point) for point in points))

    strays = [[300, 0, 0], [0, -50, 7]]
    assert normalization(write_cloud(strays))["scale"] == pytest.approx(1, rel=0.15)
    run("render", "a.xyz", "--size", 32)
    assert (pixels("a.png")[..., 3] > 0).mean() > 0.3
    mast = [[0, y, 0] for y in np.linspace(1, 4, 15)]
    assert normalization(write_cloud(strays, mast))["scale"] == pytest.approx(0.25, rel=0.05)


def test_clear_surfaces_do_not_count():
    patch = np.zeros((16, 16, 4))
    patch[6:10, 6:10] = 255
    shadow = {"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
    unseen = {"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0]}}
    meshes = [quad(), quad(8, -0.1), quad(50, -0.2)]
    asset = write_gltf(meshes, [{}, shadow, unseen], [encoded(patch)])
    assert normalization(asset)["scale"] == pytest.approx(1 / 4, rel=0.05)
    assert normalization(asset, "--set", "materials.m.gloss=0.5")["scale"] == 1 / 100


def with_lens(keys, status=0):
    write("views.json", json.dumps({"w": 16, "h": 16, "frames": [POSE]} | keys))
    words = ("batch", write("q.obj", SQUARE), "-o", "out", "--views", "views.json")
    return run(*words, status=status).stderr


@pytest.mark.parametrize(
    ("keys", "focal_length"),
    [
        ({"fl_x": 3, "frames": [POSE | {"x_fov": 90}]}, 8),
        ({"x_fov": 90}, 8),
        ({"y_fov": 90}, 8),
        ({"fx": 5}, 5),
        ({"latlong": False}, 21.98),
    ],
)
def test_a_lens_key_is_used(keys, focal_length):
    with_lens(keys)
    assert stored("*/transforms.json")["fl_x"] == pytest.approx(focal_length, abs=0.01)


@pytest.mark.parametrize("key", ["fov", "focalLength", "intrinsics", "is_fisheye", "latlong"])
def test_or_refused_by_name(key):
    assert key in with_lens({key: True}, status=1)


@pytest.mark.parametrize("names", [["back", "front", "left", "top"], ["9", "10", "999", "1000"]])
def test_colmap_views_follow_their_names(names):
    write("model/cameras.txt", "1 PINHOLE 8 8 8 8 4 4\n")
    rows = [f"{9 - i} 1 0 0 0 0 0 {i + 2} 1 {names[i]}.png\n\n" for i in (2, 0, 3, 1)]
    write("model/images.txt", "".join(rows))
    run("batch", write("q.obj", SQUARE), "-o", "out", "--views", "model")
    frames = stored("*/transforms.json")["frames"]
    assert [frame["transform_matrix"][2][3] for frame in frames] == [-2, -3, -4, -5]
