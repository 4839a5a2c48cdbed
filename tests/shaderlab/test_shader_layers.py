"""Cull, clip and Blend, on squares one behind another."""

import numpy as np
import pytest
from shader_runner import Runner, assert_same, flat_scene, program, shader, unlit

STATE = """_Color ("", Color) = (1,1,1,1) _Cull ("", Float) = 2
           _Source ("", Float) = 1 _Destination ("", Float) = 0"""


def before_a_wall(scene: dict, color: list[float]) -> dict:
    scene["materials"]["wall"] = {"model": "unlit", "color": color}
    scene["objects"].append({"file": "square.obj", "translate": [0, 0, -1], "material": "wall"})
    return scene


def test_blend_factors(runner: Runner) -> None:
    """Four materials side by side, in front of a wall in the upper half."""
    state = "Blend [_Source] [_Destination] ZWrite Off"
    runner.write("test.shader", unlit("return _Color;", "float4 _Color;", STATE, state))
    source, alpha, wall = np.array([0.8, 0.4, 0.2]), 0.25, np.array([0.1, 0.5, 0.6])
    modes = {
        (5, 10): source * alpha + wall * (1 - alpha),
        (1, 1): source + wall,
        (2, 0): source * wall,
        (4, 1): source * (1 - wall) + wall,
    }
    scene = flat_scene(width=4, height=2) | {"materials": {}, "objects": []}
    for i, (first, second) in enumerate(modes):
        values = {"_Color": [*source, alpha], "_Source": first, "_Destination": second}
        scene["materials"][f"m{i}"] = {"shader": "test.shader", "properties": values}
        place = {"scale": [0.5, 1, 1], "translate": [i - 1.5, 0, 0]}
        scene["objects"].append({"file": "square.obj", "material": f"m{i}"} | place)
    before_a_wall(scene, wall.tolist())["objects"][-1] |= {"scale": 2, "translate": [0, 2, -1]}
    picture = runner.render(scene)
    assert_same(picture[0], [[*(255 * color), 255] for color in modes.values()])
    # Over nothing, straight alpha is kept, and added light gets the least alpha that holds it.
    assert_same(picture[1, :2], [[*(255 * source), 255 * alpha], [*(255 * source / 0.8), 204]])


def test_cull_and_the_side_that_is_seen(runner: Runner) -> None:
    fragment = "return facing > 0 ? float4(1, 0, 0, 1) : float4(0, 1, 0, 1);"
    runner.write("test.shader", unlit(fragment, "", STATE, "Cull [_Cull]"))
    for cull, outside, inside in [(2, "red", "none"), (1, "green", "green"), (0, "red", "green")]:
        colors = {"red": [255, 0, 0, 255], "green": [0, 255, 0, 255], "none": [0, 0, 0, 0]}
        scene = flat_scene({"_Cull": cull}, 4, 2)
        scene["objects"] = [
            {"sphere": {"center": [-1, 0, 0]}, "material": "it"},
            {"file": "square.obj", "rotate": [0, 180, 0], "translate": [1, 0, 0], "material": "it"},
        ]
        assert runner.render(scene)[0, [0, 3]].tolist() == [colors[outside], colors[inside]]


def test_two_sided_glass_and_a_depth_pass(runner: Runner) -> None:
    blend = "Blend SrcAlpha OneMinusSrcAlpha ZWrite Off"
    back = f"Pass {{ Cull Front {program('return float4(0, 1, 0, 0.5);')} }}"
    front = f"Pass {{ {program('return float4(1, 0, 0, 0.5);')} }}"
    scene = before_a_wall(flat_scene(), [0, 0, 1])
    scene["objects"][0] = {"sphere": {"radius": 0.9}, "material": "it"}
    runner.write("test.shader", shader(blend + " " + back + front))
    assert_same(runner.render(scene)[4, 4:5], [[127.5, 63.75, 63.75, 255]])
    runner.write("test.shader", shader(blend + " Pass { ZWrite On ColorMask 0 }" + back + front))
    assert_same(runner.render(scene)[4, 4:5], [[127.5, 0, 127.5, 255]])


def test_a_subshaders_state_holds_for_the_passes_after_it(runner: Runner) -> None:
    red, green = (f"Pass {{ {program(f'return float4({c}, 1);')} }}" for c in ["1,0,0", "0,1,0"])
    scene = before_a_wall(flat_scene(), [0, 0, 1])
    runner.write("test.shader", shader(f"{red} Blend One One {green}"))
    assert_same(runner.render_on_cpu(scene), [255, 255, 0, 255])
    runner.write("test.shader", shader(f"Cull Back {red} Cull Front {green}"))
    assert_same(runner.render_on_cpu(scene), [255, 0, 0, 255])


def test_a_depth_pass_hides_only_what_it_would_in_unity(runner: Runner) -> None:
    """The ball is cut away in front, and white inside."""
    ball = f"Pass {{ Cull Off {program('clip(-facing); return 1;')} }}"
    scene = flat_scene() | {"objects": [{"sphere": {}, "material": "it"}]}
    for body, alpha, warns in [
        ("Pass { ColorMask 0 }" + ball, 0, False),
        (ball + "Pass { ColorMask 0 }", 255, False),
        (f"Pass {{ ColorMask 0 {program('discard; return 0;')} }}" + ball, 255, True),
        ("Pass { ColorMask 0 Cull Front }" + ball, 255, True),
    ]:
        runner.write("test.shader", shader(body))
        assert runner.render_on_cpu(scene)[4, 4, 3] == alpha
        assert ("left out" in runner.messages) == warns


@pytest.mark.parametrize(
    ("cut", "dark"),
    [
        ("clip(c.a - _Cutoff);", [True, True]),
        ("if (c.a * _Color.a < _Cutoff) discard;", [False, False]),
        ("clip(_Cutoff - c.a);", [False, False]),
        ("clip(tex2D(_Noise, i.uv).r - _Cutoff);", [False, True]),
        ("clip(tex2D(_MainTex, i.uv + 0.5).a - _Cutoff); clip(i.world.x);", [True, False]),
    ],
)
def test_a_shadow_follows_clip(runner: Runner, cut: str, dark: list[bool]) -> None:
    """On the left and on the right. The noise is black on the left, where Unity's x is above 0."""
    runner.write("noise.png", np.array([[[0] * 3, [255] * 3]]))
    properties = """_MainTex ("", 2D) = "white" {} _Noise ("", 2D) = "white" {}
        _Cutoff ("", Float) = 0.5 _Color ("", Color) = (1, 1, 1, 0.25)"""
    fragment = f"fixed4 c = tex2D(_MainTex, i.uv); {cut} return float4(c.rgb, 1) * _Color;"
    declarations = "sampler2D _MainTex, _Noise; float _Cutoff; float4 _Color;"
    runner.write("test.shader", unlit(fragment, declarations, properties))
    scene = before_a_wall(flat_scene({"_Noise": "noise.png"}), [1, 1, 1]) | {"ambient": [0, 0, 0]}
    scene["materials"]["wall"]["model"] = "lambert"
    scene["objects"][0]["translate"] = [0, 2, 1]
    scene["lights"] = [{"type": "directional", "to_light": [0, 1, 1], "shadows": True}]
    assert (runner.render(scene, "--strict")[4, [2, 5], 0] == 0).tolist() == dark


def test_a_scrolled_cutout_and_a_sphere_have_their_holes_in_the_shadow(runner: Runner) -> None:
    """The light comes from the camera's right, and the ball's upper half is cut away."""
    runner.write("mask.png", np.array([[[255] * 4], [[255, 255, 255, 0]]]))
    fragment = "clip(tex2D(_MainTex, i.uv + 0.5).a - _Cutoff); return 1;"
    properties = '_MainTex ("", 2D) = "white" {} _Cutoff ("", Float) = 0.5'
    runner.write("test.shader", unlit(fragment, "sampler2D _MainTex; float _Cutoff;", properties))
    scene = before_a_wall(flat_scene({"_MainTex": "mask.png"}), [1, 1, 1]) | {"ambient": [0, 0, 0]}
    scene["materials"]["wall"]["model"] = "lambert"
    scene["objects"][0] = {"sphere": {"center": [3, 0, 2], "radius": 0.8}, "material": "it"}
    scene["lights"] = [{"type": "directional", "to_light": [1, 0, 1], "shadows": True}]
    assert runner.render(scene)[:, 4, 0].tolist() == [180] * 4 + [0] * 3 + [180]


def test_clip_shows_in_every_pass_and_in_the_shadow(runner: Runner) -> None:
    properties = '_MainTex ("", 2D) = "white" {} _Cutoff ("", Range(0, 1)) = 0.5'
    fragment = "clip(tex2D(_MainTex, i.uv).a - _Cutoff); return float4(1, 0, 0, 1);"
    runner.write("test.shader", unlit(fragment, "sampler2D _MainTex; float _Cutoff;", properties))
    # The upper half of the square is cut away. The light comes from 45 degrees above, so the lower
    # half shades what is behind the next unit down.
    runner.write("mask.png", np.array([[[255, 255, 255, 0]], [[255, 255, 255, 255]]]))
    scene = before_a_wall(
        flat_scene({"_MainTex": {"file": "mask.png", "wrap": "clamp"}}), [1, 1, 1]
    )
    scene["materials"]["wall"]["model"] = "lambert"
    scene["objects"][1]["scale"] = 3
    scene["camera"]["ortho_height"] = 4
    scene |= {"ambient": [0, 0, 0], "shadows": True}
    scene["lights"] = [{"type": "directional", "to_light": [0, 1, 1]}]
    picture = runner.render(scene, "--passes", "color,id,depth")
    lit = 255 * np.sqrt(0.5)
    assert_same(picture[[2, 4, 6], 4, :3], [[lit] * 3, [255, 0, 0], [0, 0, 0]])
    assert runner.read("out_id.png")[[2, 4], 4, 0].tolist() == [2, 1]
    assert np.load(runner.folder / "out_depth.npy")[[2, 4], 4] == pytest.approx([6, 5])
    scene["lights"][0]["to_light"] = [0, -1, 1]
    assert_same(runner.render(scene)[[0, 2], 4, :3], [[lit] * 3, [0, 0, 0]])


def test_surface_shader_that_fades(runner: Runner) -> None:
    body = """CGPROGRAM
      #pragma surface surf Lambert alpha:fade
      struct Input { float4 tint : COLOR; };
      void surf(Input IN, inout SurfaceOutput o) { o.Albedo = IN.tint * 0.5; o.Alpha = 0.5; }
      ENDCG"""
    runner.write("test.shader", shader(body))
    light = {"type": "directional", "to_light": [0, 0, 1], "color": [0.6, 0, 0]}
    scene = before_a_wall(flat_scene(), [0, 0, 1]) | {"lights": [light] * 2, "ambient": [0, 0.4, 0]}
    # Half of: two lights and the ambient colour on a grey of 0.5, and the wall.
    assert_same(runner.render(scene), [0.3 * 255, 0.1 * 255, 0.5 * 255, 255])


def test_more_samples_than_the_gpu_takes_at_once(runner: Runner) -> None:
    runner.write("test.shader", unlit("return float4(i.uv, 0, 1);"))
    scene = flat_scene(width=300, height=300)
    picture = runner.render(scene, "--samples", 12)
    ramp = (np.arange(300) + 0.5) / 300 * 255
    assert_same(picture[..., :2], np.stack(np.meshgrid(ramp, ramp[::-1]), -1))


def test_texture_objects_read_what_the_old_functions_do(runner: Runner) -> None:
    runner.write("skin.png", np.random.default_rng(5).integers(0, 256, (8, 16, 3)))
    properties = '_Flat("", 2D) = "white" {} _Sky("", Cube) = "" {}'
    forms = [
        (
            "sampler2D _Flat; samplerCUBE _Sky;",
            "tex2Dgrad(_Flat, i.uv, 0, 0).r, tex2Dlod(_Flat, float4(i.uv, 0, 0)).g,"
            "texCUBE(_Sky, i.world + i.normal).b",
        ),
        (
            "Texture2D<float4> _Flat; TextureCube _Sky; SamplerState s;",
            "_Flat.SampleGrad(s, i.uv, 0, 0).r, UNITY_SAMPLE_TEX2D_LOD(_Flat, i.uv, 0).g,"
            "_Sky.Sample(s, i.world + i.normal).b",
        ),
    ]
    pictures = []
    for declarations, color in forms:
        runner.write("test.shader", unlit(f"return fixed4({color}, 1);", declarations, properties))
        pictures.append(runner.render_on_cpu(flat_scene({"_Flat": "skin.png", "_Sky": "skin.png"})))
    assert (pictures[0][..., :3].std(axis=(0, 1)) > 10).all()
    assert_same(*pictures)
