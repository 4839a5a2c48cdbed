"""Writes the mesh and material dumps that TRELLIS.2's data toolkit makes with Blender."""

import csv
import os
import pickle
import struct
import warnings
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arguments import FilePath, path_of, whole_number
from ._core import Error
from ._scene import Scene
from ._surfaces import Map, Material, Part

__all__ = ["dump_asset", "dump_dataset"]

_TO_Z_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]], np.float32)
_EXTENSIONS = {"repeat": "REPEAT", "clamp": "EXTEND", "mirror": "MIRROR"}


def _texture(use: Map | None, channels: Any = None) -> dict[str, Any] | None:
    """A grey or RGB PNG file. As in Blender's dumps, its rows run from the bottom up."""
    if use is None:
        return None
    texels = use.image[::-1, :, use.channel if channels is None else channels]
    height, width = texels.shape[:2]
    chunks = [
        b"IHDR" + struct.pack(">IIBB3x", width, height, 8, 0 if texels.ndim == 2 else 2),
        b"IDAT" + zlib.compress(np.pad(texels.reshape(height, -1), ((0, 0), (1, 0))).tobytes(), 1),
        b"IEND",
    ]
    framed = [struct.pack(">I", len(x) - 4) + x + struct.pack(">I", zlib.crc32(x)) for x in chunks]
    return {
        "image": b"".join([b"\x89PNG\r\n\x1a\n", *framed]),
        "interpolation": "Closest" if use.nearest else "Linear",
        "extension": _EXTENSIONS[use.wrap[0]],
    }


def _material(material: Material) -> dict[str, Any]:
    maps, is_opaque = material.maps, material.alpha_mode == "opaque"
    alpha = None if is_opaque else _texture(maps.get("opacity")) or _texture(maps.get("color"), 3)
    return {
        "baseColorFactor": material.color[:3],
        "alphaFactor": 1.0 if is_opaque else material.color[3],
        "metallicFactor": material.metallic,
        "roughnessFactor": material.roughness,
        "alphaMode": material.alpha_mode.upper(),
        "alphaCutoff": material.alpha_cutoff,
        "baseColorTexture": _texture(maps.get("color"), slice(3)),
        "alphaTexture": alpha,
        "metallicTexture": _texture(maps.get("metallic")),
        "roughnessTexture": _texture(maps.get("roughness")),
    }


def _object(part: Part, material: Material) -> dict[str, Any]:
    vertices, merged = np.unique(part.positions @ _TO_Z_UP + 0, axis=0, return_inverse=True)
    # A dump has one set of UVs and no transform, so it takes those of the material's first map.
    uvs: NDArray[Any] | None = part.uv_sets[0] if part.uv_sets else None
    if (use := next(iter(material.maps.values()), None)) and use.uv_set < len(part.uv_sets):
        uvs = part.uv_sets[use.uv_set] @ use.transform[:, :2].T + use.transform[:, 2]
    return {
        "vertices": vertices,
        "faces": merged.reshape(-1).astype(np.int32)[part.faces],
        "normals": (part.normals @ _TO_Z_UP)[part.faces],
        "uvs": None if uvs is None else uvs[part.faces],
        "mat_ids": np.full(len(part.faces), part.material, np.int32),
    }


def dump_asset(file: FilePath, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """The mesh dump and the PBR dump of one asset. `options` are those of `Scene`."""
    options.setdefault("settings", {"tangents": "computed"})  # A dump has none to repair.
    surfaces = Scene(file, normalize=True, as_blender=True, backend="cpu", **options).surfaces()
    objects = [_object(x, surfaces.materials[x.material]) for x in surfaces.parts if len(x.faces)]
    if not objects:
        raise Error(f"{os.fspath(file)}: it has no triangles to dump")
    meshes = [{key: each[key] for key in ("vertices", "faces")} for each in objects]
    return {"objects": meshes}, {
        "materials": [*map(_material, surfaces.materials)],
        "objects": objects,
    }


def _replace(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{os.getpid()}")
    temporary.write_bytes(content)
    temporary.replace(path)


def _read_table(path: Path, *columns: str) -> list[dict[str, str]]:
    with open(path, encoding="utf-8-sig", newline="") as table:
        header = table.readline().lower()
        separator = max(",;\t", key=header.count)
        names = [name.strip() for name in next(csv.reader([header], delimiter=separator), [])]
        if not set(columns) <= set(names):
            raise Error(f"{path}: expected the columns {' and '.join(columns)}")
        return list(csv.DictReader(table, names, restval="", delimiter=separator))


def _write_records(top: Path, kind: str, rank: int, done: list[str]) -> None:
    """The toolkit merges all parts, and fails on an asset that two of them list. So this rank's
    part keeps its earlier rows, and leaves out those that another has."""
    dumps = top / f"{kind}_dumps"
    own = dumps / f"new_records/part_{rank}.csv"
    listed = {
        part: {row["sha256"] for row in _read_table(part, "sha256")}
        for part in own.parent.glob("part_*.csv")
    }
    kept = {sha256 for sha256 in listed.pop(own, ()) if (dumps / f"{sha256}.pickle").exists()}
    hashes = sorted(kept.union(done).difference(*listed.values()))
    lines = [f"sha256,{kind}_dumped\n", *(f"{sha256},True\n" for sha256 in hashes)]
    _replace(own, "".join(lines).encode())


def dump_dataset(root: FilePath, *, rank: int = 0, world_size: int = 1) -> list[str]:
    """Does the work of the toolkit's dump_mesh.py and dump_pbr.py, and returns the failed hashes.

    It writes `mesh_dumps` and `pbr_dumps`, with their records, for the assets of
    `raw/metadata.csv`. Assets that have both dumps are passed over, and each failure is a warning.

    Args:
        root: The dataset's folder.
        rank: Which share of the assets to do, from 0.
        world_size: The number of shares.
    """
    top = Path(path_of("root", root))
    whole_number("rank", rank, 0, whole_number("world_size", world_size, 1, 10**6) - 1)
    table = top / "raw/metadata.csv"
    rows = _read_table(table, "sha256", "local_path")
    files = {row["sha256"]: row["local_path"] for row in rows if row["local_path"]}
    done, failed = [], []
    for sha256, file in list(files.items())[rank::world_size]:
        if not sha256.replace("-", "").replace("_", "").isalnum():
            raise Error(f"{table}: {sha256!r} is no sha256; mend the table")
        paths = [top / f"{kind}_dumps/{sha256}.pickle" for kind in ("mesh", "pbr")]
        try:
            if not all(path.exists() for path in paths):
                for path, dump in zip(paths, dump_asset(top / file, allow_read=top), strict=True):
                    _replace(path, pickle.dumps(dump))
            done.append(sha256)
        except Error as error:
            warnings.warn(str(error), stacklevel=2)
            failed.append(sha256)
    for kind in "mesh", "pbr":
        _write_records(top, kind, rank, done)
    return failed
