"""Finds the images that reach a Blender material unchanged, and encodes those that were baked."""

import os
import struct
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np

from answer import Answer
from blend_baking import Groups
from blend_nodes import Value, Wire, is_constant, socket_named, upstream, value_of
from shapes import Array

LUMINANCE_CHANNEL = 4
WRAPS = {"REPEAT": "repeat", "MIRROR": "mirror", "EXTEND": "clamp", "CLIP": "black"}
UNREADABLE = (".hdr", ".jp2", ".j2c", ".rgb", ".sgi", ".cin", ".dpx")


@dataclass
class Product:
    """A value that a material can hold as it is: a factor times an image times vertex colours."""

    factor: Array
    texture: dict[str, Any] = field(default_factory=dict)
    uv_set: str = ""
    colors: str | None = None


def file_of(image: Any) -> str:
    name = image.filepath.replace("\\", "/")
    if name[1:2] == ":":
        return str(name)
    return str(os.path.normpath(bpy.path.abspath(name, library=image.library)))


def coordinates(socket: Any, groups: Groups) -> tuple[str, Array] | None:
    """The UV set that an image node reads and the matrix that rows of it pass through."""
    source, groups = upstream(socket, groups)
    if (
        source is None
        or not source.is_output
        or (source.node.type, source.name) == ("TEX_COORD", "UV")
    ):
        return "", np.eye(3)
    node = source.node
    if node.type == "UVMAP":
        return node.uv_map, np.eye(3)
    if node.type != "MAPPING" or node.vector_type not in ("POINT", "TEXTURE"):
        return None
    shift, turn, scale = (
        value_of(node.inputs[x], groups) for x in ("Location", "Rotation", "Scale")
    )
    before = coordinates(node.inputs["Vector"], groups)
    if (
        not before
        or not all(map(is_constant, (shift, turn, scale)))
        or turn[:2].any()
        or not scale[:2].all()
    ):
        return None
    cos, sin, (x, y, _) = np.cos(turn[2]), np.sin(turn[2]), scale
    matrix = np.array([[x * cos, x * sin, 0], [-y * sin, y * cos, 0], [*shift[:2], 1]])
    return before[0], before[1] @ (matrix if node.vector_type == "POINT" else np.linalg.inv(matrix))


class Images:
    def __init__(self, answer: Answer) -> None:
        self.answer = answer
        self.sent: dict[Any, dict[str, Any]] = {}
        self.stand_ins: set[Any] = set()

    def as_product(self, value: Value) -> Product | None:
        if not isinstance(value, Wire):
            return Product(value)
        found = self.trace(value)
        if found:
            found.factor = found.factor * value.factor
        return found

    def trace(self, wire: Wire) -> Product | None:
        node, groups = wire.socket.node, wire.groups
        if node.type == "TEX_IMAGE":
            is_alpha = wire.socket.name == "Alpha"
            return self.image_node(
                node, groups, 3 if is_alpha else LUMINANCE_CHANNEL if wire.is_number else None
            )
        if node.type == "VERTEX_COLOR" and wire.socket.name == "Color" and not wire.is_number:
            return Product(np.ones(3), colors=node.layer_name)
        if node.type == "SEPRGB" or (node.type == "SEPARATE_COLOR" and node.mode == "RGB"):
            channel = list(node.outputs).index(wire.socket)
            whole = self.as_product(value_of(node.inputs[0], groups))
            if not whole or whole.colors is not None or whole.texture.get("channel") is not None:
                return None
            whole.factor = np.full(3, whole.factor[channel])
            whole.texture = whole.texture and whole.texture | {"channel": channel}
            return whole
        operands = [value_of(x, groups) for x in node.inputs if x.enabled and x.type != "SHADER"]
        if node.type in ("MIX", "MIX_RGB") and wire.socket.type == "RGBA" and not wire.is_number:
            if node.blend_type != "MULTIPLY" or not is_constant(operands.pop(0), 1):
                return None
        elif node.type != "MATH" or node.operation != "MULTIPLY":
            return None
        a, b = map(self.as_product, operands[:2])
        if not a or not b or (a.texture and b.texture) or None not in (a.colors, b.colors):
            return None
        colors = b.colors if a.colors is None else a.colors
        return Product(a.factor * b.factor, a.texture or b.texture, a.uv_set or b.uv_set, colors)

    def image_node(self, node: Any, groups: Groups, channel: int | None) -> Product | None:
        image, place = node.image, coordinates(socket_named(node, "Vector"), groups)
        if not image or not place or node.projection != "FLAT":
            return None
        is_file = image.source == "FILE" or image in self.stand_ins
        if not is_file or image.filepath.lower().endswith(UNREADABLE):
            return None
        if image not in self.sent:
            self.sent[image] = {"name": image.name_full if image.packed_file else file_of(image)}
            if image.packed_file:
                self.sent[image]["bytes"] = self.answer.add(image.packed_file.data)
        texture = {
            "image": self.sent[image],
            "channel": channel,
            "wrap": [WRAPS[node.extension]] * 2,
            "nearest": node.interpolation == "Closest",
            "transform": place[1][:, :2].ravel().tolist(),
            "srgb": image.colorspace_settings.name.startswith("sRGB"),
        }
        return Product(np.ones(3), texture, place[0])

    def prepare_for_baking(self, image: Any) -> None:
        """Notes the files that Cycles will read. A missing one is made grey, and not magenta."""
        if image.packed_file or image.source == "GENERATED":
            return
        name = file_of(image)
        files = [name.replace("<UDIM>", str(tile.number)) for tile in image.tiles] or [name]
        for file in files:
            self.answer.depend_on(file)
            if not os.path.isfile(file):
                self.answer.repair("missing texture", file)
        if not any(map(os.path.isfile, files)):
            self.sent.setdefault(image, {"name": name})
            self.stand_ins.add(image)
            image.source, image.generated_color = "GENERATED", (0.8, 0.8, 0.8, 1)

    def baked(self, name: str, texels: Array, is_color: bool, wrap: str) -> Product:
        """Sends linear texels as a TGA file."""
        peak = max(float(texels.max()), 1.0)
        texels = np.clip(texels / peak, 0, 1)
        if is_color:
            texels = np.where(
                texels <= 0.0031308, 12.92 * texels, 1.055 * texels ** (1 / 2.4) - 0.055
            )
        header = struct.pack("<2xB9xHHBx", 2, texels.shape[1], texels.shape[0], 24)
        content = self.answer.add(header + (texels[..., ::-1] * 255 + 0.5).astype("u1").tobytes())
        image = {"name": f"{name}, baked at {content[0]}", "bytes": content}
        return Product(np.full(3, peak), {"image": image, "channel": None, "wrap": [wrap] * 2})
