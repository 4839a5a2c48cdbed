"""Measurements, as a Markdown table and a chart."""

from dataclasses import dataclass, field
from html import escape
from itertools import groupby


@dataclass
class Result:
    workload: str
    program: str
    hardware: str
    count: int  # Of the things that were made.
    unit: str
    milliseconds: dict[str, float]  # Median, min and max.
    remark: str = ""
    stages: dict[str, float] = field(default_factory=dict)  # Median ms of the untimed ones.

    def rate(self, which: str = "median") -> float:
        return 1000 * self.count / self.milliseconds[which]


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def table(results: list[Result]) -> str:
    rows = [["Workload", "Program", "Hardware", "Median ms", "Range", "Rate", "Remarks"]]
    rows.append(["---", "---", "---", "--:", "--:", "--:", "---"])
    for r in results:
        median, least, most = (figure(r.milliseconds[key]) for key in ("median", "min", "max"))
        rate = f"{figure(r.rate())} {r.unit}/s"
        rows.append([r.workload, r.program, r.hardware, median, f"{least}-{most}", rate, r.remark])
    return "".join("| " + " | ".join(c.replace("|", "\\|") for c in row) + " |\n" for row in rows)


def chart(results: list[Result]) -> str:
    """Bars for each workload that several programs ran, scaled to the fastest."""
    shapes, y = [], 8
    for workload, group in groupby(results, lambda r: r.workload):
        rivals = [r for r in group if r.hardware]  # The disk's own rate has none.
        if len(rivals) < 2:
            continue
        y += 24
        shapes.append(f'<text x="12" y="{y}" font-weight="bold">{escape(workload)}</text>')
        for r in rivals:
            y += 18
            width = 380 * r.rate() / max(other.rate() for other in rivals)
            color = "#3d7ff0" if r.program.startswith("shadecast") else "#b4b9c4"
            shapes += [
                f'<text x="190" y="{y}" text-anchor="end">{escape(r.program)}</text>',
                f'<rect x="198" y="{y - 11}" width="{width:.1f}" height="13" fill="{color}"/>',
                f'<text x="{204 + width:.1f}" y="{y}">{figure(r.rate())} {r.unit}/s</text>',
            ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{y + 16}" '
        'font-family="sans-serif" font-size="13">\n'
        '<rect width="100%" height="100%" fill="white"/>\n' + "\n".join(shapes) + "\n</svg>\n"
    )
