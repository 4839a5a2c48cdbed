"""Runs `shadecast bench ARG...` under Nsight Compute, and prints a row for each kernel.

The full report stays in shadecast.ncu-rep. Given such a report, this prints its table again.
"""

import csv
import os
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

DURATION = "gpu__time_duration.sum"
# Each heading's metric, and the factor that gives its unit.
COLUMNS = {
    "occupancy %": ("sm__warps_active.avg.pct_of_peak_sustained_active", 1),
    "memory %": ("gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed", 1),
    "compute %": ("sm__throughput.avg.pct_of_peak_sustained_elapsed", 1),
    "warp efficiency %": ("smsp__thread_inst_executed_per_inst_executed.ratio", 100 / 32),
    "registers": ("launch__registers_per_thread", 1),
}
METRICS = ",".join([DURATION, *(metric for metric, _ in COLUMNS.values())])


def short_name(kernel: str) -> str:
    """Our kernels are all for_each_index or for_each_pixel, and their functor tells them apart."""
    plain = re.sub(r"^void |(\w+|<unnamed>|unnamed>|\(anonymous namespace\))::", "", kernel)
    functor = re.match(r"for_each_\w+<(.*)>\([^<>]*\)$", plain)
    return functor[1] if functor else re.split(r"[<(]", plain)[0]


def table(lines: Iterable[str]) -> str:
    """From ncu's CSV. Figures are means over a kernel's launches, weighted by their time."""
    launches = defaultdict(list)
    for row in csv.DictReader(line for line in lines if line.startswith('"')):
        if row["ID"]:
            values = {key: float(row[key].replace(",", "")) for key in METRICS.split(",")}
            launches[short_name(row["Kernel Name"])].append(values)
    totals = {name: sum(each[DURATION] for each in found) for name, found in launches.items()}
    text = f"{'kernel':42} launches  mean µs  " + "  ".join(COLUMNS) + "\n"
    for name in sorted(totals, key=totals.__getitem__, reverse=True):
        found = launches[name]
        text += f"{name:42} {len(found):8} {totals[name] / len(found) / 1000:8.1f}"
        for heading, (metric, factor) in COLUMNS.items():
            mean = sum(each[metric] * each[DURATION] for each in found) / totals[name]
            text += f"  {mean * factor:{len(heading)}.0f}"
        text += "\n"
    return text


def main(arguments: list[str]) -> None:
    if not shutil.which("ncu"):
        sys.exit("dev profile: put Nsight Compute's ncu on PATH; it comes with the CUDA Toolkit")
    if len(arguments) == 1 and arguments[0].endswith(".ncu-rep"):
        report = arguments[0]
    else:
        report = "shadecast.ncu-rep"
        program = str(Path(os.environ["SHADECAST_BUILD"], "shadecast"))
        ncu = ["ncu", "--clock-control", "none", "--metrics", METRICS, "-f", "-o", report]
        bench = [program, "bench", "--backend", "cuda", "--runs", "1", *arguments]
        # Its own times include the profiler's replays, and mean nothing.
        done = subprocess.run([*ncu, *bench], stdout=subprocess.PIPE, text=True)
        if done.returncode != 0:
            # ncu writes its errors to standard output, among the program's own lines.
            lines = done.stdout.splitlines()
            reason = [line for line in lines if line.startswith("==ERROR==")] or lines[-10:]
            sys.exit("\n".join([*reason, "dev profile: ncu failed"]))
    read = ["ncu", "--import", report, "--csv", "--page", "raw", "--print-units", "base"]
    text = subprocess.check_output([*read, "--metrics", METRICS], text=True)
    print(table(text.splitlines()), end="")


if __name__ == "__main__":
    main(sys.argv[1:])
