"""Looks and traced light in batches, and the folders that older presets made."""

import os
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from batch_support import (
    BUILD,
    REPOSITORY,
    SMALL,
    batch,
    command,
    pixels,
    run,
    tree,
    write,
    write_box,
    write_boxes,
)

KNOT = REPOSITORY / "scenes/assets/knot.obj"


def pictures(folder):
    return {name: data for name, data in tree(folder).items() if name.endswith(".png")}


@pytest.mark.parametrize("gpu", [False, True], ids=["cpu", "cuda"])
@pytest.mark.parametrize(
    "light", [["--look", "zero123"], ["--look", "studio", "--integrator=path"]]
)
def test_pixels_depend_on_no_order_or_shard(light, gpu):
    if gpu and not (BUILD / "shadecast-sim").exists():
        pytest.skip("the simulator needs the CUDA Toolkit")
    write_boxes(3)
    write("assets/knot.obj", KNOT.read_bytes())
    words = ["assets", *SMALL, *light, "--set", "bake.resolution=16"]
    batch(*words, "-o", "whole", gpu=gpu)
    for shard in ("1/2", "0/2"):
        batch(*words, "-o", "shards", "--shard", shard, "--jobs", 1, gpu=gpu)
    assert len(pictures("whole")) == 8 and pictures("whole") == pictures("shards")


def test_zero123s_lamp_comes_from_the_seed_and_the_name():
    for name in ("a", "b"):
        write_box(f"assets/{name}.obj")
    for seed in (0, 1):
        batch("assets", "-o", seed, *SMALL, "--look", "zero123", "--seed", seed)
    assert len({Path(f"{s}/{n}.obj/000.png").read_bytes() for s in (0, 1) for n in "ab"}) == 4


@pytest.mark.parametrize("preset", ["trellis", "zero123"])
def test_a_preset_takes_its_pipelines_light_unless_told(preset):
    write_box("box.obj")
    for look in ("", preset, "preview"):
        words = ["--preset", preset, *SMALL, *(["--look", look] if look else [])]
        batch("box.obj", "-o", f"out-{look}", *words)
    assert pictures("out-") == pictures(f"out-{preset}") != pictures("out-preview")


def test_a_looks_lamps_stay_in_the_world_and_follow_the_subjects_size():
    write("sheet.obj", "v -40 0 -40\nv -40 0 40\nv 40 0 40\nv 40 0 -40\nf 1 2 3 4\n")
    words = ["sheet.obj", "--size", 33, "--views", "ring:3", "--look=studio", "--model=lambert"]
    batch(*words, "-o", "unit")
    batch(*words, "-o", "own", "--keep-units")
    middles = np.array([pixels(path)[16, 16] for path in Path().glob("*/sheet.obj/*.png")])
    assert len(middles) == 6 and middles[:, :3].min() > 100 and np.ptp(middles, axis=0).max() <= 1


def test_a_scene_file_keeps_its_own_look_under_a_preset():
    write("ball.json", '{"look": "preview", "objects": [{"sphere": {}}]}')
    words = ["ball.json", "-o", "out", *SMALL, "--preset", "trellis"]
    assert [batch(*words)["rendered"] for _ in range(2)] == [1, 0]


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--look=trelis", "trellis"),
        ("--bounces=-1", "from 0"),
        ("--set=bounces=-1", "bounces"),
        ("--set=look=soft", "studio"),
        ("--exposure=bright", "give a number"),
        ("--set=bake.resolution=100000", "512"),
        ('--set=lights=[{"type":"area","position":[0,1,0],"look_at":[0,0,0],"size":0}]', "no size"),
        ('--set=lights=[{"type":"point","position":[0,1,0],"radius":-1}]', "radius"),
    ],
)
def test_bad_light_is_refused_before_any_work(option, cause):
    write_box("box.obj")
    done = subprocess.run(command("box.obj", "-o", "out", option), capture_output=True, text=True)
    assert done.returncode in (1, 2) and cause in done.stderr
    assert not pictures(".")


def test_render_and_batch_have_one_look():
    words = [KNOT, "--size", 32, "--look", "studio", "--set", "bake.resolution=16"]
    run([BUILD / "shadecast", "render", *map(str, words), "--backend=cpu", "-o", "one.png"])
    batch(*words, "-o", "out", "--views", "camera")
    apart = np.abs(pixels("one.png").astype(int) - pixels("out/knot.obj/000.png"))
    assert pixels("one.png")[..., :3].max() > 150 and apart.mean() < 1


@pytest.mark.parametrize(("subcommand", "sign"), [("render", b"drawing"), ("batch", b"0/1 assets")])
def test_a_long_render_shows_progress_and_stops_on_ctrl_c(subcommand, sign):
    words = [KNOT, "--backend=cpu", "--integrator=path", "--samples=1024", "--size=2048"]
    screen, terminal = os.openpty()
    process = subprocess.Popen(
        [BUILD / "shadecast", subcommand, *words, "-o", "a.png" if subcommand == "render" else "a"],
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(terminal)
    shown = b""
    while sign not in shown:
        shown += os.read(screen, 1000)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) in (130, -signal.SIGINT)
    assert not pictures(".")
