"""What a second run does, and what it leaves alone."""

import io
import json
import os
import shutil
import signal
import subprocess
import tarfile
import zlib
from pathlib import Path

import pytest
from batch_support import (
    FAULTS,
    SMALL,
    batch,
    command,
    failures,
    finished,
    read_json,
    report,
    tree,
    wait_until,
    write,
    write_box,
    write_boxes,
)
from PIL import Image


def rendered(*options, source="assets"):
    return batch(source, "-o", "out", *SMALL, *options)["rendered"]


def test_finished_work_is_only_checked_even_after_a_copy():
    write_boxes(3)
    assert rendered() == 3
    times = {path: path.stat().st_mtime_ns for path in Path("out").rglob("*")}
    shutil.copytree("assets", "copy", copy_function=shutil.copyfile)
    assert rendered("--jobs", 1) == rendered(source="copy") == 0
    assert times == {path: path.stat().st_mtime_ns for path in Path("out").rglob("*")}


def test_any_change_to_the_source_or_the_output_renders_again():
    write("assets/box.mtl", "newmtl a\nKd 1 0 0\nmap_Kd skin.png\n")
    head = "mtllib box.mtl\nusemtl a\n"
    box = write_box("assets/box.obj", head=head)
    assert rendered() == 1
    assert batch("assets", "-o", "out", *SMALL, "--strict", status=1)["failed"] == 1
    changes = [
        lambda: write_box(box, [2, 1, 4], head),  # Of the same size.
        lambda: write("assets/box.mtl", "newmtl a\nKd 0 1 0\nmap_Kd skin.png\n"),
        lambda: Image.new("RGB", (2, 2)).save("assets/skin.png"),  # It was missing.
        lambda: os.remove("out/box.obj/001.png"),
        lambda: os.truncate("out/box.obj/000.png", 10),
        lambda: os.truncate("out/box.obj/asset.json", 0),
        lambda: os.truncate("out/box.obj/asset.json", 200),
        lambda: os.remove("out/box.obj/asset.json"),
    ]
    for change in changes:
        change()
        assert (rendered(), rendered()) == (1, 0)
        assert sorted(tree("out/box.obj")) == [
            "000.png",
            "001.png",
            "asset.json",
            "transforms.json",
        ]


def test_stored_options_count_by_their_values_and_not_their_spelling():
    write_boxes(2)
    options = ("--elevation=-0:22.5", "--set", "ambient=[1.0, 0, 1e-5]")
    assert rendered(*options) == 2
    path = Path("out", finished()[0], "asset.json")
    record = read_json(path)
    assert json.dumps(record["options"]["elevation"]) == "[0, 22.5]"
    write(path, json.dumps(record | {"options_id": "0" * 16}, sort_keys=True))
    assert rendered(*options) == 0 and report("out")["option_sets"] == 1
    record["options"]["samples"] = 5
    write(path, json.dumps(record))
    assert report("out")["option_sets"] == 2 and rendered(*options) == 1


def test_a_camera_files_checksum_is_that_of_stored_datasets():
    write_box("assets/box.obj")
    pose = [[1, 0, 0, 0], [0, 1, 0, 0.25], [0, 0, 1, 3], [0, 0, 0, 1]]
    cameras = {"w": 8, "h": 8, "fl_x": 9.5, "frames": [{"transform_matrix": pose}]}
    batch("assets", "-o", "out", "--views", write("cameras.json", json.dumps(cameras)))
    summed = b"[0, 0.25, 3][[1, 0, 0], [0, 1, 0], [0, 0, 1]][9.5, 9.5, 0][4, 4, 0]"
    options = read_json("out/box.obj/asset.json")["options"]
    assert options["camera_file_crc32"] == f"{zlib.crc32(summed):08x}"


def test_names_that_are_not_utf8_are_recorded_and_resumed():
    write_box(os.fsdecode(b"assets/good\xff.obj"))
    write(os.fsdecode(b"assets/bad\xff.obj"), "f 1 2 3\n")
    for expected in (1, 0):
        assert batch("assets", "-o", "out", *SMALL, status=1)["rendered"] == expected
        assert list(failures()) == ["bad\ufffd.obj"]
    assert (report("out")["finished"], report("out")["failed"]) == (1, 1)


def test_a_changed_texture_of_the_template_renders_again():
    write_boxes(1)
    write("look.json", '{"materials": {"a": {"texture": "skin.png"}}}')
    for color, expected in (("red", 1), ("red", 0), ("blue", 1)):
        Image.new("RGB", (2, 2), color).save("skin.png")
        assert rendered("--scene", "look.json") == expected


def test_other_options_replace_our_files_and_spare_the_users():
    write_box("assets/box.obj")
    batch("assets", "-o", "out", "--size", 16, "--passes", "id", "--cameras", "colmap")
    own = {"notes.txt": b"mine", "099.png": b"mine", "020_id.png": b"edited", "sparse/a": b"mine"}
    for name, data in own.items():
        write(f"out/box.obj/{name}", data)
    assert rendered() == 1
    batch("assets", "-o", "clean", *SMALL)
    assert tree("out/box.obj") == tree("clean/box.obj") | own


def test_a_users_file_under_one_of_our_names_is_set_aside():
    write_box("assets/box.obj")
    own = {"001.png": b"from Blender", "001.png.orig": b"older"}
    for name, data in own.items():
        write(f"out/box.obj/{name}", data)
    full = FAULTS | {"SHADECAST_TEST_DISK_BYTES": "200"}
    batch("assets", "-o", "out", *SMALL, env=full, status=1)
    assert tree("out/box.obj") == own
    assert rendered() == 1
    batch("assets", "-o", "clean", *SMALL)
    kept = {"001.png.orig": b"older", "001.png.orig2": b"from Blender"}
    assert tree("out/box.obj") == tree("clean/box.obj") | kept


@pytest.mark.parametrize(
    "name, text, options, phrase",
    [
        ("box.obj/asset.json", '{"mine": 1}', (), "did not write"),
        ("box.obj/asset.json", "my notes", (), "did not write"),
        ("box.obj/asset.json", '{"format": "shadecast-batch", "format_version": 3}', (), "later"),
        ("box.obj.tar", "mine", ("--pack", "tar"), "did not write"),
        ("box.obj", "mine", (), "Not a directory"),
    ],
)
def test_another_programs_output_is_not_replaced(name, text, options, phrase):
    write_box("assets/box.obj")
    write(f"out/{name}", text)
    batch("assets", "-o", "out", *SMALL, *options, status=1)
    assert phrase in failures()["box.obj"]["cause"]
    assert Path("out", name).read_text() == text and len(tree("out")) == 2


def test_the_log_follows_what_still_fails():
    for name in "abc":
        write(f"assets/{name}.obj", "f 1 2 3\n")
    for _ in range(2):
        batch("assets", "-o", "out", *SMALL, status=1)
        assert len(Path("out/failures.jsonl").read_text().splitlines()) == 3
    write_box("assets/a.obj")
    os.remove("assets/b.obj")
    rendered("--root", "assets", source="assets/a.obj")
    assert list(failures()) == ["c.obj"]
    write_box("assets/c.obj")
    assert rendered() == 1 and not Path("out/failures.jsonl").exists()


@pytest.mark.parametrize("pack", ["none", "tar"])
def test_stopped_runs_add_up_to_a_clean_one(pack):
    job = (
        write_boxes(40),
        "--views",
        "random:6",
        "--size",
        96,
        "--passes",
        "depth",
        "--pack",
        pack,
    )
    batch(*job, "-o", "clean")
    clean = tree("clean")

    def count():
        return sum(name.endswith((".tar", "asset.json")) for *_, x in os.walk("out") for name in x)

    for stop in (signal.SIGKILL, signal.SIGINT, signal.SIGKILL, signal.SIGTERM):
        goal = min(count() + 2, 40)
        with subprocess.Popen(command(*job, "-o", "out"), stderr=subprocess.PIPE) as process:
            wait_until(lambda goal=goal: count() >= goal)
            process.send_signal(stop)
            process.communicate()
        assert process.returncode in (-stop, 0)
        for name, data in clean.items():
            assert not Path("out", name).exists() or Path("out", name).read_bytes() == data
    batch(*job, "-o", "out")
    assert tree("out") == clean


def test_an_archive_is_one_webdataset_sample_with_the_folders_files():
    import webdataset

    name = "v1.0/" + "long " * 30 + "bö.x.obj"
    write_box(f"assets/{name}")
    options = (*SMALL, "--passes", "depth", "--cameras", "nerfstudio,colmap", "--points", 5)
    batch("assets", "-o", "plain", *options)
    for expected in (1, 0):
        assert batch("assets", "-o", "out", *options, "--pack", "tar")["rendered"] == expected
    assert list(tree("out")) == [name + ".tar"] and finished() == []

    archive = Path("out", name + ".tar")
    stream = [{"url": name, "stream": io.BytesIO(archive.read_bytes())}]
    (sample,) = webdataset.tariterators.group_by_keys(
        webdataset.tariterators.tar_file_expander(stream)
    )
    assert sample["__key__"] == "v1.0/" + "long " * 30 + "bö%2Ex_obj"
    for file, data in tree(f"plain/{name}").items():
        if file != "asset.json" and not file.startswith("images/"):
            assert sample[file.replace("/", ".").lower()] == data
    with tarfile.open(archive) as members:
        assert members.getnames()[-1].endswith(".asset.json")
    assert read_json(f"plain/{name}/asset.json")["options_id"].encode() in sample["asset.json"]

    os.truncate(archive, archive.stat().st_size - 1024)
    assert batch("assets", "-o", "out", *options, "--pack", "tar")["rendered"] == 1


@pytest.mark.parametrize("options", [(), ("--preset", "zero123")])
def test_every_archive_has_its_own_key(options):
    for name in ("a.b", "a_b", "a%2Eb"):
        write_box(f"assets/{name}.obj")
    assert rendered("--pack", "tar", *options) == 3
    keys = set()
    for archive in Path("out").glob("*.tar"):
        with tarfile.open(archive) as members:
            keys |= {name.split(".")[0] for name in members.getnames()}
    assert len(keys) == 3


@pytest.mark.parametrize(
    "named, supplied", [(r"C:\work\maps\w.png", "Maps/w.png"), ("Tex.png", "tex.png")]
)
def test_a_missing_texture_is_noticed_wherever_it_would_be_found(named, supplied):
    write_box("assets/box.obj", head="mtllib a.mtl\nusemtl a\n")
    write("assets/a.mtl", f"newmtl a\nmap_Kd {named}\n")
    assert [rendered(), rendered()] == [1, 0]
    Image.new("RGB", (2, 2)).save(write(f"assets/{supplied}", ""))
    assert [rendered(), rendered()] == [1, 0]
