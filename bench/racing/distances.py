"""Sorts samples by the distance between the cores, which it learns from their readings."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from .cases import Case, Kind
from .launch import Sample

SAME = 1.35  # readings within this factor are one distance
DISTINCT = 2.0  # two distances differ by at least this factor
RARE = 0.02  # a cluster with a smaller share of the readings is noise
ANY = "any"

Costs = dict[str, list[float]]  # by contender


@dataclass(frozen=True)
class Heat:
    """The samples that may be compared: one case at one distance."""

    case: Case
    distance: str
    costs: Costs


def within(factor: float, left: float, right: float) -> bool:
    return max(left, right) <= factor * min(left, right)


def densest(readings: Sequence[float]) -> Sequence[float]:
    """The largest group of sorted readings that could be one distance."""

    def around(centre: float) -> range:
        low = bisect_left(readings, centre / SAME)
        return range(low, bisect_right(readings, centre * SAME))

    group = max(map(around, readings), key=len)
    return readings[group.start : group.stop]


def find_distances(samples: Sequence[Sample]) -> dict[str, float]:
    """Each distance's label and typical reading, nearest first."""
    rest = sorted(line for sample in samples for line in sample.lines or ())
    fewest = RARE * len(rest)
    centres = []
    while rest and len(group := densest(rest)) >= fewest:
        centres.append(median(group))
        rest = [line for line in rest if not within(DISTINCT, line, centres[-1])]
    count = len(centres)
    names = ["only"] * count if count < 2 else ["near", *["mid"] * (count - 2), "far"]
    return {
        f"{name} ({centre:.3f})": centre
        for name, centre in zip(names, sorted(centres), strict=True)
    }


def distance_of(sample: Sample, distances: dict[str, float]) -> str | None:
    """None if the cores moved during the sample, or a reading was disturbed."""
    if sample.case.kind is not Kind.TIMED or sample.lines is None:
        return ANY
    for label, centre in distances.items():
        if all(within(SAME, line, centre) for line in sample.lines):
            return label
    return None


def sort_into_heats(cases: Sequence[Case], samples: Sequence[Sample]) -> list[Heat]:
    """In the order of `cases`. A case with no steady sample has one empty heat."""
    distances = find_distances(samples)
    costs: dict[tuple[Case, str | None], Costs] = defaultdict(dict)
    for sample in samples:
        heat = costs[sample.case, distance_of(sample, distances)]
        heat.setdefault(sample.contender, []).append(sample.cost)
    heats = []
    for case in cases:
        seen = [label for label in (*distances, ANY) if (case, label) in costs]
        heats += [Heat(case, label, costs[case, label]) for label in seen or ["-"]]
    return heats
