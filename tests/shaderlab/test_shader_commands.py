"""Shaders in each command, and the cache."""

import json
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from shader_runner import BUILD, ROOT, SQUARE, Runner, assert_same, cuda_programs, flat_scene, unlit

TINTED = unlit(
    "return tex2D(_MainTex, i.uv) * _Color * _Gain;",
    "sampler2D _MainTex; float4 _Color; float _Gain;",
    '_MainTex ("", 2D) = "white" {} _Color ("", Color) = (1, 0, 0, 1) _Gain ("", Float) = 1',
    "Cull Off",
)


def middle(picture: np.ndarray) -> list[int]:
    return picture[len(picture) // 2, picture.shape[1] // 2, :3].tolist()


def test_the_shader_option_keeps_an_assets_colour_and_texture(runner: Runner) -> None:
    runner.write("test.shader", TINTED)
    runner.write("skin.png", np.full((1, 1, 3), [200, 100, 50]))
    runner.write("skin.mtl", "newmtl skin\nKd 0 1 1\nmap_Kd skin.png\n")
    runner.write("skin.obj", "mtllib skin.mtl\nusemtl skin\n" + SQUARE)
    for arguments, expected in [
        (["square.obj"], [255, 0, 0]),
        (["skin.obj"], [0, 100, 50]),
        (["skin.obj", "--set", "properties._Color=[1,0,1]"], [200, 0, 50]),
    ]:
        runner.run("render", *arguments, "--shader", "test.shader", "--size", 16, "-o", "out.png")
        assert middle(runner.read("out.png")) == expected


def test_the_model_option_replaces_a_shader_and_keeps_its_colour(runner: Runner) -> None:
    runner.write("test.shader", TINTED)
    scene = flat_scene({"_Color": "#336699", "_Gain": 0})
    assert middle(runner.render_on_cpu(scene, "--model", "unlit")) == [0x33, 0x66, 0x99]


def test_new_values_need_no_compiler_and_damage_is_mended(runner: Runner) -> None:
    runner.write("test.shader", TINTED)
    runner.environment["SHADECAST_CACHE"] = str(runner.folder / "cache")
    runner.write("scene.json", json.dumps(flat_scene()))
    with ThreadPoolExecutor(3) as pool:
        command = ["render", "scene.json", "--backend", "cpu", "-o"]
        list(pool.map(lambda i: runner.run(*command, f"{i}.png"), range(3)))
    assert [middle(runner.read(f"{i}.png")) for i in range(3)] == [[255, 0, 0]] * 3

    path, runner.environment["PATH"] = runner.environment["PATH"], ""
    assert middle(runner.render_on_cpu(flat_scene({"_Gain": 0.2}))) == [51, 0, 0]
    runner.environment["PATH"] = path
    entries = list((runner.folder / "cache/shaders").iterdir())
    assert len(entries) == 2
    for entry in entries:
        entry.write_bytes(entry.read_bytes()[:-100])
    assert middle(runner.render_on_cpu(flat_scene())) == [255, 0, 0]
    runner.environment["SHADECAST_CACHE"] = str(runner.folder / "square.obj")
    assert middle(runner.render_on_cpu(flat_scene())) == [255, 0, 0]


def test_batch_draws_again_when_an_include_changes(runner: Runner) -> None:
    runner.write("test.shader", unlit("return SHADE;", '#include "shade.cginc"', state="Cull Off"))
    for name in "abcd":
        runner.write(f"assets/{name}.obj", SQUARE)
    for shade, expected in [("1", 255), ("0.0", 0)]:
        runner.write("shade.cginc", f"#define SHADE {shade}")
        options = ["--shader", "test.shader", "--views", "ring:1", "--size", 16]
        runner.run("batch", "assets", "-o", "out", *options)
        for name in "abcd":
            picture = runner.read(f"out/{name}.obj/000.png")
            assert_same(picture[picture[..., 3] == 255], [expected] * 3 + [255])
            assert picture[..., 3].max() == 255


def test_a_shader_alone_is_shown_on_a_ball_with_uvs(runner: Runner) -> None:
    runner.write("uv.shader", unlit("return float4(i.uv, 0, 1);"))
    front = ["--set", "camera.azimuth=0", "--set", "camera.elevation=0", "--size", 33]
    for arguments in [["uv.shader"], ["--shader", "uv.shader"]]:
        runner.run("render", *arguments, *front, "--set", "image.color_space=gamma", "--strict")
        picture = runner.read("uv.png")
        assert_same(picture[16, 16], [127.5, 127.5, 0, 255])
        assert picture[16, 24, 0] > 135 and picture[8, 16, 1] > 150 and picture[0, 0, 3] == 0
        (runner.folder / "uv.png").unlink()
    runner.run("render", "uv.shader", "--model", "pbr", status=2)
    runner.run("render", status=2)


def test_only_a_texture_that_needs_uvs_warns_of_a_mesh_without_them(runner: Runner) -> None:
    runner.write("skin.png", np.full((1, 1, 3), 9))
    runner.write("bare.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    skin = ["--set", "properties._MainTex=skin.png"]
    for source, options, warns in [
        (TINTED, skin, True),
        (TINTED, [], False),
        (TINTED.replace("i.uv)", "i.world.xy)"), skin, False),
    ]:
        runner.write("test.shader", source)
        runner.run("render", "bare.obj", "--shader", "test.shader", "--size", 8, *options)
        assert ("missing texture coordinates" in runner.messages) == warns


def test_watch_draws_again_and_an_error_leaves_the_picture(runner: Runner) -> None:
    runner.write("test.shader", unlit("return SHADE;", '#include "shade.cginc"'))
    runner.write("scene.json", json.dumps(flat_scene()))
    command = [BUILD / "shadecast", "render", "scene.json", "--watch", "--backend", "cpu"]
    steps = [
        ("shade.cginc", "#define SHADE 0.2", "Wrote", (8, 51)),
        ("shade.cginc", "#define SHADE 0.40", "Wrote", (8, 102)),
        ("shade.cginc", "#define SHADE typo", "'typo' is not declared", (8, 102)),
        ("test.shader", unlit("return 1;"), "Wrote", (8, 255)),
        ("scene.json", json.dumps(flat_scene(width=16, height=16)), "Wrote", (16, 255)),
    ]
    with subprocess.Popen(
        command, cwd=runner.folder, env=runner.environment, stderr=subprocess.PIPE, text=True
    ) as process:
        guard = threading.Timer(
            120, process.kill
        )  # So that a missing line fails, and does not hang.
        guard.start()
        try:
            assert any("no such file" in line for line in process.stderr)
            for name, text, message, expected in steps:
                runner.write(name, text)
                assert any(message in line for line in process.stderr)
                picture = runner.read("scene.png")
                assert (len(picture), picture[4, 4, 0]) == expected
        finally:
            guard.cancel()
            process.kill()


def test_a_sweep_compiles_once(runner: Runner) -> None:
    runner.write("test.shader", TINTED)
    runner.environment["SHADECAST_CACHE"] = str(runner.folder / "cache")
    options = ["--shader", "test.shader", "--views", "ring:1", "--size", 16, "--backend", "cpu"]
    runner.run("batch", "square.obj", "-o", "out", "--sweep", "properties._Gain=0,1", *options)
    reds = [runner.read(f"out/square.obj/sweep_00{i}/000.png")[..., 0].max() for i in range(2)]
    assert reds == [0, 255]
    assert len(list((runner.folder / "cache/shaders").iterdir())) == 2  # C, and machine code.


def test_the_example_scene_agrees_on_both_back_ends(runner: Runner) -> None:
    if not cuda_programs():
        pytest.skip("this build has no CUDA back end")
    for executable in cuda_programs():
        scene = ROOT / "scenes/shaders.json"
        runner.run("compare", scene, "--size", "160x64", "--strict", executable=executable)
