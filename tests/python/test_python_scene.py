"""Scenes from files and dicts, against the command line."""

import json
import os
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import shadecast

PASSES = ["color", "albedo", "normal", "depth", "id"]


def ball(**more):
    return {
        "image": {"width": 9, "height": 9},
        "camera": {"position": [0, 0, 4], "look_at": [0, 0, 0]},
        "ambient": [0, 0, 0],
        "lights": [{"type": "directional", "to_light": [0, 0, 1]}],
        "materials": {"paint": {"model": "unlit", "color": [1, 0, 0]}},
        "objects": [{"sphere": {"radius": 1}, "material": "paint"}],
        **more,
    }


def middle(scene):
    return scene.render().color.numpy()[0, 4, 4].tolist()


@pytest.mark.parametrize(
    ("words", "options", "normal_space"),
    [
        ([], {}, "world"),
        (
            ["--up=z", "--samples=1", "--model=lambert", "--ground", "--normal-space=camera"],
            {"up": "z", "samples": 1, "settings": {"model": "lambert", "ground": True}},
            "camera",
        ),
        (["--set=camera.ortho_height=5"], {"settings": {"camera.ortho_height": 5}}, "world"),
    ],
)
def test_every_pass_equals_the_command_lines(tent, tmp_path, command, words, options, normal_space):
    out = tmp_path / "a.png"
    command("render", tent, "-o", out, "--size=48x32", "--passes=" + ",".join(PASSES), *words)
    scene = shadecast.Scene(tent, size=(48, 32), **options)
    frames = scene.render(passes=PASSES, normal_space=normal_space)

    assert frames.color.shape == (1, 32, 48, 4)
    assert frames.depth.shape == frames.id.shape == (1, 32, 48, 1)
    assert (frames.id.numpy() == 1).sum() > 50
    assert np.array_equal(frames.color.numpy()[0], Image.open(out))
    assert np.array_equal(frames.albedo.numpy()[0], Image.open(tmp_path / "a_albedo.png"))
    assert np.array_equal(frames.normal.numpy()[0], Image.open(tmp_path / "a_normal.png"))
    assert np.array_equal(frames.id.numpy()[0, ..., 0], Image.open(tmp_path / "a_id.png"))
    assert np.array_equal(frames.depth.numpy()[0, ..., 0], np.load(tmp_path / "a_depth.npy"))


def test_a_dict_a_file_and_a_template_draw_the_same(tent, tmp_path):
    look = {"image": {"width": 24, "height": 24}, "materials": {"m": {"color": [0, 1, 0]}}}
    (tmp_path / "look.json").write_text(json.dumps(look))
    whole = {**look, "objects": [{"file": "tent.obj", "material": "m"}]}
    (tmp_path / "whole.json").write_text(json.dumps(whole))
    whole["objects"][0].update(file=tent, translate=np.zeros(3))

    expected = shadecast.Scene(tmp_path / "whole.json").render().color
    assert np.array_equal(shadecast.Scene(whole).render().color, expected)
    templated = shadecast.Scene(tent, template=tmp_path / "look.json")
    assert np.array_equal(templated.render().color, expected)


def test_set_changes_materials_and_lights():
    scene = shadecast.Scene(ball(), samples=1)
    assert middle(scene) == [255, 0, 0, 255]
    scene.set({"materials.paint.color": np.array([0, 0, 1]), "materials.paint.model": "lambert"})
    assert middle(scene) == [0, 0, 255, 255]
    # 60 degrees off the normal gives cos = 0.5, which is level 188 in sRGB.
    scene.set({"lights.0.to_light": [3**0.5, 0, 1]})
    assert middle(scene) == pytest.approx([0, 0, 187.5, 255], abs=0.5)


def test_set_reads_no_asset_again(tent):
    scene = shadecast.Scene(tent, size=16)
    before = scene.render().color
    tent.unlink()
    scene.set({"ambient": [1, 1, 1]})
    assert not np.array_equal(scene.render().color, before)
    scene.set({"ambient": None})
    assert np.array_equal(scene.render().color, before)


def test_a_wrong_setting_applies_none():
    scene = shadecast.Scene(ball())
    with pytest.raises(shadecast.Error, match=r'colour.*did you mean "color"'):
        scene.set({"materials.paint.color": [0, 1, 0], "materials.paint.colour": [0, 1, 0]})
    scene.set({"image.samples": 1})
    assert middle(scene) == [255, 0, 0, 255]


def test_text_in_settings_stays_text():
    name = '1", "x'
    scene = shadecast.Scene(ball(), settings={"materials": {name: {}}, "objects.0.material": name})
    assert middle(scene)[3] == 255


@pytest.mark.skipif(not shutil.which("glslangValidator"), reason="shaders need glslang")
def test_a_shader_draws_as_on_the_command_line_and_takes_properties(
    tent, tmp_path, command, monkeypatch
):
    monkeypatch.setenv("SHADECAST_CACHE", str(tmp_path))
    shader = Path(__file__).parents[2] / "scenes/Rim.shader"
    scene = shadecast.Scene(tent, size=24, settings={"shader": shader})
    before = scene.render().color
    scene.set({"properties._RimPower": 0.5})
    words = ["--size=24", "--shader", shader, "--set=properties._RimPower=0.5"]
    command("render", tent, "-o", tmp_path / "a.png", *words)
    assert np.array_equal(scene.render().color.numpy()[0], Image.open(tmp_path / "a.png"))
    assert not np.array_equal(scene.render().color, before)


def test_errors_have_the_command_lines_words(tmp_path, command):
    path = tmp_path / "torn.obj"
    path.write_text("v 0 0 0\nv 1 0 0\nf 1 2 9\n")
    with pytest.raises(shadecast.Error) as raised:
        shadecast.Scene(path)
    assert command("render", path, check=False).stderr == f"shadecast: error: {raised.value}\n"


def test_a_name_that_is_not_utf8_loads_and_fails_cleanly(tent):
    odd = tent.with_name(os.fsdecode(b"caf\xe9.obj"))
    with pytest.raises(shadecast.Error, match=r"caf\\xe9\.obj"):
        shadecast.Scene(odd)
    assert shadecast.Scene(tent.rename(odd)).info.triangles == 6


def test_assimp_formats_find_their_program(tmp_path):
    (tmp_path / "a.off").write_text("OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n")
    assert shadecast.Scene(tmp_path / "a.off").info.triangles == 1


def test_the_reference_draws_what_the_cpu_draws(tent):
    reference, cpu = (shadecast.Scene(tent, size=32, backend=name) for name in ("reference", "cpu"))
    assert reference.info.backend == "reference"
    a, b = (scene.render().color.numpy().astype(int) for scene in (reference, cpu))
    # A ray that grazes an edge may fall either way.
    assert a.any() and (np.abs(a - b).max(-1) > 1).sum() <= 1


def test_info_and_normalize(tent):
    info = shadecast.Scene(tent, backend="cpu").info
    assert (info.backend, info.triangles, info.spheres) == ("cpu", 6, 0)
    assert info.bounds.tolist() == [[4, 0, 0], [7, 2.5, 2]]
    half = np.array([3, 2.5, 2]) / 6
    assert np.allclose(shadecast.Scene(tent, normalize=True).info.bounds, [-half, half])


def test_repairs_warn_once_or_fail_when_strict(tent, recwarn):
    tent.with_name("cloth.png").unlink()
    shadecast.Scene(tent).set({"shadows": True})
    assert ["missing texture" in str(warning.message) for warning in recwarn] == [True]
    with pytest.raises(shadecast.Error, match="missing texture"):
        shadecast.Scene(tent, strict=True)


def test_limits_refuse_before_allocating(tent):
    with pytest.raises(shadecast.Error, match="limit on triangles"):
        shadecast.Scene(tent, limits={"triangles": 5})
    with pytest.raises(shadecast.Error, match="limit on image-pixels"):
        shadecast.Scene(tent, size=100_000)
    with pytest.raises(shadecast.Error, match=r"GiB|out of memory"):
        shadecast.Scene(tent, size=16384).render("sphere:100000")


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: shadecast.Scene(np.eye(3)), TypeError, "Mesh and Spheres; got ndarray"),
        (lambda: shadecast.Scene(["a.obj", "b.obj"]), TypeError, "got a list with str"),
        (lambda: shadecast.Scene(3), TypeError, "got int"),
        (lambda: shadecast.Scene(ball(), limits=["parts=2"]), TypeError, "limits: .* a dict"),
        (lambda: shadecast.Scene(ball(), limits={"faces": 2}), ValueError, "one of triangles"),
        (lambda: shadecast.Scene(ball()).render(passes=None), TypeError, "passes: expected names"),
        (lambda: shadecast.Scene(ball()).render().color[0], TypeError, r"index its numpy\(\)"),
        (lambda: shadecast.Scene({"objects": [{"file": "\udce9"}]}), ValueError, "must be UTF-8"),
        (lambda: shadecast.Scene([]), ValueError, "nothing to draw"),
        (lambda: shadecast.Scene(""), ValueError, "path is empty"),
        (lambda: shadecast.Scene(ball(), size=1.5), TypeError, "size: expected integers"),
        (lambda: shadecast.Scene(ball(), size=0), shadecast.Error, "image.width"),
        (lambda: shadecast.Scene(ball(), backend="gpu"), ValueError, "auto, cuda, cpu"),
        (lambda: shadecast.Scene(ball(), up="z"), ValueError, "for assets and shapes"),
        (lambda: shadecast.Scene(ball()).set({"ambient": [np.nan] * 3}), ValueError, "ambient"),
        (lambda: shadecast.Scene(ball()).set("shadows"), TypeError, "expected a dict"),
        (lambda: shadecast.Scene(ball()).render(passes="rgb"), ValueError, "color, albedo"),
        (lambda: shadecast.Scene(ball()).render(np.eye(4)), TypeError, r"Cameras\(poses"),
        (lambda: shadecast.Scene(ball()).render().depth, AttributeError, "'color', 'depth'"),
        (lambda: pickle.dumps(shadecast.Scene(ball())), TypeError, "process that renders"),
    ],
)
def test_wrong_arguments_say_what_was_expected(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_look_draws_what_the_command_does_and_reports_progress(tent, command, tmp_path):
    command("render", tent, "--look", "zero123", "--size", "40", "-o", tmp_path / "a.png")
    heard = []
    scene = shadecast.Scene(tent, look="zero123", size=40)
    frames = scene.render(progress=lambda *now: heard.append(now))
    assert (frames.color.numpy()[0] == np.asarray(Image.open(tmp_path / "a.png"))).all()
    assert heard and all(stage in ("baking", "drawing") and 0 <= x <= 1 for stage, x in heard)
    with pytest.raises(shadecast.Error, match="studio"):
        shadecast.Scene(tent, look="soft")
