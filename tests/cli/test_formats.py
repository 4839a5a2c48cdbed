"""3MF, STL colours, molecules and tables."""

import gzip
import io
import struct
import zipfile

import pytest
from cli_support import (
    BLUE,
    GREEN,
    RED,
    WHITE,
    albedo,
    encoded,
    from_front,
    info,
    is_near,
    repairs,
    run,
    write,
)

# Upright in a Z-up world, so that it faces the front once it is turned.
CORNERS = "".join(f'<vertex x="{x}" y="0" z="{z}"/>' for x, z in [(-2, -1), (2, -1), (0, 3)])
COLORS = (
    '<c:colorgroup id="5"><c:color color="#FF0000"/><c:color color="#0000ffFF"/></c:colorgroup>'
)


def model(resources, build='<item objectid="1"/>'):
    return f"<model><resources>{resources}</resources><build>{build}</build></model>"


def triangle(of_object="", own=""):
    face = f'<triangles><triangle v1="0" v2="1" v3="2" {own}/></triangles>'
    return f'<object id="1" {of_object}><mesh><vertices>{CORNERS}</vertices>{face}</mesh></object>'


def write_3mf(root, others=()):
    stream = io.BytesIO()
    link = '<Relationship Target="/3D/Main.model" Type="http://example.invalid/3dmodel"/>'
    parts = {"_rels/.rels": f"<Relationships>{link}</Relationships>", "3D/main.model": root}
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (parts | dict(others)).items():
            archive.writestr(name, content)
    return write("a.3MF", stream.getvalue())


def test_3mf_colours_and_textures():
    assert albedo(write_3mf(model(triangle()))) == WHITE
    assert albedo(write_3mf(model(COLORS + triangle('pid="5" pindex="1"')))) == BLUE
    assert albedo(write_3mf(model(COLORS + triangle('pid="5" pindex="1"', 'p1="0"')))) == RED
    texture = '<m:texture2d id="2" path="/3D/t.png"/><m:texture2dgroup id="3" texid="2">'
    texture += '<m:tex2coord u="0.5" v="0.75"/></m:texture2dgroup>'
    root = model(texture + triangle(own='pid="3" p1="0"'))
    assert albedo(write_3mf(root, {"3D/t.png": encoded([[GREEN], [RED]])})) == GREEN


def test_3mf_components_in_other_parts():
    component = '<component p:path="/3D/b.model" objectid="1" transform="2 0 0 0 2 0 0 0 2 0 0 0"/>'
    assembly = f'<object id="1"><components>{component}</components></object>'
    root = model(assembly, '<item objectid="1" transform="1 0 0 0 1 0 0 0 1 10 20 30"/>')
    bounds = info(write_3mf(root, {"3D/b.model": model(triangle(), "")}))["bounds"]
    assert bounds == {"min": [6, 28, -20], "max": [14, 36, -20]}


def test_bad_3mf_is_refused():
    def error(asset, *options):
        return run("info", asset, *options, status=1).stderr

    cycle = '<object id="1"><components><component objectid="1"/></components></object>'
    assert "nesting" in error(write_3mf(model(cycle)))
    assert 'index "7"' in error(write_3mf(model(triangle().replace('v3="2"', 'v3="7"'))))
    assert "decimal comma" in error(write_3mf(model(triangle().replace('z="3"', 'z="3,5"'))))
    whole = write_3mf(model(triangle()) + " " * 10_000)
    assert "unpacked-bytes" in error(whole, "--limit", "unpacked-bytes=5000")
    assert "truncated" in error(write("cut.3mf", whole.read_bytes()[:-30]))


@pytest.mark.parametrize(
    ("header", "spare", "color"),
    [
        (b"", 0x8000 | 31, BLUE),
        (b"", 0x2020, WHITE),
        (b"", 0xCCCC, WHITE),
        (b"COLOR=\0\0\0\0", 0, WHITE),
        (b"COLOR=\0\xff\0\xff", 31, RED),
        (b"COLOR=\0\xff\0\xff", 0x8000 | 31, GREEN),
        (b"COLOR=\0\xff\0\xff", 0, GREEN),
    ],
)
def test_stl_colours(header, spare, color):
    facet = struct.pack("<12fH", 0, 0, 1, -2, -1, 0, 2, -1, 0, 0, 3, 0, spare)
    assert albedo(write("a.stl", struct.pack("<80sI", header, 1) + facet)) == color


def test_a_splats_opacity_is_a_logit():
    names = ["x", "y", "z", "f_dc_0", "f_dc_1", "f_dc_2", "opacity", "radius"]
    header = "".join(f"property float {name}\n" for name in names)
    rows = "0 0 0 0 0 0 0 1\n90 0 0 0 0 0 -9 1\n"
    asset = write("a.ply", f"ply\nformat ascii 1.0\nelement vertex 2\n{header}end_header\n{rows}")
    assert info(asset)["spheres"] == 1
    assert is_near(from_front(asset)[4, 4, 3], 0.75 * 255)  # Half at each side of the sphere.


def test_an_assembly_has_all_its_models():
    atom = "ATOM      1  O   ALA A   1    {:8.3f}   0.000   0.000  1.00 10.00           O\n"
    text = "".join(f"MODEL {n}\n{atom.format(n)}ENDMDL\n" for n in range(3)) + "END\n"
    assert info(write("a.pdb", text))["spheres"] == 1
    assert info(write("a.PDB12.gz", gzip.compress(text.encode())))["spheres"] == 3
    assert "truncated" in run("info", write("a.pdb1", text[:-11]), status=1).stderr


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_rows_that_start_like_comments(separator, line_end):
    def table(text):
        return write("a.xyz", text.replace(",", separator).replace("\n", line_end))

    found = info(table("ID,X,Y,Z\n#1,0,0,0\n# next day\n\n#2,1,0,0\nP3,0,1,0\n"))
    assert found["spheres"] == 3 and not found["repairs"]
    assert "skipped row" in repairs(table("x,y,z\n#N/A,1,1\n0,0,0\n1,0,0\n"))
    assert "skipped row" in repairs(table("0,0,0\n1,0,0\n#N/A,#N/A,#N/A\n"))
