"""The passes of floats, and the material pass."""

import json
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from cli_support import (
    albedo,
    encoded,
    from_front,
    is_near,
    pixels,
    quad,
    run,
    run_on,
    write,
    write_gltf,
    write_square,
)

NORMAL = np.array([0.6, 0.0, 0.8])


def write_slope():
    """It faces along NORMAL, and leaves the picture's corners empty."""
    corners = quad(0.5)["POSITION"]
    return write_gltf([{"POSITION": corners - 0.75 * corners[:, :1] * [0, 0, 1]}])


def deep_pixels(path):
    """A 16-bit RGBA PNG, which Pillow would cut to eight bits."""
    data = Path(path).read_bytes()
    width, height, depth, kind = struct.unpack(">IIBB", data[16:26])
    assert (depth, kind) == (16, 6)
    stream = zlib.decompressobj().decompress(data[data.index(b"IDAT") + 4 :])
    rows = np.frombuffer(stream, np.uint8).reshape(height, 1 + 8 * width)
    plain = np.zeros((height + 1, 8 * width + 8), int)
    for y, x in np.ndindex(height, 8 * width):
        left, up, corner = plain[y + 1, x], plain[y, x + 8], plain[y, x]
        paeth = min(left, up, corner, key=lambda each, aim=left + up - corner: abs(aim - each))
        guess = (0, left, up, (left + up) // 2, paeth)[rows[y, 0]]
        plain[y + 1, x + 8] = (guess + rows[y, x + 1]) % 256
    return plain[1:, 8:].reshape(height, width, 4, 2) @ [256, 1]


@pytest.mark.parametrize("up", ["y", "z"])
def test_positions_are_the_depth_through_the_camera_files(backend, up):
    words = ("batch", write_slope(), "-o", "out", "--size", 24, "--views", "ring:1")
    words += ("--passes", "depth,position,normal", "--depth-format=npy", "--normal-format=npy")
    run_on(backend, *words, "--world-up", up)
    depth, position, normal = (
        np.load(f"out/a.gltf/000_{name}.npy") for name in ("depth", "position", "normal")
    )
    lens = json.loads(Path("out/a.gltf/transforms.json").read_text())
    pose = np.array(lens["frames"][0]["transform_matrix"])
    row, column = np.nonzero(depth)
    x, y = (column + 0.5 - lens["cx"]) / lens["fl_x"], (lens["cy"] - row - 0.5) / lens["fl_y"]
    seen = np.stack([x, y, -np.ones_like(x)], axis=1) * depth[row, column, None]
    assert len(row) > 50 and position.dtype == normal.dtype == np.float32
    assert np.allclose(position[row, column], seen @ pose[:3, :3].T + pose[:3, 3], atol=1e-5)
    assert np.allclose(normal[row, column], NORMAL if up == "y" else [0.6, -0.8, 0], atol=1e-6)
    assert not position[depth == 0].any() and not normal[depth == 0].any()


def test_positions_are_in_the_units_of_a_scene(backend):
    ball = {"sphere": {"center": [100, -200, 300], "radius": 20}}
    scene = write("s.json", json.dumps({"objects": [ball]}))
    run_on(backend, "render", scene, "--size", 16, "--passes", "position")
    position = np.load("s_position.npy")
    points = position[position.any(axis=2)]
    assert np.allclose(np.linalg.norm(points - [100, -200, 300], axis=1), 20, atol=1e-3)
    assert len(points) > 100


def test_normals_of_sixteen_bits(backend):
    words = ("render", write_slope(), "--size", 12, "--passes", "normal")
    run_on(backend, *words, "--normal-format", "png16")
    levels = deep_pixels("a_normal.png")
    assert is_near(levels[6, 6], [*(65535 * (NORMAL + 1) / 2), 65535])
    assert not levels[0, 0].any()


def test_an_exr_has_x_y_and_z_as_red_green_and_blue():
    words = ("render", write_slope(), "--size", 16, "--passes", "normal,position")
    run(*words, "--normal-format", "exr", "--position-format", "exr")
    # As a texture it is linear, and 0.6 and 0.8 are 203 and 231 in sRGB.
    assert is_near(albedo(write_square("map_Kd a_normal.exr")), (203, 0, 231))
    assert Path("a_position.exr").read_bytes().startswith(b"v/1\x01")


def test_the_material_pass_is_linear_and_textured(backend):
    inputs = {"metallicFactor": 0.8, "roughnessFactor": 0.4}
    inputs["metallicRoughnessTexture"] = {"index": 0}
    texture = encoded((0, 128, 64))
    asset = write_gltf([quad(0.5)], [{"pbrMetallicRoughness": inputs}], [texture])
    run_on(backend, "render", asset, "--size", 16, "--passes", "material")
    material = pixels("a_material.png")
    assert is_near(material[8, 8], (0, 0.4 * 128, 0.8 * 64, 255))
    assert np.array_equal(material[..., 3], pixels("a.png")[..., 3])


@pytest.mark.parametrize("integrator", ["direct", "baked", "path"])
def test_the_material_pass_blends_layers_and_ignores_the_light(backend, integrator):
    back = {"color": [1, 1, 1], "model": "pbr", "metallic": 1, "roughness": 0.2}
    front = {"color": [1, 1, 1, 0.5], "model": "pbr", "metallic": 0, "roughness": 0.6}
    square = str(write_square("Kd 1 1 1"))
    objects = [
        {"file": square, "material": "back"},
        {"file": square, "material": "front", "translate": [0, 0, 0.1]},
    ]
    keys = {"materials": {"back": back, "front": front}, "objects": objects}
    words = ("render", write("s.json", json.dumps(keys)), "--size=16", "--samples=4")
    words += ("--integrator", integrator, "--exposure=2", "--tone-map=agx", "--background=#ff0000")
    run_on(backend, *words, "--passes", "material")
    material = pixels("s_material.png")
    assert is_near(material[8, 8], (0, 0.4 * 255, 0.5 * 255, 255)) and not material[0, 0].any()


def test_a_classic_material_has_the_roughness_of_its_highlight():
    # An exponent of 30 is a slope of sqrt(2 / 32) = 1/4, and that is the roughness squared.
    shiny = from_front(write_square("Ks 1 1 1\nNs 30"), show="material")
    assert is_near(shiny[4, 4], (0, 127.5, 0, 255))
    assert tuple(from_front(write_square("Kd 1 0 0"), show="material")[4, 4]) == (0, 255, 0, 255)
