"""Texture formats, and finding the files."""

import io
import struct

import numpy as np
import pytest
from cli_support import (
    GREEN,
    RED,
    ROOT,
    WHITE,
    albedo,
    encoded,
    from_front,
    is_near,
    repairs,
    run,
    write,
    write_square,
)
from PIL import Image


def require_like_pillow(data, channels=4):
    expected = Image.open(io.BytesIO(data)).convert("RGBA")
    write("t.any", data)
    seen = from_front(write_square("map_Kd t.any"), "--strict", show="albedo", size=expected.width)
    shown = np.asarray(expected)[..., 3] > 0
    assert is_near(seen[shown, :channels], np.asarray(expected)[shown, :channels])
    assert is_near(seen[..., 3], np.asarray(expected)[..., 3], 0)
    write("t.any", data[: len(data) // 2])
    assert "truncated" in repairs("q.obj")["unreadable texture"]


@pytest.mark.parametrize(
    ("name", "number", "block_bytes", "channels"),
    [
        (b"DXT1", 0, 8, 4),
        (b"DXT3", 0, 16, 4),
        (b"DXT5", 0, 16, 4),
        (b"ATI1", 0, 8, 4),
        (b"ATI2", 0, 16, 2),
        (b"DX10", 71, 8, 4),
        (b"DX10", 98, 16, 4),
    ],
)
def test_random_dds_blocks(name, number, block_bytes, channels):
    side, random = 254, np.random.default_rng(1)
    blocks = random.integers(0, 256, (64 * 64, block_bytes), np.uint8)
    if number == 98:  # BC7's mode is the lowest set bit.
        blocks[:, 0] = (blocks[:, 0] | 1) << random.integers(0, 8, len(blocks), np.uint8)
    header = struct.pack("<4s4I56xII4s40x", b"DDS ", 124, 0x1007, side, side, 32, 4, name)
    extension = struct.pack("<5I", number, 3, 0, 1, 0) if number else b""
    require_like_pillow(header + extension + blocks.tobytes(), channels)


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "L", "LA"])
@pytest.mark.parametrize(
    ("kind", "compression"),
    [("dds", None), ("tiff", None), ("tiff", "tiff_lzw"), ("tiff", "tiff_deflate")],
)
def test_plain_pixels(mode, kind, compression):
    noise = np.random.default_rng(1).integers(0, 256, (32, 32, 4), np.uint8)
    stream = io.BytesIO()
    Image.fromarray(noise).convert(mode).save(stream, kind, compression=compression)
    require_like_pillow(stream.getvalue())


def test_an_exr_map_of_numbers_stays_linear():
    write("t.exr", next(ROOT.glob("tests/import/wild/texture-exr/*.exr")).read_bytes())
    # Its red there is 220 in sRGB.
    assert is_near(from_front(write_square("map_d t.exr"))[2, 2, 3], 255 * 0.7157)


@pytest.mark.parametrize(
    "place",
    [
        "pack/a/source/stuff/Wood.PNG",
        "pack/a/source/q.fbm/deep/wood.png",
        "pack/a/textures/wood.png",
        "pack/a/materials/textures/wood.png",
        "pack/materials/textures/wood.png",
        "pack/a/source/wood.tga",
        "pack/a/textures/wood.jpeg",
    ],
)
def test_a_texture_is_found_where_downloads_put_it(place):
    asset = write_square("map_Kd D:\\work\\wood.png", "pack/a/source/q.obj")
    write(place, encoded(RED))
    assert albedo(asset, "--allow-read", "pack") == RED
    assert "mended path" in repairs(asset, "--allow-read", "pack")
    assert albedo(asset) == (RED if "source" in place else WHITE)


def test_no_guess_between_two_and_none_from_another_asset():
    asset = write_square("map_Kd C:/old/wood.png", "all/a/q.obj")
    write_square("", "all/b/source/other.obj")
    write("all/b/textures/wood.png", encoded(RED))
    assert repairs(asset, "--allow-read", "all") == {"missing texture": "C:/old/wood.png"}
    write("all/a/summer/wood.png", encoded(RED))
    write("all/a/winter/wood.png", encoded(RED))
    assert "summer/wood.png or winter/wood.png" in repairs(asset)["missing texture"]
    write("all/a/maps/old/wood.png", encoded(GREEN))
    assert albedo(asset) == GREEN


@pytest.mark.parametrize(
    "statements", ["map_Ka Q.PNG", "disp C:\\a\\q.png", "newmtl unused\nmap_Kd q.png"]
)
def test_render_replaces_no_file_that_the_asset_names(statements):
    texture = write("q.png", encoded(RED))
    assert "-o" in run("render", write_square(statements), "--size", 8, status=1).stderr
    assert texture.read_bytes() == encoded(RED)
    for _ in range(2):
        run("render", "q.obj", "--size", 8, "-o", "renders/q.png")


def test_a_picture_never_becomes_its_assets_missing_texture():
    for output in ("q.png", "renders/q.png"):
        run("render", write_square("map_Kd q.jpg"), "--size", 8, "-o", output, status=1)
    run("batch", write_square("map_Kd 000.jpg"), "-o", "out", "--size", 8, "--views", "ring:1")
    assert "missing texture" in repairs("q.obj")
