"""Each layout of a cube map gives the same colours in the same directions."""

import numpy as np
from shader_runner import Runner, assert_same, flat_scene, unlit

# For +X, -X, +Y, -Y, +Z and -Z: the way to the middle of the face, and on it right and up.
FACES = np.array(
    [
        [[1, 0, 0], [0, 0, -1], [0, 1, 0]],
        [[-1, 0, 0], [0, 0, 1], [0, 1, 0]],
        [[0, 1, 0], [1, 0, 0], [0, 0, -1]],
        [[0, -1, 0], [1, 0, 0], [0, 0, 1]],
        [[0, 0, 1], [1, 0, 0], [0, 1, 0]],
        [[0, 0, -1], [-1, 0, 0], [0, 1, 0]],
    ]
)
SOURCE = unlit(
    "return texCUBE(_Sky, _Ways[i.pos.x]);",
    "samplerCUBE _Sky; float3 _Ways[32];",
    '_Sky ("", Cube) = "" {}',
)


def color_of(ways: np.ndarray) -> np.ndarray:
    return 127.5 + 127.5 * ways / np.linalg.norm(ways, axis=-1, keepdims=True)


def test_every_layout_shows_the_direction_as_its_colour(runner: Runner) -> None:
    steps = (np.arange(128) + 0.5) / 64 - 1
    right, up = (axis[..., None] for axis in np.meshgrid(steps, -steps))
    faces = [color_of(middle + right * x + up * y).round() for middle, x, y in FACES]
    px, nx, py, ny, pz, nz = faces
    gap = np.zeros_like(px)
    grids = {
        "row": [faces],
        "column": [[face] for face in faces],
        "cross": [[gap, py, gap, gap], [nx, pz, px, nz], [gap, ny, gap, gap]],
        "upright": [[gap, py, gap], [nx, pz, px], [gap, ny, gap], [gap, nz[::-1, ::-1], gap]],
    }
    given: list = [[runner.write(f"{i}.png", face).name for i, face in enumerate(faces)]]
    for name, grid in grids.items():
        given.append(runner.write(f"{name}.png", np.vstack([np.hstack(row) for row in grid])).name)
    ways = np.random.default_rng(2).normal(size=(32, 3))
    runner.write("test.shader", SOURCE)
    for sky in given:
        scene = flat_scene({"_Sky": sky, "_Ways": ways.tolist()}, 32, 1)
        scene["objects"][0]["scale"] = [32, 1, 1]
        draw = runner.render if sky == "cross.png" else runner.render_on_cpu
        assert_same(draw(scene)[0, :, :3], color_of(ways).round())


def test_faces_that_make_no_cube_are_refused(runner: Runner) -> None:
    runner.write("a.png", np.zeros((2, 2, 3)))
    runner.write("b.png", np.zeros((4, 4, 3)))
    runner.write("c.dds", b"DDS " + bytes(109) + b"\xfe" + bytes(99))
    for sky, cause in [
        ('["a.png"]', "six faces"),
        ('["a.png", "a.png", "a.png", "a.png", "a.png", "b.png"]', "squares of one size"),
        ("c.dds", "DDS cube maps"),
    ]:
        assert cause in runner.refusal(SOURCE, "--set", f"properties._Sky={sky}")
