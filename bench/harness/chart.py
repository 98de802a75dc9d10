"""The ratios as an SVG bar chart, on a logarithmic axis that starts each bar at a tie."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from .markdown import counted, ratio
from .races import Result
from .report import mean_ratio

WIDTH, MARGIN, LEFT, RIGHT = 820, 16, 250, 770
BAR, GAP = 10, 6
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7")


class Chart:
    """Draws from the top down."""

    def __init__(self, results: Sequence[Result]) -> None:
        octaves = [math.log2(result.ratio) for result in results if result.ratio]
        self.low, self.high = math.floor(min([-1, *octaves])), math.ceil(max([1, *octaves]))
        self.threads = sorted({result.threads for result in results})
        self.svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "role": "img"})
        self.svg.attrib |= {"font-family": "sans-serif", "font-size": "12", "fill": "#222"}
        self.y = 0.0

    def add(self, tag: str, text: str | None = None, **attributes: str | float) -> None:
        values = {
            name.replace("_", "-"): value if isinstance(value, str) else f"{round(value, 1):g}"
            for name, value in attributes.items()
        }
        SubElement(self.svg, tag, values).text = text

    def x(self, value: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log2(value) - self.low) / (self.high - self.low)

    def colour(self, threads: int) -> str:
        return COLOURS[self.threads.index(threads) % len(COLOURS)]

    def heading(self, title: str) -> None:
        self.add("title", title)
        self.add("rect", width="100%", height="100%", fill="white")
        self.y += 26
        self.add("text", title, x=MARGIN, y=self.y, font_size=15, font_weight="bold")
        for k, threads in enumerate(reversed(self.threads)):
            x = WIDTH - 90 * (k + 1)
            self.add("rect", x=x, y=self.y - BAR, width=BAR, height=BAR, fill=self.colour(threads))
            self.add("text", counted(threads, "thread"), x=x + BAR + 4, y=self.y)

    def axis(self, height: float) -> None:
        for octave in range(self.low, self.high + 1):
            x, shade = self.x(2**octave), "#ddd" if octave else "#222"
            label = f"{2**octave}x" if octave >= 0 else f"1/{2**-octave}"
            self.add("text", label, x=x, y=self.y - 4, text_anchor="middle", font_size=10)
            self.add("line", x1=x, x2=x, y1=self.y, y2=self.y + height, stroke=shade)

    def bars(self, label: str, results: Sequence[Result]) -> None:
        middle = self.y + len(self.threads) * BAR / 2
        self.add("text", label, x=LEFT - 10, y=middle + 4, text_anchor="end")
        for threads in self.threads:
            if value := mean_ratio(r for r in results if r.threads == threads):
                left, right = sorted((self.x(1), self.x(value)))
                fill = self.colour(threads)
                self.add("rect", x=left, y=self.y, width=right - left, height=BAR - 1, fill=fill)
                self.add("text", ratio(value), x=right + 4, y=self.y + BAR - 2, font_size=9)
            self.y += BAR
        self.y += GAP

    def panel(self, title: str, results: Sequence[Result]) -> None:
        rows: dict[str, list[Result]] = {}
        for result in results:
            rows.setdefault(f"{result.workload.name}, {result.size}", []).append(result)
        self.y += 30
        title += f": geometric mean {ratio(mean_ratio(results))}"
        self.add("text", title, x=MARGIN, y=self.y, font_weight="bold")
        self.y += 24
        self.axis(len(rows) * (len(self.threads) * BAR + GAP))
        for label, row in rows.items():
            self.bars(label, row)


def write(path: Path, panels: Mapping[str, Sequence[Result]], setting: str) -> None:
    chart = Chart([result for results in panels.values() for result in results])
    chart.heading("dslgen's speed over the best peer's")
    for title, results in panels.items():
        chart.panel(title, results)
    chart.add("text", setting, x=MARGIN, y=chart.y + 20, font_size=10, fill="#555")
    height = f"{chart.y + 34:g}"
    chart.svg.attrib |= {"width": str(WIDTH), "height": height, "viewBox": f"0 0 {WIDTH} {height}"}
    indent(chart.svg)
    path.parent.mkdir(parents=True, exist_ok=True)
    ElementTree(chart.svg).write(path, encoding="utf-8")
