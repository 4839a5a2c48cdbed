"""Tessellates a STEP file with OpenCASCADE. The answer's data is a binary glTF file."""

import ctypes
import os
import re
import tempfile

import cascadio

from answer import Answer

# How far a triangle may be from the surface, as a fraction of its edge's size, and in radians.
LINEAR_DEFLECTION, ANGULAR_DEFLECTION = 0.005, 0.3
EXTERNAL_PART = rb"(DOCUMENT_FILE|EXTERNAL_IDENTIFICATION_ASSIGNMENT)\s*\(\s*'[^']*\.ste?p'"


def tessellate(content: bytes, scratch: str) -> tuple[bytes, str]:
    """Also returns what OpenCASCADE prints, which is its only report of damage."""
    with tempfile.TemporaryFile(dir=scratch) as log:
        os.dup2(log.fileno(), 1)
        converted = cascadio.load(
            content,
            tol_linear=LINEAR_DEFLECTION,
            tol_angular=ANGULAR_DEFLECTION,
            tol_relative=True,
            use_parallel=False,
        )
        ctypes.CDLL(None).fflush(None)  # It prints through C's buffer, which Python leaves alone.
        log.seek(0)
        return converted, log.read().decode(errors="replace")


def convert(path: str, answer: Answer) -> None:
    with open(path, "rb") as file:
        content = file.read().removeprefix(b"\xef\xbb\xbf")
    if b"END-ISO-10303-21" not in content:
        raise ValueError("it does not end with END-ISO-10303-21")
    if re.search(EXTERNAL_PART, content, re.IGNORECASE):
        answer.repair("missing file", "the parts that it keeps in other files")
    converted, messages = tessellate(content, answer.scratch)
    if not converted:
        raise ValueError("OpenCASCADE finds no surfaces in it")
    empty_parts = re.findall("skipped node '(.*)' without geometry", messages)
    if "Unresolved Reference" in messages:
        if empty_parts:
            raise ValueError(f"entities of its part {empty_parts[0]} are missing")
        answer.repair("skipped surfaces", "it refers to entities that it lacks")
    elif empty_parts:
        answer.repair("skipped surfaces", f"parts without faces, such as {empty_parts[0]}")
    answer.add(converted)
