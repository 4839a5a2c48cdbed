"""USD through usd-core, and what is said without it or without Blender."""

import importlib.util
import json
import sys
import zipfile

import numpy as np
import pytest
from cli_support import BLUE, GREEN, RED, albedo, encoded, from_front, info, repairs, run, write

needs_usd = pytest.mark.skipif(not importlib.util.find_spec("pxr"), reason="needs usd-core")

SQUARE = """def Mesh "square" (prepend apiSchemas = ["MaterialBindingAPI"]) {
    point3f[] points = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]
    int[] faceVertexCounts = [4]
    int[] faceVertexIndices = [0, 1, 2, 3]
    texCoord2f[] primvars:st = [(0, 0), (1, 0), (1, 1), (0, 1)] (interpolation = "vertex")
    color3f[] primvars:displayColor = [(0, 1, 0)]
    %s
}
"""
PAINTED = (
    """def Material "m" {
    token outputs:surface.connect = </m/surface.outputs:surface>
    def Shader "surface" {
        uniform token info:id = "UsdPreviewSurface"
        color3f inputs:diffuseColor.connect = </m/image.outputs:rgb>
        float inputs:metallic = 0.2
        float inputs:roughness = 0.4
        token outputs:surface
    }
    def Shader "image" {
        uniform token info:id = "UsdUVTexture"
        asset inputs:file = @paint.png@
        token inputs:wrapT = "clamp"
        float3 outputs:rgb
    }
}
"""
    + SQUARE % "rel material:binding = </m>"
)
PAINT = encoded([[RED], [BLUE]])


@pytest.fixture(autouse=True)
def with_this_python(monkeypatch):
    monkeypatch.setenv("SHADECAST_PYTHON", sys.executable)


def stage(body, facts="metersPerUnit = 1"):
    return f"#usda 1.0\n(\n{facts}\n)\n{body}"


def bounds(asset):
    found = info(asset)["bounds"]
    return [found["min"], found["max"]]


@needs_usd
@pytest.mark.parametrize("name", ["my chäir.USDA", "a.usdz"])
def test_a_textured_square(name):
    text = stage(PAINTED).replace("\n", "\r\n")
    if name.endswith("z"):
        with zipfile.ZipFile(name, "w") as package:
            package.writestr("a.usda", text)
            package.writestr("paint.png", PAINT)
    else:
        write(name, text), write("paint.png", PAINT)
    picture = from_front(name, show="albedo")
    assert (tuple(picture[0, 4, :3]), tuple(picture[7, 4, :3])) == (RED, BLUE)
    assert tuple(from_front(name, show="material")[4, 4]) == (0, 102, 51, 255)


@needs_usd
def test_axes_units_copies_and_what_is_hidden():
    copies = f"""def PointInstancer "copies" {{
        rel prototypes = [</copies/square>]
        int[] protoIndices = [0, 0]
        point3f[] positions = [(0, 0, 0), (0, 3, 8)]
        {SQUARE % ""}
    }}
    def Cube "hidden" {{
        token visibility = "invisible"
        double size = 100
    }}"""
    asset = write("a.usda", stage(copies, 'upAxis = "Z"\nmetersPerUnit = 0.5'))
    assert np.allclose(bounds(asset), [[-0.5, 0, -2], [0.5, 4, 0.5]])


@needs_usd
def test_other_layers_are_files_like_any_other():
    write("shared/part.usda", stage(SQUARE % ""))
    asset = write("own/a.usda", stage("", "metersPerUnit = 1\nsubLayers = [@../shared/part.usda@]"))
    assert "--allow-read" in run("info", asset, status=1).stderr
    assert albedo(asset, "--allow-read", "shared") == GREEN
    words = ("batch", asset, "-o", "out", "--size=8", "--allow-read", "shared", "--json")
    run(*words)
    write("shared/part.usda", stage(SQUARE % "bool doubleSided = true"))
    assert json.loads(run(*words).stdout)["rendered"] == 1


@needs_usd
def test_faults_and_limits():
    assert "missing texture" in repairs(write("a.usda", stage(PAINTED)))
    for text, limit, cause in [
        (stage(PAINTED)[:300], "nesting=1000", "damaged"),
        (stage(SQUARE.replace("2, 3]", "2, 9]") % ""), "nesting=1000", "do not fit"),
        (stage(SQUARE % ""), "triangles=1", "triangles"),
        (stage(SQUARE % ""), "import-bytes=1e6", "import-bytes"),
    ]:
        message = run("info", write("b.usda", text), "--limit", limit, status=1).stderr
        assert "b.usda" in message and cause in message


def test_a_converter_that_hangs_is_stopped():
    write("python", "#!/bin/sh\nexec sleep 60\n").chmod(0o755)
    words = ("info", write("a.usda", stage("")), "--limit", "import-seconds=1")
    done = run(*words, status=1, variables={"SHADECAST_PYTHON": "./python"})
    assert "stopped after 1 s" in done.stderr


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [("a.usda", stage(""), "pip install usd-core"), ("a.blend", "BLENDER-v300", "needs Blender")],
    ids=["usd", "blend"],
)
def test_the_error_names_what_to_install(name, content, advice):
    write("bare", f'#!/bin/sh\nexec "{sys.executable}" -S "$@"\n').chmod(0o755)
    for python in "./bare", "":
        variables = {"SHADECAST_PYTHON": python, "SHADECAST_BLENDER": "", "PATH": "none"}
        assert advice in run("info", write(name, content), status=1, variables=variables).stderr


@needs_usd
def test_a_texture_that_wraps_to_black_does_not_smear():
    text = PAINTED.replace('"clamp"', '"black"').replace("(1, 1), (0, 1)]", "(1, 2), (0, 2)]")
    write("paint.png", encoded([[RED]] * 64))
    picture = from_front(write("a.usda", stage(text)), show="albedo")
    assert [tuple(x) for x in picture[[0, 3, 4, 7], 4, :3]] == [(0, 0, 0), (0, 0, 0), RED, RED]


@needs_usd
def test_a_material_for_final_renders_is_bound_and_an_empty_mesh_costs_only_itself():
    empty = 'def Mesh "empty" {\nint[] faceVertexCounts = [3]\n}\n'
    write("paint.png", encoded(RED))
    write("a.usda", stage(PAINTED.replace("material:binding", "material:binding:full") + empty))
    assert albedo("a.usda") == RED and "skipped surfaces" in repairs("a.usda")
