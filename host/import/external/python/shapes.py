"""Meshes and point clouds, as the converters hold them and as converted_scene.cpp takes them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from answer import Answer

Array = Any


@dataclass(eq=False)
class Shape:
    points: Array
    sizes: Array  # The number of corners of each face. None for a point cloud.
    indices: Array  # The point of each corner. In a point cloud, each point is a corner.
    normals: Array = None  # For each corner, like the attributes.
    radii: Array = None
    flat: bool = False  # Without normals, each face has its own.
    # The material of each face, or of the whole cloud. -1 is the default, and -2 is a hole.
    materials: Array = -1
    # UV sets and RGBA colours, under the names that the materials' "uv_sets" and "colors" give.
    attributes: dict[str, Array] = field(default_factory=dict)
    # Morph targets by number: an offset for each point, and one for each corner's normal or None.
    targets: dict[int, tuple[Array, Array]] = field(default_factory=dict)

    def triangle_count(self) -> int:
        return 0 if self.sizes is None else int(np.maximum(self.sizes - 2, 0).sum())

    def has_faces_of(self, other: "Shape") -> bool:
        return (
            self.points.shape == other.points.shape
            and np.array_equal(self.sizes, other.sizes)
            and np.array_equal(self.indices, other.indices)
        )


def send_array(answer: Answer, values: Array, kind: str) -> list[int]:
    return answer.add(np.ascontiguousarray(values, kind).tobytes())


def representatives(shape: Shape, corners: Array, attributes: list[Array]) -> Array:
    """For each of these corners, the corner whose vertex it uses: the first at its point if the two
    agree in every attribute, and otherwise itself."""
    first = np.zeros(len(shape.points), int)
    first[shape.indices[corners[::-1]]] = corners[::-1]
    candidates = first[shape.indices[corners]]
    agree = np.ones(len(corners), bool)
    for values in attributes:
        agree &= (values[corners] == values[candidates]).all(axis=1)
    return np.where(agree, candidates, corners)


def send_shape(
    answer: Answer, shape: Shape, more: Callable[[Array], dict[str, Any]] | None = None
) -> list[int]:
    """Sends one mesh for each material, and returns their indices. `more` gives further facts of a
    mesh, from the point of each of its vertices."""
    is_cloud = shape.sizes is None
    sizes = np.ones(len(shape.indices), int) if is_cloud else shape.sizes
    owners = np.broadcast_to(shape.materials, sizes.shape)
    order = np.argsort(np.repeat(owners, sizes), kind="stable")
    numbers, start = [], 0
    for material in map(int, np.unique(owners)):
        own_sizes = sizes[owners == material]
        corners = order[start : start + own_sizes.sum()]
        start += len(corners)
        if material < -1 or len(corners) == 0:
            continue
        reads = answer.facts["materials"][material] if material >= 0 else {}
        uvs = [shape.attributes.get(name) for name in reads.get("uv_sets", [""])]
        colors = shape.attributes.get(
            reads.get("colors", "" if reads else "displayColor") + ":rgba"
        )
        varying = [shape.normals, colors, *uvs, *(x for _, x in shape.targets.values())]
        chosen = representatives(shape, corners, [x for x in varying if x is not None])
        kept, renumbered = np.unique(chosen, return_inverse=True)
        points = shape.indices[kept]

        def sent(values: Array, rows: Array = kept) -> list[int] | None:
            return None if values is None else send_array(answer, values[rows], "f4")

        mesh = {
            "material": material,
            "flat": shape.flat,
            "positions": send_array(answer, shape.points[points], "f8"),
            "normals": sent(shape.normals),
            "colors": sent(colors),
            "radii": sent(shape.radii),
            "uvs": [sent(x) for x in uvs],
            "targets": [
                {"number": number, "positions": sent(offsets, points), "normals": sent(turns)}
                for number, (offsets, turns) in shape.targets.items()
            ],
        }
        if not is_cloud:
            mesh["sizes"] = send_array(answer, own_sizes, "u4")
            mesh["corners"] = send_array(answer, renumbered, "u4")
        numbers.append(answer.append("meshes", mesh | (more(points) if more else {})))
    return numbers
