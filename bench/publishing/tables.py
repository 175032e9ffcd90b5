"""Lays a race out as the tables of docs/performance.md: near / far in a cell, misses in bold."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from statistics import geometric_mean, median

from racing import packing_report
from racing.cases import CEILINGS, SCALES, Case, K, Kind, M
from racing.contenders import OURS
from racing.distances import Heat
from racing.packing import DIRECTIONS, PackingRace
from racing.report import figure, judged_cost
from racing.scale import ScaleRace
from racing.shapes import FLOOR_TARGET, MEAN_TARGET, Shape

SECTIONS = {
    "Messages": {
        "shm": "shared memory",
        "tcp": "TCP, loopback",
        "face": "through the MPI face",
        "job": "whole job",
    },
    "Collectives": {"coll2": "2 ranks", "coll8": "8 ranks on 2 cores"},
    "Whole programs": {"app2": "2 ranks", "app8": "8 ranks on 2 cores"},
}

TITLES = {
    "latency": "{size} latency",
    "buffer": "the same, building and reading a buffer",
    "rate": "{size} message rate, window of 64",
    "lent": "fresh {size}, lent",
    "column": "exchange a column of {count:,} doubles",
    "match": "{count:,} posted receives, matched in reverse",
    "match-any": "the same from any source",
    "barrier": "barrier",
    "bcast": "broadcast {size}",
    "alltoall": "all-to-all {size}",
    "heat": "heat equation, {count} × {count} cells",
    "sort": "sample sort, {count:,} keys a rank",
    "start-and-finish": "start and finish, 2 ranks",
    "idle": "CPU used while waiting {count:,} ms",
    "memory": "memory of a rank (PSS), 64 ranks after all-to-alls",
    "calls": "time that `--trace` adds to a call",
}


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        padded = [*cells, *[""] * (len(headings) - len(cells))]
        return "|" + "".join(f" {cell} |" if cell else " |" for cell in padded)

    return "\n".join([line(headings), "|" + "---|" * len(headings), *map(line, rows)])


def marked(words: str, missed: bool) -> str:
    return f"**{words}**" if missed else words


def title(case: Case) -> str:
    units = ((M, "MiB"), (K, "KiB"), (1, "B"))
    size = next(
        f"{case.size // unit:,} {name}" for unit, name in units if case.size % unit == 0
    )
    pattern = TITLES.get(case.workload, f"{case.workload} {{size}}")
    return pattern.format(size=size, count=case.size)


def fastest_peer(heat: Heat) -> float | None:
    return min(
        (median(costs) for name, costs in heat.costs.items() if name != OURS),
        default=None,
    )


def ceiling_row(case: Case, heats: Sequence[Heat]) -> list[str]:
    unit, target = CEILINGS[case.kind], case.target or 0
    costs = [cost for heat in heats if (cost := judged_cost(heat)) is not None]
    ours = " / ".join(marked(f"{cost:.3g}{unit}", cost >= target) for cost in costs)
    peer = fastest_peer(heats[0]) if case.kind is not Kind.ADDED else None
    return [
        title(case),
        ours,
        f"{peer:.3g}{unit}" if peer else "",
        "",
        f"under {target:g}{unit}",
    ]


def ratio_row(case: Case, heats: Sequence[Heat]) -> list[str]:
    """It leaves out a distance that some contender did not meet."""
    everyone = {OURS, *(name for heat in heats for name in heat.costs)}
    pairs = [
        (median(heat.costs[OURS]), peer)
        for heat in heats
        if heat.costs.keys() == everyone and (peer := fastest_peer(heat))
    ]
    target = case.target or 0
    return [
        title(case),
        " / ".join(figure(ours) for ours, _ in pairs),
        " / ".join(figure(peer) for _, peer in pairs),
        " / ".join(
            marked(f"{peer / ours:.2f}x", peer / ours < target) for ours, peer in pairs
        ),
        f"{target:g}x" if target else "",
    ]


def group_rows(name: str, group: str, heats: Sequence[Heat]) -> Iterator[list[str]]:
    def group_of(case: Case) -> str:
        return case.setup if case.kind is Kind.TIMED else "job"

    if own := [heat for heat in heats if group_of(heat.case) == group]:
        yield [f"**{name}**"]
    for case, alike in groupby(own, key=lambda heat: heat.case):
        yield (ceiling_row if case.kind in CEILINGS else ratio_row)(case, list(alike))


def race_tables(heats: Sequence[Heat]) -> str:
    parts = []
    for section, groups in SECTIONS.items():
        if rows := [
            row for key, name in groups.items() for row in group_rows(name, key, heats)
        ]:
            headings = ("case", "µs", "fastest peer, µs", "ratio", "target")
            parts.append(f"## {section}\n\n{table(headings, rows)}")
    return "\n\n".join(parts)


def layout(shape: Shape) -> str:
    kind, element, *sizes = shape.argument.split(":")
    if kind == "indexed":
        return f"{int(sizes[0]):,} random {element}s of {int(sizes[1]):,}"
    dimensions = " ".join(f"({each.replace('x', ', ')})" for each in sizes[1:])
    return f"{sizes[0]} × {element}, {dimensions}"


def packing_tables(race: PackingRace) -> str:
    ratios = {
        (result.shape, result.direction, method): ratio
        for result in packing_report.results(race)
        for method in result.ours
        if (ratio := result.ratio(method))
    }
    columns = [(way, method) for way in DIRECTIONS for method in ("gather", "datatype")]
    grid = {
        shape: [ratios[(shape, *column)] for column in columns]
        for shape in race.shapes
        if shape.in_means and all((shape, *column) in ratios for column in columns)
    }
    rows = [
        [shape.title.replace("-", " "), layout(shape)]
        + [marked(f"{ratio:.2f}x", ratio < FLOOR_TARGET) for ratio in row]
        for shape, row in grid.items()
    ]
    means = map(geometric_mean, zip(*grid.values(), strict=True))
    rows.append(
        [f"**geometric mean** (target {MEAN_TARGET:g}x)", ""]
        + [marked(f"{mean:.2f}x", mean < MEAN_TARGET) for mean in means]
    )
    others: dict[Shape, list[str]] = {}
    for (shape, _, _), ratio in ratios.items():
        if not shape.in_means:
            others.setdefault(shape, [shape.argument]).append(f"{ratio:.2f}x")
    ways = ("pack, gather", "pack, datatype", "unpack, scatter", "unpack, datatype")
    shapes = table(("shape", "block, then (extent, stride)", *ways), rows)
    return f"## Packing\n\n{shapes}\n\n{table(('other case', *DIRECTIONS), others.values())}"


def scale_table(race: ScaleRace) -> str:
    names = list(dict.fromkeys(name for row in race.cells.values() for name in row))
    cells = {(case.setup, case.workload): row for case, row in race.cells.items()}
    workloads = {"start-and-finish": "start and finish", "footprint": "memory"}
    columns = [(workload, name) for workload in workloads for name in names]
    rows = [
        [str(ranks)]
        + [
            cells.get((setup, kind), {}).get(name, "").split(" (")[0]
            for kind, name in columns
        ]
        for setup, ranks in SCALES.items()
    ]
    headings = [workloads[kind] if name == OURS else name for kind, name in columns]
    return f"## Large jobs\n\n{table(['ranks', *headings], rows)}"
