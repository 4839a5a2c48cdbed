#!/usr/bin/env python3
"""Counts the SASS that `shadecast batch` would run on an sm_90 GPU, without one."""

import argparse
import hashlib
import json
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

HERE = Path(__file__).resolve().parent
RUNNER = HERE.parent
ASSET_VIEWS = 150  # Those of --preset trellis.
MIN_AGREEMENT = 0.99  # The rest is for paths that a rounding sends another way.
LARGEST = ("registers", "frame_bytes", "longest_warp")  # Other counts add up over launches.
Words = Sequence[str | Path]


@dataclass(frozen=True)
class Workload:
    path: str
    size: int = 256
    views: int = 8
    settings: tuple[str, ...] = ()


WORKLOADS = {
    "shoe": Workload("Shoe.glb"),
    "couch": Workload("couch"),
    "balloon": Workload("VivaBalloon.glb"),
    "vase": Workload("GlassVaseFlowers.glb", 64, 4, ("bake.resolution=16", "bake.paths=16")),
}


@dataclass
class Kernel:
    """The counts of some launches, under the names that counts.cpp gives them."""

    counts: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    lines: Counter[str] = field(default_factory=Counter)

    def __getitem__(self, name: str) -> float:
        return self.counts[name]

    def add(self, other: "Kernel") -> None:
        for name, value in other.counts.items():
            self.counts[name] = max(self[name], value) if name in LARGEST else self[name] + value
        self.lines.update(other.lines)


Profile = defaultdict[str, Kernel]


def total(profile: Profile) -> Kernel:
    result = Kernel()
    for kernel in profile.values():
        result.add(kernel)
    return result


def call(command: Words, environment: dict[str, str] | None = None) -> str:
    run = subprocess.run(command, env=os.environ | (environment or {}), capture_output=True)
    output = run.stdout.decode(errors="replace")
    if run.returncode != 0:
        errors = run.stderr.decode(errors="replace")
        sys.exit(f"{output[-2000:]}{errors}profile.py: failed: {shlex.join(map(str, command))}")
    return output


class Profiler:
    """Links the build to the PTX runner, and disassembles its kernels."""

    def __init__(self, build: Path, scratch: Path) -> None:
        self.nvdisasm = shutil.which("nvdisasm") or sys.exit(
            "profile.py: nvdisasm is not on PATH. It is in the CUDA Toolkit's bin/, and in the "
            "package cuda-nvdisasm: `conda install -c conda-forge cuda-nvdisasm`"
        )
        if not (build / "build.ninja").exists():
            sys.exit(f"profile.py: no build.ninja in {build}; build the project first")
        self.scratch, self.listings = scratch, scratch / "listings"
        self.program = scratch / "linked/shadecast"
        cubins = self.cubins(build)
        print(f"linking and disassembling in {scratch}", file=sys.stderr)
        link = RUNNER / "link.py"
        call([sys.executable, link, "--build", build, "--out", self.program.parent, "shadecast"])
        self.disassemble(cubins, self.listings)

    def cubins(self, folder: Path) -> list[Path]:
        """nvcc keeps each beside the PTX that the runner translates."""
        build = runpy.run_path(str(RUNNER / "link.py"))["Build"](folder)
        build.read(["shadecast"])
        result = []
        for ptx in map(build.ptx_of, build.cuda_objects):
            found = [path for path in ptx.parent.glob(f"{ptx.stem}.*cubin") if "_90." in path.name]
            if not found:
                sys.exit(f"profile.py: no sm_90 cubin for {ptx}; set CMAKE_CUDA_ARCHITECTURES=90")
            result.append(max(found, key=os.path.getmtime))
        return result

    def disassemble(self, cubins: list[Path], folder: Path) -> None:
        """Listings are named by their cubins' hashes, so that a later run can keep them."""
        folder.mkdir(exist_ok=True)
        wanted = {f"{hashlib.sha256(each.read_bytes()).hexdigest()}.sass": each for each in cubins}
        for stale in [each for each in folder.glob("*.sass") if each.name not in wanted]:
            stale.unlink()
        for name, cubin in wanted.items():
            if not (folder / name).exists():
                sections = call([self.nvdisasm, "-g", "-hex", cubin]).split("\n//-----")
                kept = [each for each in sections if not re.match(r"-* \.(nv_)?debug", each)]
                unfinished = self.scratch / "unfinished.sass"
                unfinished.write_text(re.sub("  +", " ", "\n//-----".join(kept)))
                unfinished.replace(folder / name)

    def run(self, command: Words, **settings: int | Path) -> Profile:
        """Keywords such as seed=1 set the interpreter's variables."""
        profile = Profile(Kernel)
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            variables = {"listings": self.listings, "counts": f"{folder}/%p.jsonl"} | settings
            environment = {f"SASS_{name.upper()}": str(value) for name, value in variables.items()}
            environment |= {
                "PTX_COUNTS": f"{folder}/%p.json",
                "PTX_JITTER": "0",
                "PTX_MEMORY": str(80 * 10**9),
                "SHADECAST_CACHE": f"{folder}/cache",
                "TMPDIR": folder,
            }
            call(command, environment)
            for file in Path(folder).glob("*.jsonl"):
                for launch in map(json.loads, file.read_text().splitlines()):
                    name, lines = launch.pop("kernel"), Counter(launch.pop("lines"))
                    profile[name].add(Kernel(defaultdict(float, launch, launches=1), lines))
        return profile or sys.exit(f"profile.py: no kernel ran in {shlex.join(map(str, command))}")

    def batch(self, arguments: Words, **settings: int) -> Profile:
        with tempfile.TemporaryDirectory(dir=self.scratch) as out:
            fixed = ["--backend", "cuda", "--jobs", "1", "--output", out]
            return self.run([self.program, "batch", *arguments, *fixed], **settings)


@dataclass
class Asset:
    """Two jobs that differ only in their numbers of views: one, and the workload's."""

    workload: Workload
    one: Profile
    many: Profile

    def whole(self, count: str, kernel: str | None = None) -> float:
        """A count for all the views of an asset, on the line through the two jobs."""
        one, many = (
            (job.get(kernel, Kernel()) if kernel else total(job))[count]
            for job in (self.one, self.many)
        )
        return one + (many - one) * (ASSET_VIEWS - 1) / (self.workload.views - 1)

    def per_pixel(self, kernel: str | None = None) -> float:
        return self.whole("warp_instructions", kernel) / (ASSET_VIEWS * self.workload.size**2)

    def summary(self) -> str:
        lanes = self.whole("thread_instructions") / self.whole("warp_instructions")
        return (
            f"{ASSET_VIEWS} views: {self.per_pixel():.0f} warp instructions a pixel, at "
            f"{lanes:.1f} lanes; about {self.whole('throughput_ms'):.0f} ms without launches' tails"
        )


def print_table(profile: Profile, asset: Asset | None, hottest_lines: int) -> None:
    def row(name: str, kernel: Kernel, share: float | None) -> list[str]:
        agreement = kernel["close_words"] / kernel["words"] if kernel["words"] else 1
        return [
            name,
            f"{kernel['launches']:.0f}",
            f"{kernel['warp_instructions']:,.0f}",
            f"{kernel['thread_instructions'] / kernel['warp_instructions']:.1f}",
            f"{kernel['registers']:.0f}",
            f"{kernel['frame_bytes']:.0f}",
            f"{kernel['local_bytes'] / 1e6:,.1f}",
            f"{kernel['longest_warp']:,.0f}",
            f"{kernel['ms']:.3f}",
            f"{kernel['interpreted'] / kernel['warp_instructions']:.1%}",
            f"{agreement:.2%}" + ("*" if kernel["atomics"] else " "),
            "" if share is None else f"{share:.1f}",
        ]

    titles = "kernel,launches,warp instr.,lanes,regs,frame,local MB,longest warp,est. ms,sampled"
    rows = [[*titles.split(","), "agrees ", "headline" if asset else ""]]
    for name in sorted(profile, key=lambda name: -profile[name]["warp_instructions"]):
        rows.append(row(name, profile[name], asset.per_pixel(name) if asset else None))
    everything = total(profile)
    rows.append(row("total", everything, asset.per_pixel() if asset else None))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *cells in rows:
        padded = (cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True))
        print("  ".join([name.ljust(widths[0]), *padded]).rstrip())
    for line, count in everything.lines.most_common(hottest_lines):
        print(f"{count / everything['warp_instructions']:6.1%}  {line}")


def disagreements(profile: Profile) -> list[str]:
    """What a kernel with atomics writes may depend on the order of its lanes."""
    return [
        f"{name} wrote other values than the PTX runner, so its counts cannot be trusted"
        for name, kernel in profile.items()
        if not kernel["atomics"] and kernel["close_words"] < MIN_AGREEMENT * kernel["words"]
    ]


def profile_workloads(profiler: Profiler, arguments: argparse.Namespace) -> list[str]:
    """Returns what is wrong."""

    def job(workload: Workload, views: int) -> Profile:
        words = [arguments.corpus / workload.path, "--preset", "trellis"]
        words += [f"--set={setting}" for setting in workload.settings]
        words += ["--size", str(workload.size), "--views", f"hammersley:{views}"]
        return profiler.batch(words, seed=arguments.seed, spacing=arguments.spacing)

    chosen = {name: WORKLOADS[name] for name in arguments.only or WORKLOADS}
    if arguments.size:
        chosen = {name: replace(each, size=arguments.size) for name, each in chosen.items()}
    headlines, problems = {}, []
    with ThreadPoolExecutor(arguments.jobs) as pool:
        jobs = {
            name: [pool.submit(job, workload, views) for views in (1, workload.views)]
            for name, workload in chosen.items()
        }
        for name, workload in chosen.items():
            try:
                asset = Asset(workload, *(each.result() for each in jobs[name]))
            except BaseException:
                pool.shutdown(cancel_futures=True)
                raise
            print(f"{name}: {workload.views} views of {workload.size} x {workload.size}")
            print_table(asset.many, asset, arguments.lines)
            print(asset.summary(), end="\n\n", flush=True)
            headlines[name] = round(asset.per_pixel())
            problems += disagreements(asset.many)
    problems += [
        f"{name} is at {headlines[name]}, above its goal of {most:g}"
        for name, most in arguments.goal
        if headlines[name] > most
    ]
    for problem in problems:
        print(problem)
    numbers = " ".join(f"{name}={value}" for name, value in headlines.items())
    print(f"SASS warp instructions a pixel, all kernels, {ASSET_VIEWS} views: {numbers}")
    return problems


def goal(text: str) -> tuple[str, float]:
    name, _, most = text.partition("=")
    if name not in WORKLOADS or not re.fullmatch(r"\d+(\.\d*)?", most):
        raise argparse.ArgumentTypeError(f"use NAME=N, with one of {', '.join(WORKLOADS)}")
    return name, float(most)


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("--build", type=Path, required=True, metavar="DIR", help="built for sm_90, with the tests")
    add("--scratch", type=Path, metavar="DIR", help="keeps the linked program for the next run")
    add("--corpus", type=Path, metavar="DIR", help="the folder of the workloads' assets")
    return parser


@contextmanager
def open_profiler(arguments: argparse.Namespace) -> Iterator[Profiler]:
    build = arguments.build.resolve()
    if arguments.scratch:
        arguments.scratch.mkdir(parents=True, exist_ok=True)
        yield Profiler(build, arguments.scratch.resolve())
    else:
        with tempfile.TemporaryDirectory(prefix="sass-") as scratch:
            yield Profiler(build, Path(scratch).resolve())


def main() -> int:
    parser = make_parser(__doc__)
    add = parser.add_argument
    add("--only", action="append", choices=WORKLOADS, help="one workload; may be repeated")
    add("--goal", type=goal, nargs="+", action="extend", default=[], metavar="NAME=N")
    add("--size", type=int, metavar="N", help="of the workloads' pictures; the preset's is 512")
    add("--lines", type=int, default=0, metavar="N", help="also print the hottest source lines")
    add("--seed", type=int, default=0, help="chooses other samples of the same jobs")
    add("--spacing", type=int, default=8, help="of the samples (8); 0 interprets everything")
    add("--jobs", type=int, default=2)
    add(
        "--batch",
        nargs=argparse.REMAINDER,
        help="instead of the workloads, what follows `shadecast batch`, without --output",
    )
    arguments = parser.parse_args()
    names = [] if arguments.batch else arguments.only or WORKLOADS
    if arguments.batch == [] or arguments.spacing < 0 or arguments.jobs < 1:
        parser.error("--batch needs an input, --spacing at least 0, and --jobs at least 1")
    for name, _ in arguments.goal:
        if name not in names:
            parser.error(f"there is a goal for {name}, which this run leaves out")
    if names and not arguments.corpus:
        parser.error("give --corpus, the folder of the workloads' assets")
    for name in names:
        if not (path := arguments.corpus / WORKLOADS[name].path).exists():
            parser.error(f"{path} is missing; check --corpus")

    with open_profiler(arguments) as profiler:
        if not arguments.batch:
            return 1 if profile_workloads(profiler, arguments) else 0
        profile = profiler.batch(arguments.batch, seed=arguments.seed, spacing=arguments.spacing)
        print_table(profile, None, arguments.lines)
        for problem in (problems := disagreements(profile)):
            print(problem)
        return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
