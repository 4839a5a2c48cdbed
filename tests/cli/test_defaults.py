"""Structures without their water, and light for bare parts."""

import itertools
import json

import numpy as np
import pytest
from cli_support import RED, SQUARE, encoded, info, pixels, run, write, write_square

ATOMS = [("C", "ALA", "A", 0), ("C", "ALA", "B", 4), ("O", "HOH", "A", 8)]
PDB = "".join(
    f"HETATM    1  {element}   {residue} {chain}   1    {x:8.3f}   0.000   0.000\n"
    for element, residue, chain, x in ATOMS
)
TAGS = "type_symbol label_comp_id auth_asym_id Cartn_x Cartn_y Cartn_z"
CIF = "data_x\nloop_\n" + "".join(f"_atom_site.{tag}\n" for tag in TAGS.split())
CIF += "".join("{} {} {} {} 0 0\n".format(*atom) for atom in ATOMS)
CUBE = "".join(f"v {x} {y} {z}\n" for x, y, z in itertools.product((0, 1), repeat=3))
CUBE += "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n"


def colors_of(asset, *options):
    run("render", asset, "-o", "o.png", "--size", 48, "--samples=1", "--passes=albedo", *options)
    return {tuple(pixel) for pixel in pixels("o_albedo.png").reshape(-1, 4).tolist() if pixel[3]}


@pytest.mark.parametrize(("name", "text"), [("a.pdb", PDB), ("a.cif", CIF)], ids=["pdb", "cif"])
def test_water_is_counted_and_drawn_on_request(name, text):
    asset = write(name, text)
    assert (info(asset)["spheres"], info(asset)["hidden_water"]) == (3, 1)
    [carbon] = colors_of(asset)
    [oxygen] = colors_of(asset, "--water") - {carbon}
    chains = colors_of(asset, "--color-by", "chain")
    assert len(chains) == 2 and carbon not in chains
    assert colors_of(asset, "--color-by", "chain", "--water") == chains | {oxygen}


def test_a_box_of_water_is_drawn():
    assert len(colors_of(write("a.pdb", PDB.replace("ALA", "HOH")))) == 2


def test_the_faces_of_a_bare_cube_differ_from_every_side():
    def least_contrast(*options):
        words = ("batch", write("c.obj", CUBE), "-o", "out", "--size", 32, "--samples", 1)
        run(*words, "--views", "sphere:24", "--passes", "normal", *options)
        contrasts = []
        for view in range(24):
            color, normal = (pixels(f"out/c.obj/{view:03}{x}.png") for x in ("", "_normal"))
            sides = np.unique(normal[normal[..., 3] > 0], axis=0)
            means = [color[(normal == side).all(axis=2)].mean(axis=0) for side in sides]
            contrasts += [np.abs(a - b).max() for a, b in itertools.combinations(means, 2)]
        return min(contrasts)

    assert least_contrast() > 15 > least_contrast("--look", "preview")


def test_what_has_a_material_or_a_light_keeps_it():
    lit = ("--set", "lights=" + json.dumps([{"type": "directional", "to_light": [1, 2, 3]}]))
    for asset, options in (write_square("Kd 1 0 0"), ()), (write("c.obj", CUBE), lit):
        run("render", asset, "-o", "a.png", "--size", 16, *options)
        run("render", asset, "-o", "b.png", "--size", 16, *options, "--look", "preview")
        assert np.array_equal(pixels("a.png"), pixels("b.png"))


def test_a_choice_that_was_not_drawn_is_not_replaced():
    write("q.obj", SQUARE)
    for name in "a.png", "b.png":
        write(name, encoded(RED))
    for name in "a.png", "b.png":
        run("render", "q.obj", "--vary", "materials.m.texture=a.png,b.png", "-o", name, status=1)
        assert pixels(name).shape == (1, 1, 3)
