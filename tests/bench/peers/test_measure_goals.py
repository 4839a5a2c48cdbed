"""`./dev goals` beside a stand-in for Nsight Compute, and on the oldest Python of the manual."""

import ast
import os
import sys
import time
from pathlib import Path

import pytest
from commands import run

HERE = Path(__file__).parent
PROFILER = HERE.parents[1] / "gpu/kernel_profile.py"


def install_ncu(script: str, folder: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    (folder / "ncu").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "ncu").chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")
    monkeypatch.setenv("SHADECAST_BUILD", str(folder))
    monkeypatch.chdir(folder)


def is_running(pid: str) -> bool:
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


@pytest.mark.parametrize("stream", [1, 2])
def test_a_profile_keeps_the_reason_why_ncu_failed(
    stream: int, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    # The program under ncu goes on after the error, and prints its own table.
    script = f"echo '==ERROR== ERR_NVGPUCTRPERM - no permission' >&{stream}; seq 40; exit 1"
    install_ncu(script, tmp_path, monkeypatch)
    from measure_goals import profile

    assert "ERR_NVGPUCTRPERM" in profile(["a.obj"], tmp_path / "kept.ncu-rep")


def test_a_timeout_ends_ncu_too(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    install_ncu("echo $$ >pid; exec sleep 60", tmp_path, monkeypatch)
    with pytest.raises(OSError, match="stopped after 2 s"):
        run(sys.executable, PROFILER, "a.obj", seconds=2)
    pid, deadline = Path("pid").read_text().strip(), time.monotonic() + 10
    while is_running(pid) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not is_running(pid)


@pytest.mark.parametrize("name", ["commands", "goals", "measure_goals", "race", "results"])
def test_the_scripts_avoid_what_python_3_9_lacks(name: str) -> None:
    """That is newer syntax, annotations such as `float | None` that are evaluated, and `strict`."""
    source = (HERE / f"{name}.py").read_text()
    tree = ast.parse(source, feature_version=(3, 9))
    assert "| None" not in source or "from __future__ import annotations" in source
    assert not any(isinstance(n, ast.keyword) and n.arg == "strict" for n in ast.walk(tree))
