"""render, compare, info, doctor and bench, as a user runs them."""

import json
import os
import re
import resource
from pathlib import Path

import numpy as np
import pytest
from cli_support import ROOT, pixels, run
from PIL import Image

KNOT = ROOT / "scenes/assets/knot.obj"


def simulate(*words, **options):
    return run(*words, program="shadecast-sim", **options)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=["cpu", "cuda"])
def render(request):
    program = "shadecast" if request.param == "cpu" else "shadecast-sim"
    return lambda *words: run("render", *words, "--backend", request.param, program=program)


@pytest.mark.parametrize("scene", sorted(ROOT.glob("scenes/*.json")), ids=lambda path: path.stem)
def test_the_back_ends_agree_on_every_example(scene):
    result = json.loads(simulate("compare", scene, "--size", "280x136", "--json").stdout)
    assert result["covered_pixels"] > 2000
    assert result["differing_share"] <= 0.001


def test_passes_are_written_beside_the_picture(render):
    words = [KNOT, "--size", "48x32", "--samples", 1, "--passes", "depth,normal,albedo,id"]
    render(*words, "-o", "new folder/nœud.v2.PNG")
    os.chdir("new folder")
    covered = pixels("nœud.v2.PNG")[..., 3] > 0
    depth = np.load("nœud.v2_depth.npy")
    assert depth.dtype == np.float32 and covered.shape == (32, 48) and covered.sum() > 100
    assert np.array_equal(depth > 0, covered)
    assert np.array_equal(pixels("nœud.v2_id.png"), covered)
    assert np.array_equal(pixels("nœud.v2_normal.png")[..., 3] > 0, covered)
    assert (pixels("nœud.v2_albedo.png")[covered] == 255).all()

    render(*words, "--depth-format", "png16")
    unit = float(Image.open("knot_depth.png").text["depth_unit_scale_factor"])
    assert np.abs(pixels("knot_depth.png") * unit - depth).max() <= 0.51 * unit < 1e-4
    render(*words, "--depth-format", "exr")
    assert Path("knot_depth.exr").read_bytes().startswith(b"\x76\x2f\x31\x01")


def test_ids_past_16_bits_become_an_array(render):
    objects = [{"sphere": {"radius": 0.01}}] * 65535 + [{"sphere": {}}]
    Path("many.json").write_text(json.dumps({"objects": objects}))
    render("many.json", "--size", 3, "--samples", 1, "--passes", "id")
    ids = np.load("many_id.npy")
    assert ids.dtype == np.int32 and ids[1, 1] == 65536


def test_every_encoder_writes_the_same_picture(render):
    for name, options in (("fast.png", []), ("small.png", ["--png", "small"]), ("a.jpg", [])):
        render(KNOT, "--size", 96, "-o", name, *options)
    assert np.array_equal(pixels("fast.png"), pixels("small.png"))
    picture = Image.open("fast.png")
    on_white = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
    assert np.abs(np.asarray(on_white)[..., :3].astype(int) - pixels("a.jpg")).mean() < 2


def test_compare_reports_and_draws_a_difference():
    a = np.full((10, 20, 4), 255, np.uint8)
    a[5:] = 0
    b = a.copy()
    b[0, 0, 0], b[0, 1, 1], b[9, 9, 0] = 245, 254, 99  # The last lies under no alpha.
    Image.fromarray(a).save("a.png")
    Image.fromarray(b).save("b.png")
    done = run("compare", "a.png", "b.png", "--diff", "diff.png", "--json", status=1)
    result = json.loads(done.stdout)
    assert (result["largest_error"], result["differing_share"]) == (10, 0.01)
    assert result["psnr"] == pytest.approx(10 * np.log10(255**2 / (101 / 400)), abs=0.001)
    red, _, blue, _ = np.moveaxis(pixels("diff.png").astype(int), -1, 0)
    assert np.argwhere(red > blue).tolist() == [[0, 0]]
    assert "agree" in run("compare", "a.png", "b.png", "--tolerance", 10).stdout
    Image.fromarray(a[1:]).save("b.png")
    assert "20 x 9" in run("compare", "a.png", "b.png", status=1).stderr


@pytest.mark.parametrize(
    ("words", "phrase"),
    [
        ([], "render"),
        (["render"], "input"),
        (["render", KNOT, "--size", "0"], "640x480"),
        (["render", KNOT, "--samples", "1.5"], "whole number from 1"),
        (["render", KNOT, "--model", "phong", "--shader", "a.shader"], "excludes"),
        (["render", KNOT, "--environment", ""], "name a file"),
        (["render", KNOT, "--model", "fong"], "phong"),
        (["render", KNOT, "--passes", "color,dept"], "depth"),
        (["render", KNOT, "--set", "gloss"], "KEY=VALUE"),
        (["render", KNOT, "--limit", "faces=1"], "triangles"),
        (["render", KNOT, "-o", "a.gif"], ".png"),
    ],
)
def test_a_wrong_command_line_is_status_2(words, phrase):
    assert phrase in run(*words, status=2).stderr
    assert os.listdir() == []


def test_a_failure_leaves_the_old_output():
    Path("knot.png").write_text("old")

    def small_quota():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    assert "knot.png: cannot write" in run("render", KNOT, status=1, preexec_fn=small_quota).stderr
    for variable, value, phrase in [
        ("SHADECAST_SIM_MEMORY", "1000", "out of memory"),
        ("SHADECAST_SIM_FAULT", "1", "GPU failure"),
        ("SHADECAST_SIM_GPUS", "0", "--backend cpu"),
    ]:
        done = simulate("render", KNOT, "--backend", "cuda", status=1, variables={variable: value})
        assert phrase in done.stderr
    assert os.listdir() == ["knot.png"] and Path("knot.png").read_text() == "old"


def test_a_texture_is_never_replaced_by_the_picture():
    Image.new("RGB", (2, 2), "red").save("chair.png")
    Path("chair.mtl").write_text("newmtl m\nmap_Kd chair.png\n")
    Path("chair.obj").write_text(
        "mtllib chair.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1"
    )
    assert "-o" in run("render", "chair.obj", status=1).stderr
    run("render", KNOT, "--set", "materials.m.texture=chair.png", "-o", "./chair.png", status=1)
    assert pixels("chair.png").shape == (2, 2, 3)


def test_a_texture_on_a_mesh_without_coordinates_is_reported():
    Path("bare.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    Image.new("RGB", (2, 2)).save("skin.png")
    for shape, warns in [({"file": "bare.obj"}, True), ({"sphere": {"radius": 1}}, False)]:
        scene = {
            "materials": {"m": {"texture": "skin.png"}},
            "objects": [shape | {"material": "m"}],
        }
        Path("scene.json").write_text(json.dumps(scene))
        messages = run("render", "scene.json", "--size", 8).stderr
        assert ("missing texture coordinates: material m" in messages) == warns


def test_auto_says_which_back_end_it_took():
    assert "on cuda" in simulate("render", KNOT, "--size", 8).stderr
    no_gpu = {"SHADECAST_SIM_GPUS": "0"}
    assert "on cpu" in simulate("render", KNOT, "--size", 8, variables=no_gpu).stderr


def test_info_keeps_names_as_text():
    Path('a "b".obj').write_text("v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3\n")
    info = json.loads(run("info", 'a "b".obj', "--json").stdout)
    assert (info["file"], info["triangles"], info["spheres"]) == ('a "b".obj', 1, 0)
    assert info["bounds"] == {"min": [0, 0, 0], "max": [2, 3, 0]}
    assert info["repairs"] == []


def test_bench_names_the_hardware_and_each_stage():
    words = ["bench", KNOT, "--size", 32, "--views", 3, "--runs", 2, "--subdivide", 1, "--json"]
    report = json.loads(simulate(*words).stdout)
    [result] = report["results"]
    assert "simulated" in report["hardware"]
    assert result["triangles"] == 4 * 3840
    assert set(result["milliseconds"]) >= {"upload", "build", "draw", "copy_back", "encode"}
    assert result["rays_per_second"] == pytest.approx(32 * 32 * result["views_per_second"])


def test_bench_reads_an_asset_as_render_does():
    def bench(*words):
        small = ["--backend", "cpu", "--size", 32, "--views", 3, "--runs", 1, "--json"]
        done = run("bench", *words, *small)
        return json.loads(done.stdout)["results"][0]["png_bytes"], done.stderr

    turned = bench(KNOT, "--set", "objects.0.up=z")
    assert bench(KNOT, "--up", "z") == turned != bench(KNOT)
    Path("bare.obj").write_text("mtllib gone.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    assert "gone.mtl" in bench("bare.obj")[1]


def bench_result(*words):
    small = ["--backend", "cpu", "--size", 32, "--runs", 1, "--json"]
    return json.loads(run("bench", *words, *small).stdout)["results"][0]


@pytest.mark.parametrize("integrator", ["direct", "baked", "path"])
def test_bench_starts_with_a_scenes_own_view(integrator):
    Path("flat.obj").write_text("v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3\n")
    objects = [{"file": "flat.obj"}, {"sphere": {"center": [0, 0, 1], "radius": 0.5}}]
    Path("a.json").write_text(json.dumps({"objects": objects, "bake": {"resolution": 8}}))
    words = ["a.json", "--integrator", integrator]
    run("render", *words, "--backend", "cpu", "--size", 32)
    result = bench_result(*words, "--views", 1)
    assert (result["triangles"], result["spheres"]) == (1, 1)
    assert result["png_bytes"] == Path("a.png").stat().st_size
    assert ("bake" in result["milliseconds"]) == (integrator == "baked")
    turned = bench_result(*words, "--views", 3, "--subdivide", 2)
    assert (turned["triangles"], turned["spheres"], turned["views"]) == (16, 1, 3)


def test_bench_leaves_a_look_its_own_light_and_samples():
    result = bench_result(KNOT, "--views", 1, "--look", "trellis", "--set", "bake.resolution=8")
    assert result["samples"] == 16 and result["milliseconds"]["bake"]["median"] > 0


def test_the_up_axis_outlasts_a_new_list_of_objects():
    words = [KNOT, "--size", 24, "--up", "z"]
    run("render", *words, "-o", "plain.png")
    run("render", *words, "-o", "replaced.png", "--set", "objects=[{}]")
    assert np.array_equal(pixels("plain.png"), pixels("replaced.png"))


def test_set_wins_over_an_option_wherever_it_is_typed():
    run("render", KNOT, "--set", "image.width=5", "--size", 8)
    assert pixels("knot.png").shape == (8, 5, 4)


@pytest.mark.parametrize("command", [["render"], ["bench"], ["batch", "-o", "out"]])
def test_every_command_explains_a_misplaced_input(command):
    Path("a.shader").write_text('Shader "a" {}')
    if command != ["render"]:  # Which puts it on a ball.
        assert "--shader" in run(*command, "a.shader", status=1).stderr
    done = run(*command, ROOT / "scenes/phong.json", "--up", "z", status=1)
    assert '"up": "z"' in done.stderr


def test_doctor_names_a_missing_program_without_failing():
    variables = {"SHADECAST_SPIRV_OPT": "/nowhere/spirv-opt"}
    report = json.loads(run("doctor", "--json", variables=variables).stdout)
    assert report["ok"] and (report["gpus"] or report["no_gpu_because"])
    problems = {each["name"]: each["problem"] for each in report["programs"]}
    assert "/nowhere/spirv-opt" in problems["spirv-opt"] and problems["shadecast-assimp"] is None


def test_doctor_draws_on_every_gpu_and_fails_with_one_that_faults():
    assert simulate("doctor", variables={"SHADECAST_SIM_GPUS": "2"}).stdout.count("agrees") == 2
    assert "FAULTY" in simulate("doctor", variables={"SHADECAST_SIM_FAULT": "1"}, status=1).stdout


@pytest.mark.parametrize(
    "command", ["render", "batch", "report", "compare", "info", "doctor", "bench"]
)
def test_help_describes_every_option_and_ends_with_an_example(command):
    text = run(command, "--help").stdout
    assert text.strip().splitlines()[-1].startswith(f"  shadecast {command}")
    assert " in [" not in text and ("--limit" not in text or "texture-pixels" in text)
    assert not re.search(r"  \(", text), "an option has only its default for a description"


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("toon", 'did you mean "toon-ramp"?'),
        ("Blinn_Phong", 'did you mean "blinn-phong"?'),
        ("lambret", 'did you mean "lambert"?'),
        ("glass", "the choices are unlit, lambert"),
    ],
)
def test_a_suggestion_is_near_or_left_out(typed, advice):
    message = run("render", "a.obj", "--model", typed, status=2).stderr
    assert advice in message and ("did you mean" in message) == ("did you mean" in advice)


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["rendr", "a.obj"], 'did you mean "render"?'),
        (["render", "a.obj", "--shadow"], 'did you mean "--shadows"?'),
        (["render", "a.obj", "--backend", "gpu"], 'did you mean "cuda"?'),
        (["bench", "--views", "ring:2"], "is not a whole number from 1 to 100000"),
        (["compare", "a.png", "b.png", "--size", "32"], "is for a scene or an asset"),
    ],
)
def test_a_mistyped_command_line_gets_advice(words, advice):
    assert advice in run(*words, status=2).stderr
