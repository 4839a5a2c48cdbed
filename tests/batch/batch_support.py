"""Running `shadecast batch` as a user does, on small assets whose shape is known."""

import json
import os
import subprocess
import time
from pathlib import Path

import numpy as np
from PIL import Image

REPOSITORY = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SHADECAST_BUILD", REPOSITORY / "build")).resolve()
FAULTS = {
    "LD_PRELOAD": str(BUILD / "libbatch-faults.so"),
    "ASAN_OPTIONS": "verify_asan_link_order=0",
}
SMALL = ("--size", 32, "--views", "ring:2")

# A box that differs along each axis and lies off the origin. Normalised, it spans +-HALF.
BOX_HALF, BOX_CENTER = np.array([1.0, 2.0, 4.0]), np.array([10.0, -20.0, 30.0])
HALF = BOX_HALF / 8
BOX_FACES = [(1, 2, 4, 3), (5, 7, 8, 6), (1, 5, 6, 2), (3, 4, 8, 7), (1, 3, 7, 5), (2, 6, 8, 4)]


def write(path, text):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def write_box(path, half=BOX_HALF, head=""):
    signs = [(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]
    rows = [("v", *(BOX_CENTER + np.multiply(half, sign))) for sign in signs]
    rows += [("f", *face) for face in BOX_FACES]
    return write(path, head + "".join(" ".join(map(str, row)) + "\n" for row in rows))


def write_boxes(count, folder="assets"):
    random = np.random.default_rng(1)
    for index in range(count):
        write_box(f"{folder}/shelf {index % 3}/böx {index}.obj", random.uniform(1, 4, 3))
    return folder


def command(*arguments, gpu=False):
    """With `gpu`, the CUDA back end on the simulator."""
    program, backend = ("shadecast-sim", "cuda") if gpu else ("shadecast", "cpu")
    return [BUILD / program, "batch", "--backend", backend, *map(str, arguments)]


def run(words, status=0, env=None, **options):
    done = subprocess.run(
        words,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=120,
        env=os.environ | (env or {}),
        **options,
    )
    assert status in (None, done.returncode), done.stderr
    return done


def batch(*arguments, gpu=False, **options):
    """Returns the JSON summary, with standard error under "stderr"."""
    done = run(command(*arguments, "--json", gpu=gpu), **options)
    return json.loads(done.stdout or "{}") | {"stderr": done.stderr}


def report(folder):
    return json.loads(run([BUILD / "shadecast", "report", folder, "--json"]).stdout)


def read_json(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def failures(folder="out"):
    lines = [
        x for log in Path(folder).glob("failures*.jsonl") for x in log.read_bytes().splitlines()
    ]
    return {entry["asset"]: entry for entry in map(json.loads, lines)}


def pixels(path):
    return np.asarray(Image.open(path))


def tree(folder):
    """Every file's bytes, hidden ones included."""
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def finished(folder="out"):
    return sorted(str(x.parent.relative_to(folder)) for x in Path(folder).rglob("asset.json"))


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)
