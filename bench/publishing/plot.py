"""Draws the ratio to the fastest peer against message size, as SVG. Both axes are logarithmic."""

import math
from collections.abc import Iterator, Sequence

from racing.cases import K, M
from surveying.plan import LARGEST_PLOTTED, PLOTTED
from surveying.results import Result

TITLES = {"shm2": "shared memory", "tcp2": "TCP"}
COLOURS = {"near": "#0072b2", "far": "#d55e00"}
SIZE_TICKS = {
    1: "1 B",
    64: "64 B",
    4 * K: "4 KiB",
    256 * K: "256 KiB",
    16 * M: "16 MiB",
}
RATIO_TICKS = (0.125, 0.25, 0.5, 0.7, 1, 1.5, 2, 3, 4, 8)
WIDTH, HEIGHT = 250, 200  # of a panel
LEFT, TOP, GAP, BOTTOM = 48, 52, 50, 46


def text(x: float, y: float, words: str, more: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{more}>{words}</text>'


def x_of(size: int) -> float:
    return WIDTH * math.log(size) / math.log(LARGEST_PLOTTED)


class Panels:
    """They share a range of ratios, which holds every point."""

    def __init__(self, points: Sequence[Result]) -> None:
        ratios = [point.ratio for point in points if point.ratio]
        self.low = min([0.7, *ratios]) / 1.05
        self.high = max([2, *ratios]) * 1.05

    def y_of(self, ratio: float) -> float:
        return HEIGHT * math.log(self.high / ratio) / math.log(self.high / self.low)

    def axes(self) -> Iterator[str]:
        for size, label in SIZE_TICKS.items():
            yield f'<path d="M{x_of(size):.0f} 0v{HEIGHT}" stroke="#ddd"/>'
            yield text(x_of(size), HEIGHT + 16, label)
        for ratio in RATIO_TICKS:
            if self.low <= ratio <= self.high:
                y, colour = self.y_of(ratio), "#000" if ratio == 1 else "#ddd"
                yield f'<path d="M0 {y:.0f}h{WIDTH}" stroke="{colour}"/>'
                yield text(-5, y + 4, f"{ratio:g}x", ' text-anchor="end"')

    def lines(self, points: Sequence[Result]) -> Iterator[str]:
        for distance, colour in COLOURS.items():
            path = " ".join(
                f"{x_of(point.size):.0f},{self.y_of(point.ratio):.0f}"
                for point in sorted(points, key=lambda point: point.size)
                if point.ratio and point.distance == distance
            )
            if path:
                yield f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>'


def plot(results: Sequence[Result]) -> str:
    points = [each for each in results if (each.setup, each.operation) in PLOTTED]
    if not any(point.ratio for point in points):
        raise SystemExit("there is no sweep against a peer to plot")
    panels = Panels(points)
    width, height = (
        LEFT + len(PLOTTED) * (WIDTH + GAP) - GAP // 2,
        TOP + HEIGHT + BOTTOM,
    )
    style = 'font-family="sans-serif" font-size="12" text-anchor="middle"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" {style}>',
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
        text(
            width / 2,
            18,
            "The fastest peer's time over ours, by message size: above 1x is a win",
        ),
    ]
    for number, (setup, operation) in enumerate(PLOTTED):
        parts += [
            f'<g transform="translate({LEFT + number * (WIDTH + GAP)},{TOP})">',
            text(WIDTH / 2, -8, f"{TITLES[setup]}, {operation}", ' font-weight="bold"'),
            *panels.axes(),
            *panels.lines(
                [p for p in points if (p.setup, p.operation) == (setup, operation)]
            ),
            "</g>",
        ]
    for offset, (distance, colour) in zip((-50, 50), COLOURS.items(), strict=True):
        parts.append(
            text(
                width / 2 + offset,
                height - 8,
                f"— {distance} cores",
                f' fill="{colour}"',
            )
        )
    return "\n".join([*parts, "</svg>\n"])
