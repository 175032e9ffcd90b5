"""Carries out race.py's --survey, --plot, --alone and --load."""

import argparse
import shlex
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from publishing.plot import plot
from racing.build import build
from racing.cases import SETUPS, SURVEYED
from racing.contenders import BUILD, INTERFACES, OURS, Contender
from racing.launch import SAMPLE_LINE, LaunchError

from . import plan
from .lab import way_into
from .results import Outcome
from .summary import summary
from .turns import Turns, prepare

PROFILE = BUILD / "perf.data"
ALONE_MS = 3000


def chosen(
    contenders: Sequence[Contender], options: argparse.Namespace
) -> list[Contender]:
    return [
        each
        for each in contenders
        if each.setup in SURVEYED
        and options.transport.search(SETUPS[each.setup].transport)
        and options.ranks.search(str(SETUPS[each.setup].ranks))
        and (
            each.name not in INTERFACES
            or options.interface.search(INTERFACES[each.name])
        )
    ]


def lister(contenders: Sequence[Contender]) -> Path:
    """Every contender's program has the same list of operations."""
    for contender in contenders:
        if contender.program.exists():
            return contender.program
    sys.exit(f"{contenders[0].program} has not been built")


def entries_for(
    program: Path, setup: str, options: argparse.Namespace
) -> list[plan.Entry]:
    if options.plot:
        return plan.plotted(setup, options.sizes)
    return [
        entry
        for operation in plan.operations(program, options.only)
        for entry in operation.entries(setup, options.seed, options.sizes)
    ]


def survey_setup(
    contenders: Sequence[Contender],
    entries: Sequence[plan.Entry],
    options: argparse.Namespace,
    outcome: Outcome,
) -> None:
    rounds = options.rounds or (6 if options.plot else 2)
    with way_into(SETUPS[contenders[0].setup].transport) as before:
        for threaded in (False, True):
            if alike := [entry for entry in entries if entry.threaded == threaded]:
                turns = Turns(contenders, alike, before, options.time)
                outcome.results += turns.run(rounds, options.extra_rounds)
                outcome.failures += turns.failures


def survey(contenders: Sequence[Contender], options: argparse.Namespace) -> Outcome:
    outcome = Outcome(options.seed)
    for setup in SURVEYED:
        entered = [each for each in contenders if each.setup == setup]
        if not entered or not (
            entries := entries_for(lister(contenders), setup, options)
        ):
            continue
        start = time.monotonic()
        try:
            survey_setup(entered, entries, options, outcome)
        except LaunchError as error:
            outcome.skipped.append(f"Skipped {setup}: {error}")
        print(
            f"{setup}: {len(entries)} cases, {time.monotonic() - start:.0f} s",
            file=sys.stderr,
        )
        if options.save:
            outcome.save(options.save)
    if not (outcome.results or outcome.failures or outcome.skipped):
        sys.exit("no case matches; --survey --list names them")
    return outcome


def run_alone(contender: Contender, options: argparse.Namespace) -> int:
    threaded = options.alone.startswith("threads/")
    contender, arguments = prepare(contender, threaded, options.time or ALONE_MS)
    perf = ["perf", "record", "-q", "-o", str(PROFILE), "--"] if options.perf else []
    with way_into(SETUPS[contender.setup].transport) as before:
        command = [*perf, *before, *contender.command, *arguments, options.alone]
        print(shlex.join([*contender.settings, *command]), flush=True)
        job = subprocess.run(
            command,
            env=contender.environment,
            stdout=subprocess.PIPE,
            text=True,
            check=False,
        )
    if costs := [float(sample[1]) for sample in SAMPLE_LINE.findall(job.stdout)]:
        print(
            f"{contender.name}: median {median(costs):.4g} µs, least {min(costs):.4g} µs"
        )
    if options.perf:
        report = [
            "perf",
            "report",
            "-q",
            "--stdio",
            "--sort=dso,symbol",
            "--percent-limit=1",
        ]
        sys.stdout.flush()
        subprocess.run([*report, "-i", PROFILE], check=False)
    return int(job.returncode != 0)


def show(outcome: Outcome, options: argparse.Namespace) -> int:
    if options.plot:
        options.plot.write_text(plot(outcome.results))
    print(summary(outcome, options.all))
    return int(any(failure.startswith(OURS) for failure in outcome.failures))


def main(contenders: Sequence[Contender], options: argparse.Namespace) -> int:
    if not (contenders := chosen(contenders, options)):
        sys.exit("no contender matches --transport, --ranks and --interface")
    if options.alone:
        contenders = contenders[:1]
    if not options.no_build:
        build(contenders, workloads=True, packing=False)
    if options.build_only:
        return 0
    if options.alone:
        try:
            return run_alone(contenders[0], options)
        except LaunchError as error:
            sys.exit(str(error))
    if options.list:
        for setup in dict.fromkeys(each.setup for each in contenders):
            for entry in entries_for(lister(contenders), setup, options):
                print(entry.case.name)
        return 0
    return show(survey(contenders, options), options)
