"""Exports a .blend file as binary glTF, in Blender or in a Python that has its module."""

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from answer import Answer, answer_with


def export_blend(path: str, answer: "Answer") -> None:
    import bpy

    bpy.context.preferences.filepaths.use_scripts_auto_execute = False
    bpy.ops.wm.open_mainfile(filepath=path, load_ui=False, use_scripts=False)
    images = [x for x in bpy.data.images if x.users and x.source == "FILE"]
    for kind, things in (("missing texture", images), ("missing file", bpy.data.libraries)):
        for thing in things:
            if thing.packed_file or not thing.filepath:
                continue
            file = os.path.normpath(bpy.path.abspath(thing.filepath, library=thing.library))
            if os.path.isfile(file):
                answer.depend_on(file)
            else:
                answer.repair(kind, thing.filepath)

    target = os.path.join(answer.scratch, "exported.glb")
    wanted = {
        "filepath": target,
        "export_format": "GLB",
        "use_active_scene": True,
        "use_renderable": True,
        "export_apply": True,
        "export_gn_mesh": True,
        "export_current_frame": True,
        "export_rest_position_armature": False,
        "export_all_influences": True,
        "export_animations": answer.clips,
        "export_animation_mode": "ACTIVE_ACTIONS",  # One clip, of all that Blender would play.
        # The same, before Blender 3.6.
        "export_nla_strips": False,
        "export_anim_single_armature": False,
    }
    known = bpy.ops.export_scene.gltf.get_rna_type().properties  # They vary by version.
    bpy.ops.export_scene.gltf(**{key: value for key, value in wanted.items() if key in known})
    with open(target, "rb") as exported:
        answer.add(exported.read())


answer_with(export_blend)
