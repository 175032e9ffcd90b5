"""What is raced, and the target for each case."""

import os
from dataclasses import dataclass, replace
from enum import Enum, auto

K = 1 << 10
M = 1 << 20
TRANSPORTS = ("shm", "tcp")


@dataclass(frozen=True)
class Setup:
    """Where a job runs. "hosts" is two network namespaces, with half of the ranks in each."""

    transport: str
    ranks: int = 2
    crowded: bool = False  # ranks are not bound to cores, and peers are told to yield
    peers: bool = True


SCALES = {"scale2": 2, "scale32": 32, "scale256": 256}
SURVEYED = {
    f"{transport}{ranks}": Setup(transport, ranks, ranks > len(os.sched_getaffinity(0)))
    for transport in (*TRANSPORTS, "hosts")
    for ranks in (2, 3, 8)
}
SETUPS = {
    "shm": Setup("shm"),
    "tcp": Setup("tcp"),
    "face": Setup("shm"),  # ours is the peers' source, built with mpjcc
    "trace": Setup("shm", peers=False),  # ours with --trace, against ours without
    "coll2": Setup("shm"),
    "coll8": Setup("shm", 8, crowded=True),
    "coll64": Setup("shm", 64, crowded=True, peers=False),
    "app2": Setup("shm"),
    "app8": Setup("shm", 8, crowded=True),
    **{name: Setup("shm", ranks, crowded=True) for name, ranks in SCALES.items()},
    **SURVEYED,
}


class Kind(Enum):
    """How a case is measured and judged."""

    TIMED = auto()  # µs per operation, at each core distance; the target is a ratio
    WHOLE_JOB = auto()  # µs for a launch that does nothing; the target is a ratio
    CPU_SHARE = auto()  # percent of a core, measured once; the target is a ceiling
    MEMORY = auto()  # MiB for a rank, measured once; the target is a ceiling
    ADDED = auto()  # µs as TIMED; the target is a ceiling on the ns beyond the rival


MEASURED_ONCE = {Kind.CPU_SHARE: "% CPU", Kind.MEMORY: " MiB"}  # with their units
CEILINGS = {**MEASURED_ONCE, Kind.ADDED: " ns"}


@dataclass(frozen=True)
class Case:
    """A workload of workloads/main.c at one size in one setup."""

    setup: str
    workload: str
    size: int
    target: float | None
    neighbours: tuple[int, ...] = ()
    kind: Kind = Kind.TIMED

    @property
    def argument(self) -> str:
        """The case as the workload program takes and prints it."""
        if self.size == 0:
            return self.workload
        for unit, suffix in ((M, "M"), (K, "K")):
            if self.size % unit == 0:
                return f"{self.workload}:{self.size // unit}{suffix}"
        return f"{self.workload}:{self.size}"

    @property
    def name(self) -> str:
        return f"{self.setup} {self.argument}"


SMALL = (5, 13)
NEAR_4K = (3001, 5003)
NEAR_64K = (50_021, 80_021)
NEAR_1M = (800_011, 1_300_021)
NEAR_16M = (13_000_027, 20_000_003)

# Collectives take whole doubles, so these are odd numbers of them.
FEW_DOUBLES = (24, 40)
DOUBLES_1K = (808, 1304)
DOUBLES_8K = (6408, 10_408)
DOUBLES_1M = (800_008, 1_300_024)
DOUBLES_8M = (6_500_008, 10_000_008)

CASES = (
    Case("shm", "latency", 8, 1.4, SMALL),
    Case("shm", "buffer", 8, 1.2, SMALL),
    Case("shm", "rate", 8, 2, SMALL),
    Case("shm", "fresh", 4 * K, 1.1, NEAR_4K),
    Case("shm", "fresh", 64 * K, 1.2, NEAR_64K),
    Case("shm", "fresh", 1 * M, 1.25, NEAR_1M),
    Case("shm", "fresh", 16 * M, 1.25, NEAR_16M),
    Case("shm", "lent", 16 * M, 1.6, NEAR_16M),
    Case("shm", "unread", 1 * M, 1.7, NEAR_1M),
    Case("shm", "unread", 16 * M, 1.7, NEAR_16M),
    Case("shm", "column", 16 * K, 1.3, (13_001, 20_011)),
    Case("shm", "match", 10_000, 1.3, (12_007,)),
    Case("shm", "match-any", 10_000, 100, (12_007,)),
    Case("tcp", "latency", 8, 1.05, SMALL),
    Case("tcp", "rate", 8, 10, SMALL),
    Case("tcp", "fresh", 64 * K, 1.5, NEAR_64K),
    Case("tcp", "fresh", 1 * M, 1, NEAR_1M),
    Case("tcp", "fresh", 16 * M, 1, NEAR_16M),
    Case("face", "latency", 8, 1.25, SMALL),
    Case("face", "rate", 8, 1.7, SMALL),
    Case("face", "unread", 1 * M, 1.7, NEAR_1M),
    Case("face", "column", 16 * K, 1.3, (13_001, 20_011)),
    Case("face", "allreduce", 8, 1.5, FEW_DOUBLES),
    Case("coll2", "barrier", 0, 1.5),
    Case("coll2", "allreduce", 8, 1.7, FEW_DOUBLES),
    Case("coll2", "allreduce", 8 * K, 1.3, DOUBLES_8K),
    Case("coll2", "allreduce", 8 * M, 1.5, DOUBLES_8M),
    Case("coll2", "bcast", 1 * M, 1.25, DOUBLES_1M),
    Case("coll2", "alltoall", 1 * K, 1.3, DOUBLES_1K),
    Case("coll8", "barrier", 0, 2),
    Case("coll8", "allreduce", 8, 2, FEW_DOUBLES),
    Case("coll8", "allreduce", 8 * K, 1.5, DOUBLES_8K),
    Case("coll8", "allreduce", 8 * M, 1.3, DOUBLES_8M),
    Case("coll8", "bcast", 1 * M, 1.3, DOUBLES_1M),
    Case("coll8", "alltoall", 1 * K, 1.3, DOUBLES_1K),
    *(
        Case(setup, program, size, 1)
        for setup in ("app2", "app8")
        for program, sizes in (("heat", (63, 501)), ("sort", (1000, 100_000)))
        for size in sizes
    ),
    Case("trace", "calls", 8, 100, kind=Kind.ADDED),
    Case("coll64", "memory", 2 * K, 4, kind=Kind.MEMORY),
    Case("shm", "start-and-finish", 0, 5, kind=Kind.WHOLE_JOB),
    Case("shm", "idle", 2000, 1, kind=Kind.CPU_SHARE),
)


def with_neighbours() -> list[Case]:
    """Every case, with the odd sizes around it under the same target."""
    return [
        replace(case, size=size)
        for case in CASES
        for size in sorted((case.size, *case.neighbours))
    ]


def sweep(transport: str) -> list[Case]:
    """Fresh and unread at each power of two up to 64 MiB and an odd size between."""
    powers = [1 << exponent for exponent in range(27)]
    sizes = sorted({*powers, *(power * 3 // 2 | 1 for power in powers[:-1])})
    return [
        Case(transport, workload, size, None)
        for workload in ("fresh", "unread")
        for size in sizes
    ]
