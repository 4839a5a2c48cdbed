"""The speed goals for an H100 or H200 with 16 cores, and how measurements stand against them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from results import Result, figure


@dataclass
class Goal:
    measure: str
    bound: float
    value: float | None
    at_most: bool = False

    def verdict(self) -> str:
        if self.value is None:
            return "not measured"
        met = self.value <= self.bound if self.at_most else self.value >= self.bound
        return "met" if met else "MISSED"


def goals(results: list[Result], ours: str, model: str) -> Iterator[Goal]:
    """`ours` names our program in the results, and `model` the file that stands for the koala."""

    def find(workload: str, program: str = ours) -> list[Result]:
        return [
            r for r in results if re.match(workload, r.workload) and re.match(program, r.program)
        ]

    def rate(workload: str) -> float | None:
        return next((r.rate() for r in find(workload)), None)

    def lead(workload: str, peers: str) -> float | None:
        own, best = rate(workload), max((r.rate() for r in find(workload, peers)), default=None)
        return own / best if own and best else None

    orbit = f"orbit, {re.escape(model)}, "
    yield Goal("orbit, views/s", 30_000, rate(orbit))
    yield Goal("orbit with shadows, views/s", 15_000, rate("orbit with shadows"))
    for result in find("orbit, "):
        factor = lead(re.escape(result.workload) + "$", "OpenGL|Embree|Warp")
        yield Goal(f"{result.workload}, times the fastest peer", 3, factor)
    plain, subdivided = [*(r.stages for r in find(orbit)), {}, {}][:2]
    yield Goal("BVH, ms", 0.5, plain.get("build"), at_most=True)
    yield Goal("BVH of 16 times the triangles, ms", 3, subdivided.get("build"), at_most=True)
    yield Goal("PNG encoding, images/s", 30_000, 64_000 / plain["encode"] if plain else None)

    few, many = "dataset, .* 24 views", "dataset, .* 150 views"
    yield Goal("dataset, 24 views, assets/s", 200, rate(few))
    yield Goal("dataset, times the peers with stock stb", 5, lead(few, ".*stock stb"))
    yield Goal("dataset, times the peers with libdeflate", 1.5, lead(few, ".*libdeflate"))
    disk = min((150 * r.rate() for r in find(many, "copying")), default=float("inf"))
    assets = rate(many)
    yield Goal("dataset, 150 views, images/s", min(15_000, 0.8 * disk), assets and 150 * assets)
    yield Goal("photo, 150 views, assets/s", 10, rate("photo, .* 150 views"))
    firsts = zip(find("first picture"), find("first picture", "CUDA context"))
    more = next((a.milliseconds["median"] - b.milliseconds["median"] for a, b in firsts), None)
    yield Goal("first picture, ms more than a CUDA context", 150, more, at_most=True)


def goal_table(rows: list[Goal]) -> str:
    text = "| Measure | Goal | Measured | |\n|---|--:|--:|---|\n"
    for goal in rows:
        value = "" if goal.value is None else figure(goal.value)
        measure = goal.measure.replace("|", "\\|")
        text += f"| {measure} | {figure(goal.bound)} | {value} | {goal.verdict()} |\n"
    return text
