"""A scene's meshes and materials as arrays, and TRELLIS.2's dumps of them."""

import io
import json
import pickle

import numpy as np
import pytest
from PIL import Image

from shadecast import Scene, trellis2

CARD = (
    "mtllib card.mtl\nusemtl m\nv 0 0 0\nv 4 0 0\nv 4 2 0\nv 0 2 0\n"
    "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"
)
TEXELS = np.array([[[255, 0, 0]], [[0, 0, 255]]], np.uint8)  # Red above blue.


@pytest.fixture
def card(tmp_path):
    (tmp_path / "raw").mkdir()
    Image.fromarray(TEXELS).save(tmp_path / "raw/skin.png")
    (tmp_path / "raw/card.mtl").write_text("newmtl m\nKd 1 1 1\nmap_Kd skin.png\n")
    (tmp_path / "raw/card.obj").write_text(CARD)
    return tmp_path / "raw/card.obj"


def test_surfaces_are_placed_and_numbered_as_the_passes(card):
    objects = [
        {"sphere": {"center": [0, 9, 0], "radius": 2}},
        {"file": "card.obj", "name": "card", "scale": [-1, 1, 1], "translate": [0, 0, 3]},
    ]
    (path := card.with_name("scene.json")).write_text(json.dumps({"objects": objects}))
    surfaces = Scene(path).surfaces()
    ball, sheet = surfaces.parts
    assert (ball.object, sheet.object) == (1, 2)
    assert np.allclose([*ball.positions[0], *ball.radii], [0, 9, 0, 2], atol=1e-5)
    box = sheet.positions.min(axis=0), sheet.positions.max(axis=0)
    assert np.allclose(box, [[-4, 0, 3], [0, 2, 3]], atol=1e-5)
    # A mirrored object's faces still wind about its normals.
    a, b, c = sheet.positions[sheet.faces[0]]
    assert np.cross(b - a, c - a) @ sheet.normals[0] > 0
    image = surfaces.materials[sheet.material].maps["color"].image
    assert np.array_equal(image[..., :3], TEXELS)


def test_dumps_are_listed_once_whatever_the_number_of_ranks(card, tmp_path):
    rows = "".join(f"{name};raw/card.obj\n" for name in ("aa", "bb", "cc"))
    (tmp_path / "raw/metadata.csv").write_text("SHA256;Local_Path\n" + rows)
    for rank, world_size in (0, 2), (1, 2), (0, 1), (1, 3):
        trellis2.dump_dataset(tmp_path, rank=rank, world_size=world_size)
    parts = (tmp_path / "mesh_dumps/new_records").iterdir()
    listed = [row for part in parts for row in part.read_text().split()[1:]]
    assert sorted(listed) == ["aa,True", "bb,True", "cc,True"]


def test_dumps_are_normalised_in_blenders_axes_and_recorded(card, tmp_path):
    (tmp_path / "raw/metadata.csv").write_text("sha256,local_path\naa,raw/card.obj\nbb,lost.glb\n")
    with pytest.warns(UserWarning, match="lost.glb"):
        assert trellis2.dump_dataset(tmp_path) == ["bb"]
    assert (tmp_path / "pbr_dumps/new_records/part_0.csv").read_text().split() == [
        "sha256,pbr_dumped",
        "aa,True",
    ]
    dump = pickle.loads((tmp_path / "pbr_dumps/aa.pickle").read_bytes())
    [sheet], [material] = dump["objects"], dump["materials"]
    assert np.allclose(abs(sheet["vertices"]), [0.5, 0, 0.25]) and sheet["uvs"].shape == (2, 3, 2)
    image = Image.open(io.BytesIO(material["baseColorTexture"]["image"]))
    assert np.array_equal(image, TEXELS[::-1])
