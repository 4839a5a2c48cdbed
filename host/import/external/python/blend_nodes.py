"""Reduces a material's tree of shader nodes to the inputs of one physically based surface.

An input is an array or a `Wire`. An array is one RGB value, or baked texels; a number fills all
three channels. A wire is a node's output that has not been baked, so that an image which reaches
the surface unchanged can be passed on as it is.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from blend_baking import Groups, group_output
from shapes import Array

LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
# Up to this share of a mix, a Glossy shader counts as a dielectric's highlight, and not as metal.
MOST_GLOSS = 0.15
PANE_REFLECTANCE = 0.08  # Of both sides of a sheet of glass, from straight ahead.
DEFAULTS = {
    "color": 0.8,
    "opacity": 1,
    "emission": 0,
    "metallic": 0,
    "roughness": 0.5,
    "transmission": 0,
    "ior": 1.5,
    "specular_strength": 1,
    "specular_tint": 1,
    "coat": 0,
    "coat_roughness": 0.03,
    "sheen": 0,
    "sheen_roughness": 0.5,
}
# The Principled BSDF's sockets, in Blender 4 and before it.
PRINCIPLED = {
    "color": ["Base Color"],
    "opacity": ["Alpha"],
    "metallic": ["Metallic"],
    "roughness": ["Roughness"],
    "transmission": ["Transmission Weight", "Transmission"],
    "ior": ["IOR"],
    "coat": ["Coat Weight", "Clearcoat"],
    "coat_roughness": ["Coat Roughness", "Clearcoat Roughness"],
    "sheen_roughness": ["Sheen Roughness"],
}
MATTE: dict[str, float] = {"specular_strength": 0, "roughness": 1}
# What each other BSDF is, besides its colour and its roughness.
BSDFS: dict[str, dict[str, float]] = {
    "BSDF_GLOSSY": {"metallic": 1},
    "BSDF_ANISOTROPIC": {"metallic": 1},
    "BSDF_METALLIC": {"metallic": 1},
    "BSDF_GLASS": {"transmission": 1},
    "BSDF_REFRACTION": {"transmission": 1, "specular_strength": 0},
    "BSDF_DIFFUSE": MATTE,
    "EEVEE_SPECULAR": {},
}


@dataclass(frozen=True, eq=False)
class Wire:
    socket: Any
    groups: Groups
    factor: Array = 1.0
    is_number: bool = False  # It feeds a number, so a colour counts by its luminance.

    def equals(self, other: "Wire") -> bool:
        same_source = (self.socket, self.groups) == (other.socket, other.groups)
        return same_source and np.array_equal(self.factor, other.factor)


Value = Any
Surface = dict[str, Value]


def rgb(value: Any) -> Array:
    return np.resize(np.array(value, float).ravel()[:3], 3)


def is_constant(value: Value, number: float | None = None) -> bool:
    plain = not isinstance(value, Wire) and np.ndim(value) <= 1
    return plain and (number is None or bool(np.all(value == number)))


def default_surface() -> Surface:
    return {key: rgb(value) for key, value in DEFAULTS.items()}


def glowing(emission: Value) -> Surface:
    return default_surface() | {"color": rgb(0), "specular_strength": rgb(0), "emission": emission}


def is_clear(surface: Surface) -> bool:
    return is_constant(surface["opacity"], 0)


def socket_named(node: Any, *names: str) -> Any:
    return next((x for name in names for x in node.inputs if x.name == name and x.enabled), None)


def upstream(socket: Any, groups: Groups) -> tuple[Any, Groups]:
    """Follows an input through reroutes, muted nodes and groups. Returns the output that feeds it,
    or else the unconnected input whose value it has, or None if a group is missing."""
    while socket is not None and not socket.is_output:
        links = [x for x in socket.links if x.is_valid and not x.is_muted and x.from_socket.enabled]
        if not links:
            break
        socket, node = links[0].from_socket, links[0].from_node
        if node.mute:
            socket = next(
                (x.from_socket for x in node.internal_links if x.to_socket == socket), None
            )
        elif node.type == "REROUTE":
            socket = node.inputs[0]
        elif node.type == "GROUP":
            exit_node = node.node_tree and group_output(node.node_tree)
            exits = exit_node.inputs if exit_node else []
            socket = next((x for x in exits if x.identifier == socket.identifier), None)
            groups = (*groups, node)
        elif node.type == "GROUP_INPUT" and groups:
            socket = next((x for x in groups[-1].inputs if x.identifier == socket.identifier), None)
            groups = groups[:-1]
    return socket, groups


def value_of(socket: Any, groups: Groups) -> Value:
    source, groups = upstream(socket, groups)
    if source is None:
        source = socket
    elif source.is_output and source.node.type not in ("RGB", "VALUE"):
        return Wire(source, groups, is_number=socket.type == "VALUE")
    value = rgb(getattr(source, "default_value", 0))
    return rgb(value @ LUMINANCE) if (socket.type, source.type) == ("VALUE", "RGBA") else value


class SurfaceReader:
    def __init__(self, bake: Callable[[Wire], Array], repair: Callable[[str, str], None]) -> None:
        self.bake, self.repair = bake, repair

    def texels(self, value: Value) -> Array:
        return self.bake(value) if isinstance(value, Wire) else value

    def product(self, a: Value, b: Value) -> Value:
        if is_constant(a, 0) or is_constant(b, 0):
            return rgb(0)
        for wire, factor in (a, b), (b, a):
            if isinstance(wire, Wire) and is_constant(factor):
                return replace(wire, factor=wire.factor * factor)
        return self.texels(a) * self.texels(b)

    def mixed(self, a: Value, b: Value, share: Value) -> Value:
        if is_constant(a) and is_constant(b) and np.array_equal(a, b):
            return a
        if isinstance(a, Wire) and isinstance(b, Wire) and a.equals(b):
            return a
        if is_constant(a, 0):
            return self.product(b, share)
        if is_constant(b, 0) and is_constant(share):
            return self.product(a, 1 - share)
        share = np.clip(self.texels(share), 0, 1)
        return self.texels(a) * (1 - share) + self.texels(b) * share

    def read(self, socket: Any, groups: Groups) -> Surface | None:
        """None if nothing is connected."""
        source, groups = upstream(socket, groups)
        if source is None or not source.is_output:
            return None
        node = source.node
        surface = default_surface()
        if source.type != "SHADER":  # Blender makes a colour glow.
            return glowing(
                Wire(source, groups) if node.type != "RGB" else rgb(source.default_value)
            )

        def get(*names: str) -> Value:
            found = socket_named(node, *names)
            return found and value_of(found, groups)

        if node.type in ("MIX_SHADER", "ADD_SHADER"):
            return self.combine(node, groups)
        if node.type in ("EMISSION", "BACKGROUND"):
            return glowing(self.product(get("Color"), get("Strength")))
        if node.type == "HOLDOUT":
            return surface | {"opacity": rgb(0)}
        if node.type == "BSDF_TRANSPARENT":
            return self.transparent(get("Color"))
        if node.type == "BSDF_PRINCIPLED":
            given = {key: get(*names) for key, names in PRINCIPLED.items()}
            given["emission"] = self.product(
                get("Emission Color", "Emission"), get("Emission Strength")
            )
            given["specular_strength"] = self.product(get("Specular IOR Level", "Specular"), rgb(2))
            if socket_named(node, "Sheen Weight"):
                given["sheen"] = self.product(get("Sheen Tint"), get("Sheen Weight"))
                given["specular_tint"] = get("Specular Tint")
            for name in "Subsurface Weight", "Subsurface", "Anisotropic", "Thin Film Thickness":
                if socket_named(node, name) and not is_constant(get(name), 0):
                    self.repair("approximated material", f"its {name} is left out")
            tint = get("Coat Tint")
            if tint is not None and not is_constant(tint, 1) and not is_constant(given["coat"], 0):
                self.repair("approximated material", "its Coat Tint is left out")
        else:
            given = {
                "color": get("Color", "Base Color"),
                "roughness": get("Roughness"),
                "ior": get("IOR"),
            }
            given |= {key: rgb(x) for key, x in BSDFS.get(node.type, MATTE).items()}
            if node.type not in BSDFS:
                self.repair("approximated material", f"its {node.bl_label} is drawn as diffuse")
        given["normal"] = self.normal(socket_named(node, "Normal"), groups)
        return surface | {key: value for key, value in given.items() if value is not None}

    def transparent(self, tint: Value) -> Surface:
        """A black film, which stops as much light as the tint does."""
        passed = np.clip(self.texels(tint), 0, 1)
        if np.ptp(passed, axis=-1).max() > 0.02:
            self.repair("approximated material", "its transparency has no tint")
        stopped = 1 - passed.mean(axis=-1, keepdims=True)
        return glowing(rgb(0)) | {"opacity": np.repeat(stopped, 3, -1)}

    def normal(self, socket: Any, groups: Groups) -> tuple[Value, float] | None:
        """A tangent-space normal map and its strength."""
        source, groups = upstream(socket, groups)
        if source is None or not source.is_output or source.node.type == "NEW_GEOMETRY":
            return None
        node = source.node
        if node.type == "NORMAL_MAP" and node.space == "TANGENT":
            strength = value_of(node.inputs["Strength"], groups)
            return value_of(node.inputs["Color"], groups), strength[0] if is_constant(
                strength
            ) else 1
        self.repair("skipped bump map", f"its {node.bl_label} node")
        return self.normal(socket_named(node, "Normal"), groups)

    def combine(self, node: Any, groups: Groups) -> Surface | None:
        a, b = (self.read(x, groups) for x in node.inputs if x.type == "SHADER")
        if a is None and b is None:
            return None
        if node.type == "ADD_SHADER":
            return self.added(a, b) if a and b else a or b
        a, b = a or glowing(rgb(0)), b or glowing(rgb(0))  # An empty input is black.
        share = value_of(node.inputs[0], groups)
        if isinstance(share, Wire) and share.socket.node.type == "LIGHT_PATH":
            share = rgb(share.socket.name == "Is Camera Ray")
        if is_constant(share):
            share = np.clip(share, 0, 1)
            if share[0] in (0, 1):
                return b if share[0] else a
        by_angle = isinstance(share, Wire) and share.socket.node.type in ("FRESNEL", "LAYER_WEIGHT")
        if by_angle and is_clear(a):  # A window pane.
            self.repair("approximated material", "it reflects as much at every angle")
            by_angle, share = False, rgb(PANE_REFLECTANCE)
        rest: Any = 1 - share if is_constant(share) else None
        for base, gloss, amount in (a, b, share), (b, a, rest):
            # A little gloss over another shader is how a dielectric was made before Principled.
            is_little = amount is not None and is_constant(amount) and amount[0] <= MOST_GLOSS
            is_layer = (by_angle or is_little) and not is_clear(base)
            if is_layer and is_constant(gloss["metallic"], 1) and is_constant(base["metallic"], 0):
                return self.glossed(base, gloss, 1 if by_angle else 1 - amount)
        if by_angle:
            self.repair("approximated material", "it is drawn as it looks from straight ahead")
            return a
        opacity = self.mixed(a["opacity"], b["opacity"], share)
        for clear, other in (a, b), (b, a):
            if is_clear(clear):
                return other | {"opacity": opacity}
        if all(is_constant(x) for x in (a["opacity"], b["opacity"], share)) and opacity[0] > 0:
            share = share * b["opacity"] / opacity  # Each shows as much as it covers.
        mixture = {key: self.mixed(a[key], b[key], share) for key in DEFAULTS if key != "opacity"}
        return a | b | mixture | {"opacity": opacity}

    def glossed(self, base: Surface, gloss: Surface, kept: Any) -> Surface:
        color = self.product(base["color"], rgb(kept))
        return base | {"color": color, "roughness": gloss["roughness"], "specular_strength": rgb(1)}

    def added(self, a: Surface, b: Surface) -> Surface:
        def total(key: str) -> Value:
            if is_constant(a[key], 0) or is_constant(b[key], 0):
                return b[key] if is_constant(a[key], 0) else a[key]
            return self.texels(a[key]) + self.texels(b[key])

        for clear, other in (a, b), (b, a):
            if is_clear(clear) and not is_clear(other):
                self.repair("approximated material", "it is blended with its background, not added")
                return other | {
                    "opacity": self.product(other["opacity"], rgb(0.5)),
                    "emission": self.product(other["emission"], rgb(2)),
                }
        for base, other in (a, b), (b, a):
            if is_constant(other["color"], 0):
                return base | {"emission": total("emission")}
            if is_constant(other["metallic"], 1) and is_constant(base["metallic"], 0):
                return self.glossed(base, other, 1) | {"emission": total("emission")}
        return a | {"color": total("color"), "emission": total("emission")}
