"""Small animated files, whose pose at any time is known."""

import json
from pathlib import Path

import numpy as np
from cli_support import ROOT, add_accessor, quad, write, write_gltf

FBX_SECOND = 46186158000


def turn(degrees):
    """The quaternion of a turn about +Z."""
    return [0, 0, np.sin(np.radians(degrees) / 2), np.cos(np.radians(degrees) / 2)]


def edited(path, change):
    file = json.loads(Path(path).read_text())
    change(file)
    return write(path, json.dumps(file))


def add_clip(path, name, *channels):
    """A channel is a node, a property, times, rows of values, and perhaps an interpolation."""

    def change(file):
        clip = {"name": name, "channels": [], "samplers": []}
        for node, moved, times, values, *kind in channels:
            target = {"node": node, "path": moved}
            clip["channels"].append({"sampler": len(clip["samplers"]), "target": target})
            keys = add_accessor(file, np.reshape(times, (-1, 1)))
            file["accessors"][keys] |= {"min": [min(times)], "max": [max(times)]}
            sampler = {"input": keys, "output": add_accessor(file, values)}
            clip["samplers"].append(sampler | {"interpolation": kind[0] if kind else "LINEAR"})
        file.setdefault("animations", []).append(clip)

    return edited(path, change)


def write_slider(path="slider.gltf"):
    """A unit square. In two seconds "slide" takes it to x = 1, and "rise" to y = 1."""
    write_gltf([quad(0.5)], path=path)
    add_clip(path, "slide", (0, "translation", [0, 2], [[0, 0, 0], [1, 0, 0]]))
    return add_clip(path, "rise", (0, "translation", [0, 2], [[0, 0, 0], [0, 1, 0]]))


def write_arm(steps=8, path="arm.gltf"):
    """A rippled strip from x = 0 to 2, with a joint at x = 1, and a colour for each vertex.

    In its one second the joint turns by 90 degrees, and a morph target doubles its width.
    """
    x, y = np.meshgrid(np.linspace(0, 2, steps + 1), np.linspace(-0.2, 0.2, steps + 1))
    points = np.stack([x, y, 0.1 * np.sin(3 * x)], axis=-1)
    a, b, c, d = points[:-1, :-1], points[:-1, 1:], points[1:, 1:], points[1:, :-1]
    points = np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3)
    share = np.clip(2 * points[:, :1] - 1.5, 0, 1)
    mesh = {
        "POSITION": points,
        "COLOR_0": points * [0.5, 2.5, 0] + [0, 0.5, 0.5],
        "JOINTS_0": np.tile([0, 1, 0, 0], (len(points), 1)),
        "WEIGHTS_0": np.hstack([1 - share, share, 0 * share, 0 * share]),
    }
    nodes = [{"mesh": 0, "skin": 0}, {"children": [2]}, {"translation": [1, 0, 0]}]

    def rig(file):
        binds = np.tile(np.eye(4).ravel(), (2, 1))
        binds[1, 12] = -1
        file["skins"] = [{"joints": [1, 2], "inverseBindMatrices": add_accessor(file, binds)}]
        wider = add_accessor(file, points * [0, 1, 0])
        file["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": wider}]
        file["scenes"] = [{"nodes": [0, 1]}]

    edited(write_gltf([mesh], nodes=nodes, path=path), rig)
    bend = (2, "rotation", [0, 1], [turn(0), turn(90)])
    return add_clip(path, "bend", bend, (0, "weights", [0, 1], [[0], [1]]))


def write_fbx_limb(path="limb.fbx"):
    """A skinned limb along +Y with a rigid crossbar at its end, 1 long and 0.6 wide in all.

    It is saved turned by -90 degrees about Z. In one second "swing" turns it from 0 to 90.
    """
    objects = f"""
    AnimationStack: 2001, "AnimStack::swing", "" {{
        Properties70:  {{
            P: "LocalStop", "KTime", "Time", "",{FBX_SECOND}
        }}
    }}
    AnimationLayer: 2002, "AnimLayer::base", "" {{
    }}
    AnimationCurveNode: 2003, "AnimCurveNode::R", "" {{
    }}
    AnimationCurve: 2004, "AnimCurve::", "" {{
        KeyTime: *2 {{
            a: 0,{FBX_SECOND}
        }}
        KeyValueFloat: *2 {{
            a: 0,90
        }}
    }}
}}
Connections:  {{
    C: "OO",2002,2001
    C: "OO",2003,2002
    C: "OP",2003,1003, "Lcl Rotation"
    C: "OP",2004,2003, "d|Z"
"""
    still = (ROOT / "tests/import/wild/fbx-posed-skin/model.fbx").read_text()
    return write(path, still.replace("}\nConnections:  {\n", objects))
