"""A second run ends where a clean run ends, whatever happened beside the first."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from batch_support import (
    BUILD,
    REPOSITORY,
    SMALL,
    batch,
    command,
    failures,
    finished,
    report,
    run,
    tree,
    wait_until,
    write,
    write_box,
    write_boxes,
)

RED, GREEN = b"P6 1 1 255 \xff\0\0", b"P6 1 1 255 \0\xff\0"
SQUARE = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1 4/1\n"
SHADER = """Shader "Flat" { SubShader { Pass { CGPROGRAM
#pragma vertex vert_img
#pragma fragment frag
#include "UnityCG.cginc"
float4 frag(v2f_img i) : SV_Target { return float4(%s, 1); }
ENDCG } } }"""


def pictures(folder):
    return {name: data for name, data in tree(folder).items() if name.endswith(".png")}


def require_like_clean(*job):
    before = pictures("out")
    batch(*job, "-o", "out")
    shutil.rmtree("clean", ignore_errors=True)
    batch(*job, "-o", "clean")
    assert pictures("out") == pictures("clean") != before
    assert batch(*job, "-o", "out")["rendered"] == 0


def write_textured(path, name):
    write(Path(path).with_suffix(".mtl"), b"newmtl m\nmap_Kd " + name)
    write(path, f"mtllib {Path(path).stem}.mtl\n{SQUARE}")


def write_template(folder, kind, green):
    """Returns the file that gives the colour. Its size and time are the same for both."""
    if kind == "shader":
        write(f"{folder}/t.json", '{"shader": "a.shader"}')
        used = write(f"{folder}/a.shader", SHADER % ("0, 1, 0" if green else "1, 0, 0"))
    else:
        write(f"{folder}/t.json", '{"objects": [{"file": "screen.obj"}]}')
        write_textured(f"{folder}/screen.obj", b"a.ppm")
        used = write(f"{folder}/a.ppm", GREEN if green else RED)
    os.utime(used, (1, 1))
    return used


@pytest.mark.parametrize("kind", ["shader", "texture"])
def test_a_templates_files_count(kind):
    job = (write_boxes(12), *SMALL, "--samples", 64, "--jobs", 1, "--scene")
    used, edited = write_template("a", kind, False), write_template("edited", kind, True)
    with subprocess.Popen(command(*job, "a/t.json", "-o", "out", "-q")):
        wait_until(lambda: any(Path("out").glob("*/*/asset.json")))
        edited.replace(used)
    require_like_clean(*job, "a/t.json")
    write_template("b", kind, False)
    require_like_clean(*job, "b/t.json")


def test_templates_whose_textures_differ_in_name():
    job = (write_boxes(1), *SMALL, "--scene")
    write_template("a", "texture", False).rename("a/a.png")
    write_template("b", "texture", True).rename("b/a.jpg")
    batch(*job, "a/t.json", "-o", "out")
    require_like_clean(*job, "b/t.json")


def test_textures_that_appear_and_rivals():
    name = os.fsdecode(b"caf\xe9.png")
    write_textured("in/a/source/q.obj", b"maps/caf\xe9.png")
    batch("in", *SMALL, "-o", "out")
    for place, color in [
        ("textures", RED),
        ("other", RED),
        ("source", GREEN),
        ("source/maps", RED),
    ]:
        write(f"in/a/{place}/{name}", color)
        require_like_clean("in", *SMALL)


@pytest.mark.parametrize("pack", ["none", "tar"])
def test_runs_at_once_share_the_work(pack):
    job = (write_boxes(12), *SMALL, "--pack", pack, "-q")
    batch(*job, "-o", "clean")
    runs = [subprocess.Popen(command(*job, "-o", "out")) for _ in range(3)]
    assert [each.wait() for each in runs] == [0, 0, 0]
    assert tree("out") == tree("clean")


def test_a_list_left_beside_a_record_is_cleared():
    write_box("a.obj")
    batch("a.obj", *SMALL, "-o", "out")
    whole = tree("out")
    write("out/a.obj/asset.unfinished", "000.png\n")
    assert batch("a.obj", *SMALL, "-o", "out")["skipped"] == 1 and tree("out") == whole


def test_other_splits_failures_are_forgotten_once_mended():
    for name in "abcd":
        write(f"in/{name}.obj", "junk\n")
    for shard in ("0/2", "1/2"):
        subprocess.run(command("in", *SMALL, "-o", "out", "--shard", shard), capture_output=True)
    write_box("in/a.obj")
    write_box("in/b.obj")
    Path("in/c.obj").unlink()
    batch("in", *SMALL, "-o", "out", status=1)
    assert [log.name for log in Path("out").glob("fail*")] == ["failures.jsonl"]
    assert list(failures()) == ["d.obj"]


def test_the_report_counts_dot_folders_but_not_snapshots():
    batch(write_box(".cache/a.obj"), write_box("b.obj"), *SMALL, "-o", "out")
    shutil.copytree("out/b.obj", "out/.snapshot/b.obj")
    assert report("out")["finished"] == 2


def test_3d_files_that_cannot_be_read_are_named():
    write_box("in/a.obj")
    for name in ("b.IGES", "c.max", "d.glb.gz", "notes.txt"):
        write(f"in/{name}", "")
    summary = batch("in", *SMALL, "-o", "out")
    assert summary["unsupported"] == ["in/b.IGES", "in/c.max", "in/d.glb.gz"]
    assert "in/c.max" in summary["stderr"].splitlines()[-1]


def test_the_timeout_bounds_an_asset_that_makes_progress():
    job = (write_box("a.obj"), "--views", "ring:100000", "--size", 128, "--cameras", "none")
    batch(*job, "-o", "out", "--timeout", 1, status=1)
    assert failures()["a.obj"]["kind"] == "timeout" and not finished()


def test_a_compiler_ends_with_us():
    stuck = write("stuck", "#!/bin/sh\nsleep 600 &\necho $! >pid.part\nmv pid.part pid\nwait\n")
    stuck.chmod(0o755)
    words = [BUILD / "shadecast", "render", write_box("a.obj")]
    words += ["--shader", write_template(".", "shader", True)]
    variables = {
        "SHADECAST_GLSLANG": str(stuck.resolve()),
        "TMPDIR": ".",
        "XDG_CACHE_HOME": os.getcwd(),
    }
    with subprocess.Popen(words, env=os.environ | variables) as program:
        wait_until(Path("pid").exists)
        program.kill()

    def has_ended():
        try:
            return ") Z" in Path("/proc", Path("pid").read_text().strip(), "stat").read_text()
        except OSError:
            return True

    wait_until(has_ended)


def slurm_task(index, *words, least=0, first=0, **options):
    script = REPOSITORY / "host/batch/slurm/shadecast.sbatch"
    variables = {"SLURM_ARRAY_TASK_ID": index, "SLURM_ARRAY_TASK_MIN": least}
    variables |= {"SHADECAST_FIRST_SHARD": first, "SHADECAST": BUILD / "shadecast"}
    words = ["bash", script, 3, *words, *SMALL, "-o", "out", "--json"]
    return run(list(map(str, words)), env={k: str(v) for k, v in variables.items()}, **options)


@pytest.mark.parametrize(
    "tasks", [[(1, 1, 0), (2, 1, 0), (3, 1, 0)], [(0, 0, 0), (1, 0, 0), (0, 0, 2)]]
)
def test_slurm_arrays_cover_every_shard(tasks):
    names = write("list", "".join(f"{path}\n" for path in Path(write_boxes(9)).rglob("*.obj")))
    rendered = 0
    for index, least, first in tasks:
        with names.open() as stream:
            done = slurm_task(index, "@-", least=least, first=first, stdin=stream)
        rendered += json.loads(done.stdout)["rendered"]
    assert rendered == len(finished()) == 9


def test_slurm_mistakes_are_refused():
    assert "past the 3 shards" in slurm_task(3, "in", status=2).stderr
    assert "@list.txt" in slurm_task(0, "@-", status=2, stdin=subprocess.DEVNULL).stderr
