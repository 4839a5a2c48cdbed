"""Geometry from arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import array_of

_NONE = np.empty(0, np.float32)
_NO_TEXTURE = np.empty((0, 0, 4), np.uint8)


def _colors(colors: ArrayLike | None, count: int, name: str = "colors") -> NDArray[Any]:
    if colors is None:
        return _NONE
    array = array_of(name, colors, (count, 3), (count, 4), (3,), (4,))
    rgba = np.ones((*array.shape[:-1], 4), np.float32)
    rgba[..., : array.shape[-1]] = array / np.float32(255) if array.dtype == np.uint8 else array
    if not np.all(np.abs(rgba - 0.5) <= 0.501):  # With room for rounding.
        raise ValueError(
            f"{name}: expected 0 to 1, or dtype uint8 for 0 to 255; got {array.dtype} "
            f"from {array.min()} to {array.max()}"
        )
    return np.broadcast_to(rgba, (count, 4))


def _texture(texture: ArrayLike) -> NDArray[np.uint8]:
    array = array_of("texture", texture, ("h", "w", 3), ("h", "w", 4))
    if array.dtype != np.uint8:
        array = np.round(
            255 * _colors(array.reshape(-1, array.shape[2]), array[..., 0].size, "texture")
        ).reshape(*array.shape[:2], 4)
    rgba = np.full((*array.shape[:2], 4), 255, np.uint8)
    rgba[..., : array.shape[2]] = array
    return rgba


class Shape:
    """Checked copies of the caller's arrays, as the library takes them."""

    _arrays: tuple[NDArray[Any], ...]  # Positions, faces, colours, normals, UVs, radii, texture.

    def __init__(self, *arrays: NDArray[Any]) -> None:
        types = (np.float64, np.uint32, np.float32, np.float32, np.float32, np.float32, np.uint8)
        self._arrays = tuple(
            np.array(array, dtype, order="C") for array, dtype in zip(arrays, types, strict=True)
        )


class Mesh(Shape):
    """Triangles, for `Scene`. The arrays are copied.

    Args:
        vertices: (n, 3) positions.
        faces: (m, 3) integer indices from 0, counter-clockwise from the front.
        colors: sRGB, with or without alpha: one colour, or one for each vertex. From 0 to 1,
            or from 0 to 255 if the dtype is uint8.
        normals: (n, 3). Without them they are computed, and edges over 30 degrees stay hard.
        uvs: (n, 2) from the bottom left, for `texture` or those of the scene's material.
        texture: (height, width, 3 or 4) with row 0 at the top, in the terms of `colors`.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        colors: ArrayLike | None = None,
        *,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        texture: ArrayLike | None = None,
    ) -> None:
        positions = array_of("vertices", vertices, ("n", 3))
        indices = array_of("faces", faces, ("m", 3), integers=True)
        count = len(positions)
        if indices.min() < 0 or indices.max() >= count:
            raise ValueError(
                f"faces: expected indices from 0 to {count - 1}, "
                f"got {indices.min()} to {indices.max()}"
            )
        super().__init__(
            positions,
            indices,
            _colors(colors, count),
            _NONE if normals is None else array_of("normals", normals, (count, 3)),
            _NONE if uvs is None else array_of("uvs", uvs, (count, 2)),
            _NONE,
            _NO_TEXTURE if texture is None else _texture(texture),
        )


class Spheres(Shape):
    """Exact spheres, for `Scene`. The arrays are copied.

    Args:
        centers: (n, 3) positions.
        radii: One radius, or (n,). Without it they get one from their spacing.
        colors: As for `Mesh`: one colour, or one for each sphere.
    """

    def __init__(
        self, centers: ArrayLike, radii: ArrayLike | None = None, colors: ArrayLike | None = None
    ) -> None:
        positions = array_of("centers", centers, ("n", 3))
        count = len(positions)
        sizes = _NONE
        if radii is not None:
            sizes = np.broadcast_to(array_of("radii", radii, (count,), ()), count)
        super().__init__(positions, _NONE, _colors(colors, count), _NONE, _NONE, sizes, _NO_TEXTURE)
