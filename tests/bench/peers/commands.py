"""Runs a program so that nothing of it outlives its time, and its reason for failing is kept."""

from __future__ import annotations

import os
import signal
import subprocess
from contextlib import suppress


def run(*words: object, seconds: float | None = None, reason_lines: int = 1) -> str:
    """Returns its output. Raises OSError, with the last lines of its errors, if it fails."""
    command = [*map(str, words)]
    pipe = subprocess.PIPE
    # Under a time limit it gets a process group, so that what it has started ends with it.
    grouped = seconds is not None
    with subprocess.Popen(
        command, stdout=pipe, stderr=pipe, text=True, start_new_session=grouped
    ) as process:
        try:
            output, errors = process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            raise OSError(f"stopped after {seconds:.0f} s") from None
        finally:
            if process.returncode is None:  # Also after Ctrl-C or the caller's alarm.
                with suppress(ProcessLookupError):
                    (os.killpg if grouped else os.kill)(process.pid, signal.SIGKILL)
    if process.returncode != 0:
        lines = (errors.strip() or f"status {process.returncode}").splitlines()
        raise OSError("\n".join(lines[-reason_lines:]))
    return output
