"""Blender's materials, as converted_materials.cpp takes them.

What can be translated is, and the rest is baked. Nodes that only filter images are baked over the
unit square, and keep the mesh's own UVs. Any others depend on the mesh, so each mesh is unwrapped
and gets its own copy of the material.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from answer import Answer
from blend_baking import ATLAS, MOST_UNWRAPPED_FACES, Baker, Groups, read_array
from blend_images import Images, Product, coordinates
from blend_nodes import DEFAULTS, LUMINANCE, SurfaceReader, Value, Wire, is_constant, rgb, upstream
from shapes import Array, Shape

MAX_UV_SETS = 4
COLORS = ("color", "emission", "sheen", "specular_tint")
# The side of the atlas of the largest mesh, in texels. Smaller meshes get less.
LARGEST_ATLAS, SMALLEST_ATLAS = 1024, 64
# Baking stops at this fraction of the time limit.
MOST_TIME = 0.75
# Nodes whose outputs follow from their inputs alone.
FILTERS = {
    *("BRIGHTCONTRAST", "CLAMP", "COMBHSV", "COMBINE_COLOR", "COMBRGB", "COMBXYZ", "CURVE_FLOAT"),
    *(
        "CURVE_RGB",
        "CURVE_VEC",
        "GAMMA",
        "HUE_SAT",
        "INVERT",
        "MAP_RANGE",
        "MATH",
        "MIX",
        "MIX_RGB",
    ),
    *("RGB", "RGBTOBW", "SEPARATE_COLOR", "SEPHSV", "SEPRGB", "SEPXYZ", "VALTORGB", "VALUE"),
    *("VECT_MATH", "BLACKBODY", "WAVELENGTH", "NORMAL_MAP"),
}
VIEW_DEPENDENT = {"FRESNEL", "LAYER_WEIGHT", "CAMERA", "LIGHT_PATH", "SHADERTORGB"}


def nodes_behind(socket: Any, groups: Groups, seen: set[Any]) -> Iterator[tuple[Any, Groups]]:
    """The nodes that a socket's value depends on, but for those behind images and bumps."""
    source, groups = upstream(socket, groups)
    if source is None or not source.is_output or (source.node, groups) in seen:
        return
    node = source.node
    seen.add((node, groups))
    yield node, groups
    if node.type != "BUMP" and not is_plain_image(node, groups):
        for each in node.inputs:
            yield from nodes_behind(each, groups, seen)


def is_plain_image(node: Any, groups: Groups) -> bool:
    if node.type != "TEX_IMAGE" or not node.image or node.image.source == "TILED":
        return False
    place = coordinates(node.inputs["Vector"], groups)
    return bool(place) and (node.projection, node.extension) == ("FLAT", "REPEAT")


def diagonal(thing: Any) -> float:
    corners = read_array(thing.data.vertices, "co", 3) @ np.array(thing.matrix_world)[:3, :3].T
    return float(np.linalg.norm(np.ptp(np.nan_to_num(corners), axis=0))) if len(corners) else 0


class Materials:
    def __init__(self, answer: Answer, things: list[Any]) -> None:
        self.answer, self.images, self.baker = answer, Images(answer), Baker()
        self.largest = max((diagonal(x) for x in things if x), default=0)
        self.shared: dict[Any, int] = {}
        self.surfaces: dict[Any, Any] = {}

    def assign(self, shape: Shape, thing: Any, slots: list[Any]) -> None:
        """Sets a shape's materials, and the attributes that they read. `thing` holds its mesh."""
        slots = slots or [None]
        if thing is None:
            shape.materials = self.number_of(slots[0], shape, None, 0)
            return
        owners = np.minimum(
            read_array(thing.data.polygons, "material_index", kind="i4"), len(slots) - 1
        )
        thing.data.polygons.foreach_set("material_index", owners)
        layers, colors = thing.data.uv_layers, thing.data.color_attributes
        usual_uvs = next((x.name for x in layers if x.active_render), None)
        usual_colors = colors[max(colors.render_color_index, 0)].name if len(colors) else None
        numbers = np.full(len(slots), -1)
        for slot in map(int, np.unique(owners)):
            numbers[slot] = self.number_of(slots[slot], shape, thing, slot)
            reads = self.answer.facts["materials"][numbers[slot]] if numbers[slot] >= 0 else {}
            for name in reads.get("uv_sets", [""]):
                if layer := thing.data.uv_layers.get(name) or (
                    usual_uvs and thing.data.uv_layers[usual_uvs]
                ):
                    shape.attributes[name] = read_array(layer.data, "uv", 2)
            if "colors" in reads and (
                layer := thing.data.color_attributes.get(reads["colors"] or usual_colors or "")
            ):
                values = read_array(layer.data, "color", 4) * [1, 1, 1, 0] + [0, 0, 0, 1]
                shape.attributes[reads["colors"] + ":rgba"] = (
                    values[shape.indices] if layer.domain == "POINT" else values
                )
        shape.materials = numbers[owners]

    def number_of(self, material: Any, shape: Shape, thing: Any, slot: int) -> int:
        if material is None:
            return -1
        if material in self.shared:
            return self.shared[material]
        conversion = Conversion(self, material, shape, thing, slot)
        number = self.answer.append("materials", conversion.run())
        if not conversion.depends_on_mesh:
            self.shared[material] = number
        return number

    def surface_socket(self, material: Any) -> Any:
        """An input that is connected as the material's surface was, since baking rewires that."""
        if material not in self.surfaces:
            tree: Any = material.node_tree if material.use_nodes else None
            output = tree and tree.get_output_node("CYCLES")
            self.surfaces[material] = None
            if output:
                self.surfaces[material] = tree.nodes.new("ShaderNodeAddShader").inputs[0]
                for link in output.inputs["Surface"].links:
                    tree.links.new(link.from_socket, self.surfaces[material])
                for name in "Volume", "Displacement":
                    if output.inputs[name].is_linked:
                        self.answer.repair(f"skipped {name.lower()}", f"material {material.name}")
        return self.surfaces[material]


class Conversion:
    """Of one material, for one slot of one mesh."""

    def __init__(
        self, owner: Materials, material: Any, shape: Shape, thing: Any, slot: int
    ) -> None:
        self.owner, self.material = owner, material
        self.shape, self.thing, self.slot = shape, thing, slot
        self.depends_on_mesh = False
        self.baked: dict[Any, Array] = {}
        self.socket = owner.surface_socket(material)
        self.result: dict[str, Any] = {"name": material.name, "maps": {}, "uv_sets": []}

        nodes = list(nodes_behind(self.socket, (), set()))
        pictures = [x for x in nodes if is_plain_image(*x)]
        places = [coordinates(node.inputs["Vector"], groups) for node, groups in pictures]
        self.pictures = [node for node, _ in pictures]
        self.place = places[0] if places and places[0] else ("", np.eye(3))
        self.is_on_square = all(
            x and x[0] == self.place[0] and np.array_equal(x[1], self.place[1]) for x in places
        ) and all(
            node.type in FILTERS | VIEW_DEPENDENT | {"BUMP"}
            or node in self.pictures
            or node.outputs[0].type == "SHADER"
            for node, _ in nodes
        )

    def repair(self, kind: str, detail: str) -> None:
        self.owner.answer.repair(kind, f"material {self.material.name}: {detail}")

    def run(self) -> dict[str, Any]:
        material = self.material
        surface = SurfaceReader(self.bake, self.repair).read(self.socket, ())
        if surface is None:
            if material.use_nodes or material.is_missing:
                self.repair("missing material", "it has no shader, and takes its viewport colour")
            color, alpha = (
                material.diffuse_color[:3],
                material.diffuse_color[3] if material.use_nodes else 1,
            )
            surface = {"color": rgb(color), "opacity": rgb(alpha)}
            surface |= {"metallic": rgb(material.metallic), "roughness": rgb(material.roughness)}
        normal = surface.pop("normal", None)
        for key, value in surface.items():
            self.set_input(key, value)
        if normal and not is_constant(normal[0]):
            found = self.owner.images.as_product(normal[0])
            if (found and found.texture and found.colors is None) or self.is_on_square:
                self.set_input("normal", normal[0])
                self.result["normal_scale"] = float(normal[1])
            else:
                self.repair("skipped texture", "a normal map that other nodes make")
        self.result["uv_sets"] = self.result["uv_sets"] or [""]
        return self.result

    def set_input(self, key: str, value: Value) -> None:
        found = self.owner.images.as_product(value) if isinstance(value, Wire) else None
        if found is None or (found.colors is not None and key != "color") or key == "ior":
            found = self.product_of(key, self.bake(value) if isinstance(value, Wire) else value)
        factor = np.nan_to_num(found.factor)
        self.result[key] = factor.tolist() if key in COLORS else float(factor[0])
        if found.colors is not None:
            self.result["colors"] = found.colors
        sets = self.result["uv_sets"]
        if not found.texture:
            return
        if found.uv_set not in sets and len(sets) == MAX_UV_SETS:
            return self.repair("skipped texture", "it reads a fifth UV set")
        sets += [] if found.uv_set in sets else [found.uv_set]
        scale, bias = (
            ([2, 2, 2, 1], [-1, -1, -1, 0]) if key == "normal" else ([*factor, factor[0]], [0] * 4)
        )
        texture = {"uv_set": sets.index(found.uv_set), "scale": scale, "bias": bias}
        self.result["maps"][key] = found.texture | texture
        # This applies if the image is missing.
        self.result[key] = np.multiply(
            self.result[key], 1 if key == "color" else DEFAULTS.get(key, 1)
        ).tolist()

    def product_of(self, key: str, texels: Array) -> Product:
        if texels.ndim == 2:  # There is a row for each corner of the mesh.
            own = texels[
                np.repeat(
                    read_array(self.thing.data.polygons, "material_index", kind="i4") == self.slot,
                    self.shape.sizes,
                )
            ]
            if key == "color":
                name = f"shadecast-{self.slot}"
                self.shape.attributes[name + ":rgba"] = np.column_stack(
                    [texels, np.ones(len(texels))]
                )
                return Product(np.ones(3), colors=name)
            if np.ptp(own, axis=0).max() > 0.02:
                self.repair("approximated material", f"its {key} is made even")
            return Product(own.mean(axis=0))
        if texels.ndim == 1 or key == "ior" or np.ptp(texels, axis=(0, 1)).max() < 1 / 512:
            return Product(texels.reshape(-1, 3).mean(axis=0, dtype=float))
        if key == "opacity" and np.isin(texels, (0, 1)).all():
            self.result["alpha_cutoff"] = 0.5
        wrap = "repeat" if self.is_on_square else "clamp"
        found = self.owner.images.baked(self.material.name, texels, key in COLORS, wrap)
        found.uv_set = self.place[0] if self.is_on_square else ATLAS
        if self.is_on_square:
            found.texture["transform"] = self.place[1][:, :2].ravel().tolist()
            found.texture["nearest"] = all(x.interpolation == "Closest" for x in self.pictures)
        return found

    def bake(self, wire: Wire) -> Array:
        key = wire.socket, wire.groups
        if key not in self.baked:
            self.baked[key] = np.nan_to_num(self.bake_socket(*key))
        texels = self.baked[key]
        if wire.is_number:
            weights = np.full(3, 1 / 3) if wire.socket.type == "VECTOR" else LUMINANCE
            texels = (
                np.repeat((texels @ weights)[..., None], 3, -1)
                if wire.socket.type != "VALUE"
                else texels
            )
        return texels * wire.factor

    def bake_socket(self, socket: Any, groups: Groups) -> Array:
        owner = self.owner
        nodes = [node for node, _ in nodes_behind(socket, groups, set())]
        self.depends_on_mesh |= not self.is_on_square
        if owner.answer.time_used() > MOST_TIME or not (self.thing or self.is_on_square):
            self.repair(
                "skipped texture", "baking it needs a mesh and a higher --limit import-seconds"
            )
            return rgb(self.material.diffuse_color)
        if any(node.type in VIEW_DEPENDENT for node in nodes):
            self.repair("approximated material", "it is drawn as it looks from straight ahead")
        for image in {node.image for node in nodes if getattr(node, "image", None)}:
            owner.images.prepare_for_baking(image)
        if self.is_on_square:
            return self.bake_on_square(socket, groups)
        size = None
        if len(self.shape.sizes) <= MOST_UNWRAPPED_FACES:
            owner.baker.unwrap(self.thing)
            wanted = LARGEST_ATLAS * diagonal(self.thing) / max(owner.largest, 1e-30)
            size = (2 ** int(np.ceil(np.log2(np.clip(wanted, SMALLEST_ATLAS, LARGEST_ATLAS)))),) * 2
        return owner.baker.bake(self.material, socket, groups, self.thing, self.slot, size)

    def bake_on_square(self, socket: Any, groups: Groups) -> Array:
        """The images read the square's own UVs meanwhile, and the result is placed as they were."""
        size = np.clip(np.max([(1, 1), *(x.image.size[:] for x in self.pictures)], axis=0), 1, 2048)
        cut = [
            (x.id_data, link.from_socket, x.inputs["Vector"])
            for x in self.pictures
            for link in x.inputs["Vector"].links
        ]
        for tree, _, vector in cut:
            tree.links.remove(vector.links[0])
        baker = self.owner.baker
        texels = baker.bake(self.material, socket, groups, baker.square, 0, size.tolist())
        for tree, source, vector in cut:
            tree.links.new(source, vector)
        return texels
