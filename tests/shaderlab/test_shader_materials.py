"""Unity's .mat files."""

import json

import numpy as np
import pytest
from shader_runner import Runner, assert_same, flat_scene, unlit

SHADER, TEXTURE, MATERIAL, ELSEWHERE = (digit * 32 for digit in "a1c4")
SOURCE = unlit(
    """float4 c = tex2D(_MainTex, TRANSFORM_TEX(i.uv, _MainTex)) * _Color * _Gain;
    #ifdef SWAP
      c = c.gbra;
    #endif
    return c;""",
    "#pragma shader_feature SWAP\nsampler2D _MainTex; float4 _MainTex_ST, _Color; float _Gain;",
    '_MainTex ("", 2D) = "white" {} _Color ("", Color) = (1, 1, 1, 1) _Gain ("", Range(0, 1)) = 1',
)
SAVED = f"""%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!114 &-5
MonoBehaviour:
  version: 4
--- !u!21 &2100000
Material:
  m_Name: "#define SWAP */ ../../x"
  m_Shader: {{fileID: 4800000, guid: {SHADER},
    type: 3}}
  m_ShaderKeywords: LEFT_OVER
  m_SavedProperties:
    m_TexEnvs:
    - _MainTex:
        m_Texture: {{fileID: 2800000, guid: {TEXTURE}, type: 3}}
        m_Scale: {{x: 2, y: 1}}
        m_Offset: {{x: 0, y: 0}}
    m_Floats:
    - _Color: 0
    - _Gain: 0.5
    m_Colors:
    - _Color: {{r: 1, g: 0.4, b: 0, a: 1}}
"""
DARK, LIGHT = [0, 0, 0], [127.5, 51, 0]


def add(runner: Runner, name: str, content: str | np.ndarray, guid: str, meta: str = "") -> None:
    runner.write(name, content)
    runner.write(name + ".meta", f"fileFormatVersion: 2\nguid: {guid}\n{meta}")


def make_project(runner: Runner, saved: str = SAVED, settings: str = "filterMode: 0") -> None:
    add(runner, "Game/Assets/Sombreados é/a.shader", SOURCE, SHADER)
    meta = f"TextureImporter:\n  textureSettings: {{{settings}}}\n"
    add(runner, "Game/Packages/kit/b.png", np.array([[[0] * 3, [255] * 3]]), TEXTURE, meta)
    add(runner, "Game/Assets/Materials/Floor.mat", saved, MATERIAL)


def row(runner: Runner, properties: dict | None = None, name: str = "Floor.mat") -> np.ndarray:
    scene = flat_scene(properties, 4, 4)
    scene["materials"]["it"]["shader"] = f"Game/Assets/Materials/{name}"
    return runner.render_on_cpu(scene)[0, :, :3]


def test_values_textures_and_import_settings(runner: Runner) -> None:
    make_project(runner, "\ufeff" + SAVED.replace("\n", "\r\n"))
    assert_same(row(runner), [DARK, LIGHT, DARK, LIGHT])
    assert "warning" not in runner.messages
    assert_same(row(runner, {"_Gain": 1})[1], [255, 102, 0])
    make_project(runner, SAVED.replace("LEFT_OVER", "A SWAP"), "filterMode: 0, wrapU: 1")
    assert_same(row(runner), [DARK] + [[51, 0, 127.5]] * 3)
    listed = json.loads(runner.run("info", "Game/Assets/Materials/Floor.mat", "--json"))
    assert [entry["default"] for entry in listed["properties"][1:]] == [[1, 0.4, 0, 1], 0.5]


def test_a_variant_and_the_layout_of_unity_5(runner: Runner) -> None:
    make_project(runner)
    variant = f"""Material:
      m_Parent: {{fileID: 2100000, guid: {MATERIAL}, type: 2}}
      m_SavedProperties:
        m_Floats:
          data: {{first: {{name: _Other}}, second: 7}}
          data: {{first: {{name: _Gain}}, second: .25}}"""
    runner.write("Game/Assets/Materials/Dim.MAT", variant)
    assert_same(row(runner, name="Dim.MAT")[:2], [DARK, [64, 25.5, 0]])


def test_a_material_never_leads_out_of_its_project_or_into_code(runner: Runner) -> None:
    add(runner, "secret.png", np.zeros((1, 1, 3)), ELSEWHERE)
    keywords = r'm_ValidKeywords: ["X\n#define SWAP", "SWAP 1 //"]'
    make_project(
        runner, SAVED.replace(TEXTURE, ELSEWHERE).replace("m_ShaderKeywords: LEFT_OVER", keywords)
    )
    assets = runner.folder / "Game/Assets"
    (assets / "up").symlink_to(runner.folder)
    (assets / "link.png").symlink_to(runner.folder / "secret.png")
    runner.write("Game/Assets/link.png.meta", f"guid: {ELSEWHERE}\n")
    assert_same(row(runner), [LIGHT] * 4)
    assert "missing texture" in runner.messages


def test_a_texture_of_no_use_is_a_warning(runner: Runner) -> None:
    make_project(runner, SAVED.replace(TEXTURE, ELSEWHERE))
    add(runner, "Game/Assets/screen.renderTexture", "RenderTexture:", ELSEWHERE)
    assert_same(row(runner), [LIGHT] * 4)
    assert "Unity's .rendertexture files are not supported" in runner.messages


REFUSALS = {
    "only Standard and Unlit": SAVED.replace(
        f"4800000, guid: {SHADER}", f"103, guid: {'0' * 16}f{'0' * 15}"
    ),
    "has its shader's GUID": SAVED.replace(SHADER, ELSEWHERE),
    "32 hexadecimal digits": SAVED.replace(TEXTURE, "../../../secret"),
    "other than a number": SAVED.replace("0.5", "0.5; discard"),
    "Floor.mat:20: this is not YAML": SAVED.replace("0.5", "*alias"),
    "nested too deeply": "Material: " + "[" * 9999,
    "nested more than": f"Material:\n  m_Parent: {{guid: {MATERIAL}}}",
    "Force Text": "\0\0\1\2",
    "not a Unity material": "",
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_refusal(runner: Runner, cause: str) -> None:
    make_project(runner, REFUSALS[cause])
    runner.run("render", "Game/Assets/Materials/Floor.mat", status=1)
    assert cause in runner.messages
