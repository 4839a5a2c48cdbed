"""Poses from clips, frames and their flow."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from cli_support import BUILD, SQUARE, info, pixels, quad, run, run_on, write, write_gltf
from moving_assets import add_clip, edited, turn, write_arm, write_fbx_limb, write_slider

FRONT = ("--set", 'camera={"position": [0, 0, 5], "look_at": [0, 0, 0], "ortho_height": 4}')


def bounds(asset, *options):
    found = info(asset, *options)["bounds"]
    return np.array([found["min"], found["max"]])


def middle(asset, *options):
    return bounds(asset, *options).mean(axis=0)


def refusal(*words, status=1):
    return run(*words, status=status).stderr


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ((), [0, 0]),
        (("--time", 1), [0.5, 0]),
        (("--time", -3), [0, 0]),
        (("--time", 9), [1, 0]),
        (("--animation", "rise", "--time", 1.5), [0, 0.75]),
        (("--animation", 1, "--time", 0.5), [0, 0.25]),
    ],
)
def test_a_clip_and_a_time(options, expected):
    assert np.allclose(middle(write_slider(), *options)[:2], expected)


@pytest.mark.parametrize(
    ("kind", "values", "expected"),
    [
        ("STEP", [2, 6], 2),
        ("LINEAR", [2, 6], 3),
        # Hermite's weights at 1/4 are 27/32 and 5/32 for the values, and 9/64 and -3/64 for the
        # tangents between them, which the 2 seconds scale. The outer tangents have no part.
        ("CUBICSPLINE", [99, 2, 8, 4, 6, 99], 2 * 27 / 32 + 6 * 5 / 32 + 2 * (72 - 12) / 64),
    ],
)
def test_interpolations(kind, values, expected):
    keys = (0, "translation", [1, 3], np.outer(values, [1, 0, 0]), kind)
    assert np.isclose(middle(add_clip(write_gltf([quad()]), "", keys), "--time", 1.5)[0], expected)


@pytest.mark.parametrize("sign", [1, -1])
def test_rotations_go_evenly_and_the_short_way(sign):
    asset = write_gltf([{"POSITION": quad(0.01)["POSITION"] + [1, 0, 0]}])
    add_clip(asset, "", (0, "rotation", [0, 1], [turn(0), np.multiply(sign, turn(120))]))
    assert np.allclose(middle(asset, "--time", 0.25), [np.sqrt(3) / 2, 0.5, 0], atol=1e-6)


def test_morph_targets_come_before_the_skin():
    # The far half stands on the joint at x = 1, and the width of 0.4 has doubled.
    assert np.allclose(bounds(write_arm(), "--time", 1)[:, :2], [[0, -0.4], [1.4, 1]], atol=1e-6)


def test_an_fbx_clip_moves_the_skin_and_its_children():
    limb = write_fbx_limb()
    assert info(limb)["clips"] == [{"name": "swing", "start": 0, "end": 1}]
    for options, expected in [
        ((), [[0, -0.3], [1, 0.3]]),
        (("--time", 0), [[-0.3, 0], [0.3, 1]]),
        (("--time", 0.5), np.sqrt(0.5) * np.array([[-1.3, -0.15], [0.15, 1.3]])),
        (("--animation", "swing", "--time", 1), [[-1, -0.3], [0, 0.3]]),
    ]:
        assert np.allclose(bounds(limb, *options)[:, :2], expected, atol=1e-5), options


def test_each_object_of_a_scene_has_its_own_pose():
    objects = [{"file": str(write_slider()), "animation": clip, "time": 2} for clip in (0, "rise")]
    scene = write("scene.json", json.dumps({"objects": objects}))
    assert np.allclose(bounds(scene)[:, :2], [[-0.5, -0.5], [1.5, 1.5]])


def test_mistakes_are_named_before_any_file_is_written():
    slider = write_slider()
    for clip in "walk", 2:
        assert 'clips are 0 "slide", 1 "rise"' in refusal("render", slider, "--animation", clip)
    assert "it has none" in refusal("render", write("q.obj", SQUARE), "--animation", "walk")
    for command in ("render", slider, "-o", "out/a.png"), ("batch", slider, "-o", "out"):
        assert "to 10000" in refusal(*command, "--frames", 10_001, status=2)
        assert "add --frames" in refusal(*command, "--passes", "flow", status=2)
        assert "--time" in refusal(*command, "--frames", 2, "--time", 1, status=2)
    assert "100000 views" in refusal("batch", slider, "-o", "out", "--frames", 10_000, status=2)
    assert not list(Path().rglob("*.png"))


@pytest.mark.parametrize(
    ("channel", "problem"),
    [
        ((0, "translation", [1, 0], [[0, 0, 0], [1, 0, 0]]), "out of order"),
        ((0, "translation", [0, 1], [[0, 0, 0]]), "do not fit"),
        ((0, "scale", [0, 1], [[1, 1, 1], [np.nan, 1, 1]]), "not finite"),
        ((7, "scale", [0], [[1, 1, 1]]), "nodes"),
        ((0, "scale", [0], [[1, 1, 1]], "SMOOTH"), "CUBICSPLINE"),
    ],
)
def test_a_damaged_clip_costs_only_itself(channel, problem):
    slider = add_clip(write_slider(), "bad", channel)
    assert problem in refusal("render", slider, "--animation", "bad")
    assert np.isclose(middle(slider, "--time", 2)[0], 1)


def test_a_still_asset_has_equal_frames_and_says_so():
    done = run("render", write("q.obj", SQUARE), "--frames", 2, "--size", 8, "--passes", "flow")
    assert "no animation" in done.stderr and not np.load("frame_000/q_flow.npy").any()
    assert np.array_equal(pixels("frame_000/q.png"), pixels("frame_001/q.png"))


def test_frames_share_one_normalisation(backend):
    # The frames span 2 units, so the square has half a unit, or 8 pixels, and moves by 4.
    words = ("batch", write_slider(), "-o", "out", "--size", 64, "--samples", 1, *FRONT)
    run_on(backend, *words, "--views", "camera", "--frames", 3, "--passes", "flow")
    folder = Path("out/slider.gltf")
    frames = json.loads((folder / "asset.json").read_text())["frames"]
    assert [frame["time"] for frame in frames] == [0, 1, 2]
    for number, frame in enumerate(frames):
        covered = np.zeros((64, 64), bool)
        covered[28:36, 24 + 4 * number : 32 + 4 * number] = True
        assert np.array_equal(pixels(folder / frame["folder"] / "000.png")[..., 3] > 0, covered)
        flow = np.load(folder / frame["folder"] / "000_flow.npy")
        assert np.allclose(flow, covered[..., None] * [4 * (number < 2), 0], atol=1e-4)


def test_a_shader_moves_the_posed_vertices_which_keep_their_flow(backend):
    """The shader puts a second square 1 above the first. A view's exposure changes neither."""
    passes = [
        f"""Pass {{ CGPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        float4 vert(float4 p : POSITION) : SV_POSITION {{
          p.y += {up}; return UnityObjectToClipPos(p); }}
        float4 frag() : SV_Target {{ return 1; }}
        ENDCG }}"""
        for up in (0, 1)
    ]
    write("twice.shader", f'Shader "Twice" {{ SubShader {{ {" ".join(passes)} }} }}')
    words = ("batch", write_slider(), "-o", "out", "--size", 64, "--samples", 1, *FRONT)
    words += ("--shader", "twice.shader", "--vary-view", "image.exposure=0:1")
    run_on(backend, *words, "--views", "camera", "--frames", 3, "--passes", "flow")
    covered = np.zeros((64, 64), bool)
    covered[20:36, 28:36] = True
    assert np.array_equal(pixels("out/slider.gltf/frame_001/000.png")[..., 3] > 0, covered)
    flow = np.load("out/slider.gltf/frame_001/000_flow.npy")
    assert np.allclose(flow, covered[..., None] * [4, 0], atol=1e-4)


def test_a_frame_equals_its_time_drawn_alone(backend):
    """Later frames are drawn through a refitted tree, which their shadows use."""
    words = ("render", write_arm(), "--size", 48, "--ambient-occlusion", "--shadows", *FRONT)
    words += ("--set", "ambient_occlusion.distance=1")
    run_on(backend, *words, "--frames", 5, "-o", "all.png")
    run_on(backend, *words, "--set", "frames=5", "--set", "frame=3", "-o", "one.png")
    assert np.array_equal(pixels("frame_003/all.png"), pixels("one.png"))
    assert not np.array_equal(pixels("frame_002/all.png"), pixels("one.png"))


def test_a_part_that_is_scaled_away_keeps_the_ids_of_the_others():
    asset = write_gltf([quad(0.4)], nodes=[{"mesh": 0, "translation": [x, 0, 0]} for x in (-1, 1)])
    add_clip(asset, "", (0, "scale", [0, 1], [[1, 1, 1], [0, 0, 0]]))
    run("render", asset, "--frames", 2, "--size", 16, "--passes", "id", *FRONT)
    assert [set(pixels(f"frame_00{i}/a_id.png").flat) for i in (0, 1)] == [{0, 1, 2}, {0, 2}]


def test_warping_by_the_flow_gives_the_next_frame(backend):
    words = ("batch", write_arm(), "-o", "out", "--size", 192, "--samples", 1, "--frames", 4)
    run_on(backend, *words, "--views", "ring:1", "--elevation", 30, "--passes", "albedo,flow")
    now, later = (pixels(f"out/arm.gltf/frame_00{i}/000_albedo.png").astype(int) for i in (1, 2))
    flow = np.load("out/arm.gltf/frame_001/000_flow.npy")
    rows, columns = np.nonzero(now[..., 3])
    right, down = np.rint(flow[rows, columns]).astype(int).T

    def kept(there):
        return np.mean(np.abs(there - now[rows, columns]).max(axis=1) <= 12)

    # Rounding to a pixel loses some of the outline.
    assert kept(later[rows + down, columns + right]) > 0.9 and kept(later[rows, columns]) < 0.6


@pytest.mark.parametrize("pack", ["none", "tar"])
def test_frames_resume_and_are_reported(pack):
    words = ("batch", write_slider(), "-o", "out", "--size", 16, "--views", "ring:1", "--json")
    words += ("--pack", pack, "--passes", "flow,position,material")

    def counts(*more):
        summary = json.loads(run(*words, *more).stdout)
        return summary["views"], summary["skipped"]

    assert [counts("--frames", 3), counts("--frames", 3)] == [(3, 0), (0, 1)]
    assert counts("--frames", 3, "--animation", "rise") == (3, 0)
    assert counts("--frames", 2) == (2, 0) and not list(Path("out").rglob("frame_002"))
    if pack == "none":
        Path("out/slider.gltf/frame_001/000_flow.npy").unlink()
        assert counts("--frames", 2) == (2, 0)
    assert json.loads(run("report", "out", "--json").stdout)["finished"] == 1
    assert "data:image" in Path("out/index.html").read_text()


def test_a_preset_poses_a_file_as_blender_opens_it():
    slider = edited(write_slider(), lambda file: file["nodes"][0].update(translation=[5, 0, 0]))
    words = ("batch", slider, "-o", "out", "--preset", "trellis", "--views", "ring:1", "--size", 8)
    # Its frame 1 is at 1/24 s.
    for options, x in ((), 1 / 48), (("--set", "objects.0.animation=false"), 5):
        run(*words, *options)
        offset = json.loads(Path("out/slider/transforms.json").read_text())["offset"]
        assert np.allclose(offset, [-x, 0, 0])


def test_memory_does_not_grow_with_the_frames():
    arm = write_arm(steps=64)

    def peak(frames):
        words = [BUILD / "shadecast", "batch", arm, "-o", str(frames), "--frames", str(frames)]
        words += ["--size=16", "--views=ring:1", "--passes=flow", "--backend=cpu", "--quiet"]
        with subprocess.Popen(words) as child:
            _, status, usage = os.wait4(child.pid, 0)
        assert status == 0
        return usage.ru_maxrss

    # A frame's vertices take 3 MB, so keeping them would add 100.
    assert peak(40) - peak(4) < 20_000
