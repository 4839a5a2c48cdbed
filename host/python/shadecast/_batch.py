"""`shadecast batch`, run as the program that ships in this package."""

import collections
import errno
import json
import numbers
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ._arguments import FilePath, path_of, settings_of, to_json, variations_of
from ._core import Error

_PROGRAM = os.path.join(os.path.dirname(__file__), "shadecast")
_ERROR = "shadecast: error: "
_JOINED_BY = {"size": "x", "elevation": ":", "distance": ":", "fov": ":", "shard": "/"}
_REPEATED = ("allow_read", "sweep", "vary", "vary_view")
_FEATURES = ("shadows", "ambient_occlusion", "ground")
_RENAMED = {"template": "scene", "settings": "set", "limits": "limit"}


def _sweeps(sweep: Mapping[str, Any]) -> Iterator[str]:
    for key, text in settings_of(sweep, "sweep"):
        if not text.startswith("["):
            raise TypeError(f"sweep: expected a list of values for {key}, got {text}")
        yield f"{key}={text[1:-1]}"


def _text(name: str, value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, os.PathLike):
        return path_of(name, value)
    if not isinstance(value, str | numbers.Real):
        raise TypeError(f"{name}: expected text, a number or a path, got {type(value).__name__}")
    return str(value)


def _words(name: str, value: Any) -> list[str]:
    option = _RENAMED.get(name, name).replace("_", "-")
    if hasattr(value, "tolist"):
        value = value.tolist()
    if value is None:
        return []
    if name in _FEATURES and value is False:  # The flag alone would leave a template's on.
        return [f"--set={name}=false"]
    texts: Iterable[str]
    if name == "sweep" and isinstance(value, Mapping):
        texts = _sweeps(value)
    elif name in ("vary", "vary_view") and isinstance(value, Mapping):
        texts = variations_of(value)
    elif name in ("settings", "limits"):
        texts = map("=".join, settings_of(value, name))
    elif not isinstance(value, list | tuple | range):
        texts = [_text(name, value)]
    elif name == "background":
        texts = [to_json(name, list(value))]
    else:
        texts = [_text(name, each) for each in value]
        if name not in _REPEATED:
            texts = [_JOINED_BY.get(name, ",").join(texts)]
            if not texts[0]:
                raise ValueError(f"{name}: expected at least one value")
    return [f"--{option}={text}" for text in texts]


def _run(words: list[str]) -> tuple[int, bytes, list[str]]:
    """The exit status, standard output and last messages. Messages also go to `sys.stderr`."""
    last: collections.deque[str] = collections.deque(maxlen=20)
    with tempfile.TemporaryFile() as output:
        with subprocess.Popen(
            words, stdout=output, stderr=subprocess.PIPE, errors="backslashreplace"
        ) as program:
            assert program.stderr is not None
            try:
                for line in program.stderr:
                    sys.stderr.write(line)
                    last.append(line.strip())
            except BaseException:
                # A notebook's interrupt reaches this process alone.
                program.send_signal(signal.SIGTERM)
                program.communicate()
                raise
        output.seek(0)
        return program.returncode, output.read(), list(last)


def batch(
    inputs: FilePath | Iterable[FilePath], output: FilePath, *, check: bool = True, **options: Any
) -> dict[str, Any]:
    """Renders assets into a dataset on disk, as `shadecast batch` does, and returns its summary.

    The work is done by other processes, so a file that crashes its reader costs only itself.
    The same call resumes a batch that was interrupted.

    Args:
        inputs: Files, folders, or "@list.txt" with one path a line.
        output: The dataset's folder.
        check: Raises `Error` at the end if some assets failed. Otherwise the summary counts them.
        options: The command's options, as in views="ring:8", size=(640, 480),
            passes=["color", "depth"], depth_format="exr" or shadows=True. `settings`, `template`
            and `limits` are as for `Scene`, and `sweep` maps each key to a list of values.
            `vary` and `vary_view` are as for `Scene.vary`.

    Raises:
        ValueError: An option is wrong.
        Error: The work failed.
    """
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    words = [_PROGRAM, "batch", "--json", f"--output={path_of('output', output)}"]
    words += [word for name, value in options.items() for word in _words(name, value)]
    words += ["--", *(path_of("inputs", path) for path in paths)]
    try:
        status, summary, messages = _run(words)
    except OSError as error:
        if error.errno != errno.E2BIG:
            raise
        raise ValueError('inputs: too many for a command; give a folder or "@list.txt"') from None
    result: dict[str, Any] = json.loads(summary or "{}")
    # The status is lost in a process that ignores SIGCHLD.
    if result.get("complete") and (result["failed"] == 0 or not check):
        return result
    message = "\n".join(line.removeprefix(_ERROR) for line in messages)
    if status < 0:
        message += f"\nshadecast batch was ended by signal {-status}"
    raise ValueError(message) if status == 2 else Error(message.strip())
