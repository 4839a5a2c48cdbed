"""Poses and files against Blender's. These need `bpy`, which `./dev test-converters` installs.

SHADECAST_ASSETS adds glTF files of your own, separated by colons. `pytest -s` prints the scores.
"""

import importlib.util
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from cli_support import BLUE, RED, encoded, from_front, info, is_near, pixels, quad, run, write_gltf
from moving_assets import write_arm

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("bpy"), reason="needs bpy")

OWN = [Path(x).resolve() for x in os.environ.get("SHADECAST_ASSETS", "").split(":") if x]
EACH_ASSET = pytest.mark.parametrize("own", [None, *OWN], ids=lambda x: x.name if x else "built-in")
SIZE = 192

SILHOUETTES = """
scene = bpy.context.scene
scene.render.engine, scene.render.film_transparent = "CYCLES", True
scene.cycles.samples, scene.cycles.filter_width, scene.cycles.use_denoising = 1, 0.01, False
scene.render.resolution_x = scene.render.resolution_y = size
scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
scene.collection.objects.link(scene.camera)
scene.camera.matrix_world = mathutils.Matrix(pose)
scene.camera.data.angle, scene.camera.data.clip_end = angle, 1e6
for number, seconds in enumerate(times):
    whole, part = divmod(first_frame + seconds * scene.render.fps, 1)
    scene.frame_set(int(whole), subframe=part)
    scene.render.filepath = f"{os.getcwd()}/blender{number}.png"
    bpy.ops.render.render(write_still=True)
"""


@pytest.fixture(autouse=True)
def with_this_python(monkeypatch):
    monkeypatch.setenv("SHADECAST_PYTHON", sys.executable)
    monkeypatch.setenv("PATH", "none")  # An installed Blender may be too old for these files.


def in_blender(asset, source, **values):
    """Imports the asset, and runs the source with these variables."""
    if Path(asset).suffix == ".fbx":
        load = f"bpy.ops.import_scene.fbx(filepath={str(asset)!r})"
    else:
        load = f"bpy.ops.import_scene.gltf(filepath={str(asset)!r}, bone_heuristic='TEMPERANCE')"
    lines = ["import bpy, mathutils, os", "bpy.ops.wm.read_factory_settings(use_empty=True)"]
    lines += [f"{name} = {value!r}" for name, value in values.items()]
    script = "\n".join([*lines, load, source, "os._exit(0)"])
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@EACH_ASSET
@pytest.mark.parametrize("as_fbx", [False, True], ids=["gltf", "fbx"])
def test_five_times_cover_blenders_pixels(own, as_fbx):
    asset = own or write_arm()
    if not (clips := info(asset).get("clips")):
        pytest.skip("it has no clip")
    if as_fbx:
        export = """scene = bpy.context.scene
scene.frame_start, scene.frame_end = 0, round(24 * end)
bpy.ops.export_scene.fbx(filepath="a.fbx", apply_scale_options="FBX_SCALE_ALL",
    bake_anim_use_all_actions=False, bake_anim_use_nla_strips=False, bake_anim_simplify_factor=0)"""
        in_blender(asset, export, end=clips[0]["end"])
        asset = "a.fbx"
    words = ("batch", asset, "-o", "out", "--frames", 5, "--size", SIZE, "--samples", 1)
    run(*words, "--views", "hammersley:3", "--keep-units", "--world-up", "z")
    [folder] = Path("out").iterdir()
    times = [frame["time"] for frame in json.loads((folder / "asset.json").read_text())["frames"]]
    lens = json.loads((folder / "frame_000/transforms.json").read_text())
    camera = {"pose": lens["frames"][1]["transform_matrix"], "angle": float(np.radians(40))}
    in_blender(asset, SILHOUETTES, times=times, size=SIZE, first_frame=int(as_fbx), **camera)
    ours = [pixels(folder / f"frame_{i:03}/001.png")[..., 3] > 127 for i in range(5)]
    theirs = [pixels(f"blender{i}.png")[..., 3] > 127 for i in range(5)]
    scores = [(a & b).sum() / (a | b).sum() for a, b in zip(ours, theirs, strict=True)]
    print("IoU", np.round(scores, 4), "pixels", ours[0].sum())
    assert min(scores) >= 0.97 and not np.array_equal(ours[0], ours[2])


@EACH_ASSET
def test_exports_match_the_gltf_picture(own):
    texels = np.random.default_rng(1).integers(0, 256, (4, 4, 3))
    inputs = {"baseColorTexture": {"index": 0}, "metallicFactor": 0.3, "roughnessFactor": 0.4}
    asset = own or write_gltf([quad()], [{"pbrMetallicRoughness": inputs}], [encoded(texels)])
    export = """bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("a.blend"), compress=True)
bpy.ops.wm.usd_export(filepath=os.path.abspath("a.usdz"))"""
    in_blender(asset, export)
    run("render", asset, "-o", "gltf.png", "--size", SIZE, "--time", 1 / 24)  # Blender's frame 1.
    expected = pixels("gltf.png").astype(float)
    # UsdPreviewSurface has neither, so Blender's export leaves them out.
    fits_usd = not re.search(rb"KHR_materials_(sheen|transmission)", Path(asset).read_bytes())
    for name in ["a.blend", "a.usdz"] if fits_usd else ["a.blend"]:
        run("render", name, "-o", "export.png", "--size", SIZE)
        error = (pixels("export.png") - expected)[expected[..., 3] > 0]
        decibels = 10 * np.log10(255**2 / max(np.mean(error**2), 1e-6))
        print(name, f"{decibels:.1f} dB")
        assert decibels > 35


def test_a_blend_file_plays_and_runs_no_script():
    save = """text = bpy.data.texts.new("start.py")
text.write(f"open({os.path.abspath('ran')!r}, 'w')")
text.use_module = True
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("a.blend"))"""
    in_blender(write_arm(), save)
    found, expected = (info(x, "--time", 0.5)["bounds"] for x in ("a.blend", "arm.gltf"))
    assert np.allclose(list(found.values()), list(expected.values()), atol=1e-4)
    assert not Path("ran").exists()


TWO_SQUARES = """left = bpy.context.scene.objects[0]
left.scale, left.location.x = (0.5, 0.5, 0.5), -0.5
material = bpy.data.materials.new("m")
material.use_nodes = True
left.data.materials.clear()
left.data.materials.append(material)
right = left.copy()
right.location.x = 0.5
bpy.context.collection.objects.link(right)
left.color, right.color = (1, 0, 0, 1), (0, 0, 1, 1)
nodes, link = material.node_tree.nodes, material.node_tree.links.new
color = nodes["Principled BSDF"].inputs["Base Color"]

def mix(share, *shaders):
    node = nodes.new("ShaderNodeMixShader")
    node.inputs[0].default_value = share
    for socket, (kind, tint) in zip(node.inputs[1:], shaders):
        shader = nodes.new("ShaderNodeBsdf" + kind)
        shader.inputs["Color"].default_value = *tint, 1
        link(shader.outputs[0], socket)
    link(node.outputs[0], nodes["Material Output"].inputs[0])

%s
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("a.blend"))"""
OVERRIDE = """other = bpy.context.view_layer.material_override = material.copy()
other.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = 0, 0, 1, 1"""


@pytest.mark.parametrize(
    ("source", "left", "right", "alpha"),
    [
        ('link(nodes.new("ShaderNodeObjectInfo").outputs["Color"], color)', RED, BLUE, 255),
        (OVERRIDE, BLUE, BLUE, 255),
        ('mix(0.3, ("Transparent", (1, 1, 1)), ("Anisotropic", (1, 0, 0)))', RED, RED, 77),
        ('mix(0.4, ("Diffuse", (0, 0, 0)), ("Anisotropic", (1, 0, 0)))', *[(170, 0, 0)] * 2, 255),
        ('mix(0.9, ("Diffuse", (1, 0, 0)))', *[(89, 0, 0)] * 2, 255),
    ],
    ids=["object-colours", "override", "pane", "tinted-gloss", "empty-input"],
)
def test_a_blend_material_keeps_its_colour_and_its_opacity(source, left, right, alpha):
    in_blender(write_gltf([quad()]), TWO_SQUARES % source)
    seen = from_front("a.blend", "--model", "unlit", "--strict")
    assert is_near(seen[4, [2, 6]], [[*left, alpha], [*right, alpha]])
