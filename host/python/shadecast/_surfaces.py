"""A scene's placed meshes, materials and textures, as arrays."""

import dataclasses
from typing import Any

import numpy as np
from numpy.typing import NDArray

_MAPS = ("color", "opacity", "metallic", "roughness", "normal", "emission")
_WRAPS = ("repeat", "clamp", "mirror")


@dataclasses.dataclass(frozen=True, eq=False)
class Map:
    """A material's use of a texture.

    Attributes:
        image: (height, width, 4) uint8, in rows from the top. Colours are sRGB.
        channel: Which of RGBA a map of one number reads.
        uv_set: Which of a part's `uv_sets` it reads.
        transform: (2, 3): it multiplies (u, v, 1).
        wrap: "repeat", "clamp" or "mirror", for u and for v.
        nearest: Whether it is magnified without filtering.
    """

    image: NDArray[np.uint8]
    channel: int
    uv_set: int
    transform: NDArray[np.float32]
    wrap: tuple[str, str]
    nearest: bool


@dataclasses.dataclass(frozen=True, eq=False)
class Material:
    """A material in glTF's terms.

    Attributes:
        color: Linear RGB, and the opacity.
        emission: Linear RGB.
        metallic: From 0 to 1.
        roughness: From 0 to 1. A classic model has that of its highlight.
        alpha_mode: "opaque", "mask" or "blend".
        alpha_cutoff: Of a mask.
        maps: Any of "color", "opacity", "metallic", "roughness", "normal" and "emission". Each
            multiplies its factor, and the colour map's alpha multiplies the opacity too.
    """

    color: list[float]
    emission: list[float]
    metallic: float
    roughness: float
    alpha_mode: str
    alpha_cutoff: float
    maps: dict[str, Map]


@dataclasses.dataclass(frozen=True, eq=False)
class Part:
    """One part of the id pass: triangles, or a sphere at each position.

    An array that the part lacks has no rows.

    Attributes:
        object: Its number in the object pass.
        material: An index into `Surfaces.materials`.
        positions: (N, 3).
        faces: (F, 3), counter-clockwise.
        normals: (N, 3).
        colors: (N, 4): linear RGBA, which multiplies the material's.
        radii: (N,), for spheres.
        uv_sets: Each is (N, 2), from the bottom left.
    """

    object: int
    material: int
    positions: NDArray[np.float32]
    faces: NDArray[np.uint32]
    normals: NDArray[np.float32]
    colors: NDArray[np.float32]
    radii: NDArray[np.float32]
    uv_sets: list[NDArray[np.float32]]


@dataclasses.dataclass(frozen=True, eq=False)
class Surfaces:
    """What `Scene.surfaces` returns. Its arrays are read-only.

    Attributes:
        parts: In the order of the id pass, which counts from 1.
        materials: Those that the parts use.
    """

    parts: list[Part]
    materials: list[Material]


def _rows(data: bytes, *shape: int, kind: str = "f4") -> NDArray[Any]:
    return np.frombuffer(data, kind).reshape(-1, *shape)


def unpack_surfaces(parts: list[Any], materials: list[Any], textures: list[Any]) -> Surfaces:
    """From the tuples of `_core.Scene.surfaces`."""
    images = [_rows(texels, width, 4, kind="u1") for width, texels in textures]

    def map_of(
        texture: int, channel: int, uv_set: int, transform: Any, u: int, v: int, nearest: bool
    ) -> Map:
        matrix = np.array(transform, np.float32).reshape(2, 3)
        return Map(images[texture], channel, uv_set, matrix, (_WRAPS[u], _WRAPS[v]), nearest)

    return Surfaces(
        [
            Part(
                owner,
                material,
                _rows(positions, 3),
                _rows(faces, 3, kind="u4"),
                _rows(normals, 3),
                _rows(colors, 4),
                _rows(radii),
                [_rows(uvs, 2) for uvs in uv_sets],
            )
            for owner, material, positions, faces, normals, colors, radii, uv_sets in parts
        ],
        [
            Material(
                color,
                emission,
                metallic,
                roughness,
                ("opaque", "mask", "blend")[mode],
                cutoff,
                {name: map_of(*use) for name, use in zip(_MAPS, maps, strict=True) if use},
            )
            for color, emission, metallic, roughness, mode, cutoff, maps in materials
        ],
    )
