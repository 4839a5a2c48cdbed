"""Vertex functions that move vertices, and outlines."""

import json

import numpy as np
import pytest
from shader_runner import SQUARE, Runner, assert_same, flat_scene, program, shader

GREEN, PINK, NOTHING = [0, 255, 0, 255], [255, 0, 255, 255], [0] * 4
BODY = f"Pass {{ {program('return float4(0, 1, 0, 1);')} }}"
INFLATE = "float4 p = UnityObjectToClipPos(v.vertex.xyz + 0.25 * v.normal);"
# An eighth of the picture's half width, which is 2 at the ball.
ON_SCREEN = """float4 p = UnityObjectToClipPos(v.vertex);
    p.xy += 0.125 * p.w * normalize(mul((float3x3)UNITY_MATRIX_IT_MV, v.normal).xy + 1e-9);"""


def hull(state: str, move: str = INFLATE) -> str:
    return f"""Pass {{ {state} CGPROGRAM
      #pragma vertex vert
      #pragma fragment frag
      #include "UnityCG.cginc"
      float4 vert(appdata_base v) : SV_POSITION {{ {move} return p; }}
      float4 frag() : SV_Target {{ return float4(1, 0, 1, 1); }}
      ENDCG }}"""


def moving(move: str, fragment: str = "return 1;", declarations: str = "", state: str = "") -> str:
    return f"Pass {{ {state} {program(fragment, declarations, move)} }}"


def ball_scene() -> dict:
    scene = flat_scene(width=48, height=48) | {"objects": [{"sphere": {}, "material": "it"}]}
    scene["camera"]["ortho_height"] = 4
    return scene


def assert_outlined(picture: np.ndarray) -> None:
    radius = np.hypot(*np.meshgrid(*[(np.arange(48) - 23.5) / 12] * 2))
    for inner, outer, color in [(-1, 1, GREEN), (1, 1.25, PINK), (1.25, 9, NOTHING)]:
        assert_same(picture[(radius > inner + 0.03) & (radius < outer - 0.03)], color)


OUTLINES = {
    "inverted": hull("Cull Front") + BODY,
    "after the body": BODY + hull("Cull Front"),
    "painted over": hull("Cull Off ZWrite Off") + BODY,
    "blended over": "Blend SrcAlpha OneMinusSrcAlpha " + hull("Cull Off ZWrite Off") + BODY,
    "by stencil": BODY + hull("Stencil { Ref 1 Comp NotEqual }"),
    "where the stencil is clear": BODY + hull("Stencil { Ref 0 Comp Equal }"),
    "on the screen": BODY + hull("Cull Front", ON_SCREEN),
    "with a depth pass": "Pass { ColorMask 0 }" + BODY + hull("Cull Front"),
}


@pytest.mark.parametrize("kind", OUTLINES)
def test_an_outline_is_a_ring(runner: Runner, kind: str) -> None:
    runner.write("test.shader", shader(OUTLINES[kind]))
    assert_outlined(runner.render(ball_scene()))


def test_a_hull_that_follows_the_camera_is_placed_for_each_view(runner: Runner) -> None:
    runner.write("test.shader", shader(OUTLINES["on the screen"]))
    scene = ball_scene()
    # From this far, a perspective view is the same within a twentieth of a pixel.
    scene["camera"] = {"position": [0, 0, 40], "fov": float(np.degrees(2 * np.arctan(2 / 40)))}
    runner.write("ball.json", json.dumps(scene))
    runner.run("batch", "ball.json", "-o", "out", "--views", "ring:3", "--elevation", 20)
    for view in range(3):
        assert_outlined(runner.read(f"out/ball.json/00{view}.png"))


@pytest.mark.parametrize("integrator", ["direct", "baked", "path"])
def test_a_hull_casts_no_shadow_whatever_the_textures_alpha(
    runner: Runner, integrator: str
) -> None:
    """Seen from the front, the ball's shadow on a wall is 2 high, and the ball is out of sight."""
    body = program("return tex2D(_MainTex, i.uv);", "sampler2D _MainTex;")
    source = shader(f"Pass {{ {body} }}" + hull("Cull Front"), '_MainTex ("", 2D) = "white" {}')
    runner.write("test.shader", source)
    runner.write("clear.png", np.zeros((1, 1, 4)))
    scene = ball_scene() | {"ambient": [0, 0, 0], "integrator": integrator, "bounces": 0}
    scene["lights"] = [{"type": "directional", "to_light": [1, 0, 1], "shadows": True}]
    scene["materials"]["it"]["properties"] = {"_MainTex": "clear.png"}
    scene["materials"]["wall"] = {"model": "lambert"}
    scene["objects"][0]["translate"] = [4, 0, 4]
    scene["objects"].append({"file": "square.obj", "scale": 3, "material": "wall"})
    assert (runner.render(scene)[:, 24, 0] < 90).sum() == 24


def test_a_moved_mesh_has_its_depth_its_shadow_and_its_own_inputs(runner: Runner) -> None:
    """The square goes up by 2 and forward by 1, from the middle of a wall that is 1 behind."""
    move = "o.extra = v.vertex.y / 2 + 0.5; v.vertex.yz += float2(_Rise, 1);"
    added = 'Tags { "LightMode" = "ForwardAdd" } Blend One One'
    passes = moving(move, "return float4(i.extra.x, 0, 0, 1);", "float _Rise;")
    passes += moving(move, "return float4(0, 1, 0, 1);", "float _Rise;", added)
    runner.write("test.shader", shader(passes, '_Rise ("", Float) = 2'))
    scene = flat_scene() | {"ambient": [0, 0, 0]}
    scene["camera"]["ortho_height"] = 8
    scene["lights"] = [
        {"type": "directional", "to_light": [0, 1, 1], "shadows": True},
        {"type": "directional", "to_light": [0, 0, 1], "intensity": 0},
    ]
    scene["materials"]["wall"] = {"model": "lambert"}
    scene["objects"].append({"file": "square.obj", "scale": 4, "material": "wall"})
    scene["objects"][1]["translate"] = [0, 0, -1]
    column = runner.render(scene, "--passes", "depth,id", "--strict")[:, 4]
    assert_same(column[1:5, :3], [[191, 255, 0], [64, 255, 0], [0] * 3, [0] * 3])
    assert_same(column[[0, 5], :3], 180)
    assert np.load(runner.folder / "out_depth.npy")[:4, 4] == pytest.approx([6, 4, 4, 6])
    assert runner.read("out_id.png")[:4, 4, 0].tolist() == [2, 1, 1, 2]


def test_a_height_map_a_billboard_and_lost_vertices(runner: Runner) -> None:
    scene = flat_scene({"_Height": {"file": "grey.png", "srgb": False}})
    runner.write("grey.png", np.full((4, 4, 3), 51))
    lift = moving("v.vertex.z += tex2Dlod(_Height, 2).r;", declarations="sampler2D _Height;")
    runner.write("test.shader", shader(lift, '_Height ("", 2D) = "black" {}'))
    runner.render_on_cpu(scene, "--passes", "depth")
    assert np.load(runner.folder / "out_depth.npy") == pytest.approx(4.8)

    scene = flat_scene()
    scene["camera"] = {"position": [4, 3, 0], "look_at": [0, 0, 0], "fov": 20}
    facing = "float4 p = UnityViewToClipPos(UnityObjectToViewPos(0) + v.vertex * float3(-1, 1, 0));"
    runner.write("test.shader", shader(hull("", facing)))
    assert_same(runner.render(scene, "--passes", "depth"), PINK)
    assert np.load(runner.folder / "out_depth.npy") == pytest.approx(5, rel=1e-5)

    runner.write("test.shader", shader(moving("v.vertex.x /= v.vertex.y > 0;")))
    assert_same(runner.render(flat_scene()), NOTHING)


def test_copies_of_a_mesh_move_each_in_its_own_way(runner: Runner) -> None:
    """They are enough to be stored once. Those to the right of the middle leave the picture."""
    runner.write("many.obj", SQUARE + "f 1/1/1 2/2/1 3/3/1\n" * 4000)
    runner.write("test.shader", shader(moving("v.vertex.y += 9 * (o.world.x < 0);")))
    scene = flat_scene(width=64, height=2)
    scene["objects"] = [
        {"file": "many.obj", "scale": [0.9, 1, 1], "translate": [x, 0, 0], "material": "it"}
        for x in range(-31, 32, 2)
    ]
    assert runner.render_on_cpu(scene)[0, :, 3].tolist() == [255] * 32 + [0] * 32


def test_points_stay_with_a_warning_and_a_vertex_loop_must_end(runner: Runner) -> None:
    runner.write("dots.xyz", "0 0 0\n1 0 0\n0 1 0\n")
    runner.write("test.shader", shader(OUTLINES["inverted"]))
    runner.run("render", "dots.xyz", "--shader", "test.shader", "--size", 16, "--samples", 1)
    assert "points and atoms stay" in runner.messages
    assert {*map(tuple, runner.read("dots.png").reshape(-1, 4))} == {(*GREEN,), (*NOTHING,)}
    endless = moving("while (v.vertex.x < 9) v.vertex.x = frac(v.vertex.x + 0.1);")
    assert "loops ran more than" in runner.refusal(shader(endless))
