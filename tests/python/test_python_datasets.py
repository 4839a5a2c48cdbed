"""Bytes, texture arrays, lenses, frames, drawn values and the passes of floats."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest

import shadecast

TESTS = Path(__file__).parents[1]
sys.path.append(str(TESTS / "cli"))
from moving_assets import write_arm, write_slider  # noqa: E402

CORNERS = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
FACES, UVS = [[0, 1, 2], [0, 2, 3]], (CORNERS[:, :2] + 1) / 2
FRONT = {"camera": {"position": [0, 0, 4], "look_at": [0, 0, 0], "ortho_height": 2}}


@pytest.mark.parametrize(
    "name", ["gltf/draco_sequential.glb", "stl/binary.stl", "assimp/z_up.fbx", "pdb/models.pdb"]
)
@pytest.mark.filterwarnings("ignore")
def test_bytes_give_the_files_picture(name):
    file = TESTS / "fuzz/seeds" / name
    expected = shadecast.Scene(file, size=24).render().color.numpy()
    for data in file.read_bytes(), memoryview(bytearray(file.read_bytes())):
        scene = shadecast.Scene(data, format=file.suffix.upper(), size=24)
        assert np.array_equal(scene.render().color.numpy(), expected) and expected.any()


def test_bytes_reach_no_file(tent, monkeypatch):
    monkeypatch.chdir(tent.parent)
    with pytest.warns(Warning, match="missing material"):
        shadecast.Scene(tent.read_bytes(), format="obj")
    with pytest.raises(ValueError, match="extension such as"):
        shadecast.Scene(b"x", format="../obj")
    with pytest.raises(shadecast.Error, match="empty"):
        shadecast.Scene(b"")
    with pytest.raises(ValueError, match="source of bytes"):
        shadecast.Scene(tent, format="obj")


def test_a_texture_array_has_row_0_at_the_top():
    texels = np.random.default_rng(1).integers(0, 256, (4, 4, 3), np.uint8)
    for texture in texels, texels / 255, np.asfortranarray(texels):
        mesh = shadecast.Mesh(CORNERS, FACES, uvs=UVS, texture=texture)
        frames = shadecast.Scene(mesh, size=4, samples=1, settings=FRONT).render(passes="albedo")
        assert np.array_equal(frames.albedo.numpy()[0, ..., :3], texels)
    for wrong, cause in (texels[0], "texture"), (2.0 * texels, "0 to 1"), (texels[:0], "texture"):
        with pytest.raises(ValueError, match=cause):
            shadecast.Mesh(CORNERS, FACES, uvs=UVS, texture=wrong)
    with pytest.raises(ValueError, match="needs uvs"):
        shadecast.Scene(shadecast.Mesh(CORNERS, FACES, texture=texels))


def test_lenses():
    scene = shadecast.Scene(shadecast.Spheres([[0, 0, 0]], 1), size=100, fov=90)
    assert np.isclose(scene.cameras("ring:1").intrinsics[0, 0, 0], 50)
    cameras = scene.cameras("ring:20", fov=(20, 60), distance="fit")
    halves = np.arctan(50 / cameras.intrinsics[:, 0, 0])
    assert 10 <= np.degrees(halves.min()) < 15 and 25 < np.degrees(halves.max()) <= 30
    assert np.allclose(np.linalg.norm(cameras.poses[:, :3, 3], axis=1) * np.sin(halves), 1)


def test_clips_and_times(tmp_path):
    scene = shadecast.Scene(write_slider(tmp_path / "a.gltf"), animation="rise", time=1)
    assert scene.info.clips == [("slide", 0, 2), ("rise", 0, 2)]
    assert np.allclose(scene.info.bounds.mean(axis=0), [0, 0.5, 0])
    (tmp_path / "a.gltf").unlink()
    scene.set({"objects.0.animation": 0, "objects.0.time": 2})
    assert np.allclose(scene.info.bounds.mean(axis=0), [1, 0, 0])
    with pytest.raises(shadecast.Error, match='0 "slide", 1 "rise"'):
        scene.set({"objects.0.animation": "walk"})
    with pytest.raises(ValueError, match="frames"):
        scene.render(passes="flow")


def test_frames_and_drawn_values_equal_a_batchs(tmp_path):
    from PIL import Image

    arm, passes = write_arm(path=tmp_path / "arm.gltf"), ["position", "normal", "flow", "material"]
    vary = {"image.exposure": (-1, 1), "model": ["phong", "lambert"]}
    options = {"views": "ring:2", "passes": passes, "normal_format": "npy", "vary": vary}
    shadecast.batch(arm, tmp_path / "out", root=tmp_path, size=24, frames=3, seed=5, **options)
    folder = tmp_path / "out/arm.gltf"

    scene = shadecast.Scene(arm, size=24, frames=3, normalize=True)
    assert scene.vary(vary, seed=5) == json.loads((folder / "asset.json").read_text())["varied"]
    for frame in 1, 0, 2:
        scene.set({"frame": frame})
        frames = scene.render("ring:2", passes=["color", *passes], normal_format="float")
        stem = folder / f"frame_{frame:03}/001"
        assert np.array_equal(frames.color.numpy()[1], Image.open(f"{stem}.png"))
        assert np.array_equal(frames.material.numpy()[1], Image.open(f"{stem}_material.png"))
        for name in passes[:3]:
            assert np.array_equal(getattr(frames, name).numpy()[1], np.load(f"{stem}_{name}.npy"))
        assert frames.flow.numpy().any() == (frame < 2)
