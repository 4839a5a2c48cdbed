"""Reads an FBX file with ufbx, which evaluates it as Autodesk's own library does."""

import ctypes
from typing import Any

import numpy as np
import ufbx

from answer import Answer
from recording import channel
from shapes import Array, Shape, send_array, send_shape

# Cubic and Euler keys become linear ones, this many a second.
KEY_RATE = 120


def load(path: str, answer: Answer) -> Any:
    with open(path, "rb") as file:
        scene = ufbx.load_memory(
            file.read(),
            file_format=ufbx.FileFormat.FBX,
            ignore_animation=answer.clips == "none",
            inherit_mode_handling=ufbx.InheritModeHandling.HELPER_NODES,
            node_depth_limit=answer.limits["nesting"],
            target_axes=ufbx.axes_right_handed_y_up,
        )
    # ufbx 0.0.5 returns an element that it has returned before without adding a reference, which
    # soon frees it. So each is given more references than a file can use up.
    for element in [*scene.elements, scene]:
        ctypes.c_ssize_t.from_address(id(element)).value += 1 << 30
    return scene


def matrix_of(columns: Any) -> list[float]:
    return [x for column, w in zip(columns, (0, 0, 0, 1), strict=True) for x in (*column, w)]


def values_of(attribute: Any) -> Array:
    """A value for each corner. An index of -1 means that there is none."""
    if not attribute.exists or not len(attribute.values):
        return None
    values, indices = np.array(attribute.values), np.array(attribute.indices)
    return np.vstack([values, np.zeros(values.shape[1])])[np.minimum(indices, len(values))]


def convert_material(material: Any, is_linear: bool, answer: Answer) -> dict[str, Any]:
    """Used where assimp cannot read the file. Such old files have Phong materials."""
    fbx = material.fbx
    maps: dict[str, Any] = {}

    def color(name: str) -> list[float]:
        given, factor = getattr(fbx, f"{name}_color"), getattr(fbx, f"{name}_factor")
        scale = factor.value_vec4[0] if factor.has_value and name != "diffuse" else 1
        return (
            [x * scale for x in given.value_vec4[:3]]
            if given.has_value
            else [float(name == "diffuse")] * 3
        )

    slots = {"color": fbx.diffuse_color, "emission": fbx.emission_color, "normal": fbx.normal_map}
    clear = fbx.transparency_color if fbx.transparency_color.texture else fbx.transparency_factor
    slots |= {"specular": fbx.specular_color, "opacity": clear}
    for name in "bump", "displacement", "reflection_color":
        if getattr(fbx, name).texture:
            answer.repair("skipped texture", f"the {name} map of {material.name}")
    for key, slot in slots.items():
        files = list(slot.texture.file_textures) if slot.texture else []
        if len(files) > 1:
            answer.repair("skipped texture", f"the upper layers of {material.name}")
        for texture in files[:1]:
            image = {"name": texture.relative_filename or texture.absolute_filename}
            columns = texture.uv_to_texture
            maps[key] = {
                "image": image
                | ({"bytes": answer.add(texture.content)} if texture.content else {}),
                "wrap": [
                    "clamp" if x == ufbx.WrapMode.CLAMP else "repeat"
                    for x in (texture.wrap_u, texture.wrap_v)
                ],
                "transform": [*columns[0][:2], *columns[1][:2], *columns[3][:2]],
            } | ({"scale": [2, 2, 2, 1], "bias": [-1, -1, -1, 0]} if key == "normal" else {})
    if "opacity" in maps:  # A colour map that serves as both gives its alpha.
        is_shared = maps["opacity"]["image"]["name"] == maps.get("color", {}).get("image", {}).get(
            "name"
        )
        maps["opacity"]["channel"] = 3 if is_shared else 0
    clarity = sum(color("transparency")) / 3 if fbx.transparency_factor.has_value else 0
    shininess = max(fbx.specular_exponent.value_vec4[0], 0)
    return {
        "name": material.name,
        "is_pbr": False,
        "is_linear": is_linear,
        "color": color("diffuse"),
        "emission": color("emission"),
        "specular": [x * min(1, shininess / 10) for x in color("specular")],
        "shininess": shininess,
        "opacity": ufbx.find_real(material.props, "Opacity", 1 - clarity),
        "maps": maps,
        "uv_sets": ["0", "1", "2", "3"],
        "colors": "0",
    }


def shape_weights(blend_channel: Any, percents: Array) -> list[Array]:
    """The weight of each of a channel's shapes. In-between shapes are blended in pairs."""
    knots = np.array([0, *(100 * key.target_weight for key in blend_channel.keyframes)])
    order = np.argsort(knots, kind="stable")
    lower = np.clip(np.searchsorted(knots[order], percents) - 1, 0, len(knots) - 2)
    a, b = order[lower], order[lower + 1]
    share = (percents - knots[a]) / np.where(knots[b] == knots[a], 1, knots[b] - knots[a])
    return [(a == n) * (1 - share) + (b == n) * share for n in range(1, len(knots))]


class SceneReader:
    def __init__(self, scene: Any, answer: Answer) -> None:
        self.scene, self.answer = scene, answer
        self.first_targets: dict[int, int] = {}  # By the blend channel's element id.
        self.weights: list[float] = []  # Of each morph target, as saved.
        for each in scene.blend_channels:
            self.first_targets[each.element_id] = len(self.weights)
            self.weights += [key.effective_weight for key in each.keyframes]
        self.meshes: dict[Any, list[int]] = {}

    def run(self) -> None:
        scene, answer = self.scene, self.answer
        writer = scene.metadata.creator + scene.metadata.original_application.name
        is_linear = "Blender" in writer or "Maya" in writer
        for material in scene.materials:
            answer.append("materials", convert_material(material, is_linear, answer))
        for texture in scene.textures:
            answer.mention(texture.relative_filename)
        hidden: set[int] = set()
        from_blender = (
            "Blender" in scene.metadata.creator
        )  # It hides an object without its children.
        for node in scene.nodes:  # Parents come first.
            parent = node.parent.typed_id if node.parent else -1
            rest = [x for part in node.local_transform for x in part]
            answer.append(
                "nodes", {"parent": parent, "matrix": matrix_of(node.node_to_parent), "rest": rest}
            )
            inherits = not from_blender and ufbx.find_int(node.props, "Visibility Inheritance", 1)
            if (
                not node.visible
                or not ufbx.find_int(node.props, "Show", 1)
                or (parent in hidden and inherits)
            ):
                hidden.add(node.typed_id)
        placed = [node for node in scene.nodes if node.mesh]
        shown = [node for node in placed if node.typed_id not in hidden]
        if placed and not shown:
            answer.repair("hidden parts drawn", "the file hides all of them")
        answer.require("triangles", sum(node.mesh.num_triangles for node in shown or placed))
        for node in shown or placed:
            self.place(node)
        for what, found in (
            ("NURBS", scene.nurbs_surfaces),
            ("geometry caches", scene.cache_deformers),
        ):
            if len(found):
                answer.repair("skipped surfaces", what)
        for stack in scene.anim_stacks if answer.clips != "none" else []:
            if channels := self.channels_of(stack):
                answer.append("clips", {"name": stack.name, "channels": channels, "problem": ""})
        answer.facts["weights"] = self.weights
        answer.facts["from_file"] = matrix_of(scene.root_node.node_to_world)

    def place(self, node: Any) -> None:
        mesh, answer = node.mesh, self.answer
        materials = [material.typed_id for material in node.materials]
        skin = next((x for x in mesh.skin_deformers if len(x.clusters)), None)
        key = mesh.typed_id, *materials, skin and node.typed_id
        if key not in self.meshes:
            self.meshes[key] = send_shape(
                answer, self.shape_of(mesh, materials), skin and self.skin_of(skin, node)
            )
        placing: dict[str, Any] = {"meshes": self.meshes[key]}
        if not skin:  # Joints alone place a skinned mesh.
            placing |= {
                "node": node.typed_id,
                "transforms": send_array(answer, matrix_of(node.geometry_to_node), "f8"),
            }
        answer.append("placings", placing)

    def shape_of(self, mesh: Any, materials: list[int]) -> Shape:
        faces = np.array(mesh.faces, int).reshape(-1, 2)
        sizes, points = faces[:, 1], np.array(mesh.vertices).reshape(-1, 3)
        corners = np.arange(sizes.sum()) + np.repeat(faces[:, 0] - np.cumsum(sizes) + sizes, sizes)

        def at_corners(attribute: Any) -> Array:
            return None if (values := values_of(attribute)) is None else values[corners]

        indices = np.array(mesh.vertex_indices, int)[corners]
        shape = Shape(points, sizes, indices, at_corners(mesh.vertex_normal))
        if materials:
            slots = np.array(mesh.face_material, int) if len(mesh.face_material) else 0
            shape.materials = np.array(materials)[np.minimum(slots, len(materials) - 1)]
        for number, uv_set in enumerate(mesh.uv_sets):
            shape.attributes[str(number)] = at_corners(uv_set.vertex_uv)
        shape.attributes[""] = shape.attributes.get("0")
        shape.attributes["0:rgba"] = shape.attributes["displayColor:rgba"] = at_corners(
            mesh.vertex_color
        )
        if mesh.num_line_faces or mesh.num_point_faces:
            self.answer.repair("skipped lines", "faces of fewer than three corners")
        for blend_channel in (x for deformer in mesh.blend_deformers for x in deformer.channels):
            for number, key in enumerate(
                blend_channel.keyframes, self.first_targets[blend_channel.element_id]
            ):
                moved = np.array(key.shape.offset_vertices, int)
                offsets, turns = np.zeros((2, len(points) + 1, 3), "f4")
                rows = np.minimum(moved, len(points))
                offsets[rows] = np.array(key.shape.position_offsets).reshape(-1, 3)
                has_turns = (
                    len(key.shape.normal_offsets) == len(moved) and shape.normals is not None
                )
                if has_turns:
                    turns[rows] = np.array(key.shape.normal_offsets).reshape(-1, 3)
                shape.targets[number] = offsets, turns[indices] if turns.any() else None
        return shape

    def skin_of(self, skin: Any, node: Any) -> Any:
        answer = self.answer
        if skin.skinning_method in (
            ufbx.SkinningMethod.DUAL_QUATERNION,
            ufbx.SkinningMethod.BLENDED_DQ_LINEAR,
        ):
            answer.repair("approximated skin", "dual quaternions are blended linearly")
        clusters = [x for x in skin.clusters if x.bone_node]
        # A last joint carries the vertices that no bone does.
        joints = [*(x.bone_node.typed_id for x in clusters), node.typed_id]
        binds = [
            *(matrix_of(x.geometry_to_bone) for x in clusters),
            matrix_of(node.geometry_to_node),
        ]
        number = answer.append(
            "skins", {"joints": joints, "inverse_binds": send_array(answer, binds, "f8")}
        )
        count = node.mesh.num_vertices
        width = max(-(-skin.max_weights_per_vertex // 4), 1) * 4
        table, used = np.zeros((2, count, width), "f4"), np.zeros(count, int)
        for joint, cluster in enumerate(clusters):
            points, weights = np.array(cluster.vertices, int), np.array(cluster.weights)
            points, weights = points[points < count], weights[points < count]
            table[0, points, used[points]], table[1, points, used[points]] = joint, weights
            used[points] += 1
        table[:, table[1].sum(axis=1) == 0, 0] = [[len(clusters)], [1]]

        def facts(points: Array) -> dict[str, Any]:
            sets = [
                [send_array(answer, x[points, i : i + 4], "f4") for x in table]
                for i in range(0, width, 4)
            ]
            return {"skin": number, "joint_sets": sets}

        return facts

    def channels_of(self, stack: Any) -> list[dict[str, Any]]:
        """The clip starts at 0, and lasts as long as the take."""
        answer = self.answer
        baked = ufbx.bake_anim(
            self.scene, stack.anim, resample_rate=KEY_RATE, key_reduction_enabled=True
        )
        begin, end = stack.time_begin, stack.time_end
        if not end > begin:
            begin, end = baked.key_time_min, baked.key_time_max
        channels = []

        def sampled(keys: Any, evaluate: Any, more: Array = ()) -> tuple[Array, Array]:
            times = np.unique(np.clip([begin, end, *more, *(key.time for key in keys)], begin, end))
            return times - begin, np.array([evaluate(keys, time) for time in times.tolist()])

        for node in baked.nodes:
            for name in "translation", "rotation", "scale":
                evaluate = (
                    ufbx.evaluate_baked_quat if name == "rotation" else ufbx.evaluate_baked_vec3
                )
                if len(keys := getattr(node, f"{name}_keys")):
                    channels.append(channel(answer, node.typed_id, name, *sampled(keys, evaluate)))
        for element in baked.elements:
            for prop in element.props:
                target = self.scene.elements[element.element_id]
                if (
                    prop.name == "DeformPercent"
                    and element.element_id in self.first_targets
                    and len(target.keyframes)
                ):
                    # An in-between shape peaks between the channel's own keys.
                    count = (
                        int(min(end - begin, 1000) * KEY_RATE) if len(target.keyframes) > 1 else 0
                    )
                    seconds, values = sampled(
                        prop.keys, ufbx.evaluate_baked_vec3, np.linspace(begin, end, count)
                    )
                    weights = np.column_stack(shape_weights(target, values[:, 0]))
                    first = self.first_targets[element.element_id]
                    channels.append(channel(answer, 0, "weights", seconds, weights, target=first))
                elif (
                    not prop.constant_value
                    and answer.clips == "read"
                    and (
                        prop.name == "Visibility"
                        or isinstance(target, ufbx.Material | ufbx.Texture)
                    )
                ):
                    answer.repair("skipped animation", f"{prop.name} does not change")
        return channels


def convert(path: str, answer: Answer) -> None:
    SceneReader(load(path, answer), answer).run()
