"""Bakes the values of shader nodes with Cycles, where a material cannot be translated."""

import contextlib
from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from shapes import Array

ATLAS = "shadecast-atlas"
# A mesh with more faces is slow to unwrap, and is fine enough to hold its colour in its corners.
MOST_UNWRAPPED_FACES = 100_000
Groups = tuple[Any, ...]  # The group nodes that lead from a material's tree to a node's.


def read_array(items: Any, name: str, width: int = 1, kind: str = "f4") -> Array:
    values = np.empty(len(items) * width, kind)
    items.foreach_get(name, values)
    return values.reshape(-1, width) if width > 1 else values


def group_output(tree: Any) -> Any:
    outputs = [node for node in tree.nodes if node.type == "GROUP_OUTPUT"]
    return next((node for node in outputs if node.is_active_output), next(iter(outputs), None))


def lead_out(socket: Any, groups: Groups) -> Any:
    """Gives each group a new output for the socket, and returns the outermost."""
    for group in reversed(groups):
        tree = group.node_tree
        if hasattr(tree, "interface"):
            added = tree.interface.new_socket(
                "baked", in_out="OUTPUT", socket_type="NodeSocketColor"
            )
        else:  # Before Blender 4.
            added = tree.outputs.new("NodeSocketColor", "baked")
        exits = group_output(tree).inputs
        tree.links.new(socket, next(x for x in exits if x.identifier == added.identifier))
        socket = next(x for x in group.outputs if x.identifier == added.identifier)
    return socket


class Baker:
    """Bakes in a scene of its own, so that Cycles loads only the one object."""

    def __init__(self) -> None:
        self.scene = bpy.data.scenes.new("baking")
        self.scene.render.engine = "CYCLES"
        self.scene.cycles.samples, self.scene.cycles.use_denoising = 1, False
        self.square = bpy.data.objects.new("square", bpy.data.meshes.new("square"))
        corners = [(0, 0), (1, 0), (1, 1), (0, 1)]
        self.square.data.from_pydata([(*x, 0) for x in corners], [], [range(4)])
        self.square.data.uv_layers.new(name=ATLAS).data.foreach_set(
            "uv", np.ravel(corners).astype("f4")
        )
        self.blank = bpy.data.materials.new("blank")

    @contextlib.contextmanager
    def holding(self, thing: Any) -> Iterator[None]:
        layer = self.scene.view_layers[0]
        self.scene.collection.objects.link(thing)
        layer.update()
        layer.objects.active = thing
        thing.select_set(True, view_layer=layer)
        if bpy.context.window:
            bpy.context.window.scene = self.scene
        chosen = {"active_object": thing, "object": thing, "selected_objects": [thing]}
        try:
            with bpy.context.temp_override(scene=self.scene, view_layer=layer, **chosen):
                yield
        finally:
            self.scene.collection.objects.unlink(thing)

    def unwrap(self, thing: Any) -> None:
        """Adds a UV set in which no faces overlap. The set that the materials read stays theirs."""
        layers = thing.data.uv_layers
        if ATLAS in layers:
            return
        if len(layers) == 8:  # The most that Blender allows.
            layers.remove(layers[-1])
        layers.active = layers.new(name=ATLAS, do_init=False)
        with self.holding(thing):
            bpy.ops.object.mode_set(mode="EDIT")
            bpy.ops.mesh.reveal()
            bpy.ops.mesh.select_all(action="SELECT")
            bpy.ops.uv.smart_project(island_margin=0.004, correct_aspect=False)
            bpy.ops.object.mode_set(mode="OBJECT")

    def bake(
        self, material: Any, socket: Any, groups: Groups, thing: Any, slot: int, size: Any
    ) -> Array:
        """The socket's RGB on the faces of one slot: an image of this size, from the bottom row up,
        or without a size a row for each corner of the mesh."""
        tree, mesh = material.node_tree, thing.data
        for index in range(max(len(mesh.materials), slot + 1)):
            if index == len(mesh.materials):
                mesh.materials.append(None)
            mesh.materials[index] = material if index == slot else self.blank
        emission = tree.nodes.new("ShaderNodeEmission")
        tree.links.new(lead_out(socket, groups), emission.inputs["Color"])
        output = tree.get_output_node("CYCLES")
        for link in [x for x in tree.links if x.to_node == output]:
            tree.links.remove(link)
        tree.links.new(emission.outputs[0], output.inputs["Surface"])
        if size is None:
            colors = mesh.color_attributes.new("baked", "FLOAT_COLOR", "CORNER")
            name, mesh.color_attributes.active_color = colors.name, colors
            with self.holding(thing):
                bpy.ops.object.bake(type="EMIT", target="VERTEX_COLORS")
            return read_array(mesh.color_attributes[name].data, "color", 4)[:, :3]

        image = bpy.data.images.new("baked", *size, alpha=True, float_buffer=True)
        target = tree.nodes.active = tree.nodes.new("ShaderNodeTexImage")
        target.image, target.select = image, True
        with self.holding(thing):
            bpy.ops.object.bake(type="EMIT", margin=16, margin_type="EXTEND", uv_layer=ATLAS)
        values = np.empty(size[0] * size[1] * 4, "f4")
        image.pixels.foreach_get(values)
        tree.nodes.remove(target)
        bpy.data.images.remove(image)
        values = values.reshape(size[1], size[0], 4)
        # The space between the faces takes their mean, so that it does not darken the mipmaps.
        is_baked = values[..., 3] > 0
        values[~is_baked] = values[is_baked].mean(axis=0) if is_baked.any() else 0
        return values[..., :3]
