"""Compares each of our packing methods with the fastest rival, and judges the means."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import geometric_mean, median

from .contenders import OURS
from .packing import DIRECTIONS, PackingRace
from .report import figure, markdown
from .shapes import FLOOR_TARGET, MEAN_TARGET, SHAPES, Shape


@dataclass(frozen=True)
class Result:
    """One shape in one direction. Costs are medians."""

    shape: Shape
    direction: str
    ours: dict[str, float]  # by method
    rivals: dict[str, float]  # by library

    def ratio(self, method: str) -> float | None:
        if method not in self.ours or not self.rivals:
            return None
        return min(self.rivals.values()) / self.ours[method]


def results(race: PackingRace) -> Iterator[Result]:
    for direction in DIRECTIONS:
        for shape in race.shapes:
            result = Result(shape, direction, {}, {})
            for (library, method), costs in race.times[shape, direction].items():
                if library == OURS:
                    result.ours[method] = median(costs)
                else:
                    result.rivals[library] = median(costs)
            yield result


def method_cells(result: Result, method: str) -> list[str]:
    ratio = result.ratio(method)
    low = ratio is not None and result.shape.in_means and ratio < FLOOR_TARGET
    return [
        figure(result.ours[method]) if method in result.ours else "-",
        "-" if ratio is None else f"{ratio:.2f}x{' LOW' if low else ''}",
    ]


def row(result: Result, methods: Sequence[str], shown: Sequence[str]) -> list[str]:
    rivals = result.rivals
    fastest = min(rivals, key=rivals.__getitem__, default=None)
    return [
        f"{result.direction} {result.shape.title}",
        result.shape.argument,
        *((fastest, figure(rivals[fastest])) if fastest else ("-", "-")),
        *(cell for method in methods for cell in method_cells(result, method)),
        *(figure(rivals[name]) if name in rivals else "-" for name in shown),
    ]


def methods_of(group: Sequence[Result]) -> list[str]:
    return list(dict.fromkeys(method for result in group for method in result.ours))


def table(group: Sequence[Result], shown: Sequence[str]) -> str:
    methods = methods_of(group)
    ours = [heading for method in methods for heading in (f"{method} µs", "ratio")]
    headings = ["shape", "case", "fastest rival", "its µs", *ours, *shown]
    return markdown(headings, [row(result, methods, shown) for result in group])


def summary_rows(group: Sequence[Result], complete: bool) -> Iterator[list[str]]:
    for direction in DIRECTIONS:
        for method in methods_of(group):
            ratios = {
                result.shape: ratio
                for result in group
                if result.direction == direction and (ratio := result.ratio(method))
            }
            if not ratios:
                continue
            mean = geometric_mean(ratios.values())
            worst = min(ratios, key=ratios.__getitem__)
            met = mean >= MEAN_TARGET and ratios[worst] >= FLOOR_TARGET
            yield [
                f"{direction} by {method}",
                str(len(ratios)),
                f"{mean:.2f}x",
                f"{MEAN_TARGET:g}x",
                f"{ratios[worst]:.2f}x {worst.title}",
                f"{FLOOR_TARGET:g}x",
                ("met" if met else "MISSED")
                if complete
                else "unsure: part of the race",
            ]


def report(race: PackingRace, every_median: bool) -> str:
    peers = [name for name in race.libraries if name != OURS]
    everything = list(results(race))
    judged = [result for result in everything if result.shape.in_means]
    further = [result for result in everything if not result.shape.in_means]
    shown = peers if every_median else []
    parts = [table(group, shown) for group in (judged, further) if group]
    complete = not race.failed and {s for s in SHAPES if s.in_means} <= {*race.shapes}
    if rows := list(summary_rows(judged, complete)):
        headings = (
            "",
            "shapes",
            "geometric mean",
            "target",
            "least",
            "target",
            "result",
        )
        parts.append(markdown(headings, rows))
    failures = "".join(f" {name} failed." for name in race.failed)
    return "\n\n".join([*parts, f"Packed with {', '.join(race.libraries)}.{failures}"])
