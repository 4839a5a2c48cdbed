"""What the converters share. The build puts this file's text before each of theirs."""

import json
import os
import resource
import sys
import tempfile
from collections.abc import Callable
from typing import Any

MARK = b"\0shadecast\0"
REFUSED, LACKS_A_MODULE = 3, 4


class Answer:
    """Facts for script.cpp, and the bytes that they refer to."""

    def __init__(self, clips: bool, scratch: str) -> None:
        self.clips = clips
        self.scratch = scratch
        self.facts: dict[str, list[Any]] = {"files": [], "repairs": []}
        self.pieces: list[bytes] = []
        self.size = 0

    def add(self, piece: bytes) -> list[int]:
        """Returns its offset and size."""
        self.pieces.append(piece)
        self.size += len(piece)
        return [self.size - len(piece), len(piece)]

    def repair(self, kind: str, detail: str) -> None:
        self.facts["repairs"].append([kind, detail])

    def depend_on(self, file: str) -> None:
        if not file.startswith(self.scratch + os.sep):
            self.facts["files"].append(file)


def answer_with(convert: Callable[[str, Answer], None]) -> None:
    """The last arguments are the file, the memory allowed, and "clips" or "still". A file that
    exists only in memory comes on standard input."""
    path, memory, mode = sys.argv[-3:]
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    allowed = resource.getrlimit(resource.RLIMIT_DATA)
    if allowed[0] == resource.RLIM_INFINITY or allowed[0] > int(memory):
        resource.setrlimit(resource.RLIMIT_DATA, (int(memory), allowed[1]))
    with os.fdopen(os.dup(1), "wb") as output, tempfile.TemporaryDirectory() as scratch:
        os.dup2(2, 1)  # The libraries print as they work.
        answer, status = Answer(mode == "clips", os.path.realpath(scratch)), 0
        try:
            if content := sys.stdin.buffer.read():
                path = os.path.join(answer.scratch, os.path.basename(path))
                with open(path, "wb") as file:
                    file.write(content)
            convert(path, answer)
            text = json.dumps(answer.facts, allow_nan=False, ensure_ascii=False)
            output.writelines([MARK, text.encode(errors="replace"), b"\n", *answer.pieces])
        except Exception as error:
            # An operator of Blender's wraps what its script raised.
            lacks = isinstance(error, ModuleNotFoundError) or "No module named" in str(error)
            status = LACKS_A_MODULE if lacks else REFUSED
            print("\n" + (" ".join(str(error).split())[-400:] or repr(error)), file=sys.stderr)
    sys.stderr.flush()
    os._exit(status)  # Blender can crash as it shuts down.
