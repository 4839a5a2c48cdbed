"""Runs a converter, and sends its answer to script.cpp.

The answer is a line of JSON and then the data that it refers to. In the JSON, an array is its
offset and its size in that data.
"""

import importlib
import json
import os
import resource
import sys
import time
from typing import Any

MARK = b"\0shadecast\0"
REFUSED, LACKS_A_MODULE = 3, 4


class PastLimitError(Exception):
    """Its arguments are the limit's name and the amount."""


class Answer:
    def __init__(self, request: dict[str, Any]) -> None:
        self.clips: str = request["clips"]  # "none", "listed" or "read".
        self.limits: dict[str, int] = request["limits"]
        self.scratch: str = request["scratch"]
        self.started = time.monotonic()
        self.facts: dict[str, Any] = {
            key: [] for key in ("files", "named_files", "repairs", "materials", "meshes", "nodes")
        } | {"skins": [], "placings": [], "clips": []}
        self.pieces: list[bytes] = []
        self.size = 0

    def add(self, piece: bytes) -> list[int]:
        """Appends to the data, and returns the piece's offset and size."""
        self.require("unpacked-bytes", self.size + len(piece))
        self.pieces.append(piece)
        self.size += len(piece)
        return [self.size - len(piece), len(piece)]

    def append(self, key: str, entry: Any) -> int:
        """Appends to one of the lists of facts, and returns the entry's index."""
        self.facts[key].append(entry)
        return len(self.facts[key]) - 1

    def repair(self, kind: str, detail: str) -> None:
        self.append("repairs", [kind, detail])

    def depend_on(self, file: str) -> None:
        """Notes a file that decides the look, whether it is there or missing."""
        if not file.startswith(self.scratch + os.sep):
            self.append("files", [file, os.path.exists(file)])

    def mention(self, file: str) -> None:
        """Notes a file that the asset names, so that no output replaces it."""
        self.append("named_files", file)

    def require(self, limit: str, amount: int) -> None:
        if amount > self.limits[limit]:
            raise PastLimitError(limit, int(amount))

    def time_used(self) -> float:
        """The fraction of the time limit that has passed."""
        return (time.monotonic() - self.started) / self.limits["import-seconds"]


def limit_memory(size: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    allowed, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
    if allowed == resource.RLIM_INFINITY or allowed > size:
        resource.setrlimit(resource.RLIMIT_DATA, (size, ceiling))


def main() -> None:
    """The last two arguments are the request, in JSON, and the file."""
    request, path = json.loads(sys.argv[-2]), sys.argv[-1]
    request["scratch"] = os.path.dirname(os.path.dirname(__file__))
    answer, status = Answer(request), 0
    with os.fdopen(os.dup(1), "wb") as output:
        os.dup2(2, 1)  # The libraries print as they work.
        try:
            limit_memory(answer.limits["import-bytes"])
            try:
                importlib.import_module(request["converter"]).convert(path, answer)
            except PastLimitError as error:
                answer.facts, answer.pieces = {"past_limit": error.args}, []
            text = json.dumps(answer.facts, allow_nan=False, ensure_ascii=False)
            output.writelines([MARK, text.encode(errors="replace"), b"\n", *answer.pieces])
        except Exception as error:
            status = LACKS_A_MODULE if isinstance(error, ModuleNotFoundError) else REFUSED
            print("\n" + (" ".join(str(error).split())[-400:] or repr(error)), file=sys.stderr)
    sys.stderr.flush()
    os._exit(status)  # Blender and ufbx can crash as they shut down.
