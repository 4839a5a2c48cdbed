"""Reads what Blender would render of a .blend file, in Blender or in a Python that has its module.

Only a render engine is given the dependency graph with the render's visibility, modifiers and
subdivision, so the reader is registered as one.
"""

import os
from collections.abc import Callable
from typing import Any

import bpy
import numpy as np

from answer import Answer
from blend_baking import read_array
from blend_materials import Materials
from recording import Recording
from shapes import Array, Shape

Z_UP_TO_Y_UP = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1.0]])
PER_COPY_OUTPUTS = {"Location", "Random"}  # Baking these for every copy would take too long.
SKIPPED_TYPES = {"CURVES": "hair", "VOLUME": "volumes", "GPENCIL": "Grease Pencil strokes"}
SKIPPED_TYPES["GREASEPENCIL"] = SKIPPED_TYPES["GPENCIL"]


def shape_of(thing: Any) -> Shape:
    data = thing.data
    if thing.type == "POINTCLOUD":
        points = read_array(data.points, "co", 3)
        return Shape(points, None, np.arange(len(points)), radii=read_array(data.points, "radius"))
    sizes = read_array(data.polygons, "loop_total", kind="i4")
    indices = read_array(data.loops, "vertex_index", kind="i4")
    if hasattr(data, "calc_normals_split"):  # Before Blender 4.1.
        data.calc_normals_split()
        normals = read_array(data.loops, "normal", 3)
    else:
        normals = read_array(data.corner_normals, "vector", 3)
    return Shape(read_array(data.vertices, "co", 3), sizes, indices, normals)


def object_outputs(tree: Any) -> set[str]:
    """The Object Info outputs that a node tree uses, and "properties" if it reads custom ones."""
    names = set()
    for node in tree.nodes:
        if node.type == "OBJECT_INFO":
            names |= {output.name for output in node.outputs if output.is_linked}
        elif node.type == "ATTRIBUTE" and node.attribute_type in ("OBJECT", "INSTANCER"):
            names.add("properties")
        elif node.type == "GROUP" and node.node_tree:
            names |= object_outputs(node.node_tree)
    return names


def properties_of(thing: Any) -> dict[str, Any]:
    """The custom properties that a shader can read."""
    return {
        name: value.to_list() if hasattr(value, "to_list") else value
        for name, value in thing.original.items()
        if hasattr(value, "to_list") or isinstance(value, int | float)
    }


class GraphReader:
    def __init__(self, answer: Answer) -> None:
        self.answer, self.recording = answer, Recording(answer)
        # For each shape, an object that outlasts the graph, and the materials of its slots.
        self.stand_ins: dict[Shape, tuple[Any, list[Any]]] = {}
        self.object_outputs: dict[Any, set[str]] = {}  # For each material.

    def record(self, graph: Any) -> None:
        first_users: dict[Any, Any] = {}
        for instance in graph.object_instances:
            thing = instance.object
            if not self.is_drawn(instance, graph.view_layer):
                continue
            parent = instance.parent.name_full if instance.is_instance else ""
            key = thing.name_full, parent, tuple(instance.persistent_id) if parent else ()
            materials = [x.material and x.material.original for x in thing.material_slots]
            if override := graph.view_layer.material_override:
                materials = [override.original] * max(len(materials), 1)
            # Addresses change from frame to frame, so a shape is known by its first user.
            look = thing.data.as_pointer(), *materials, *self.object_inputs(thing, materials)
            user = first_users.setdefault(look, key)
            if user != key and any(self.outputs_read(x) & PER_COPY_OUTPUTS for x in materials):
                self.answer.repair("approximated material", "all copies look like the first")
            shape = self.recording.shape(user, lambda thing=thing: shape_of(thing))  # type: ignore[misc]
            if shape not in self.stand_ins:
                self.stand_ins[shape] = self.stand_in(instance), materials
            transform: Array = np.array(instance.matrix_world).T @ Z_UP_TO_Y_UP
            self.recording.place(key, shape, transform[None])

    def outputs_read(self, material: Any) -> set[str]:
        if material not in self.object_outputs:
            tree = material and material.use_nodes and material.node_tree
            self.object_outputs[material] = object_outputs(tree) if tree else set()
        return self.object_outputs[material]

    def object_inputs(self, thing: Any, materials: list[Any]) -> list[str]:
        """What its materials read from the object. Copies that differ in it share no shape."""
        read = set().union(*map(self.outputs_read, materials))
        values = [thing.color[:]] if read & {"Color", "Alpha", "properties"} else []
        values += [thing.pass_index] if "Object Index" in read else []
        values += [properties_of(thing)] if "properties" in read else []
        return [repr(value) for value in values]

    def is_drawn(self, instance: Any, layer: Any) -> bool:
        thing = instance.object
        if instance.show_particles and any(
            x.settings.type == "HAIR" and x.settings.render_type == "PATH"
            for x in thing.particle_systems
        ):
            self.answer.repair("skipped lines", "hair")
        owner = instance.parent if instance.is_instance else thing
        if not instance.show_self or not all(x.visible_camera for x in (thing, owner)):
            return False
        if owner.original.indirect_only_get(view_layer=layer):
            return False
        if (
            thing.is_shadow_catcher
            or thing.is_holdout
            or owner.original.holdout_get(view_layer=layer)
        ):
            self.answer.repair("skipped surfaces", "holdouts and shadow catchers")
            return False
        if thing.type in SKIPPED_TYPES:
            self.answer.repair("skipped surfaces", SKIPPED_TYPES[thing.type])
        # The surface of a curve, a text or a metaball comes again, as an instance of a mesh.
        return thing.type in ("MESH", "POINTCLOUD")

    def stand_in(self, instance: Any) -> Any:
        thing = instance.object
        if thing.type != "MESH":
            return None
        copy = bpy.data.objects.new("stand-in", bpy.data.meshes.new_from_object(thing))
        copy.matrix_world, copy.color = instance.matrix_world, thing.color
        copy.pass_index = thing.pass_index
        for name, value in properties_of(thing).items():
            copy[name] = value
        return copy


def in_a_render(read: Callable[[Any, Any], None]) -> None:
    """Calls `read` with a render engine and its dependency graph."""
    errors: list[Exception] = []

    class Reader(bpy.types.RenderEngine):  # type: ignore[misc]
        bl_idname = bl_label = "SHADECAST"
        bl_use_postprocess = False

        def render(self, graph: Any) -> None:
            try:
                read(self, graph)
            except Exception as error:  # Blender would print it, and go on.
                errors.append(error)

    bpy.utils.register_class(Reader)
    scene = bpy.context.scene
    layers = [layer for layer in scene.view_layers if layer.use] or [bpy.context.view_layer]
    chosen = bpy.context.view_layer if bpy.context.view_layer in layers else layers[0]
    for layer in scene.view_layers:
        layer.use = layer == chosen
    if not scene.camera:
        scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
        scene.collection.objects.link(scene.camera)
    render = scene.render
    render.engine, render.resolution_x, render.resolution_y = "SHADECAST", 4, 4
    # The compositor can write files, and the other features cost time.
    render.use_compositing = render.use_sequencer = render.use_freestyle = False
    render.use_border = render.use_multiview = False
    render.resolution_percentage = 100
    bpy.ops.render.render()
    if errors:
        raise errors[0]


def frame_range() -> tuple[float, float]:
    """The first and the last frame of the actions and drivers that move things."""
    frames: list[float] = []
    data = bpy.data
    for owner in [
        *data.objects,
        *data.shape_keys,
        *data.armatures,
        *data.curves,
        *data.node_groups,
    ]:
        if not (animation := owner.animation_data) or getattr(owner, "type", "") in (
            "CAMERA",
            "LIGHT",
        ):
            continue
        frames += animation.action.frame_range[:] if animation.action else []
        if any("frame" in curve.driver.expression for curve in animation.drivers):
            frames += bpy.context.scene.frame_start, bpy.context.scene.frame_end
        for track in animation.nla_tracks:
            frames += (
                []
                if track.mute
                else [x for s in track.strips for x in (s.frame_start, s.frame_end)]
            )
    return min(frames, default=0), max(frames, default=0)


def note_files(answer: Answer) -> None:
    """The materials note the images that they use."""
    for file in bpy.utils.blend_paths(absolute=True):
        answer.mention(os.path.normpath(file))
    for thing in [*bpy.data.libraries, *bpy.data.fonts, *bpy.data.cache_files]:
        if (
            getattr(thing, "packed_file", None)
            or thing.filepath in ("", "<builtin>")
            or not thing.users
        ):
            continue
        library = getattr(thing, "library", None)
        file = os.path.normpath(
            bpy.path.abspath(thing.filepath, library=library).replace("\\", "/")
        )
        answer.depend_on(file)
        if not os.path.exists(file):
            answer.repair("missing file", thing.filepath)


def convert(path: str, answer: Answer) -> None:
    bpy.context.preferences.filepaths.temporary_directory = answer.scratch
    bpy.context.preferences.filepaths.use_scripts_auto_execute = False
    bpy.ops.wm.open_mainfile(filepath=path, load_ui=False, use_scripts=False)
    if bpy.context.object and bpy.context.object.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    note_files(answer)
    answer.facts["from_file"] = Z_UP_TO_Y_UP.ravel().tolist()
    if bpy.app.autoexec_fail and "Driver" in bpy.app.autoexec_fail_message:
        answer.repair("skipped animation", "drivers that run Python")
    reader, render = GraphReader(answer), bpy.context.scene.render

    def read(engine: Any, graph: Any) -> None:
        reader.record(graph)
        for frame in reader.recording.frames(*frame_range(), render.fps / render.fps_base):
            engine.frame_set(int(frame // 1), frame % 1)
            reader.record(graph)

    saved_frame = bpy.context.scene.frame_current
    in_a_render(read)
    for material in bpy.data.materials:
        animation = material.node_tree and material.node_tree.animation_data
        if animation and animation.action and material.users and answer.clips == "read":
            answer.repair("skipped animation", f"material {material.name} does not change")
    if answer.clips == "read":
        bpy.context.scene.frame_set(saved_frame)  # The materials are read as they were saved.
    shapes = reader.recording.shapes()
    materials = Materials(answer, [reader.stand_ins[shape][0] for shape in shapes])
    for shape in shapes:
        materials.assign(shape, *reader.stand_ins[shape])
    reader.recording.send("Animation")
