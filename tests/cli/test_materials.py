"""Materials are drawn as their exporters mean them."""

import json
from pathlib import Path

import numpy as np
import pytest
from cli_support import (
    GREEN,
    LEANING,
    RED,
    ROOT,
    albedo,
    encoded,
    from_front,
    is_near,
    pixels,
    quad,
    repairs,
    run,
    write,
    write_gltf,
    write_square,
)

BLENDER = "# Blender 4.2.0 MTL File: 'None'\r\n"
WILD = ROOT / "tests/import/wild"


@pytest.mark.parametrize("folder", sorted(WILD.iterdir()), ids=lambda path: path.name)
def test_files_after_public_bug_reports(folder):
    case = json.loads((folder / "case.json").read_text())
    scene = {
        "image": {"width": 250, "height": 250, "samples": 1},
        "camera": {"position": [0, 0, 5], "look_at": [0, 0, 0], "ortho_height": 2.5},
        "ambient": [0, 0, 0],
        "lights": [{"type": "directional", "to_light": [0, 0, 1]}],
        "model": case.get("model", "unlit"),
        "objects": [{"file": str(folder / case["file"])}],
    }
    run("render", write("scene.json", json.dumps(scene)))
    for x, y, expected in case["probes"]:
        *color, alpha = pixels("scene.png")[int(125 - 100 * y), int(125 + 100 * x)].astype(int)
        assert alpha == (0 if expected is None else 255)
        assert expected is None or (
            max(color) > 60 if expected == "lit" else is_near(color, expected)
        )


@pytest.mark.parametrize("statement", ["norm", "bump", "map_Bump -bm 1"])
def test_a_normal_map_lights_a_classic_material(statement):
    write("t.png", encoded(LEANING))
    asset = write_square(f"{statement} t.png")
    assert is_near(from_front(asset, "--strict", show="normal")[4, 4, :3], LEANING)
    sun = ("--set", 'lights=[{"type": "directional", "to_light": [1, 0, 0.01]}]')
    for integrator in ("direct", "path"):
        lit = from_front(asset, *sun, "--set", "ambient=[0,0,0]", "--integrator", integrator)
        assert is_near(lit[4, 4, :3], 220, 2)  # cos(45° - 0.6°) in sRGB.


def test_heights_are_not_taken_for_normals():
    write("t.png", encoded([201] * 3))  # As a vector, this grey is of unit length.
    assert "skipped bump map" in repairs(write_square("bump t.png"))


def test_kd_by_who_wrote_it():
    write("t.png", encoded([200] * 3))
    assert albedo(write_square("Kd 0.5 0.5 0.5\nmap_Kd t.png")) == (200,) * 3
    assert "grey Kd ignored" in repairs("q.obj")
    assert albedo(write_square("Kd 1 0 0\nmap_Kd t.png")) == (200, 0, 0)
    assert albedo(write_square("Kd 1 0 0\nmap_Kd t.png", head=BLENDER)) == (200,) * 3
    assert is_near(albedo(write_square("Kd 0.5 0.5 0.5\nmap_Kd gone.png")), 128)
    assert albedo(write_square("Kd 0.5 0.5 0.5", head=BLENDER)) == (188,) * 3


@pytest.mark.parametrize(
    ("statements", "roughness", "metallic"),
    [
        ("map_Ns t.png\nKa 1 1 1\nillum 2", 0.4, 0),
        ("map_Ns t.png\nKa 0.7 0.7 0.7\nillum 3", 0.4, 0.7),
        ("Ns 490\nKa 1 1 1\nillum 3", 0.3, 1),
        ("map_refl t.png\nNs 490", 0.3, 0.4),
    ],
)
def test_blenders_maps_equal_gltfs_factors(statements, roughness, metallic):
    write("t.png", encoded([102] * 3))
    factors = {"baseColorFactor": [1, 0, 0, 1], "roughnessFactor": roughness}
    twin = write_gltf([quad()], [{"pbrMetallicRoughness": factors | {"metallicFactor": metallic}}])
    asset = write_square(f"Kd 1 0 0\n{statements}", head=BLENDER)
    assert is_near(from_front(asset), from_front(twin))


def test_imfchan_l_is_luminance():
    write("t.png", encoded(GREEN))
    assert from_front(write_square("map_d -imfchan l t.png"))[4, 4, 3] == round(0.7152 * 255)


@pytest.mark.parametrize("program", ["shadecast", "shadecast-sim"])
def test_each_map_reads_its_own_uv_set(program):
    sets = {f"TEXCOORD_{n}": [[(n + 0.5) / 6, 0.5]] * 6 for n in range(6)}
    stripes = encoded([[[40 * n, 0, 0] for n in range(6)]])
    maps = {"occlusionTexture": 0, "normalTexture": 1, "emissiveTexture": 3}
    material = {key: {"index": 0, "texCoord": n} for key, n in maps.items()}
    material["pbrMetallicRoughness"] = {"baseColorTexture": {"index": 0, "texCoord": 5}}
    material["emissiveFactor"] = [1, 1, 1]
    asset = write_gltf([quad(0.1, -1), quad() | sets], [{}, material], [stripes])
    dark = ("--strict", "--set", "lights=[]", "--set", "ambient=[0,0,0]")
    assert is_near(from_front(asset, *dark, program=program)[4, 4, :3], (120, 0, 0))
    assert is_near(from_front(asset, show="albedo", program=program)[4, 4, :3], (200, 0, 0))


@pytest.mark.parametrize("image", ["gone.png", b"no image"])
def test_a_lost_emissive_map_leaves_no_glow(image):
    paint = {"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}}
    glowing = paint | {"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}}
    lost = from_front(write_gltf([quad()], [glowing], [image]))
    assert is_near(lost, from_front(write_gltf([quad()], [paint])), 0)


def test_gltf_without_normals_is_flat():
    roof = {
        "POSITION": [[-1, -1, 0], [0, -1, 0.1], [0, 1, 0.1], [0, -1, 0.1], [1, -1, 0], [0, 1, 0.1]]
    }
    across = from_front(write_gltf([roof]), "--strict", show="normal")[7, 1:7, 0]
    assert is_near(across, 127.5 * (1 + np.repeat([-1, 1], 3) * 0.1 / np.hypot(1, 0.1)))


@pytest.mark.parametrize("model", ["pbr", "lambert"])
def test_glass_has_depth(model):
    glass = {"extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}}
    glass["pbrMetallicRoughness"] = {"metallicFactor": 0}
    asset = write_gltf([quad(1, 1), quad()], [glass, {}])
    assert from_front(asset, "--model", model, show="id")[4, 4] == 1


def test_a_reversed_twin_that_shares_its_normals_is_lit():
    corners = "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nvn 0 0 -1\n"
    asset = write("a.obj", corners + "f 1//1 2//1 3//1\nf 3//1 2//1 1//1\n")
    assert is_near(from_front(asset, show="normal")[4, 4, :3], (128, 128, 255))
    assert "flipped normals" in repairs(asset)


def write_films(count, opacity):
    def sheet(z):
        return f"v -2 -2 {z}\nv 2 -2 {z}\nv 2 2 {z}\nv -2 2 {z}\nf -4 -3 -2 -1\n"

    write("a.mtl", f"newmtl wall\nKd 1 0 0\nnewmtl film\nKd 0 1 0\nd {opacity}\n")
    films = "".join(sheet(i / count) for i in range(count))
    return write("a.obj", f"mtllib a.mtl\nusemtl wall\n{sheet(-0.1)}usemtl film\n{films}")


@pytest.mark.parametrize("program", ["shadecast", "shadecast-sim"])
def test_many_faint_layers_add_up_and_too_many_warn(program):
    # 693 films of 0.001 pass half of the light, which is 188 in sRGB.
    seen = from_front(write_films(693, 0.001), "--model", "unlit", program=program)
    assert is_near(seen[4, 4], (188, 188, 0, 255))
    asset, options = (
        write_films(4100, 1e-5),
        ("--size", 4, "--samples", 1, "--set", "camera.azimuth=0"),
    )
    assert "too many layers" in run("render", asset, *options, program=program).stderr
    run("batch", asset, "-o", "out", "--views", "camera", *options, program=program)
    assert "too many layers" in Path("out/a.obj/asset.json").read_text()
    assert "layers" not in run("render", write_films(40, 1e-5), *options, program=program).stderr


def changed(case, *replacements):
    source = next((WILD / case).glob("model.*"))
    text = source.read_text()
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    return write(source.name, text)


@pytest.mark.parametrize(
    "key", ['Maya|baseColor", "Vector3D"', '3dsMax|Parameters|base_color", "Color"']
)
def test_other_programs_pbr_colours(key):
    assert albedo(changed("fbx-pbr-colour", ('Maya|base_color", "Vector3D"', key))) == RED


def test_fbx_children_are_hidden_with_their_parent():
    chair_in_collider = ('C: "OO",1003,0', 'C: "OO",1003,1006')
    assert "hidden parts drawn" in repairs(changed("fbx-hidden", chair_in_collider))


def test_fbx_skin_takes_the_meshs_geometric_transform():
    node = '"Model::limb", "Mesh" {\n\t\tVersion: 232\n\t\tProperties70:  {\n'
    moved = node + '\t\t\tP: "GeometricTranslation", "Vector3D", "Vector", "",0,-0.8,0\n'
    seen = from_front(changed("fbx-posed-skin", (node, moved)), show="albedo", size=20)
    assert tuple(seen[10, 5, :3]) == GREEN and seen[10, 14, 3] == 0


def test_a_collada_material_may_set_its_effects_colour():
    setting = '<instance_effect url="#fx0"><setparam ref="paint"><float3>1 0 0</float3></setparam>'
    own = ('<instance_effect url="#fx0"/>', setting + "</instance_effect>")
    assert albedo(changed("dae-param-colour", own)) == RED


def test_later_sketchup_is_not_inverted():
    asset = changed("dae-inverted-transparency", ("6.4.112", "8.0.1"))
    assert from_front(asset)[4, 2, 3] == 0


def test_an_invisible_collada_material_beside_a_solid_one_stays_so():
    edits = ("Google SketchUp 6.4.112", "other"), ("<float>0.5<", "<float>1<")
    assert list(from_front(changed("dae-inverted-transparency", *edits))[4, [2, 6], 3]) == [0, 255]
