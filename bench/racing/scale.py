"""Times a job that only starts and finishes, and weighs its ranks, as the job grows."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import median

from .cases import SCALES
from .contenders import OURS, Contender
from .launch import SAMPLE_LINE, LaunchError, OutOfTimeError, launch
from .report import figure, markdown

LIMIT_SECONDS = 15  # for each launch
SAMPLING_SECONDS = 1


def start_and_finish(contender: Contender) -> str:
    times: list[float] = []
    while sum(times) < SAMPLING_SECONDS:
        times.append(launch(contender, [], LIMIT_SECONDS)[1])
    return f"{figure(median(times) * 1e3)} ms ({len(times)})"


def memory(contender: Contender) -> str:
    output, _ = launch(contender, ["footprint:8"], LIMIT_SECONDS)
    if not (sample := SAMPLE_LINE.search(output)):
        raise LaunchError(f"{contender.name} printed no weight\n{output}".strip())
    return f"{figure(float(sample[2]))} MiB"


MEASURES: dict[str, Callable[[Contender], str]] = {
    "start-and-finish": start_and_finish,
    "footprint": memory,
}


@dataclass(frozen=True)
class ScaleCase:
    setup: str
    workload: str

    @property
    def name(self) -> str:
        return f"{self.setup} {self.workload}"


SCALE_CASES = [ScaleCase(setup, workload) for workload in MEASURES for setup in SCALES]


@dataclass
class ScaleRace:
    contenders: Sequence[Contender]
    cases: Sequence[ScaleCase]
    cells: dict[ScaleCase, dict[str, str]] = field(default_factory=dict)
    stopped: set[Contender] = field(default_factory=set)

    def run(self) -> None:
        for case in self.cases:
            print(case.name, file=sys.stderr)
            self.cells[case] = {
                each.name: self.enter(each, case)
                for each in self.contenders
                if each.setup == case.setup
            }

    def enter(self, contender: Contender, case: ScaleCase) -> str:
        """One that could not finish a job of some size is not given another of that size."""
        if contender in self.stopped:
            return "not run"
        try:
            return MEASURES[case.workload](contender)
        except (LaunchError, FileNotFoundError) as error:
            print(error, file=sys.stderr)
            self.stopped.add(contender)
            late = isinstance(error, OutOfTimeError)
            return f"over {LIMIT_SECONDS} s" if late else "failed"

    def report(self) -> str:
        names = list(dict.fromkeys(name for row in self.cells.values() for name in row))
        rows = [[case.name, *row.values()] for case, row in self.cells.items()]
        return markdown(["case", *names], rows)

    @property
    def ours_failed(self) -> bool:
        return any(contender.name == OURS for contender in self.stopped)
