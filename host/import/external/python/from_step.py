"""Tessellates a STEP file with OpenCASCADE. The answer's data is a binary glTF file."""

import cascadio

from answer import Answer

# How far a triangle may be from the surface, as a fraction of its edge's size, and in radians.
LINEAR_DEFLECTION, ANGULAR_DEFLECTION = 0.005, 0.3


def convert(path: str, answer: Answer) -> None:
    with open(path, "rb") as file:
        content = file.read().removeprefix(b"\xef\xbb\xbf")
    if b"END-ISO-10303-21" not in content:
        raise ValueError("it does not end with END-ISO-10303-21")
    if b"DOCUMENT_FILE" in content:
        answer.repair("missing file", "the parts that it keeps in other files")
    converted = cascadio.load(
        content,
        tol_linear=LINEAR_DEFLECTION,
        tol_angular=ANGULAR_DEFLECTION,
        tol_relative=True,
        use_parallel=False,
    )
    if not converted:
        raise ValueError("OpenCASCADE finds no surfaces in it")
    answer.add(converted)
