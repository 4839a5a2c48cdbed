"""Small assets, and running the program on them."""

import base64
import io
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("SHADECAST_BUILD", ROOT / "build")).resolve()
RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
LEANING = (218, 128, 218)  # The normal (1, 0, 1) / √2, as a map and as the normal pass hold it.
SQUARE = (
    "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvn 0 0 1\n"
    "f 1/1/1 2/2/1 3/3/1 4/4/1\n"
)


def run(*words, program="shadecast", status=0, variables=None, **options):
    if not (BUILD / program).exists():
        pytest.skip("the simulator needs the CUDA Toolkit")
    environment = os.environ | (variables or {})
    command = [BUILD / program, *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True, env=environment, **options)
    assert done.returncode == status, done.stderr
    return done


def run_on(backend, *words, **options):
    program = {"cpu": "shadecast", "cuda": "shadecast-sim"}[backend]
    return run(*words, "--backend", backend, program=program, **options)


def pixels(name):
    return np.asarray(Image.open(name))


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def encoded(rows, kind="png", **options):
    """Rows of pixels, or one colour."""
    stream = io.BytesIO()
    Image.fromarray(np.array(rows, np.uint8, ndmin=3)).save(stream, kind, **options)
    return stream.getvalue()


def write_square(statements, path="q.obj", head=""):
    write(Path(path).with_suffix(".mtl"), f"{head}newmtl m\n{statements}\n")
    return write(path, f"mtllib {Path(path).stem}.mtl\nusemtl m\n{SQUARE}")


def quad(half=1.0, z=0.0):
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, -1], [1, 1], [-1, 1]])
    positions = np.column_stack([half * corners, np.full(6, z)])
    return {"POSITION": positions, "TEXCOORD_0": (corners + 1) / 2}


def uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def add_accessor(file, rows, dtype="<f4"):
    array, index = np.array(rows, dtype), len(file.setdefault("accessors", []))
    size, width = {"byteLength": array.nbytes}, array.shape[1]
    file.setdefault("buffers", []).append(size | {"uri": uri(array.tobytes())})
    file.setdefault("bufferViews", []).append(size | {"buffer": index})
    kind = {1: "SCALAR", 16: "MAT4"}.get(width, f"VEC{width}")
    component = {"<f4": 5126, "u1": 5121}[dtype]
    file["accessors"].append(
        {"bufferView": index, "count": len(array), "componentType": component, "type": kind}
    )
    return index


def write_gltf(meshes, materials=(), images=(), nodes=None, path="a.gltf"):
    """A mesh is its attributes, and takes the material of its own number."""
    file = {"asset": {"version": "2.0"}, "materials": list(materials)}
    for number, mesh in enumerate(meshes):
        primitive = {"attributes": {}} | ({"material": number} if materials else {})
        for name, values in mesh.items():
            dtype = "u1" if name.startswith("JOINTS") else "<f4"
            primitive["attributes"][name] = add_accessor(file, values, dtype)
        file.setdefault("meshes", []).append({"primitives": [primitive]})
    file["nodes"] = nodes or [{"mesh": number} for number in range(len(meshes))]
    file["scenes"] = [{"nodes": list(range(len(file["nodes"])))}]
    file["images"] = [{"uri": x if isinstance(x, str) else uri(x)} for x in images]
    file["textures"] = [{"source": number} for number in range(len(images))]
    return write(path, json.dumps(file))


def from_front(asset, *options, size=8, show="color", **keywords):
    """One pass of the square from -1 to 1."""
    camera = json.dumps({"position": [0, 0, 4], "look_at": [0, 0, 0], "ortho_height": 2})
    options += ("--size", size, "--samples", 1, "--set", f"camera={camera}", "--passes", show)
    run("render", asset, "-o", "seen/out.png", *options, **keywords)
    return pixels("seen/out.png" if show == "color" else f"seen/out_{show}.png").astype(int)


def albedo(asset, *options):
    return tuple(from_front(asset, *options, show="albedo")[4, 4, :3])


def info(asset, *options):
    return json.loads(run("info", asset, "--json", *options).stdout)


def repairs(asset, *options):
    return {each["kind"]: each["detail"] for each in info(asset, *options)["repairs"]}


def is_near(found, expected, levels=1):
    return np.abs(np.subtract(found, expected)).max() <= levels
