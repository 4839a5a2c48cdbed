"""Records what a scene shows in its default pose and in each frame, and makes a clip of that.

USD and Blender can move things in more ways than a skin can express, so their frames are sampled.
A placed shape becomes a node with a key in each frame. A shape that deforms gets a morph target for
each frame, and one whose faces change becomes another shape, which is shown while it lasts.
"""

from collections.abc import Callable, Hashable, Iterator
from typing import Any

import numpy as np

from answer import Answer
from shapes import Array, Shape, send_array, send_shape

# A clip is given up beyond these fractions of the limits, which leaves room to send the answer.
MOST_TIME, MOST_BYTES = 0.5, 0.25


def channel(
    answer: Answer, node: int, name: str, seconds: Array, values: Array, **more: Any
) -> dict[str, Any]:
    times, keys = send_array(answer, seconds, "f8"), send_array(answer, values, "f4")
    return {"node": node, "property": name, "seconds": times, "values": keys, **more}


def quaternions(rotations: Array) -> Array:
    """As (x, y, z, w), from matrices that multiply rows (Shepperd 1978)."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(rotations, 0, -1)
    multiples = np.array(
        [
            [1 + xx - yy - zz, xy + yx, xz + zx, yz - zy],
            [xy + yx, 1 - xx + yy - zz, yz + zy, zx - xz],
            [xz + zx, yz + zy, 1 - xx - yy + zz, xy - yx],
            [yz - zy, zx - xz, xy - yx, 1 + xx + yy + zz],
        ]
    )
    best = multiples[np.einsum("iin->in", multiples).argmax(axis=0), :, np.arange(len(rotations))]
    return best / np.linalg.norm(best, axis=1, keepdims=True)


def decomposed(linear: Array) -> tuple[Array, Array, Array]:
    """Splits each matrix into a first rotation, a scale and a second rotation. The first rotation
    is None unless some matrix shears."""
    scales = np.linalg.norm(linear, axis=2)
    scales[:, 0] *= np.where(np.linalg.det(linear) < 0, -1, 1)
    rotations = linear / np.where(scales == 0, 1, scales)[..., None]
    # The tolerance is well above the rounding of single-precision matrices.
    if np.allclose(rotations @ rotations.swapaxes(1, 2), np.eye(3), atol=1e-4):
        return None, scales, quaternions(rotations)
    first, scales, second = np.linalg.svd(linear)
    signs = np.sign(np.linalg.det(first)), np.sign(np.linalg.det(second))
    first[:, :, 2] *= signs[0][:, None]
    second[:, 2] *= signs[1][:, None]
    scales[:, 2] *= signs[0] * signs[1]
    return quaternions(first), scales, quaternions(second)


class Recording:
    """Frame 0 is the default pose, and the clip's frames follow it. Matrices multiply rows."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer
        self.seconds: list[float] = []
        self.span: tuple[float, float] | None = None
        self.problem = ""
        self.frame = self.size = self.parts = self.triangles = 0
        self.latest: dict[Hashable, Shape] = {}
        self.current: dict[Hashable, Shape] = {}
        self.counts: dict[Shape, int] = {}
        # By the placing's key, its shape and its number of copies, and then by frame.
        self.tracks: dict[tuple[Hashable, Shape, int], dict[int, Array]] = {}

    def shape(self, key: Hashable, make: Callable[[], Shape]) -> Shape:
        """The shape to place for this key in this frame. It is an earlier one if the faces are."""
        if key in self.current:
            return self.current[key]
        new, base = make(), self.latest.get(key)
        if base is None or not (new is base or base.has_faces_of(new)):
            base = self.latest[key] = new
            self.counts[new] = new.triangle_count()
            self.size += 64 * len(new.indices) * (self.frame > 0)
        elif new is not base and not np.array_equal(new.points, base.points):
            has_normals = new.normals is not None and base.normals is not None
            turns = (new.normals - base.normals).astype("f4") if has_normals else None
            base.targets[self.frame] = (new.points - base.points).astype("f4"), turns
            self.size += 24 * len(new.indices)
        self.current[key] = base
        return base

    def place(self, key: Hashable, shape: Shape, transforms: Array) -> None:
        track = self.tracks.setdefault((key, shape, len(transforms)), {})
        if not track:
            self.parts += len(transforms)
            self.triangles += len(transforms) * self.counts[shape]
            if self.frame == 0:
                self.answer.require("parts", self.parts)
                self.answer.require("triangles", self.triangles)
        previous = track.get(self.frame - 1)
        is_still = previous is not None and np.array_equal(previous, transforms)
        track[self.frame] = previous if is_still else transforms
        self.size += 128 + (0 if is_still else transforms.nbytes)

    def frames(self, first: float, last: float, rate: float) -> Iterator[float]:
        """Declares a clip. If it is to be read, yields each frame for the caller to record."""
        if self.answer.clips == "none" or not last > first:
            return
        self.span = first / rate, last / rate
        number, limits = first, self.answer.limits
        while self.answer.clips == "read":
            self.frame, self.current = self.frame + 1, {}
            self.seconds.append(number / rate)
            yield number
            exceeded = {
                "import-seconds": self.answer.time_used() > MOST_TIME,
                "unpacked-bytes": self.size > MOST_BYTES * limits["unpacked-bytes"],
                "parts": self.parts > limits["parts"],
                "triangles": self.triangles > limits["triangles"],
            }
            if names := [name for name, is_past in exceeded.items() if is_past]:
                return self.give_up(f"its frames need a higher --limit {names[0]}")
            if number >= last:
                return
            number = min(number + 1, last)

    def give_up(self, problem: str) -> None:
        self.problem, self.seconds = problem, []
        self.tracks = {key: {0: track[0]} for key, track in self.tracks.items() if 0 in track}
        for shape in self.counts:
            shape.targets.clear()

    def shapes(self) -> list[Shape]:
        return list(dict.fromkeys(shape for _, shape, _ in self.tracks))

    def send(self, clip_name: str) -> None:
        answer = self.answer
        meshes = {shape: send_shape(answer, shape) for shape in self.shapes()}
        answer.append("nodes", {"parent": -1})  # Its channels weight all morph targets.
        channels: list[dict[str, Any]] = []
        for (_, shape, count), track in self.tracks.items():
            placing = {"meshes": meshes[shape]}
            if len(track) > len(self.seconds) and all(x is track[0] for x in track.values()):
                answer.append(
                    "placings", placing | {"transforms": send_array(answer, track[0], "f8")}
                )
                continue
            for copy in range(count):
                node = self.add_moving_node({n: x[copy] for n, x in track.items()}, channels)
                answer.append("placings", placing | {"node": node})
        for frame in sorted({frame for shape in meshes for frame in shape.targets}):
            around = range(max(frame - 1, 1), min(frame + 1, len(self.seconds)) + 1)
            seconds, weights = [self.seconds[n - 1] for n in around], [n == frame for n in around]
            channels.append(channel(answer, 0, "weights", seconds, weights, target=frame))
        if self.span:
            # This channel moves nothing, and gives the clip its start and its end.
            channels.append(channel(answer, 0, "translation", self.span, np.zeros((2, 3))))
            answer.append(
                "clips", {"name": clip_name, "channels": channels, "problem": self.problem}
            )
            answer.facts["clips_are_only_listed"] = answer.clips == "listed"

    def add_moving_node(self, matrices: dict[int, Array], channels: list[dict[str, Any]]) -> int:
        answer, node = self.answer, -1

        def add_node(matrix: Array, seconds: Array, step: bool, **keys: Array) -> int:
            added = answer.append("nodes", {"parent": node, "matrix": matrix.ravel().tolist()})
            channels.extend(
                channel(answer, added, *(k, seconds, x), step=step) for k, x in keys.items()
            )
            return added

        frames = [frame for frame in matrices if frame > 0]
        if len(matrices) <= len(self.seconds):  # It is hidden by a scale of 0 while it is absent.
            shown = [[frame in matrices] * 3 for frame in range(1, len(self.seconds) + 1)]
            node = add_node(
                np.diag([float(0 in matrices)] * 3 + [1]), self.seconds, True, scale=shown
            )
        default = matrices.get(0, np.eye(4))
        if not frames:
            return add_node(default, [], False)
        stack, seconds = (
            np.array([matrices[n] for n in frames]),
            [self.seconds[n - 1] for n in frames],
        )
        first, scales, second = decomposed(np.nan_to_num(stack[:, :3, :3]))
        # The axes of a shear can jump between frames, so those keys are not interpolated.
        shears = first is not None
        node = add_node(
            default, seconds, shears, translation=stack[:, 3, :3], rotation=second, scale=scales
        )
        return add_node(np.eye(4), seconds, True, rotation=first) if shears else node
