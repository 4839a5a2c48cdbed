"""The examples of docs/batch.md do what it says."""

import re
from pathlib import Path

import numpy as np
from batch_support import REPOSITORY, SMALL, batch, pixels, write, write_box

MANUAL = (REPOSITORY / "docs/batch.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


def test_template():
    write_box("box.obj")
    write("template.json", blocks("json")[0])
    batch("box.obj", "-o", "out", "--scene", "template.json", "--views", "ring:1")
    picture = pixels("out/box.obj/000.png")
    red, green, blue, _ = picture[128, 128]
    assert picture.shape == (256, 256, 4) and (picture[0, 0] == 255).all() and red > green > blue


def test_webdataset():
    write_box("assets/a/b.obj")
    batch("assets", "-o", "packed", *SMALL, "--pack", "tar", "--passes", "depth")
    names = {}
    exec(blocks("python")[0], names)
    assert names["color"].shape == (32, 32, 4) and len(names["cameras"]["frames"]) == 2
    batch("assets", "-o", "loose", *SMALL, "--passes", "depth", "--depth-format", "npy")
    [exact] = Path("loose").rglob("000_depth.npy")
    assert np.abs(names["depth"] - np.load(exact)).max() < 1e-4
