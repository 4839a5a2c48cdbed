import os
import subprocess
from pathlib import Path

import pytest

CUDA_12_4 = "50 70 75 80 86 89 90 90a"
CUDA_13 = "75 80 86 89 90 100 120"


def choose(folder, known, gpus, *named, **variables):
    for name, lines in {"nvcc": [f"sm_{n}" for n in known.split()], "nvidia-smi": gpus}.items():
        (folder / name).write_text("#!/bin/sh\n" + "".join(f"echo {line}\n" for line in lines))
        (folder / name).chmod(0o755)
    return subprocess.run(
        [Path(__file__).parents[2] / "cuda/architectures.sh", *named],
        env={"PATH": f"{folder}:{os.environ['PATH']}"} | variables,
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize(
    ("known", "gpus", "expected"),
    [
        (CUDA_13, [], "90"),
        (CUDA_13, ["No devices were found"], "90"),
        (CUDA_13, ["7.5"], "75"),
        (CUDA_13, ["7.0"], "90"),
        (CUDA_13, ["9.0", "7.0", "8.6", "9.0"], "86-real;90"),
        (CUDA_12_4, ["12.0"], "90"),
        (CUDA_13, ["12.1"], "120"),
    ],
)
def test_only_what_nvcc_knows_is_chosen(tmp_path, known, gpus, expected):
    assert choose(tmp_path, known, gpus).stdout.strip() == expected


def test_named_architectures_are_taken_or_refused(tmp_path):
    assert choose(tmp_path, CUDA_13, [], "120", "sm_75").stdout.strip() == "75-real;120"
    refusal = choose(tmp_path, CUDA_12_4, [], "100")
    assert refusal.returncode == 2 and "75 80 86 89 90" in refusal.stderr


def test_pip_builds_for_the_machines_gpus_and_on_a_login_node_for_all(tmp_path):
    for gpus, expected in ([], "75-real;80-real;90"), (["8.9"], "89"):
        assert choose(tmp_path, CUDA_13, gpus, WITHOUT_GPU="75 80 90").stdout.strip() == expected
