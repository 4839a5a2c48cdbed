"""Generated expressions must give the value that HLSL's rules do. None may be refused.

SHADECAST_EXPRESSIONS says how many to draw, and SHADECAST_SEED from which seed.
"""

import os

import numpy as np
import pytest
from hlsl_generator import Case, draw_case
from hlsl_values import TOLERANCE
from shader_runner import Runner, cuda_programs, flat_scene, unlit

COUNT = int(os.environ.get("SHADECAST_EXPRESSIONS", 200))
SEED = int(os.environ.get("SHADECAST_SEED", 1))
IN_ONE_SHADER = 50


def run_cases(runner: Runner, cases: list[Case], on_cuda: bool) -> list[np.ndarray | str]:
    """Each case's bits, or the message that refuses it. Each has a column of pixels."""
    calls = " ".join(f"if (x == {x}) r = {case.name}(y / 2);" for x, case in enumerate(cases))
    fragment = f"""int x = i.pos.x, y = i.pos.y; uint r = 0; {calls}
        return float4((r >> 16 * (y % 2) + uint2(0, 8) & 255) / 255.0, 0, 1);"""
    declarations = "float _Zero;\n" + "\n".join(case.text for case in cases)
    runner.write("test.shader", unlit(fragment, declarations, '_Zero ("", Float) = 0'))
    scene = flat_scene(width=len(cases), height=32)
    scene["objects"][0]["scale"] = [len(cases), 1, 1]
    try:
        picture = runner.render_on_cpu(scene)
    except AssertionError:
        assert "test.shader:" in runner.messages
        if len(cases) == 1:
            return [runner.messages]
        halves = cases[: len(cases) // 2], cases[len(cases) // 2 :]
        return [each for half in halves for each in run_cases(runner, half, on_cuda)]
    if on_cuda:
        command = ["render", "scene.json", "-o", "out.png", "--backend", "cuda"]
        runner.run(*command, executable=cuda_programs()[-1])
        picture = runner.read("out.png")
    return list(picture[::-1, :, :2].swapaxes(0, 1).astype(np.uint8).reshape(-1, 64).view("<u4"))


@pytest.mark.parametrize("first", range(0, COUNT, IN_ONE_SHADER))
def test_generated_expressions(runner: Runner, first: int) -> None:
    cases = [draw_case(SEED, number) for number in range(first, first + IN_ONE_SHADER)]
    on_cuda = first == 0 and bool(cuda_programs())
    faults = []
    for case, bits in zip(cases, run_cases(runner, cases, on_cuda), strict=True):
        if isinstance(bits, str):
            faults.append(f"{case.text}\n  is refused: {bits}")
            continue
        right = case.value.copies[0].ravel()
        given = bits[: right.size].view({"float": "<f4", "int": "<i4"}.get(case.value.base, "<u4"))
        allowed = TOLERANCE * np.maximum(np.abs(right), 1) * (case.value.base == "float")
        if not np.all(np.abs(given - right) <= allowed):
            faults.append(f"{case.text}\n  gives {given}, not {right}")
    assert not faults, "\n".join(faults)
