"""Times shadecast beside its peers, and writes speed.md and speed.svg."""

from __future__ import annotations

import argparse
import json
import os
import resource
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from commands import run
from results import Result, chart, figure, table

PROGRAMS = Path(os.environ["SHADECAST_BUILD"])
SHADECAST = PROGRAMS / "shadecast"
PEERS = ["OpenGL", "Embree", "Warp"]
# Rasterisers and ray casters settle an edge differently, and little else may differ.
MOST_DIFFERING = 0.02


def cpu_milliseconds(*words: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(*words)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def spread(times: list[float]) -> dict[str, float]:
    return {"median": statistics.median(times), "min": min(times), "max": max(times)}


def psnr(first: Path, second: Path) -> float:
    report = json.loads(run(SHADECAST, "compare", first, second, "--allow", 100, "--json"))
    return float(report["psnr"] or "inf")


class Race:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.scratch, self.out = options, scratch, scratch / "out"
        machine = json.loads(run(SHADECAST, "info", "--json"))
        self.hardware = {"cuda": machine["gpus"][0]["name"]} if machine["gpus"] else {}
        self.hardware["cpu"] = machine["cpu"]
        self.backend = next(iter(self.hardware))
        self.peers = {"Embree": machine["cpu"]} if "Embree" in options.peers else {}
        self.absent: dict[str, str] = {}
        self.run_peer = partial(run, seconds=options.peer_seconds)

    def bench(self, backend: str, *arguments: object) -> Any:
        words = ["bench", *arguments, "--backend", backend, "--runs", self.options.runs, "--json"]
        return json.loads(run(SHADECAST, *words))["results"]

    def peer_orbits(self, name: str, arguments: list[object]) -> list[Any]:
        runs = self.options.runs
        try:
            if name == "Warp":
                run(sys.executable, "-c", "import warp; assert warp.is_cuda_available(), 'no GPU'")
                shutil.rmtree(self.out, ignore_errors=True)
                run(PROGRAMS / "peer-embree", "export", *arguments, "-o", self.out)
                script = Path(__file__).with_name("warp_peer.py")
                text = self.run_peer(sys.executable, script, self.out, runs)
            else:
                program = PROGRAMS / f"peer-{name.lower()}"
                text = self.run_peer(program, "orbit", *arguments, "--runs", runs)
        except OSError as error:
            self.absent[name] = str(error)
            return []
        orbits = [json.loads(line) for line in text.splitlines() if line.startswith("{")]
        if max(orbit["differing"] for orbit in orbits) > MOST_DIFFERING:
            sys.exit(f"{name} draws another picture than shadecast: {orbits}")
        self.peers[name] = orbits[0]["hardware"]
        return orbits

    def orbits(self, *arguments: object) -> Iterator[Result]:
        ours = {backend: self.bench(backend, *arguments) for backend in self.hardware}
        theirs = {
            name: self.peer_orbits(name, [*arguments])
            for name in self.options.peers
            if name not in self.absent
        }
        for i, model in enumerate(ours["cpu"]):
            size = model["triangles"] + model["spheres"]
            workload = f"orbit, {Path(model['model']).name}, {size:,}"
            for backend, hardware in self.hardware.items():
                times = ours[backend][i]["milliseconds"]
                rate = ours[backend][i]["encoded_per_second"]
                remark = f"BVH {figure(times['build']['median'])} ms; {figure(rate)} PNG/s"
                stages = {stage: times[stage]["median"] for stage in ("build", "encode")}
                program = f"shadecast {backend}"
                yield Result(
                    workload, program, hardware, 64, "views", times["draw"], remark, stages
                )
            for name, found in theirs.items():
                if found:
                    remark = f"{found[i]['differing']:.2%} of pixels differ"
                    yield Result(
                        workload, name, found[i]["hardware"], 64, "views", found[i], remark
                    )

    def timed(self, work: Callable[[], object], runs: int) -> dict[str, float]:
        times = []
        for _ in range(runs):
            shutil.rmtree(self.out, ignore_errors=True)
            start = time.perf_counter()
            work()
            times.append(1000 * (time.perf_counter() - start))
        return spread(times)

    def ours(self, workload: str, count: int, unit: str, times: dict[str, float]) -> Result:
        return Result(
            workload, f"shadecast {self.backend}", self.hardware[self.backend], count, unit, times
        )

    def one_model(self, model: Path) -> Iterator[Result]:
        times = self.bench(self.backend, model, "--shadows")[0]["milliseconds"]["draw"]
        yield self.ours(f"orbit with shadows, {model.name}", 64, "views", times)
        workload, runs = f"first picture, {model.name}", self.options.runs
        times = self.timed(partial(run, SHADECAST, "render", model, "-o", self.out / "a.png"), runs)
        yield self.ours(workload, 1, "runs", times)
        if self.backend == "cuda":
            times = self.timed(partial(run, PROGRAMS / "peer-context"), runs)
            yield Result(workload, "CUDA context alone", self.hardware["cuda"], 1, "runs", times)

    def copies(self, assets: list[Path], count: int) -> tuple[Path, list[Path]]:
        folder = self.scratch / "assets"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        files = [(a, folder / f"{copy:03}-{a.name}") for copy in range(count) for a in assets]
        return folder, [Path(shutil.copy(*pair)) for pair in files]

    def dataset(self, views: int, with_peers: bool = True) -> Iterator[Result]:
        folder, files = self.copies(self.options.dataset, self.options.copies)
        workload, runs = f"dataset, {len(files)} assets, {views} views", self.options.dataset_runs
        words = ["batch", folder, "-o", self.out, f"--views=sphere:{views}", "--model=blinn-phong"]
        result = self.ours(
            workload, len(files), "assets", self.timed(partial(run, SHADECAST, *words), runs)
        )
        result.remark = self.megabytes()
        yield result
        ours = self.scratch / f"ours-{views}"
        self.out.rename(ours)
        times = self.timed(partial(self.copy_in_parallel, ours), runs)
        yield Result(workload, "copying our files", "", len(files), "assets", times)
        names = [name for name in ("OpenGL", "Embree") if with_peers and name in self.peers]
        for name, encoder in product(names, ("libdeflate", "stock stb")):
            words = [PROGRAMS / f"peer-{name.lower()}", "dataset", *files, "-o", self.out]
            words += ["--views", views, *(["--libdeflate"] if encoder == "libdeflate" else [])]
            program = f"{name}, {encoder}"
            try:
                times = self.timed(partial(self.run_peer, *words), runs)
            except OSError as error:
                self.absent[program] = str(error)
                continue
            remark = f"{self.megabytes()}; PSNR {self.likeness(ours)} dB"
            yield Result(workload, program, self.peers[name], len(files), "assets", times, remark)
        shutil.rmtree(ours)

    def preview(self, earlier: Path) -> Iterator[Result]:
        """CPU time with no options, beside another release's."""
        folder, files = self.copies(self.options.dataset, 1)
        programs = {"shadecast cpu": SHADECAST, "earlier release": earlier}
        times: dict[str, list[float]] = {name: [] for name in programs}
        for _, (name, program) in product(range(self.options.dataset_runs), programs.items()):
            shutil.rmtree(self.scratch / name, ignore_errors=True)
            words = ["batch", folder, "-o", self.scratch / name, "--views=sphere:24"]
            times[name].append(cpu_milliseconds(program, *words, "--backend=cpu"))
        ours, theirs = (self.scratch / name for name in programs)
        pictures = ours.glob("*/[0-9][0-9][0-9].png")
        median = statistics.median(psnr(p, theirs / p.relative_to(ours)) for p in pictures)
        workload, cpu = f"preview, {len(files)} assets, CPU time", self.hardware["cpu"]
        for name, remark in zip(programs, ("", f"median PSNR {median:.1f} dB")):
            yield Result(workload, name, cpu, len(files), "assets", spread(times[name]), remark)

    def copy_in_parallel(self, folder: Path) -> None:
        self.out.mkdir()
        entries, cores = sorted(folder.iterdir()), len(os.sched_getaffinity(0))
        shares = [entries[i::cores] for i in range(min(cores, len(entries)))]
        with ThreadPoolExecutor(cores) as pool:
            list(
                pool.map(lambda share: run("cp", "-r", "--reflink=never", *share, self.out), shares)
            )

    def megabytes(self) -> str:
        return f"{figure(sum(f.stat().st_size for f in self.out.glob('*/[0-9]*.png')) / 1e6)} MB"

    def likeness(self, ours: Path) -> str:
        """How like ours the peer's first view of each asset is."""
        names = [Path(f"000-{asset.name}/000.png") for asset in self.options.dataset]
        return ", ".join(f"{psnr(ours / name, self.out / name):.0f}" for name in names)

    def photo(self, asset: Path) -> Iterator[Result]:
        """CPU time an image: ours with loading and the bake, and Cycles' without loading."""
        workload, cpu = f"photo, {asset.name}, CPU time", self.hardware["cpu"]
        words = [SHADECAST, "batch", asset, "-o", self.out, "--preset", "trellis", "--views"]
        for views in self.options.views:
            times = []
            for _ in range(self.options.dataset_runs):
                shutil.rmtree(self.out, ignore_errors=True)
                times.append(cpu_milliseconds(*words, f"hammersley:{views}", "--backend=cpu"))
            yield Result(workload, f"shadecast, {views} views", cpu, views, "views", spread(times))
        folder, peer = self.out / asset.stem, Path(__file__).with_name("cycles_peer.py")
        try:
            text = run(self.options.blender_python, peer, asset, folder, self.options.cycles_views)
        except OSError as error:
            self.absent["Cycles"] = str(error)
        else:
            drawn = [json.loads(line) for line in text.splitlines() if line.startswith("{")]
            remark = "PSNR " + ", ".join(f"{view['psnr']:.1f}" for view in drawn) + " dB"
            times = [1000 * view["seconds"] for view in drawn]
            yield Result(workload, "Cycles", cpu, 1, "views", spread(times), remark)
            for file in (f for view in drawn for f in folder.glob(f"{view['view']}*.png")):
                shutil.copy(file, self.options.output / f"{asset.stem}-{file.name}")

    def photo_batch(self, views: int) -> Iterator[Result]:
        folder, files = self.copies(self.options.photo, max(1, self.options.copies // 4))
        words = ["batch", folder, "-o", self.out, "--preset=trellis", f"--views=hammersley:{views}"]
        times = self.timed(partial(run, SHADECAST, *words), self.options.dataset_runs)
        yield self.ours(f"photo, {len(files)} assets, {views} views", len(files), "assets", times)

    def all(self) -> Iterator[Result]:
        models = self.options.models
        if models:
            yield from self.orbits(*models)
            yield from self.orbits(models[-1], "--subdivide", 2)
            yield from self.one_model(models[-1])
        if not self.options.no_generated:
            yield from self.orbits()
        for views in self.options.views if self.options.dataset else []:
            yield from self.dataset(views)
        if self.options.earlier and self.options.dataset:
            yield from self.preview(self.options.earlier)
        for asset in self.options.photo:
            yield from self.photo(asset)
        for views in self.options.views if self.options.photo and self.backend == "cuda" else []:
            yield from self.photo_batch(views)

    def record(self, measurements: Iterator[Result]) -> Iterator[list[Result]]:
        """Writes after each result, so that a job which runs out of time keeps what it has."""
        results = []
        for result in measurements:
            results.append(result)
            print(table([result]).splitlines()[-1], flush=True)
            absent = "".join(f"\n{name} did not run: {why}\n" for name, why in self.absent.items())
            (self.options.output / "speed.md").write_text(table(results) + absent)
            (self.options.output / "speed.svg").write_text(chart(results))
            yield results


def command_line(name: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=name, description=description)
    add = parser.add_argument
    add("models", nargs="*", type=Path, help="for the orbit; the last is also subdivided")
    add("--no-generated", action="store_true", help="leave out the generated orbit models")
    add("--dataset", nargs="+", type=Path, help="self-contained assets for the dataset workload")
    add("--photo", nargs="+", type=Path, default=[], help="glTF assets for the photo workload")
    add("--earlier", type=Path, help="another release's program, for the preview workload")
    add("--peers", nargs="*", choices=PEERS, default=PEERS, help="of the orbit (all)")
    add("--peer-seconds", type=float, help="after which a peer is stopped and left out")
    add("--blender-python", default=sys.executable, help="a Python that has bpy 4.2 (this one)")
    add("--cycles-views", type=int, default=4, help="how many of the views Cycles draws (4)")
    add("--copies", type=int, default=200, help="of each asset of the dataset (%(default)s)")
    add("--views", nargs="+", type=int, default=[24, 150], help="of each copy (24 150)")
    add("--runs", type=int, default=5, help="of each short workload (%(default)s)")
    add("--dataset-runs", type=int, default=1, help="of each dataset (1)")
    add("-o", "--output", type=Path, default=Path(), help="a folder on the disk to test (.)")
    return parser


def main() -> None:
    options = command_line("dev peers", __doc__).parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=options.output) as scratch:
        race = Race(options, Path(scratch))
        list(race.record(race.all()))


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(f"dev peers: {error}")
