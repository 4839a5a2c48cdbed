import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def programs():
    """The folder that link.py has filled."""
    if "SHADECAST_PTX" not in os.environ:
        pytest.skip("./dev test-ptx runs these")
    return Path(os.environ["SHADECAST_PTX"])


@pytest.fixture
def run(programs, tmp_path):
    """Runs a program of that folder. Keywords such as gpus=2 set the stand-in's variables."""

    def run(*words, program="shadecast", status=0, **machine):
        variables = {f"PTX_{name.upper()}": str(value) for name, value in machine.items()}
        variables |= {
            "SHADECAST_CACHE": str(tmp_path / "cache"),
            "PYTHONPATH": f"{programs}/python",
        }
        done = subprocess.run(
            [programs / program, *map(str, words)],
            cwd=tmp_path,
            env=os.environ | {"PTX_STRICT": "1"} | variables,
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run
