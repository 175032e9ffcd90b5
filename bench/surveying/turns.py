"""Runs the cases of one setup. All the contenders' jobs are up at once and take each case in
turn, within some tens of milliseconds, so they mostly meet the same distance between cores."""

import sys
from collections.abc import Sequence
from dataclasses import replace

from racing.cases import SETUPS
from racing.contenders import INTERFACES, Contender
from racing.launch import LaunchError, Sample

from .job import Job
from .plan import Entry
from .results import Result, compare

SAMPLES_PER_TURN = 3


def turn_ms(setup: str, threaded: bool) -> int:
    """Ranks or threads that share a core need longer to reach their usual pace."""
    return 6 if threaded or SETUPS[setup].crowded else 3


def prepare(
    contender: Contender, threaded: bool, case_ms: int
) -> tuple[Contender, list[str]]:
    """Gives the program's options too. Threads outnumber cores, so Open MPI must yield."""
    options = [
        "-t",
        str(case_ms),
        "-s",
        str(min(max(case_ms // SAMPLES_PER_TURN, 1), 10)),
    ]
    if not threaded:
        return contender, options
    settings = (*contender.settings, "OMPI_MCA_mpi_yield_when_idle=1")
    return replace(contender, settings=settings), [*options, "-m"]


def runs(contender: Contender, entry: Entry) -> bool:
    return contender.name in entry.interfaces or contender.name not in INTERFACES


class Turns:
    """For entries of one setup that are all threaded, or all not."""

    def __init__(
        self,
        contenders: Sequence[Contender],
        entries: Sequence[Entry],
        before: Sequence[str],
        case_ms: int | None,
    ) -> None:
        self.contenders = [
            c for c in contenders if any(runs(c, entry) for entry in entries)
        ]
        self.entries = entries
        self.before = before
        self.threaded = entries[0].threaded
        self.case_ms = case_ms or turn_ms(entries[0].case.setup, self.threaded)
        self.jobs: dict[Contender, Job] = {}
        self.samples: list[Sample] = []
        self.failures: list[str] = []
        self.given_up: set[tuple[Contender, str]] = set()

    def run(self, rounds: int, extra_rounds: int) -> list[Result]:
        try:
            self.start(self.contenders)
            for _ in range(rounds):
                self.take_round(self.entries)
            for number in range(extra_rounds):
                self.take_round(self.doubtful(losers_too=number == 0))
        finally:
            for job in self.jobs.values():
                job.dismiss()
            for job in self.jobs.values():
                job.close()
        return self.results()

    def results(self) -> list[Result]:
        return compare(self.entries, self.samples)

    def doubtful(self, losers_too: bool) -> list[Entry]:
        names = {
            result.case
            for result in self.results()
            if result.ratio is None or (losers_too and result.ratio < 1)
        }
        return [entry for entry in self.entries if entry.case.name in names]

    def start(self, contenders: Sequence[Contender]) -> None:
        """One that does not start sits out."""
        for contender in contenders:
            prepared, options = prepare(contender, self.threaded, self.case_ms)
            self.jobs[contender] = Job(prepared, self.before, options)
        for contender in contenders:
            try:
                self.jobs[contender].hear_ready()
            except LaunchError as error:
                self.fail(contender, f"the start of {contender.setup}", error)

    def take_round(self, entries: Sequence[Entry]) -> None:
        for entry in entries:
            for contender in self.contenders:
                if contender in self.jobs and runs(contender, entry):
                    self.take_turn(contender, entry)

    def take_turn(self, contender: Contender, entry: Entry) -> None:
        """One that fails is started again, and not given that operation any more."""
        if (contender, entry.case.workload) in self.given_up:
            return
        try:
            self.samples += self.jobs[contender].ask(entry.case, self.case_ms)
        except LaunchError as error:
            self.fail(contender, entry.case.name, error)
            self.given_up.add((contender, entry.case.workload))
            self.start([contender])

    def fail(self, contender: Contender, where: str, error: LaunchError) -> None:
        self.failures.append(f"{contender.name} failed at {where}")
        print(f"{self.failures[-1]}: {error}", file=sys.stderr)
        self.jobs.pop(contender).close(patience=0)
