"""Times shadecast beside its peers, and writes speed.md and speed.svg."""

import argparse
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from results import Result, chart, figure, table

PROGRAMS = Path(os.environ["SHADECAST_BUILD"])
SHADECAST = PROGRAMS / "shadecast"
# Rasterisers and ray casters settle an edge differently, and little else may differ.
MOST_DIFFERING = 0.02


def run(*words: object) -> str:
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True)
    if done.returncode != 0:
        raise OSError((done.stderr.strip() or f"status {done.returncode}").splitlines()[-1])
    return done.stdout


def cpu_milliseconds(*words: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(*words)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def spread(times: list[float]) -> dict[str, float]:
    return {"median": statistics.median(times), "min": min(times), "max": max(times)}


class Race:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.scratch, self.out = options, scratch, scratch / "out"
        machine = json.loads(run(SHADECAST, "info", "--json"))
        self.hardware = {"cuda": machine["gpus"][0]["name"]} if machine["gpus"] else {}
        self.hardware["cpu"] = machine["cpu"]
        self.backend = next(iter(self.hardware))
        self.peers = {"Embree": machine["cpu"]}
        self.absent: dict[str, str] = {}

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
                text = run(sys.executable, Path(__file__).with_name("warp_peer.py"), self.out, runs)
            else:
                text = run(PROGRAMS / f"peer-{name.lower()}", "orbit", *arguments, "--runs", runs)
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
            name: self.peer_orbits(name, [*arguments]) for name in ("OpenGL", "Embree", "Warp")
        }
        for i, model in enumerate(ours["cpu"]):
            size = model["triangles"] + model["spheres"]
            workload = f"orbit, {Path(model['model']).name}, {size:,}"
            for backend, hardware in self.hardware.items():
                times, rate = (
                    ours[backend][i]["milliseconds"],
                    ours[backend][i]["encoded_per_second"],
                )
                remark = f"BVH {figure(times['build']['median'])} ms; {figure(rate)} PNG/s"
                yield Result(
                    workload, f"shadecast {backend}", hardware, 64, "views", times["draw"], remark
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

    def dataset(self, views: int) -> Iterator[Result]:
        folder, runs = self.scratch / "assets", self.options.dataset_runs
        folder.mkdir(exist_ok=True)
        files = []
        for copy in range(self.options.copies):
            files += [shutil.copy(a, folder / f"{copy:03}-{a.name}") for a in self.options.dataset]
        workload = f"dataset, {len(files)} assets, {views} views"
        words = [
            "batch",
            folder,
            "-o",
            self.out,
            "--views",
            f"sphere:{views}",
            "--model",
            "blinn-phong",
        ]
        result = self.ours(
            workload, len(files), "assets", self.timed(partial(run, SHADECAST, *words), runs)
        )
        result.remark = self.megabytes()
        yield result
        ours = self.scratch / f"ours-{views}"
        self.out.rename(ours)
        times = self.timed(partial(self.copy_in_parallel, ours), runs)
        yield Result(workload, "copying our files", "", len(files), "assets", times)
        for name in ("OpenGL", "Embree"):
            for encoder, flags in (("stock stb", []), ("libdeflate", ["--libdeflate"])):
                if name in self.peers:
                    words = ["dataset", *files, "-o", self.out, "--views", views, *flags]
                    times = self.timed(
                        partial(run, PROGRAMS / f"peer-{name.lower()}", *words), runs
                    )
                    remark = f"{self.megabytes()}; PSNR {self.likeness(ours)} dB"
                    yield Result(
                        workload,
                        f"{name}, {encoder}",
                        self.peers[name],
                        len(files),
                        "assets",
                        times,
                        remark,
                    )
        shutil.rmtree(ours)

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
        texts = [
            run(SHADECAST, "compare", ours / n, self.out / n, "--allow", 100, "--json")
            for n in names
        ]
        return ", ".join(f"{json.loads(text)['psnr'] or float('inf'):.0f}" for text in texts)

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
        for views in self.options.views if self.backend == "cuda" else []:
            work = partial(run, *words, f"hammersley:{views}")
            workload = f"photo, {asset.name}, {views} views"
            yield self.ours(workload, 1, "assets", self.timed(work, self.options.runs))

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
        for asset in self.options.photo:
            yield from self.photo(asset)


def main() -> None:
    parser = argparse.ArgumentParser(prog="dev peers", description=__doc__)
    add = parser.add_argument
    add("models", nargs="*", type=Path, help="for the orbit; the last is also subdivided")
    add("--no-generated", action="store_true", help="leave out the generated orbit models")
    add("--dataset", nargs="+", type=Path, help="self-contained assets for the dataset workload")
    add("--photo", nargs="+", type=Path, default=[], help="glTF assets for the photo workload")
    add("--blender-python", default=sys.executable, help="a Python that has bpy 4.2 (this one)")
    add("--cycles-views", type=int, default=4, help="how many of the views Cycles draws (4)")
    add("--copies", type=int, default=200, help="of each asset of the dataset (200)")
    add("--views", nargs="+", type=int, default=[24, 150], help="of each copy (24 150)")
    add("--runs", type=int, default=5, help="of each short workload (5)")
    add("--dataset-runs", type=int, default=1, help="of each dataset (1)")
    add("-o", "--output", type=Path, default=Path(), help="a folder on the disk to test (.)")
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    results = []
    with tempfile.TemporaryDirectory(dir=options.output) as scratch:
        race = Race(options, Path(scratch))
        for result in race.all():
            results.append(result)
            print(table([result]).splitlines()[-1], flush=True)
            # After each result, so that a job which runs out of time keeps what it has.
            absent = "".join(f"\n{name} did not run: {why}\n" for name, why in race.absent.items())
            (options.output / "speed.md").write_text(table(results) + absent)
            (options.output / "speed.svg").write_text(chart(results))


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(f"dev peers: {error}")
