"""Measures the speed goals for an H100, and writes goals.md, speed.md, speed.svg and profiles."""

import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from commands import run
from goals import goal_table, goals
from race import Race, command_line
from results import Result

MOST_SECONDS = 570
PROFILER = Path(__file__).resolve().parents[2] / "gpu/kernel_profile.py"


def workloads(race: Race) -> Iterator[Result]:
    """The slowest peers come last."""
    models = race.options.models
    yield from race.orbits(*models)
    yield from race.one_model(models[-1])
    yield from race.dataset(150, with_peers=False)
    yield from race.photo_batch(150)
    yield from race.dataset(24)
    yield from race.orbits(models[-1], "--subdivide", 2)
    if not race.options.no_generated:
        yield from race.orbits()


def profile(words: Sequence[object], report: Path) -> str:
    """The table of kernels, or why there is none."""
    try:
        rows = run(sys.executable, PROFILER, *words, seconds=60, reason_lines=20)
        shutil.move("shadecast.ncu-rep", report)
    except OSError as error:
        return f"{error}\n"
    return rows


def profiles(race: Race) -> Iterator[str]:
    model, asset = race.options.models[-1], race.options.photo[0]
    for name, words in {
        "orbit": [model],
        "shadows": [model, "--shadows"],
        "photo": [asset, "--look", "trellis", "--views", 8],
    }.items():
        rows = profile(words, race.options.output / f"{name}.ncu-rep")
        yield f"\n## Profile of {name}\n\n```\n{rows}```\n"


def out_of_time(*_: object) -> None:
    sys.exit(f"dev goals: stopped after {MOST_SECONDS} s; goals.md has what was measured")


def main() -> None:
    parser = command_line("dev goals", __doc__)
    parser.set_defaults(copies=40, runs=3, peer_seconds=40)
    options = parser.parse_args()
    if not (options.models and options.dataset and options.photo):
        parser.error("give models for the orbit, --dataset and --photo")
    options.output.mkdir(parents=True, exist_ok=True)
    signal.signal(signal.SIGALRM, out_of_time)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("dev goals: stopped by SIGTERM"))
    signal.alarm(MOST_SECONDS)
    report = options.output / "goals.md"
    with tempfile.TemporaryDirectory(dir=options.output) as scratch:
        race = Race(options, Path(scratch))
        heading = f"# Goals for an H100, measured on {race.hardware[race.backend]}\n\n"
        for results in race.record(workloads(race)):
            rows = goals(results, f"shadecast {race.backend}", options.models[-1].name)
            report.write_text(heading + goal_table(list(rows)))
        print("\n" + report.read_text(), flush=True)
        for section in profiles(race) if race.backend == "cuda" else []:
            report.write_text(report.read_text() + section)


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(f"dev goals: {error}")
