"""Judges each heat against its target and lays the results out as Markdown."""

from collections.abc import Sequence
from statistics import median

from .cases import CEILINGS, MEASURED_ONCE, Case, Kind
from .contenders import OURS, UNTRACED, Contender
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
    unit = MEASURED_ONCE.get(heat.case.kind, "")
    return f"{figure(median(costs))}{unit} ({len(costs)})"


def target_cell(case: Case) -> str:
    if case.target is None:
        return "-"
    if case.kind in CEILINGS:
        return f"under {case.target:g}{CEILINGS[case.kind]}"
    return f"{case.target:g}x"


def judged_cost(heat: Heat) -> float | None:
    """What is held against a ceiling."""
    medians = {name: median(costs) for name, costs in heat.costs.items()}
    if heat.case.kind is not Kind.ADDED:
        return medians.get(OURS)
    if medians.keys() >= {OURS, UNTRACED}:
        return 1e3 * (medians[OURS] - medians[UNTRACED])
    return None


def verdict(heat: Heat, ratio: float | None, peers: Sequence[str]) -> str:
    """A win over some of the peers is not called a win: an absent one might be faster."""
    target, cost = heat.case.target, judged_cost(heat)
    if target is not None and heat.case.kind in CEILINGS and cost is not None:
        added = f", adds {cost:.0f} ns" if heat.case.kind is Kind.ADDED else ""
        return ("met" if cost < target else "MISSED") + added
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
    if fastest and OURS in heat.costs and heat.case.kind not in CEILINGS:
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
