"""Chooses the survey's cases: the program's own list of operations, at sizes from a seed."""

import math
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from racing.build import run
from racing.cases import SETUPS, Case, K, M, sweep
from racing.contenders import ARRAYS, BUFFERS, FACE

BANDS = ((3, 64), (64, 4 * K), (4 * K, 96 * K), (96 * K, 3 * M))
PLOTTED = (("shm2", "fresh"), ("shm2", "unread"), ("tcp2", "fresh"))
LARGEST_PLOTTED = 16 * M


@dataclass(frozen=True)
class Entry:
    """A case, and which of our interfaces run it beside the peers."""

    case: Case
    interfaces: tuple[str, ...]
    threaded: bool = False


@dataclass(frozen=True)
class Operation:
    name: str
    largest: int
    traits: Sequence[str]

    def sizes(self, seed: int, ranks: int) -> list[int]:
        """An odd size in each band. A filter changes none, since each has its own draw."""
        draw = random.Random(f"{seed} {self.name}")
        largest = self.largest // ranks if "per-rank" in self.traits else self.largest
        return [
            int(math.exp(draw.uniform(math.log(low), math.log(min(high, largest))))) | 1
            for low, high in BANDS
            if low < largest
        ]

    def entries(self, setup: str, seed: int, sizes: Sequence[int]) -> list[Entry]:
        ranks = SETUPS[setup].ranks
        if "local" in self.traits and ranks > 2:
            return []
        interfaces = (
            (ARRAYS, BUFFERS, FACE) if "buffers" in self.traits else (ARRAYS, FACE)
        )
        chosen = (sizes or self.sizes(seed, ranks)) if self.largest else [0]
        return [
            Entry(
                Case(setup, self.name, size, None), interfaces, "threads" in self.traits
            )
            for size in chosen
        ]


def operations(program: Path, wanted: re.Pattern[str]) -> list[Operation]:
    lines = map(str.split, run(program, "-l").splitlines())
    return [
        Operation(name, int(largest), traits)
        for name, largest, *traits in lines
        if wanted.search(name)
    ]


def plotted(setup: str, sizes: Sequence[int]) -> list[Entry]:
    swept = sorted({case.size for case in sweep(setup) if case.size <= LARGEST_PLOTTED})
    return [
        Entry(Case(setup, workload, size, None), (ARRAYS,))
        for size in sizes or swept
        for where, workload in PLOTTED
        if where == setup
    ]
