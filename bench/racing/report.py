"""Judges each heat against its target and lays the results out as Markdown."""

from collections.abc import Sequence
from statistics import median

from .cases import CEILING_UNITS, Case
from .contenders import OURS, Contender
from .distances import Heat

HEADINGS = (
    "case",
    "cores (line µs)",
    f"{OURS} µs (n)",
    "fastest peer",
    "its µs (n)",
    "ratio",
    "target",
    "result",
)


def figure(cost: float) -> str:
    return f"{cost:,.0f}" if cost >= 99.95 else f"{cost:#.3g}"


def cost_cell(heat: Heat, contender: str | None) -> str:
    if contender is None or contender not in heat.costs:
        return "-"
    costs = heat.costs[contender]
    unit = CEILING_UNITS.get(heat.case.kind, "")
    return f"{figure(median(costs))}{unit} ({len(costs)})"


def target_cell(case: Case) -> str:
    if case.target is None:
        return "-"
    if case.kind in CEILING_UNITS:
        return f"under {case.target:g}{CEILING_UNITS[case.kind]}"
    return f"{case.target:g}x"


def verdict(heat: Heat, ratio: float | None, peers: Sequence[str]) -> str:
    """A win over some of the peers is not called a win: an absent one might be faster."""
    target = heat.case.target
    if target is not None and heat.case.kind in CEILING_UNITS and OURS in heat.costs:
        return "met" if median(heat.costs[OURS]) < target else "MISSED"
    if ratio is None:
        return "-"
    if target is not None and ratio < target:
        return "MISSED"
    if absent := [peer for peer in peers if peer not in heat.costs]:
        return f"unsure: no {', '.join(absent)}"
    return "-" if target is None else "met"


def row(heat: Heat, peers: Sequence[str]) -> list[str]:
    present = [peer for peer in peers if peer in heat.costs]
    fastest = min(present, key=lambda peer: median(heat.costs[peer]), default=None)
    ratio = None
    if fastest and OURS in heat.costs and heat.case.kind not in CEILING_UNITS:
        ratio = median(heat.costs[fastest]) / median(heat.costs[OURS])
    return [
        heat.case.name,
        heat.distance,
        cost_cell(heat, OURS),
        fastest or "-",
        cost_cell(heat, fastest),
        "-" if ratio is None else f"{ratio:.2f}x",
        target_cell(heat.case),
        verdict(heat, ratio, peers),
    ]


def markdown(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
    rule = ["-" * width for width in widths]
    return "\n".join(
        f"| {' | '.join(map(str.ljust, cells, widths))} |"
        for cells in (headings, rule, *rows)
    )


def ratios(heats: Sequence[Heat], contenders: Sequence[Contender]) -> str:
    def peers(case: Case) -> list[str]:
        entered = [each.name for each in contenders if each.setup == case.setup]
        return [name for name in entered if name != OURS]

    return markdown(HEADINGS, [row(heat, peers(heat.case)) for heat in heats])


def every_median(heats: Sequence[Heat], names: Sequence[str]) -> str:
    rows = [
        [heat.case.name, heat.distance, *(cost_cell(heat, name) for name in names)]
        for heat in heats
    ]
    return markdown([*HEADINGS[:2], *names], rows)
