"""Lays a survey's outcome out as Markdown. A case counts once, at its worst distance."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import geometric_mean

from racing.report import figure, markdown

from .results import Outcome, Result

GROUPINGS: dict[str, Callable[[Result], str]] = {
    "setup": lambda result: result.setup,
    "interface": lambda result: result.interface,
    "family": lambda result: result.family,
}


def ratio_of(result: Result) -> float:
    assert result.ratio is not None
    return result.ratio


def ranked(results: Sequence[Result]) -> list[Result]:
    worst: dict[tuple[str, str], Result] = {}
    for result in sorted((each for each in results if each.ratio), key=ratio_of):
        worst.setdefault((result.case, result.interface), result)
    return list(worst.values())


def case_row(result: Result) -> list[str]:
    fastest = min(result.peers, key=result.peers.__getitem__)
    return [
        f"{result.ratio:.2f}x",
        result.case,
        result.interface,
        result.distance,
        figure(result.cost or 0),
        figure(result.peers[fastest]),
        fastest,
    ]


def case_table(results: Sequence[Result]) -> str:
    headings = ("ratio", "case", "interface", "cores", "µs", "its µs", "fastest peer")
    return markdown(headings, [case_row(result) for result in results])


def group_row(name: str, group: Sequence[Result]) -> list[str]:
    ratios = [ratio_of(result) for result in group]
    return [
        name,
        str(len(group)),
        str(sum(ratio < 1 for ratio in ratios)),
        f"{geometric_mean(ratios):.2f}x",
        f"{ratios[0]:.2f}x {group[0].case}, {group[0].interface}",
    ]


def group_table(title: str, results: Sequence[Result]) -> str:
    groups = defaultdict(list)
    for result in results:
        groups[GROUPINGS[title](result)].append(result)
    rows = [group_row(name, group) for name, group in sorted(groups.items())]
    return markdown((title, "cases", "below 1x", "geometric mean", "worst"), rows)


def summary(outcome: Outcome, every_case: bool) -> str:
    results = ranked(outcome.results)
    losing = [result for result in results if ratio_of(result) < 1]
    parts = [case_table(shown)] if (shown := results if every_case else losing) else []
    notes = []
    if results:
        parts += [group_table(title, results) for title in GROUPINGS]
        mean = geometric_mean(map(ratio_of, results))
        notes.append(
            f"{len(losing)} of {len(results)} cases are below 1x. "
            f"The geometric mean is {mean:.2f}x (seed {outcome.seed})."
        )
    if unmatched := [each for each in outcome.results if each.ratio is None]:
        first = f"{unmatched[0].case}, {unmatched[0].interface}"
        notes.append(
            f"{len(unmatched)} did not meet every peer at one distance, such as {first}."
        )
    notes += [f"{each}." for each in (*outcome.failures, *outcome.skipped)]
    return "\n\n".join([*parts, "\n".join(notes)])
