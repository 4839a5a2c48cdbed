"""usage: pictures.py PROGRAM [NAME...]

Draws the manual's pictures into docs/images, or only those of the functions named. `./dev pictures`
installs what it needs. `cycles` runs only when named, after `./dev peers --photo … -o build/peers`.
"""

import base64
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Collection
from contextlib import chdir
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

ROOT = Path(__file__).resolve().parents[1]
IMAGES, SCENES = ROOT / "docs/images", ROOT / "scenes"
KNOT = SCENES / "assets/knot.obj"
PROTEIN = Path("/usr/share/pymol/data/demo/1tii.pdb")  # From Debian's pymol-data.
PROGRAM = Path(sys.argv[1]).resolve()
BACKDROP, INK = "#1c1f2b", "#d5dae8"


def shadecast(*words: object, status: int = 0) -> None:
    done = subprocess.run([PROGRAM, *map(str, words)], capture_output=True, text=True)
    assert done.returncode == status, done.stderr


def flattened(image: Image.Image) -> Image.Image:
    backdrop = Image.new("RGBA", image.size, BACKDROP)
    return Image.alpha_composite(backdrop, image.convert("RGBA")).convert("RGB")


def render(*words: object) -> Image.Image:
    shadecast("render", *words, "-o", "drawn.png")
    return flattened(Image.open("drawn.png"))


def save(image: Image.Image, name: str) -> None:
    image.save(IMAGES / f"{name}.png", optimize=True)


def sheet(tiles: Collection[tuple[str, Image.Image]], columns: int) -> Image.Image:
    """Each tile has its name under it."""
    width, height = next(iter(tiles))[1].size
    step, font = height + 36, ImageFont.load_default(17)
    page = Image.new("RGB", (columns * width, -(-len(tiles) // columns) * step), BACKDROP)
    for i, (name, tile) in enumerate(tiles):
        x, y = i % columns * width, i // columns * step
        page.paste(flattened(tile), (x, y))
        ImageDraw.Draw(page).text((x + width / 2, y + height + 15), name, INK, font, "mm")
    return page


def examples() -> None:
    for scene in sorted(SCENES.glob("*.json")):
        save(render(scene), scene.stem)


def models() -> None:
    """They are cut out of the gallery, whose knots stand in two rows of five."""
    gallery = Image.open(IMAGES / "gallery.png")
    names = list(json.loads((SCENES / "gallery.json").read_text().partition("\n")[2])["materials"])
    for i, name in enumerate(names[:9]):
        x, y = 36 + 266 * (i % 5), 28 + 317 * (i // 5)
        save(gallery.crop((x, y, x + 266, y + 252)).reduce(2), f"model-{name}")


def looks() -> None:
    paint = ["--set", 'materials.paint={"model": "pbr", "color": "#e8814a", "roughness": 0.35}']
    for look in ("preview", "cad", "thumbnail", "studio", "trellis", "zero123"):
        save(render(KNOT, *paint, "--look", look, "--size", 256).reduce(2), f"look-{look}")


def write_spinning_knot(path: Path) -> None:
    rows = [line.split() for line in KNOT.read_text().splitlines()]
    points, normals = (np.array([r[1:] for r in rows if r[0] == k], "<f4") for k in ("v", "vn"))
    quads = np.array([[c.split("/")[0] for c in r[1:]] for r in rows if r[0] == "f"], "<u4") - 1
    turns = np.array([[0, 0, 0, 1], [0, 0, np.sin(0.1), np.cos(0.1)]], "<f4")
    arrays = [points, normals, quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 1)]
    arrays += [np.array([[0], [1]], "<f4"), turns]
    uri = "data:application/octet-stream;base64,"
    file = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1}, "indices": 2}]}],
        "animations": [
            {
                "channels": [{"sampler": 0, "target": {"node": 0, "path": "rotation"}}],
                "samplers": [{"input": 3, "output": 4}],
            }
        ],
        "buffers": [
            {"uri": uri + base64.b64encode(a.tobytes()).decode(), "byteLength": a.nbytes}
            for a in arrays
        ],
        "bufferViews": [{"buffer": i, "byteLength": a.nbytes} for i, a in enumerate(arrays)],
        "accessors": [
            {
                "bufferView": i,
                "componentType": 5126 if a.dtype.kind == "f" else 5125,
                "count": len(a),
                "type": f"VEC{a.shape[1]}" if a.shape[1] > 1 else "SCALAR",
            }
            for i, a in enumerate(arrays)
        ],
    }
    path.write_text(json.dumps(file))


def passes() -> None:
    write_spinning_knot(Path("knot.gltf"))
    scene = {
        "look": "studio",
        "image": {"width": 250, "height": 220},
        "camera": {"position": [0.9, 1.1, 5], "look_at": [0.1, -0.03, 0], "fov": 27.5},
        "materials": {
            "gold": {"model": "pbr", "color": "#ffd08a", "metallic": 1, "roughness": 0.3},
            "red": {"model": "pbr", "color": "#d8433c", "roughness": 0.2},
            "blue": {"model": "pbr", "color": "#3d7ff0", "roughness": 0.9},
        },
        "objects": [
            {"file": "knot.gltf", "material": "gold"},
            {"sphere": {"center": [0.85, -0.55, 0.7], "radius": 0.3}, "material": "red"},
            {"sphere": {"center": [0.65, 0.35, -1.2], "radius": 0.45}, "material": "blue"},
        ],
    }
    Path("scene.json").write_text(json.dumps(scene))
    names = "albedo,normal,material,depth,position,id,flow"
    shadecast("render", "scene.json", "-o", "a.png", "--frames", 2, "--passes", names)
    folder = Path("frame_000")
    ids = np.asarray(Image.open(folder / "a_id.png"))

    def shown(values: np.ndarray) -> Image.Image:
        """Each channel is stretched over what the picture covers."""
        low, high = values[ids > 0].min(0), values[ids > 0].max(0)
        rgb = np.broadcast_to((values - low) / np.maximum(high - low, 1e-9), (*ids.shape, 3))
        return Image.fromarray((255 * np.dstack([rgb.clip(0, 1), ids > 0])).astype(np.uint8))

    tiles = {"color": Image.open(folder / "a.png").copy()}
    tiles |= {name: Image.open(folder / f"a_{name}.png") for name in names.split(",")[:3]}
    tiles["depth"] = shown(np.atleast_3d(np.load(folder / "a_depth.npy")))
    tiles["position"] = shown(np.load(folder / "a_position.npy"))
    tiles["id"] = shown(np.array([[0, 0, 0], [9, 7, 0], [0, 9, 6], [6, 0, 9]])[ids])
    tiles["flow"] = shown(np.dstack([np.load(folder / "a_flow.npy"), ids > 0]))
    save(sheet(tiles.items(), 4), "passes")


def molecule() -> None:
    tiles = {
        f"--color-by {by}": render(PROTEIN, "--color-by", by, "--ambient-occlusion", "--size", 380)
        for by in ("element", "chain")
    }
    save(sheet(tiles.items(), 2), "molecule")


def sweep() -> None:
    options = ["--sweep", "properties._Height=0.03,0.08"]
    options += ["--sweep", "properties._Frequency=8,16,24,32"]
    Path("ball.json").write_text('{"objects": [{"sphere": {}}]}')
    shader = ["--shader", SCENES / "Ripple.shader"]
    shadecast("batch", "ball.json", "-o", "swept", "--size", 220, *shader, *options)
    save(flattened(Image.open("swept/ball.json/sheet.png")), "sweep")


def report() -> None:
    """One asset is cut short, and one lacks its materials."""
    assets = Path("assets")
    assets.mkdir()
    for asset in (KNOT, PROTEIN, PROTEIN.with_name("pept.pdb")):
        shutil.copy(asset, assets)
    ball = (SCENES / "assets/coarse-ball.obj").read_text()
    (assets / "ball.obj").write_text("mtllib lost.mtl\n" + ball)
    (assets / "cut-short.glb").write_bytes(b"glTF\2\0\0\0")
    shadecast("batch", assets, "-o", "out", "--views", "ring:4", "--size", 256, status=1)
    shadecast("report", "out")
    # Chromium's sandbox does not start as root, and the page is our own.
    browser = ["chromium", "--headless", "--no-sandbox", "--hide-scrollbars"]
    browser += ["--window-size=1000,640", "--screenshot=page.png", "--user-data-dir=profile"]
    page = Path("out/index.html").resolve().as_uri()
    subprocess.run([*browser, page], check=True, capture_output=True)
    save(Image.open("page.png"), "report")


def follow(page: str) -> None:
    """Saves a page's files and runs its commands, as a reader would."""
    Path("scenes").symlink_to(SCENES)
    variables = os.environ | {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
    blocks = r"(?:<!-- ([^\n]*) -->\n)?```(\w+)\n(.*?)```"
    for mark, language, text in re.findall(blocks, (ROOT / "docs" / page).read_text(), re.DOTALL):
        if mark.startswith("file: "):
            Path(mark.removeprefix("file: ")).write_text(text)
        elif language == "sh" and not mark:
            subprocess.run(["bash", "-ec", text], env=variables, check=True, capture_output=True)


def tutorial() -> None:
    follow("tutorial.md")
    for name in "first", "diff", "gooch":
        save(flattened(Image.open(f"{name}.png")), f"tutorial-{name}")
    save(flattened(Image.open("models/scene.json/sheet.png")), "tutorial-models")
    views = [(f"{i:03}.png", Image.open(f"dataset/pyramid.obj/{i:03}.png")) for i in range(5)]
    save(sheet(views, 5), "tutorial-batch")


def generator() -> None:
    Path("assets").mkdir()
    shutil.copy(KNOT, "assets")
    follow("trellis.md")
    tiles = [
        (axis + ending.replace("_", " "), Image.open(f"dataset/knot.obj/{i:03}{ending}.png"))
        for ending in ("", "_normal", "_position")
        for i, axis in enumerate(["+Z", "+X", "-Z", "-X", "+Y", "-Y"])
    ]
    save(sheet(tiles, 6), "generator")


def robot() -> None:
    follow("robot-data.md")
    folder = Path("out/table.json")
    tiles = [(f"{i:03}.png", Image.open(folder / f"{i:03}.png").copy()) for i in range(3)]
    colors = np.array([[28, 31, 43], [232, 176, 96], [90, 200, 150], [110, 150, 240]], np.uint8)
    for name in (f"{i:03}_object.png" for i in range(3)):
        tiles.append((name, Image.fromarray(colors[np.asarray(Image.open(folder / name))])))
    for each in json.loads((folder / "coco.json").read_text())["annotations"]:
        x, y, width, height = each["bbox"]
        canvas = ImageDraw.Draw(tiles[2 + each["image_id"]][1])
        canvas.rectangle((x, y, x + width - 1, y + height - 1), outline=INK)
    save(sheet(tiles, 3), "robot-data")


def thumbnails() -> None:
    Path("assets").mkdir()
    for asset in KNOT, SCENES / "assets/coarse-ball.obj", PROTEIN, PROTEIN.with_name("pept.pdb"):
        shutil.copy(asset, "assets")
    follow("thumbnails.md")
    page = Image.new("RGB", (1024, 512), BACKDROP)
    page.paste("white", (0, 0, 1024, 256))
    for i, path in enumerate(sorted(Path("thumbnails").glob("*.png"))):
        for y in 0, 256:
            page.paste(picture := Image.open(path), (256 * i, y), picture)
    save(page, "thumbnails")


def urp() -> None:
    tiles = []
    for name in "Phong", "BlinnPhong", "ToonRamp":
        options = ["--set", "properties._BaseColor=#5090d8", "--size", 280]
        if name == "ToonRamp":
            options += ["--set", f"properties._Ramp={SCENES / 'assets/steps.png'}"]
        shader = SCENES / f"urp/{name}.shader"
        tiles.append((shader.name, render(KNOT, "--shader", shader, *options)))
    save(sheet(tiles, 3), "urp")


def cycles() -> None:
    """The second view of each asset that both drew."""
    theirs = sorted((ROOT / "build/peers").glob("*-056-cycles.png"), key=lambda p: p.name.lower())
    ours = [path.with_name(path.name.replace("-cycles", "")) for path in theirs]
    tiles = [("Cycles", path) for path in theirs] + [("shadecast", path) for path in ours]
    save(sheet([(name, Image.open(path).resize((420, 420))) for name, path in tiles], 3), "cycles")


if __name__ == "__main__":
    steps: list[Callable[[], None]] = [examples, models, looks, passes, molecule, sweep, report]
    steps += [tutorial, generator, robot, thumbnails, urp]
    for step in [*steps, cycles]:
        if step.__name__ in sys.argv[2:] or (len(sys.argv) == 2 and step in steps):
            with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
                step()
