"""Faults that nvcc would let through."""

import os
import re
import subprocess


def test_no_kernel_of_ours_holds_a_trap(programs):
    """That is what a read of a host table compiles to, on whichever path it lies."""
    modules = list(programs.parent.glob("cuda/kept/*.ptx"))
    assert any(path.name.startswith("draw_") for path in modules)
    for path in modules:
        for body in re.split(r"\.(?:entry|func)\b", path.read_text())[1:]:
            name = body[: body.index("{")] if "{" in body else body
            assert "cub" in name or not re.search(r"\btrap;", body), f"{path.name}: {name}"


def test_a_host_function_in_device_code_does_not_compile(programs):
    command = ["ninja", "-C", os.environ["SHADECAST_BUILD"], "host-call"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode != 0
    assert re.search(r"error.*calling a __host__ function", done.stdout), done.stdout
