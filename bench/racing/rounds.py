"""Runs the contenders in turn, so that a slow spell of the machine falls on all alike."""

import sys
from collections.abc import Sequence

from .cases import MEASURED_ONCE, Case, Kind
from .contenders import OURS, Contender
from .distances import sort_into_heats
from .launch import LaunchError, Sample, measure

ENOUGH_SAMPLES = 3


class Race:
    def __init__(
        self, contenders: Sequence[Contender], cases: Sequence[Case], case_ms: int
    ) -> None:
        self.contenders = list(contenders)
        self.cases = cases
        self.case_ms = case_ms
        self.samples: list[Sample] = []
        self.failed: list[Contender] = []

    def run(self, rounds: int, extra_rounds: int) -> None:
        repeated = [case for case in self.cases if case.kind not in MEASURED_ONCE]
        for number in range(rounds):
            print(f"round {number + 1} of {rounds}", file=sys.stderr)
            for contender in self.contenders:
                self.enter(contender, repeated if number else self.cases)
        for _ in range(extra_rounds):
            self.fill_gaps()

    def fill_gaps(self) -> None:
        """Reruns each contender where it has too few samples at a distance that others met."""
        heats = sort_into_heats(self.cases, self.samples)
        for contender in self.contenders:
            lacking = {
                heat.case
                for heat in heats
                if heat.case.kind is Kind.TIMED
                and len(heat.costs.get(contender.name, ())) < ENOUGH_SAMPLES
            }
            self.enter(contender, [case for case in self.cases if case in lacking])

    def enter(self, contender: Contender, cases: Sequence[Case]) -> None:
        """A contender that fails is reported and sits out the rest of the race."""
        if contender in self.failed:
            return
        its_own = [case for case in cases if case.setup == contender.setup]
        try:
            self.samples += measure(contender, its_own, self.case_ms)
        except (LaunchError, FileNotFoundError) as error:
            print(error, file=sys.stderr)
            self.failed.append(contender)

    @property
    def ours_failed(self) -> bool:
        return any(contender.name == OURS for contender in self.failed)
