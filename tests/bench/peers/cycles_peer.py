"""Draws some views of a `--preset trellis` folder with Blender's Cycles, as TRELLIS sets it up.

Usage: cycles_peer.py ASSET FOLDER COUNT. It needs `pip install "bpy==4.2.*"`. Each picture goes
beside ours, and a line of JSON gives its CPU seconds and the PSNR over the pixels that both cover.
"""

import json
import math
import os
import sys
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix


def set_up(asset: Path, cameras: Any) -> None:
    scene = bpy.context.scene
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    lamp = bpy.data.objects["Light"]
    lamp.location, lamp.data.energy, lamp.data.shadow_soft_size = (4, 1, 6), 1000, 0.25
    # A radiance of 4, which TRELLIS's 10,000 W gives before Blender 4.0.
    bpy.ops.object.light_add(type="AREA", location=(0, 0, 10))
    bpy.context.object.data.size, bpy.context.object.data.energy = 25, 4 * math.pi * 25**2

    own = set(scene.objects)
    bpy.ops.import_scene.gltf(filepath=str(asset), merge_vertices=True, bone_heuristic="TEMPERANCE")
    normalize = Matrix.Translation(cameras["offset"]) @ Matrix.Scale(cameras["scale"], 4)
    for thing in set(scene.objects) - own:
        thing.hide_render = thing.type == "LIGHT"
        if thing.parent is None:
            thing.matrix_world = normalize @ thing.matrix_world

    scene.view_settings.view_transform = "Filmic"
    render, cycles = scene.render, scene.cycles
    render.engine, render.resolution_x, render.resolution_y = "CYCLES", 512, 512
    render.film_transparent = render.use_persistent_data = cycles.use_denoising = True
    render.dither_intensity = 0
    cycles.samples, cycles.pixel_filter_type = 128, "BOX"
    cycles.diffuse_bounces = cycles.glossy_bounces = 1


def psnr(first: Path, second: Path) -> float:
    a, b = (np.array(bpy.data.images.load(str(p)).pixels).reshape(-1, 4) for p in (first, second))
    covered = np.minimum(a[:, 3], b[:, 3]) > 0.995
    return float(-10 * np.log10(np.mean((a - b)[covered, :3] ** 2)))


def main() -> None:
    asset, folder, count = Path(sys.argv[1]), Path(sys.argv[2]).resolve(), int(sys.argv[3])
    cameras = json.loads((folder / "transforms.json").read_text())
    set_up(asset.resolve(), cameras)
    scene, frames = bpy.context.scene, cameras["frames"]
    for i in range(count):
        frame = frames[(2 * i + 1) * len(frames) // (2 * count)]
        ours = folder / frame["file_path"]
        theirs = ours.with_stem(f"{ours.stem}-cycles")
        scene.camera.matrix_world = Matrix(frame["transform_matrix"])
        scene.camera.data.angle = frame["camera_angle_x"]
        scene.render.filepath = str(theirs)
        start = time.process_time()
        bpy.ops.render.render(write_still=True)
        seconds = time.process_time() - start
        print(json.dumps({"view": ours.stem, "seconds": seconds, "psnr": psnr(ours, theirs)}))
    sys.stdout.flush()
    os._exit(0)  # An ordinary exit hangs in bpy.


if __name__ == "__main__":
    main()
