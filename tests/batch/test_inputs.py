"""Which files are taken, and where their output goes."""

import os
import subprocess
from pathlib import Path

from batch_support import (
    SMALL,
    batch,
    command,
    failures,
    finished,
    tree,
    wait_until,
    write,
    write_box,
    write_boxes,
)


def test_a_folder_yields_its_assets_and_nothing_else():
    for name in ("A.OBJ", "deep/er/b.obj", "._A.OBJ", ".git/c.obj", "notes.txt"):
        write_box(f"assets/{name}")
    write_box(os.fsdecode(b"assets/latin-\xe9\n.obj"))
    Path("assets/deep/loop").symlink_to("..")
    for expected in ((3, 0), (0, 3)):  # The second run must not take the first one's mesh.ply.
        result = batch("assets", "-o", "assets/out", "--preset", "trellis", *SMALL)
        assert (result["rendered"], result["skipped"], result["other_files"]) == (*expected, 1)
    assert finished("assets/out") == ["A", "deep/er/b", os.fsdecode(b"latin-\xe9\n")]


def test_a_list_as_an_editor_saves_it():
    names = ["#1.obj", "data/a b.obj", "data/more/é.obj", "data/q.obj", "data/w.obj", "data/z.obj"]
    for name in names:
        write_box(name)
    lines = ["\ufeffdata/a b.obj", "", "# A comment", "\tdata/more/ ", '"data/q.obj"', "#1.obj"]
    lines += ["data\\w.obj", "./data/a b.obj", f"{Path.cwd()}/data/z.obj"]
    write("list.txt", "\r\n".join(lines))
    assert batch("@list.txt", "-o", "out", *SMALL)["rendered"] == len(names)
    assert finished() == names

    write("wide.txt", "data/z.obj\n".encode("utf-16"))
    assert "UTF-16" in batch("@wide.txt", "-o", "out", *SMALL, status=1)["stderr"]


def test_listed_files_stay_below_the_root():
    for name in ("data/a.obj", "data/sub/b.obj", "elsewhere/c.obj"):
        write_box(name)
    write("list.txt", "data/a.obj\nsub/b.obj\ndata/../elsewhere/c.obj\ndata/gone.obj\n")
    batch("@list.txt", "--root", "data", "-o", "out", *SMALL, status=1)
    assert finished() == ["a.obj", "sub/b.obj"] and not list(Path("elsewhere").glob("*/"))
    assert "not below --root" in failures()["c.obj"]["cause"]
    assert "No such file" in failures()["gone.obj"]["cause"]


def test_work_starts_before_the_list_ends():
    write_boxes(12)
    paths = [f"{path}\n".encode() for path in Path("assets").rglob("*.obj")]
    words = command("@-", "-o", "out", *SMALL, "--jobs", 1)
    with subprocess.Popen(words, stdin=subprocess.PIPE) as process:
        process.stdin.writelines(paths[:-1])
        process.stdin.flush()
        wait_until(finished)
        process.stdin.write(paths[-1])
    assert process.returncode == 0 and len(finished()) == 12


def test_two_inputs_with_one_output_are_an_error():
    write_box("one/box.obj")
    write_box("two/box.obj", [1, 1, 1])
    batch("one", "-o", "alone", *SMALL)
    for _ in range(2):
        batch("one", "two", "-o", "out", *SMALL, status=1)
        assert "two/box.obj: an earlier input has the same output" in failures()["box.obj"]["cause"]
        assert tree("out/box.obj") == tree("alone/box.obj")

    write("one/box.xyz", "0 0 0\n1 1 1\n")
    batch("one", "-o", "preset", "--preset", "zero123", *SMALL, status=1)
    assert failures("preset")["box"]["kind"] == "duplicate"


def test_nothing_to_do_is_an_error():
    write("assets/model.max", "3ds Max")
    assert "no assets" in batch("assets", "-o", "out", status=1)["stderr"]
    assert "no such file" in batch("asets", "-o", "out", status=1)["stderr"]


def test_shards_share_a_folder_and_add_up_to_the_whole():
    job = (write_boxes(15), "--views", "random:2", "--size", 32)
    batch(*job, "-o", "whole")
    shards = [subprocess.Popen(command(*job, "-o", "out", "--shard", f"{i}/3")) for i in range(3)]
    assert [shard.wait() for shard in shards] == [0, 0, 0]
    assert tree("out") == tree("whole")

    # A name has the same shard however it is listed.
    write("list.txt", "".join(f"{x}\n" for x in sorted(Path("assets").rglob("*.obj"))[::-1]))
    batch(*job, "-o", "walked", "--shard", "1/3")
    batch("@list.txt", "--root", "assets", *job[1:], "-o", "listed", "--shard", "1/3")
    assert 0 < len(finished("walked")) < 15 and tree("walked") == tree("listed")


def test_several_gpus_give_what_one_gives():
    job = (write_boxes(12), *SMALL)
    three = {"SHADECAST_SIM_GPUS": "3"}
    assert len(batch(*job, "-o", "one", "--device", 2, gpu=True, env=three)["hardware"]) == 1
    assert len(batch(*job, "-o", "all", "--device", "all", gpu=True, env=three)["hardware"]) == 3
    assert tree("all") == tree("one")
    assert (
        "no GPU 3" in batch(*job, "-o", "x", "--device", 3, gpu=True, env=three, status=1)["error"]
    )


def test_earlier_output_is_not_input():
    write_box("in/a.obj")
    write_box("in/own/b.obj")
    write("in/own/asset.json", '{"format": "another"}')
    write("in/stopped/asset.unfinished", "mesh.ply\n")
    write("in/stopped/mesh.ply", "ply")
    for output, expected in (("in", 2), ("in", 0), ("out", 2)):
        assert batch("in", "-o", output, *SMALL, "--preset", "trellis")["rendered"] == expected
