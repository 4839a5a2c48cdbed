"""Files as users save them, and what is refused or warned about."""

import json

import pytest
from shader_runner import BUILD, Runner, cuda_programs, flat_scene, program, shader, unlit

WHITE = program("return 1;")
PROPERTIES = """
    [Header(Some things)] [HDR] _Color ("Tint, // or \\ {so}", color) = (1, .5, 0.25f)
    _Power("Power",Range(-1,8))=-0.5
    [NoScaleOffset] _MainTex ("Skin (RGB)", 2D) = "white" {}
    [KeywordEnum(Red, Deep Green)] _Mode ("Mode", Float) = 0
    [Toggle(USE_BLUE)] _Blue ("Blue", Int) = 0"""


def test_info_lists_the_properties_without_a_compiler(runner: Runner) -> None:
    runner.write("Rim.SHADER", shader("", PROPERTIES))
    runner.environment["PATH"] = ""
    listed = json.loads(runner.run("info", "Rim.SHADER", "--json"))["properties"]
    assert [(p["name"], p["type"], p["default"]) for p in listed[:3]] == [
        ("_Color", "Color", [1, 0.5, 0.25, 1]),
        ("_Power", "Range", -0.5),
        ("_MainTex", "2D", "white"),
    ]
    assert listed[0]["label"] == "Tint, // or \\ {so}" and listed[1]["range"] == [-1, 8]
    assert "Range(-1, 8)" in runner.run("info", "Rim.SHADER")


def test_keywords_includes_and_windows_files(runner: Runner) -> None:
    declarations = """#pragma multi_compile _MODE_RED _MODE_DEEP_GREEN
      #pragma shader_feature USE_BLUE
      #pragma multi_compile _ HALF
      #include "..\\Común Files\\COLORS.cginc"
      #include "Assets/Común Files/colors.cginc"
      #if 0
      #include "Absent.cginc"
      #endif"""
    included = """#pragma once
      float3 chosen() { // 颜色 \\
      \tfloat3 c = 0;\u00a0/* ENDCG */
      #if _MODE_RED
        c.r = 1;
      #elif _MODE_DEEP_GREEN
        c.g = 1;
      #endif
      #ifdef USE_BLUE
        c.b = 1;
      #endif
      #ifdef HALF
        c *= 0.4;
      #endif
        return c; }"""
    name = 'Assets/a b/$(x) `y` "é".Shader'
    source = unlit("return float4(chosen(), 1);", declarations, PROPERTIES)
    source = source.replace("CGPROGRAM", "HLSLPROGRAM").replace("ENDCG", "ENDHLSL")
    for path, text in [(name, source), ("Assets/Común Files/colors.cginc", included)]:
        runner.write(path, "\ufeff" + text.replace("\n", "\r\n"))
    scene = flat_scene()
    scene["materials"]["it"]["shader"] = name
    assert runner.render(scene)[0, 0].tolist() == [255, 0, 0, 255]
    scene["materials"]["it"] |= {"properties": {"_Mode": "Deep_Green", "_Blue": True}}
    scene["materials"]["it"] |= {"keywords": ["HALF"]}
    assert runner.render(scene)[0, 0].tolist() == [0, 102, 102, 255]
    scene["materials"]["it"] |= {"properties": {}, "keywords": ["_MODE_DEEP_GREEN"]}
    assert runner.render_on_cpu(scene)[0, 0].tolist() == [0, 255, 0, 255]


def test_a_compile_error_names_the_users_line(runner: Runner) -> None:
    source = unlit("\nreturn _Colour;", '/* two\nlines */\n#include "own.cginc"')
    runner.write("own.cginc", '#if 0\n#include "UnityCG.cginc"\n#endif\nfloat x = 1 +;\n')
    assert "own.cginc:4: " in runner.refusal(source)
    runner.write("own.cginc", "")
    line = source[: source.index("_Colour")].count("\n") + 1
    message = runner.refusal(source)
    assert f"test.shader:{line}: '_Colour'" in message and "return _Colour;" in message


def test_continued_lines_and_keywords_in_lower_case(runner: Runner) -> None:
    declarations = """#pragma multi_compile noise_on \\
          noise_off
      #pragma multi_compile_fwdbase nolightmap
      #warning Unfinished
      #if nolightmap
      #elif noise_on && \\
          !noise_off
      #define SHADE \\
          1
      #endif"""
    source = unlit("\nreturn SHADE;", declarations)
    runner.write("test.shader", source)
    assert (runner.render_on_cpu(flat_scene()) == 255).all()
    line = source[: source.index("return SHADE")].count("\n") + 1
    assert f":{line}: 'SHADE'" in runner.refusal(source, "--set", 'keywords=["noise_off"]')


def test_a_users_function_may_have_the_name_of_one_of_unitys(runner: Runner) -> None:
    declarations = """float Luminance(float3 c) { return c.g; }
      #include "Lighting.cginc"
      float Pow5(float x) { return 0.2; }
      half3 FresnelLerp(half3 a, half3 b, half c) { return 0; }"""
    values = "Luminance(0.4), Pow5(1.0), Pow5(float2(1, 0.9)).y, FresnelTerm(0, 0.1).r"
    fragment = f"float all[4] = {{ {values} }}; return all[i.pos.x / 2];"
    runner.write("test.shader", unlit(fragment, declarations))
    # The last two are still Unity's: 0.9 to the fifth is 0.59.
    assert runner.render_on_cpu(flat_scene())[0, ::2, 0].tolist() == [102, 51, 151, 151]


def surface(pragma: str, code: str = "") -> str:
    return shader(f"""CGPROGRAM\n#pragma surface {pragma}\nstruct Input {{}};
        {code} void surf(Input IN, inout SurfaceOutput o) {{}}\nENDCG""")


REFUSALS = {
    "GrabPass is not supported": shader(f"GrabPass {{ }} Pass {{ {WHITE} }}"),
    "#pragma geometry": unlit("return 1;", "#pragma geometry grow"),
    "#pragma hull": unlit("return 1;", "#pragma hull split"),
    "tessellation is not supported": surface("surf Lambert tessellate:split"),
    "for HDRP": shader('Tags { "RenderPipeline" = "HDRenderPipeline" }'),
    "Unity's includes that are not supported": unlit("return 1;", '#include "UnityUI.cginc"'),
    "names of Unity's that are supported": unlit("return unity_ProbeVolumeParams;"),
    "Unity's Lighting.cginc has it": unlit("SurfaceOutput s; return 1;"),
    "HLSL's 'countbits'": unlit("return countbits(1);"),
    "a swizzle of a matrix": unlit("float2x2 m; sincos(i.uv, m._11_12, m[1]); return m._11;"),
    "a swizzle of a global matrix": unlit(
        "f(m._11_12); return m._22;", "static float2x2 m; void f(out float2 v) { v = m._22 = 1; }"
    ),
    "leaves no SubShader": unlit("return 1;", "#pragma only_renderers ps4"),
    "URP": unlit("", '#include "Packages/com.unity.render-pipelines.universal/Core.hlsl"'),
    "fixed-function": shader("Pass { Material { Diffuse (1,1,1,1) } Lighting On }"),
    "GLSL": shader("Pass { GLSLPROGRAM ENDGLSL }"),
    "no such file": unlit("return 1;", '#include "Absent.cginc"'),
    "no function LightingToon": surface("surf Toon"),
    "another struct": surface("surf Standard"),
    "no function frag": shader(f"Pass {{ {WHITE.replace('frag(', 'other(')} }}"),
    "with a function's name": unlit("return 1;", "#pragma fragment --help"),
    "has no ENDCG": 'Shader "x" { SubShader { Pass { CGPROGRAM',
    "found the end of the file": 'Shader "x" { SubShader { Pass {',
    "expected a Unity shader": "<!DOCTYPE html>",
    "starts with Shader": "",
    "'Cul' is not a ShaderLab command": shader("Cul Off"),
    "takes one of off, front, back": unlit("return 1;", state="Cull Both"),
    "not ASCII": shader("", "_A \uff08"),
    "only ASCII outside comments": unlit("return 1\uff1b"),
    "UTF-16": shader("").encode("utf-16"),
    "this comment has no end": shader("/*"),
    "4 MiB": shader(" " * 5_000_000),
    "arrays hold more than": unlit("float a[9999]; a[i.pos.x] = 1; return a[i.pos.y];"),
    "uniforms hold more than": unlit("return a[i.pos.x];", "float4 a[100000000];"),
    "_LightColor0 has 4 numbers": unlit(
        "return _LightColor0[i.pos.x];", "float4 _LightColor0[99];"
    ),
    "ecursion": unlit("return f(1);", "float f(float x) { return f(x); }"),
    "resource": unlit("return data[i.pos.x];", "Buffer<float4> data;"),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_refusal(runner: Runner, cause: str) -> None:
    message = runner.refusal(REFUSALS[cause])
    assert cause in message and "test.shader" in message


def test_a_shader_that_includes_itself_without_end(runner: Runner) -> None:
    for i in range(40):
        runner.write(f"{i}.cginc", f'#include "{i + 1}.cginc"\n' * 2)
    assert "4 MiB" in runner.refusal(unlit("return 1;", '#include "0.cginc"'))


def test_an_endless_loop_is_an_error_on_each_back_end(runner: Runner) -> None:
    source = unlit("float x = 0; while (x >= -i.uv.x) x = frac(x + 0.1); return x;")
    assert "loops ran more than" in runner.refusal(source, "--backend", "cpu")
    for executable in cuda_programs():
        command = ["render", "square.obj", "--shader", "test.shader", "--size", 64, "-o", "no.png"]
        runner.run(*command, "--backend", "cuda", status=1, executable=executable)
        assert "loops ran more than" in runner.messages


def test_a_made_up_sampler_stays_among_the_samplers(runner: Runner) -> None:
    fragment = "sampler2D s; s.id = (i.uv.x - 0.5) * 1e9; return tex2D(s, i.uv / 0);"
    runner.write("test.shader", unlit(fragment))
    assert (runner.render(flat_scene())[..., :3] == 128).all()


def test_what_is_drawn_differently_is_named(runner: Runner) -> None:
    base = program("return _Power + _Hidden + 1;", "float _Power, _Hidden;")
    body = f"""Pass {{ Stencil {{ Ref 1 }} {base} }}
        UsePass "Other/PASS" Pass {{ ZTest Greater {WHITE} }}"""
    runner.write("test.shader", shader(body, PROPERTIES))
    assert (runner.render(flat_scene({"_Power": 9})) == 255).all()
    for cause in ["Stencil", "UsePass", "ZTest", "_Hidden", "Range(-1, 8)"]:
        assert cause in runner.messages
    runner.run("render", "scene.json", "-o", "out.png", "--strict", status=1)


def test_a_depth_test_that_would_hide_a_pass_is_named(runner: Runner) -> None:
    for tests, warns in [
        (["Less", "Equal"], False),
        (["Equal"], True),
        (["LEqual", "Less"], True),
    ]:
        passes = "".join(f"Pass {{ ZTest {test} {WHITE} }}" for test in tests)
        runner.write("test.shader", shader(passes))
        runner.render_on_cpu(flat_scene())
        assert ("ZTest" in runner.messages) == warns


def test_setting_w_moves_nothing(runner: Runner) -> None:
    code = program("return i.extra;", vertex="v.vertex.w = 1; o.extra = v.vertex.x;")
    runner.write("test.shader", shader(f"Pass {{ {code} }}"))
    # A shader that may move vertices would leave this point where it is, with a warning.
    runner.write("point.xyz", "0 0 0\n")
    scene = flat_scene() | {"objects": [{"file": "point.xyz", "material": "it", "point_radius": 1}]}
    assert runner.render_on_cpu(scene)[4, 4, 3] == 255
    assert "moves vertices" not in runner.messages
    runner.write("test.shader", shader(f"Pass {{ {code.replace('.w = 1', '.x = 1')} }}"))
    runner.render_on_cpu(scene)
    assert "moves vertices" in runner.messages


def test_use_pass_borrows_from_the_project(runner: Runner) -> None:
    green = program("return _Tint;", "float4 _Tint;")
    passes = f'Pass {{ {WHITE} }} Pass {{ Name "Green" {green} }}'
    runner.write("Assets/Toon/lender.shader", shader(passes).replace('"Test"', '"Toon/Lender"'))
    body = 'UsePass "Toon/Lender/GREEN" UsePass "Legacy Shaders/VertexLit/SHADOWCASTER"'
    runner.write("Assets/Mine/a.shader", shader(body, '_Tint ("", Color) = (0, 1, 0, 1)'))
    scene = flat_scene()
    scene["materials"]["it"]["shader"] = "Assets/Mine/a.shader"
    assert (runner.render_on_cpu(scene, "--strict") == [0, 255, 0, 255]).all()
    runner.write("Assets/Mine/a.shader", shader('UsePass "Toon/Lender/BLUE"'))
    runner.run("render", "scene.json", status=1)
    assert "no pass named BLUE" in runner.messages


def test_wrong_properties(runner: Runner) -> None:
    source = shader(f"Pass {{ {WHITE} }}", PROPERTIES)
    assert 'did you mean "_Power"' in runner.refusal(source, "--set", "properties._Powr=1")
    assert "properties._Color" in runner.refusal(source, "--set", "properties._Color=1")
    assert "no file" in runner.refusal(source, "--set", "properties._MainTex=absent.png")
    assert "keyword" in runner.refusal(source, "--set", 'keywords=["ABSENT"]')
    assert "from 0 to 1" in runner.refusal(source, "--set", "properties._Mode=2")
    source = unlit("return 1;", "#pragma multi_compile A B")
    assert "exclude each other" in runner.refusal(source, "--set", 'keywords=["A", "B"]')


def test_a_missing_compiler_is_named_with_its_package(runner: Runner) -> None:
    runner.environment |= {"SHADECAST_CACHE": str(runner.folder / "cache")}
    source = unlit("return 1;")
    path, runner.environment["PATH"] = runner.environment["PATH"], ""
    assert "apt install glslang-tools" in runner.refusal(source)
    runner.run("render", "square.obj", "-o", "out.png")
    if (BUILD / "shadecast-sim").exists():
        runner.environment |= {"PATH": path, "SHADECAST_NVRTC": "absent.so"}
        command = ["render", "square.obj", "--shader", "test.shader", "-o", "no.png"]
        runner.run(*command, "--backend", "cuda", status=1, executable=BUILD / "shadecast-sim")
        assert "need NVRTC" in runner.messages
