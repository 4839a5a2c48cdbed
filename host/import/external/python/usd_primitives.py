"""The points and faces of USD's built-in shapes. Round ones have normals and UVs too."""

from collections.abc import Callable
from typing import Any

import numpy as np

from shapes import Array, Shape

SEGMENTS = 64
CUBE_FACES = [0, 1, 3, 2, 4, 6, 7, 5, 0, 4, 5, 1, 2, 3, 7, 6, 0, 2, 6, 4, 1, 5, 7, 3]
# Where the X, Y and Z of a shape that is built about Z go, for each value of its `axis`.
AXES = {"X": [2, 0, 1], "Y": [1, 2, 0], "Z": [0, 1, 2]}


def revolved(strips: list[Array]) -> Shape:
    """Turns profiles about Z. A profile's rows run upwards, and are the radius, the height, and
    the radial and vertical parts of the normal."""
    rows = np.concatenate(strips)
    turns = np.linspace(0, 1, SEGMENTS + 1)
    cos, sin = np.cos(2 * np.pi * (turns % 1)), np.sin(2 * np.pi * (turns % 1))

    def swept(radial: Array, vertical: Array) -> Array:
        parts = np.outer(radial, cos), np.outer(radial, sin), np.outer(vertical, np.ones_like(cos))
        return np.stack(parts, -1).reshape(-1, 3)

    lower = np.setdiff1d(np.arange(len(rows)), np.cumsum([len(x) for x in strips]) - 1)
    starts = (lower[:, None] * len(turns) + np.arange(SEGMENTS)).ravel()
    triangles = (starts[:, None] + [0, 1, len(turns) + 1, 0, len(turns) + 1, len(turns)]).reshape(
        -1, 3
    )
    # At a pole, one triangle of each pair has no area.
    indices = triangles[(rows[triangles // len(turns), 0] == 0).sum(axis=1) < 2].ravel()
    uvs = np.stack(np.meshgrid(turns, np.linspace(0, 1, len(rows))), -1).reshape(-1, 2)
    shape = Shape(swept(rows[:, 0], rows[:, 1]), np.full(len(indices) // 3, 3), indices)
    shape.normals, shape.attributes[""] = swept(rows[:, 2], rows[:, 3])[indices], uvs[indices]
    return shape


def arc(radius: float, centre: float, first: float, last: float) -> Array:
    """A profile between two latitudes."""
    angles = np.linspace(first, last, SEGMENTS // 4 + 1)
    cos, sin = np.cos(angles).round(12), np.sin(angles)
    return np.column_stack([radius * cos, centre + radius * sin, cos, sin])


def primitive(kind: str, get: Callable[[str], Any]) -> Shape | None:
    """`get` gives an attribute's value, or None. Returns None for another kind of prim."""
    if kind == "Cube":
        points = (np.indices((2, 2, 2)).reshape(3, 8).T - 0.5) * get("size")
        return Shape(points, np.full(6, 4), np.array(CUBE_FACES), flat=True)
    if kind == "Plane":
        uvs = np.array([[0, 0], [1, 0], [1, 1], [0, 1.0]])
        # The width lies along X, or along Z if X is the axis.
        sides = [get("width"), get("length")][:: 1 if get("axis") == "Z" else -1]
        points = np.column_stack([(uvs - 0.5) * sides, np.zeros(4)])
        shape = Shape(points, np.array([4]), np.arange(4), flat=True, attributes={"": uvs})
    elif kind in ("Sphere", "Capsule", "Capsule_1", "Cylinder", "Cylinder_1", "Cone"):
        bottom, top = (
            get(x if kind.endswith("_1") else "radius") for x in ("radiusBottom", "radiusTop")
        )
        top, half = 0 if kind == "Cone" else top, (get("height") or 0) / 2
        if kind == "Sphere" or kind.startswith("Capsule"):
            # The side touches both spheres at this latitude.
            meeting = np.arcsin(np.clip((bottom - top) / (2 * half), -1, 1)) if half else 0
            ends = arc(bottom, -half, -np.pi / 2, meeting), arc(top, half, meeting, np.pi / 2)
            shape = revolved([np.concatenate([ends[0], ends[1][0 if half else 1 :]])])
        else:
            normal = [2 * half, bottom - top]
            floor = [[0, -half, 0, -1], [bottom, -half, 0, -1]]
            lid = [[top, half, 0, 1], [0, half, 0, 1]]
            shape = revolved([floor, [[bottom, -half, *normal], [top, half, *normal]], lid])
    else:
        return None
    columns = AXES[get("axis") or "Z"]
    shape.points = shape.points[:, columns]
    shape.normals = None if shape.normals is None else shape.normals[:, columns]
    return shape
