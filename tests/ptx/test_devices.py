"""Choosing a device, on machines that the stand-in acts out."""

import json
import shutil
import sys
from pathlib import Path

import pytest

KNOT = Path(__file__).parents[2] / "scenes/assets/knot.obj"
RENDER = ["render", KNOT, "--size", 16]
BATCH = ["batch", KNOT, "--size", 16, "--views", "ring:1", "-o", "out"]
COMMANDS = pytest.mark.parametrize(
    "command", [RENDER, BATCH, [*BATCH, "--device", "all"]], ids=["render", "batch", "all"]
)
# Each machine, with words from its cause and from its cure.
BAD = {
    "old driver": ({"driver": 11080}, "runs CUDA 11.8", "update the driver"),
    "old card": ({"capability": 70}, "it is sm_70", "sm_75 or later"),
    "no code": ({"no_image": 1}, "no kernel image", "CMAKE_CUDA_ARCHITECTURES"),
    "busy card": ({"busy": 1}, "busy", "nvidia-smi"),
    "full card": ({"memory": 1}, "memory is full", "nvidia-smi"),
    "no fabric": ({"outage": 802}, "error 802", "nvidia-fabricmanager"),
    "watchdog": ({"outage": 702, "outage_after": 1}, "watchdog", "without a display"),
    "wrong answers": ({"skip": "ShadeOneHit", "strict": 0}, "wrong answer", "shadecast doctor"),
}
BAD_MACHINES = pytest.mark.parametrize(("machine", "cause", "cure"), BAD.values(), ids=BAD)


def warnings_of(done):
    return [line for line in done.stderr.splitlines() if line.startswith("shadecast: warning")]


@COMMANDS
@pytest.mark.parametrize("machine", [{"gpus": 0}, {"driver": 0}])
def test_without_a_gpu_the_cpu_needs_no_excuse(run, command, machine):
    done = run(*command, **machine)
    assert "on cpu" in done.stderr and not warnings_of(done)
    assert "there is no GPU" in run(*command, "--backend", "cuda", status=1, **machine).stderr


@COMMANDS
@BAD_MACHINES
def test_an_unusable_gpu_is_explained_once(run, command, machine, cause, cure):
    refusal = run(*command, "--backend", "cuda", status=1, **machine).stderr
    assert cause in refusal and cure in refusal
    done = run(*command, **machine)
    (warning,) = warnings_of(done)
    assert cause in warning and cure in warning and "on cpu" in done.stderr
    assert not warnings_of(run(*command, "--backend", "cpu", **machine))


@COMMANDS
@pytest.mark.parametrize("first", [{"busy": "1,0"}, {"capability": "70,90"}, {"no_image": "1,0"}])
def test_a_good_card_behind_a_bad_one_is_taken(run, command, first):
    done = run(*command, gpus=2, **first)
    assert "on cuda" in done.stderr and "on cpu" not in done.stderr
    assert len(warnings_of(done)) == ("all" in command)


@pytest.mark.parametrize("command", [RENDER, BATCH], ids=["render", "batch"])
def test_a_named_card_is_never_swapped_for_another(run, command):
    done = run(*command, "--device", 0, gpus=2, busy="1,0")
    assert "on cpu" in done.stderr and "GPU 0" in warnings_of(done)[0]
    assert "no GPU 2" in run(*command, "--device", 2, gpus=2, status=1).stderr


def test_several_bad_cards_leave_one_worker_on_the_cpu(run):
    done = run(*BATCH, "--device", "all", "--json", gpus=2, busy=1)
    assert done.stderr.count("Rendering on cpu") == 1
    assert json.loads(done.stdout)["rendered"] == 1


@pytest.mark.parametrize(("memory", "devices"), [(1_900_000_000, "0"), (3_900_000_000, "0,0")])
def test_a_worker_with_little_free_memory_keeps_one_renderer(run, tmp_path, memory, devices):
    (tmp_path / "assets").mkdir()
    for index in range(8):
        shutil.copy(KNOT, tmp_path / f"assets/{index}.obj")
    words = ["batch", "assets", *BATCH[2:], "--jobs", 4, "--device", devices, "--json"]
    assert json.loads(run(*words, memory=memory, counts="%p.json").stdout)["rendered"] == 8
    calls = [json.loads(file.read_text())["calls"] for file in tmp_path.glob("*.json")]
    # The trial kernel has a stream, and so has each renderer.
    assert max(each.get("cudaStreamCreateWithFlags", 0) for each in calls) == 2


OUTAGES = pytest.mark.parametrize(("error", "cause"), [(702, "watchdog"), (802, "Fabric Manager")])


@OUTAGES
def test_an_outage_stops_a_batch_without_blaming_the_asset(run, tmp_path, error, cause):
    machine = {"outage": error, "outage_after": 2}  # The trial kernel is the first launch.
    assert cause in run(*RENDER, status=1, **machine).stderr
    summary = json.loads(run(*BATCH, "--json", status=1, **machine).stdout)
    assert cause in summary["error"] and "knot" not in summary["error"]
    assert (summary["failed"], summary["complete"]) == (0, False)
    assert not [path for path in (tmp_path / "out").rglob("*") if "knot" in path.name]
    assert not any(log.read_text() for log in (tmp_path / "out").glob("failures*"))
    assert json.loads(run(*BATCH, "--json").stdout)["rendered"] == 1


def test_a_batch_outlasts_a_watchdog_that_strikes_now_and_then(run, tmp_path):
    run(*BATCH, counts="%p.json")
    counts = [json.loads(file.read_text()) for file in tmp_path.glob("*.json")]
    launches = max(each["calls"].get("cudaLaunchKernel", 0) for each in counts)
    (tmp_path / "assets").mkdir()
    for index in range(5):
        shutil.copy(KNOT, tmp_path / f"assets/{index}.obj")
    # Each worker finishes one asset, and is stopped in its second.
    words = ["batch", "assets", *BATCH[2:], "--jobs", 1, "--json"]
    done = run(*words, outage=702, outage_after=launches + 1)
    summary = json.loads(done.stdout)
    assert (summary["rendered"], summary["failed"]) == (5, 0) and "watchdog" in done.stderr


@OUTAGES
def test_doctor_does_not_call_a_gpu_faulty_for_an_outage(run, error, cause):
    (gpu,) = json.loads(run("doctor", "--json", outage=error, outage_after=2).stdout)["gpus"]
    assert not gpu["usable"] and not gpu["faulty"] and cause in gpu["problem"]


@pytest.fixture
def python(run, programs):
    if not (programs / "python").exists():
        pytest.skip("this build has no Python package")
    return lambda source, **machine: run("-c", source, program=sys.executable, **machine)


TWO_SCENES = """
import shadecast
ball = shadecast.Spheres([[0, 0, 0]], 1)
print(shadecast.Scene(ball, size=4).render().color.device)
print(shadecast.Scene(ball, size=4).render().color.device)
"""


@BAD_MACHINES
def test_python_warns_once(python, machine, cause, cure):
    done = python(TWO_SCENES, **machine)
    assert done.stdout.split() == ["cpu", "cpu"]
    assert done.stderr.count("RuntimeWarning") == done.stderr.count(cure) == 1
    assert cause in done.stderr


def test_python_takes_the_good_card(python):
    done = python(TWO_SCENES, gpus=2, busy="1,0")
    assert (done.stdout.split(), done.stderr) == (["cuda:1", "cuda:1"], "")


def test_a_training_loop_neither_waits_for_the_device_nor_keeps_allocating(python, tmp_path):
    source = """
import shadecast
scene = shadecast.Scene(shadecast.Spheres([[0, 0, 0]], 1), size=8)
for step in range({}):
    scene.render(passes=["color", "depth"]).color.__dlpack__()
"""
    calls = []
    for steps in (3, 12):
        python(source.format(steps), counts=tmp_path / "counts.json")
        calls.append(json.loads((tmp_path / "counts.json").read_text())["calls"])
    assert calls[1]["cuCtxRecordEvent"] == 11  # Each render fences the result before it.
    for name in ("cudaMalloc", "cudaFree"):
        assert calls[0][name] == calls[1][name]


def test_doctor_tells_the_cards_apart(run):
    machine = {"gpus": 3, "busy": "1,0,0", "capability": "90,70,90"}
    report = json.loads(run("doctor", "--json", **machine).stdout)
    assert report["ok"] and report["driver_cuda"] and report["architectures"]
    assert [gpu["usable"] for gpu in report["gpus"]] == [False, False, True]
    assert report["gpus"][2]["differing_share"] < 0.002
    missing = {program["name"] for program in report["programs"] if not program["found"]}
    assert missing <= {"usd-core", "Blender", "ufbx", "cascadio"}  # These are optional.


@pytest.mark.parametrize("kernel", ["ShadeOneHit", "ShrinkTexel", "for_each_pixel"])
def test_doctor_fails_on_a_gpu_that_draws_wrongly(run, kernel):
    assert "FAULTY" in run("doctor", skip=kernel, strict=0, status=1).stdout


def test_doctor_fails_on_a_kernel_that_crashes(run):
    assert "FAULTY" in run("doctor", trap=1, status=1).stdout
    assert "on cpu" in run(*RENDER, trap=1).stderr
