"""What TRELLIS's and zero123's next steps read."""

import csv
from pathlib import Path

import numpy as np
import pytest
from batch_support import batch, failures, pixels, read_json, write, write_box

TINY = ("--size", 8, "--views", "ring:1")
HASHES = [f"{number:064x}" for number in range(5)]
# A caption with a comma, quotes and a line break; one file that is not downloaded; and one lost.
TABLE = f"""sha256,captions,local_path,rendered
{HASHES[0]},"[""a box, plain"",
""a crate""]",raw/böx 0.obj,False
{HASHES[1]},,"raw/b,1.obj",False
{HASHES[2]},,,False
{HASHES[3]},,raw/lost.obj,False
{HASHES[4]},,raw/b4.obj,False
"""


def write_dataset(text=TABLE):
    for name in "böx 0", "b,1", "b4":
        write_box(f"set/raw/{name}.obj")
    return write("set/metadata.csv", text)


def rows(pattern):
    texts = [path.read_text().splitlines() for path in Path("set").glob(pattern)]
    return sorted((row for text in texts for row in csv.DictReader(text)), key=str)


@pytest.mark.parametrize(
    ("preset", "folder", "column", "text"),
    [
        ("trellis", "renders", "rendered", TABLE),
        ("trellis-cond", "renders_cond", "cond_rendered", "\ufeff" + TABLE.replace("\n", "\r\n")),
    ],
    ids=["trellis", "trellis-cond"],
)
def test_a_table_gives_the_folders_and_the_record(preset, folder, column, text):
    words = (write_dataset(text), "-o", "set", "--preset", preset, *TINY)
    done = [HASHES[i] for i in (0, 1, 4)]
    for rendered in 3, 0:
        assert batch(*words, status=1)["rendered"] == rendered
        assert rows(f"{column}_0.csv") == [{"sha256": x, column: "True"} for x in done]
    assert sorted(x.parent.name for x in Path("set", folder).glob("*/transforms.json")) == done
    assert Path("set", folder, done[0], "mesh.ply").exists() == (preset == "trellis")
    assert list(failures("set")) == [f"{folder}/{HASHES[3]}"]


def test_shards_share_the_record_and_spare_the_pipelines_own_work():
    theirs = write(f"set/renders/{HASHES[3]}/transforms.json", "{}")
    for shard in range(3):
        batch(write_dataset(), "-o", "set", "--preset", "trellis", *TINY, "--shard", f"{shard}/3")
    assert [row["sha256"] for row in rows("rendered_*.csv")] == [HASHES[i] for i in (0, 1, 3, 4)]
    assert list(theirs.parent.iterdir()) == [theirs] and theirs.read_text() == "{}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sha256,captions\n", "no column local_path"),
        ("sha256,local_path\n../up,raw/b4.obj\n", "is no sha256"),
        ('sha256,local_path\nab,"raw/b4.obj\n', "never ends"),
    ],
)
def test_a_wrong_table(text, cause):
    words = (write_dataset(text), "-o", "set", *TINY)
    assert cause in batch(*words, "--preset", "trellis", status=1)["stderr"]
    assert "needs --preset trellis" in batch(*words, status=2)["stderr"]
    assert not list(Path().rglob("*.png"))


def test_condition_views():
    words = (write_box("box.obj"), "-o", "out", "--preset", "trellis-cond", "--look", "preview")
    batch(*words, "--size", 4, "--views", "hammersley:400")
    frames = read_json("out/box/transforms.json")["frames"]
    sines = np.sin([frame["camera_angle_x"] / 2 for frame in frames])
    distances = [np.linalg.norm(np.array(frame["transform_matrix"])[:3, 3]) for frame in frames]
    assert np.allclose(distances * sines, np.sqrt(3) / 2)
    low, high = np.sin(np.radians([5, 35])) ** 2
    shares = np.sort((sines**2 - low) / (high - low))
    # Kolmogorov's bound for 400 uniform draws, at one in a thousand.
    assert shares[0] >= 0 and shares[-1] <= 1
    assert np.abs(shares - np.linspace(0, 1, 400)).max() < 1.95 / 20

    batch(*words, "--views", "ring:1", "--samples", 1)
    assert pixels("out/box/000.png").shape == (1024, 1024, 4)
    batch(*words, "--size", 4)
    assert len(read_json("out/box/transforms.json")["frames"]) == 24


def test_presets_read_kd_as_linear():
    write("m.mtl", "newmtl m\nKd 0.5 0.5 0.5\n")
    words = (write_box("box.obj", (1, 1, 1), "mtllib m.mtl\nusemtl m\n"), *TINY, "--passes=albedo")
    batch(*words, "-o", "plain")
    batch(*words, "-o", "preset", "--preset", "trellis")
    assert pixels("plain/box.obj/000_albedo.png")[4, 4, 0] == 128
    assert pixels("preset/box/000_albedo.png")[4, 4, 0] == 188


def test_valid_paths_lists_what_is_finished():
    names = ['a "1"', "deep/b", "c", "d"]
    for name in names:
        write_box(f"assets/{name}.obj")
    write("assets/bad.obj", "f 1 2 3\n")
    words = ("-o", "out", "--preset", "zero123", *TINY)
    for shard in range(2):
        batch("assets", *words, "--shard", f"{shard}/2", status=None)
    assert read_json("out/valid_paths.json") == sorted(names)
    batch(write_box("e.obj"), *words)
    assert read_json("out/valid_paths.json") == sorted([*names, "e"])
