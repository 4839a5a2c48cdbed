"""Shaders that spell out a built-in model must give that model's picture."""

import numpy as np
import pytest
from shader_runner import Runner, assert_same, flat_scene, program, shader, unlit

COLOR = [0.8, 0.5, 0.3]
LIGHTS = [
    {"type": "point", "position": [2, 1, 2], "range": 9, "color": [0.4, 0.6, 1], "shadows": True},
    {"type": "directional", "to_light": [-1, 2, 1], "intensity": 0.6, "shadows": True},
    {"type": "spot", "position": [-2, 2, 3], "look_at": [0, 0, 0], "angle": 35, "range": 20},
    {"type": "directional", "to_light": [1, 0, 1], "color": [0.3, 0.2, 0.1]},
]


def ball_mesh(rows: int = 12, columns: int = 16) -> str:
    lines = []
    for row in range(rows + 1):
        for column in range(columns + 1):
            u, v = column / columns, 0.001 + 0.998 * row / rows
            ring, height = np.sin(np.pi * v), -np.cos(np.pi * v)
            point = f"{ring * np.sin(2 * np.pi * u)} {height} {ring * np.cos(2 * np.pi * u)}"
            lines += [f"v {point}", f"vn {point}", f"vt {u} {v}"]
    for row in range(rows):
        for column in range(columns):
            a = row * (columns + 1) + column + 1
            corners = [a, a + 1, a + columns + 2, a + columns + 1]
            lines.append("f " + " ".join(f"{i}/{i}/{i}" for i in corners))
    return "\n".join(lines) + "\n"


def still_life(runner: Runner, material: dict, **changes: object) -> dict:
    """A turned sphere, a mirrored and stretched mesh, and a floor that has a built-in material."""
    runner.write("ball.obj", ball_mesh())
    rng = np.random.default_rng(7)
    runner.write("skin.png", rng.integers(60, 256, (8, 16, 3)))
    runner.write("bumps.png", bumps(rng))
    mesh = {"scale": [-0.6, 0.9, 0.6], "rotate": [80, 10, 20], "translate": [0.8, 0, 0]}
    return {
        "image": {"width": 64, "height": 48, "samples": 1},
        "camera": {"position": [0.5, 2, 5], "look_at": [0, 0, 0], "fov": 30},
        "ambient": [0.3, 0.35, 0.4],
        "lights": LIGHTS,
        "materials": {"it": material, "floor": {"model": "lambert"}},
        "objects": [
            {"sphere": {"center": [-0.7, 0, 0], "radius": 0.7}, "rotate": [0, 30, 0]}
            | {"material": "it"},
            {"file": "ball.obj", "material": "it"} | mesh,
            {"file": "square.obj", "scale": 3, "rotate": [-90, 0, 0], "translate": [0, -1, 0]}
            | {"material": "floor"},
        ],
    } | changes


def bumps(rng: np.random.Generator) -> np.ndarray:
    across = np.repeat(np.repeat(rng.uniform(-0.4, 0.4, (2, 4, 2)), 64, 0), 64, 1)
    up = np.sqrt(1 - (across**2).sum(-1, keepdims=True))
    return np.round(np.concatenate([across, up], -1) * 127.5 + 127.5)


def compare(runner: Runner, properties: dict, built_in: dict, *options: object, **changes: object):
    """Returns the shader's picture and the model's."""
    expected = runner.render_on_cpu(still_life(runner, built_in, **changes), *options)
    material = {"shader": "test.shader", "properties": properties}
    return runner.render(still_life(runner, material, **changes), *options), expected


FORWARD = """
CGINCLUDE
#include "Lighting.cginc"
#include "AutoLight.cginc"
fixed4 _Color;
struct v2f { float4 pos : SV_POSITION; float3 p : TEXCOORD0; float3 n : TEXCOORD1;
             SHADOW_COORDS(2); };
v2f vert(appdata_base v) {
  v2f o;
  o.pos = mul(UNITY_MATRIX_MVP, v.vertex);
  o.p = mul(_Object2World, v.vertex);
  o.n = normalize(mul(float4(v.normal, 0), _World2Object).xyz);
  TRANSFER_SHADOW(o)
  return o;
}
fixed4 frag(v2f i) : COLOR {
  float3 n = normalize(i.n), l = normalize(UnityWorldSpaceLightDir(i.p));
  float3 h = normalize(l + normalize(_WorldSpaceCameraPos - i.p));
  FALLOFF
  float3 c = _LightColor0 * atten * (_Color * max(0, dot(n, l)) + pow(max(0, dot(n, h)), 20));
#ifdef UNITY_PASS_FORWARDBASE
  c += UNITY_LIGHTMODEL_AMBIENT * _Color;
#endif
  return fixed4(c, 0.5);
}
ENDCG
Pass { Tags { "LightMode" = "ForwardBase" }
  CGPROGRAM
  #pragma vertex vert
  #pragma fragment frag
  #pragma multi_compile_fwdbase
  ENDCG }
Pass { Tags { "LightMode" = "ForwardAdd" } Blend One One
  CGPROGRAM
  #pragma vertex vert
  #pragma fragment frag
  #pragma multi_compile_fwdadd_fullshadows
  ENDCG }
Pass { Tags { "LightMode" = "ShadowCaster" } }
"""

BY_HAND = """float atten = SHADOW_ATTENUATION(i);
#if defined(POINT)
  float3 at = mul(unity_WorldToLight, float4(i.p, 1)).xyz;
  atten *= tex2D(_LightTexture0, dot(at, at).rr).UNITY_ATTEN_CHANNEL;
#elif defined(SPOT)
  float4 at = mul(unity_WorldToLight, float4(i.p, 1));
  float cosine = cos(atan(2 * length(at.xy) / at.w * tan(radians(17.5))));
  atten *= smoothstep(cos(radians(17.5)), cos(radians(14.0)), cosine);
  atten *= tex2D(_LightTextureB0, dot(at.xyz, at.xyz).rr).UNITY_ATTEN_CHANNEL;
#endif"""


@pytest.mark.parametrize(
    "falloff", ["UNITY_LIGHT_ATTENUATION(atten, i, i.p)", BY_HAND], ids=["macro", "by hand"]
)
def test_base_and_add_passes_are_blinn_phong(runner: Runner, falloff: str) -> None:
    source = shader(FORWARD.replace("FALLOFF", falloff), '_Color ("", Color) = (1,1,1,1)')
    runner.write("test.shader", source)
    built_in = {"model": "blinn-phong", "color": COLOR, "shininess": 20}
    assert_same(*compare(runner, {"_Color": COLOR}, built_in), outliers=0.002)
    assert "warning" not in runner.messages


def test_lighting_in_the_vertex_function_is_vertex_shading(runner: Runner) -> None:
    light = (
        "o.extra = _LightColor0 * max(0, dot(o.normal, _WorldSpaceLightPos0)) + unity_AmbientSky;"
    )
    code = program("return i.extra;", "float4 _LightColor0;", light)
    runner.write("test.shader", shader(f"Pass {{ {code} }}"))
    lights = [{"type": "directional", "to_light": [-1, 2, 1], "intensity": 0.8}]
    actual, expected = compare(runner, {}, {"model": "lambert", "shading": "vertex"}, lights=lights)
    assert_same(actual, expected, outliers=0.002)
    per_pixel = runner.render_on_cpu(still_life(runner, {"model": "lambert"}, lights=lights))
    assert np.abs(actual - per_pixel).max() > 5


def surface(lighting: str, output: str, body: str, inputs: str = "", functions: str = "") -> str:
    return shader(
        f"""CGPROGRAM
        #pragma surface surf {lighting}
        sampler2D _MainTex, _BumpMap;
        fixed4 _Color;
        struct Input {{ float2 uv_MainTex; {inputs} }};
        {functions}
        void surf(Input IN, inout {output} o) {{
          o.Albedo = tex2D(_MainTex, IN.uv_MainTex) * _Color;
          {body}
        }}
        ENDCG""",
        '_Color ("", Color) = (1,1,1,1) _MainTex ("", 2D) = "white" {} '
        '_BumpMap ("", 2D) = "bump" {} _SpecColor ("", Color) = (1,1,1,1)',
    )


def test_blinn_phong_surface_with_mipmaps_occlusion_and_ground(runner: Runner) -> None:
    body = "o.Normal = UnpackNormal(tex2D(_BumpMap, 0)); o.Specular = 0.25; o.Gloss = 1;"
    runner.write("test.shader", surface("BlinnPhong", "SurfaceOutput", body + "o.Emission = 0.05;"))
    texture = {"file": "skin.png", "scale": [3, 5], "offset": [0.25, 0.5], "wrap": "mirror"}
    built_in = {"color": COLOR, "texture": texture, "shininess": 32, "emission": [0.2478] * 3}
    options = ["--samples", 4, "--ambient-occlusion", "--ground", "--background", "#204060"]
    properties = {"_Color": COLOR, "_MainTex": texture}
    # A sphere's uv changes by a difference here and by a gradient there, which picks other levels
    # at its rim.
    assert_same(*compare(runner, properties, built_in, *options), outliers=0.02)


def test_standard_is_pbr_in_every_pass(runner: Runner) -> None:
    body = """o.Normal = UnpackNormal(tex2D(_BumpMap, IN.uv_MainTex));
              o.Metallic = 0.6; o.Smoothness = 0.55;"""
    runner.write(
        "test.shader", surface("Standard fullforwardshadows", "SurfaceOutputStandard", body)
    )
    built_in = {"model": "pbr", "color": COLOR, "texture": "skin.png", "metallic": 0.6}
    built_in |= {"roughness": 0.45}
    properties = {"_Color": COLOR, "_MainTex": "skin.png"}
    assert_same(*compare(runner, properties, built_in), outliers=0.002)

    sky = np.random.default_rng(3).integers(20, 200, (8, 16, 4), np.uint8) | [0, 0, 0, 0]
    sky[..., 3] = 128
    runner.write("sky.hdr", b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 8 +X 16\n" + bytes(sky.flat))
    environment = {"file": "sky.hdr", "rotate": 40}
    assert_same(*compare(runner, properties, built_in, environment=environment), outliers=0.002)

    passes = ["--passes", "color,normal,albedo,id,depth"]
    pictures = []
    for material in [
        built_in | {"normal_texture": "bumps.png"},
        {"shader": "test.shader", "properties": properties | {"_BumpMap": "bumps.png"}},
    ]:
        runner.render(still_life(runner, material), *passes)
        pictures.append(
            {name: runner.read(f"out_{name}.png") for name in ["normal", "albedo", "id"]}
        )
        pictures[-1]["depth"] = np.load(runner.folder / "out_depth.npy")
    model, ours = pictures
    assert np.array_equal(ours["id"], model["id"])
    # The model's hits are found in object order and the shader's by rays, which round differently.
    np.testing.assert_allclose(ours["depth"], model["depth"], rtol=1e-5)
    assert_same(ours["albedo"], model["albedo"], outliers=0.002)
    # Unity interpolates the corners' tangent frames, and `pbr` makes one at the hit. A wrong sign
    # would be 50 levels or more.
    assert np.abs(ours["normal"] - model["normal"]).max() < 12


def test_own_lighting_function_vertex_data_and_final_color(runner: Runner) -> None:
    functions = """
      void vert(inout appdata_full v, out Input o) { o = (Input)0; o.height = v.vertex.y; }
      half4 LightingFlat(SurfaceOutput s, half3 lightDir, half atten) {
        return half4(s.Albedo * _LightColor0.rgb * atten, 0);
      }
      void swap(Input IN, SurfaceOutput o, inout fixed4 color) { color.rgb = color.gbr; }"""
    body = "o.Albedo = float3(IN.height / 2 + 0.5, IN.viewDir.z, IN.screenPos.x / IN.screenPos.w);"
    inputs = "float height; float3 viewDir; float4 screenPos;"
    lighting = "Flat vertex:vert finalcolor:swap"
    runner.write("test.shader", surface(lighting, "SurfaceOutput", body, inputs, functions))
    light = {"type": "directional", "to_light": [0, 0, 1], "intensity": 0.25}
    picture = runner.render(flat_scene() | {"lights": [light, light], "ambient": [0.1] * 3})
    # Two lights and the ambient colour make 0.6. The camera stands 5 from the square.
    y, x = np.meshgrid(np.linspace(7, -7, 8) / 8, np.linspace(-7, 7, 8) / 8, indexing="ij")
    towards = 5 / np.sqrt(25 + x * x + y * y)
    assert_same(picture[..., :3], np.stack([towards, x / 2 + 0.5, y / 2 + 0.5], -1) * 0.6 * 255)
    assert (picture[..., 3] == 255).all()


@pytest.mark.parametrize(
    ("normal", "inputs"),
    [("", ""), ("", "INTERNAL_DATA"), ("o.Normal = float3(0, 0, 1);", "INTERNAL_DATA")],
)
def test_world_vectors_with_or_without_a_normal_map(
    runner: Runner, normal: str, inputs: str
) -> None:
    body = f"""{normal} o.Albedo = 0;
      o.Emission.rg = WorldReflectionVector(IN, o.Normal).xz;
      o.Emission.b = WorldNormalVector(IN, o.Normal).x;"""
    source = surface("Lambert", "SurfaceOutput", body, "float3 worldRefl; " + inputs)
    runner.write("test.shader", source)
    scene = flat_scene(width=1, height=1)
    scene["objects"][0]["rotate"] = [0, -30, 0]
    # The normal is 30 degrees towards Unity's +X, and the reflection twice as far.
    assert_same(runner.render_on_cpu(scene)[..., :3], [255 * np.sqrt(0.75), 127.5, 127.5])


def test_the_third_uv_set_and_a_misspelt_input(runner: Runner) -> None:
    functions = "void vert(inout appdata_full v) { v.texcoord1 = 0.2; v.texcoord2 = 0.4; }"
    body = "o.Albedo = 0; o.Emission = float3(IN.uv2_MainTex.x, IN.uv3_MainTex.x, IN.viewdir.z);"
    inputs = "float2 uv2_MainTex, uv3_MainTex; float3 viewdir; float unread;"
    source = surface("Lambert vertex:vert", "SurfaceOutput", body, inputs, functions)
    runner.write("test.shader", source)
    assert_same(runner.render_on_cpu(flat_scene()), [51, 102, 0, 255])
    assert "viewdir, which nothing sets" in runner.messages and "unread" not in runner.messages


def test_a_lighting_function_that_wraps_standard(runner: Runner) -> None:
    functions = """#include "UnityPBSLighting.cginc"
      half4 LightingOwn(SurfaceOutputStandard s, half3 viewDir, UnityGI gi) {
        return half4(gi.indirect.diffuse + gi.light.color, 1);
      }
      void LightingOwn_GI(SurfaceOutputStandard s, UnityGIInput data, inout UnityGI gi) {
        UNITY_GI(gi, s, data);
      }"""
    source = surface("Own", "SurfaceOutputStandard", "o.Occlusion = 0.5;", "", functions)
    runner.write("test.shader", source)
    light = {"type": "directional", "to_light": [0, 0, 1], "color": [0.2, 0, 0]}
    scene = flat_scene() | {"lights": [light], "ambient": [0.8] * 3}
    assert_same(runner.render_on_cpu(scene), [153, 102, 102, 255])


def test_only_the_white_default_texture_is_opaque(runner: Runner) -> None:
    names = ["white", "black", "gray", "red"]
    properties = " ".join(f'_{name} ("", 2D) = "{name}" {{}}' for name in names)
    lookups = ", ".join(f"_{name}.SampleBias(state, 0, 1).a" for name in names)
    declarations = "SamplerState state; Texture2D _white, _black, _gray, _red;"
    fragment = f"float all[4] = {{ {lookups} }}; return all[i.pos.x / 2];"
    runner.write("test.shader", unlit(fragment, declarations, properties))
    assert runner.render_on_cpu(flat_scene())[0, ::2, 0].tolist() == [255, 0, 128, 0]


def test_spaces_are_unitys_whatever_the_scenes_units(runner: Runner) -> None:
    """The square is 200 wide at (1000, 0, 0), and the camera 500 in front of it."""
    checks = [
        "i.world.x + 1000 + 200 * (i.uv.x - 0.5)",
        "i.extra.x + 2 * (i.uv.x - 0.5)",
        "distance(_WorldSpaceCameraPos, float3(-1000, 0, 500))",
        "distance(UnityWorldToViewPos(i.world), float3(200 * (i.uv - 0.5), -500))",
        "distance(ComputeScreenPos(UnityWorldToClipPos(i.world)).xy / 500, i.pos.xy / 8)",
        "i.pos.w - 500",
        "LinearEyeDepth(i.pos.z) / 500 - 1",
        "distance(_WorldSpaceLightPos0, float4(-0.6, 0, 0.8, 0))",
    ]
    fragment = f"float errors[8] = {{ {', '.join(checks)} }}; return abs(errors[i.pos.x]) < 0.01;"
    runner.write(
        "test.shader", shader(f"Pass {{ {program(fragment, '', 'o.extra = v.vertex;')} }}")
    )
    scene = flat_scene() | {"lights": [{"type": "directional", "to_light": [3, 0, 4]}]}
    scene["camera"] = {"position": [1000, 0, 500], "look_at": [1000, 0, 0], "fov": 20}
    scene["objects"][0] |= {"scale": 100, "translate": [1000, 0, 0]}
    assert runner.render(scene)[..., 0].min(0).tolist() == [255] * 8


def test_colours_are_decoded_and_plain_numbers_are_not(runner: Runner) -> None:
    properties = """_Color ("", Color) = (0.5, 0, 0) _Plain ("", Vector) = (0.5, 0, 0, 0)
        [Gamma] _Marked ("", Float) = 0.5 _Skin ("", 2D) = "" {} _Data ("", 2D) = "" {}
        _Unset ("", 2D) = "gray" {}"""
    values = "_Color.r, _Plain.x, _Marked, tex2D(_Skin, 0).r, tex2D(_Data, 0).r, tex2D(_Unset, 0).r"
    fragment = f"float all[8] = {{ {values}, _Skin_TexelSize.y, _Time.y }}; return all[i.pos.x];"
    declarations = (
        "float4 _Color, _Plain, _Skin_TexelSize; float _Marked; sampler2D _Skin, _Data, _Unset;"
    )
    runner.write("test.shader", unlit(fragment, declarations, properties))
    runner.write("grey.png", np.full((2, 4, 3), 128))
    given = {"_Skin": "grey.png", "_Data": {"file": "grey.png", "srgb": False}, "_Time": 0.5}
    picture = runner.render(flat_scene(given), "--set", "image.color_space=linear")
    # A linear 0.5 is encoded as 188.
    assert_same(picture[0, :, :1], [[128], [188], [128], [128], [188], [128], [188], [188]])
