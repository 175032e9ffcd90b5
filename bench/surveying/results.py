"""Compares the survey's samples, and stores the outcome as JSON."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import median

from racing.contenders import INTERFACES
from racing.distances import Heat, sort_into_heats
from racing.launch import Sample

from .plan import Entry

NEAR_LIMIT = (
    0.11  # µs for a line to cross; names the distance of a run that met only one
)


@dataclass(frozen=True)
class Result:
    """One case through one interface at one distance. Costs are medians, in µs."""

    case: str
    setup: str
    operation: str
    size: int
    interface: str
    distance: str = "-"
    ratio: float | None = None  # None if it met all the peers at no distance
    cost: float | None = None
    peers: dict[str, float] = field(default_factory=dict)

    @property
    def family(self) -> str:
        return self.operation.split("/")[0]


@dataclass
class Outcome:
    seed: int
    results: list[Result] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=1) + "\n")

    @staticmethod
    def load(path: Path) -> "Outcome":
        try:
            stored = json.loads(path.read_text())
            return Outcome(
                **stored | {"results": [Result(**each) for each in stored["results"]]}
            )
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise SystemExit(f"{path} is not a saved survey: {error}") from error


def distance_name(heat: Heat) -> str:
    name, _, line = heat.distance.partition(" ")
    if name == "only":
        return "near" if float(line.strip("()")) < NEAR_LIMIT else "far"
    return name


def compare(entries: Sequence[Entry], samples: Sequence[Sample]) -> list[Result]:
    """A heat counts only if it has every peer that ran the case: an absent one might be faster."""
    entrants, heats = defaultdict(set), defaultdict(list)
    for sample in samples:
        entrants[sample.case].add(sample.contender)
    for heat in sort_into_heats([entry.case for entry in entries], samples):
        heats[heat.case].append(heat)
    results = []
    for case, entered in entrants.items():
        peers = sorted(entered - INTERFACES.keys())
        for ours in sorted(entered & INTERFACES.keys()):
            labels = (case.name, case.setup, case.workload, case.size, INTERFACES[ours])
            found = []
            for heat in heats[case]:
                if peers and heat.costs.keys() >= {ours, *peers}:
                    cost = median(heat.costs[ours])
                    theirs = {peer: median(heat.costs[peer]) for peer in peers}
                    ratio = min(theirs.values()) / cost
                    found.append(
                        Result(*labels, distance_name(heat), ratio, cost, theirs)
                    )
            results += found or [Result(*labels)]
    return results
