"""Launches one contender under a time limit, and reads the samples that it prints."""

import os
import re
import select
import shlex
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass

from .cases import Case, Kind
from .contenders import Contender

SAMPLE_MS = 4  # far shorter than the seconds for which cores stay put
SAMPLE_LINE = re.compile(
    r"^(\S+) +(\S+) (?:us|%|MiB) *(?:cache line (\S+) us before, (\S+) us after)?\r?$",
    re.MULTILINE,
)


class LaunchError(Exception):
    """A job failed or ran out of time."""


class OutOfTimeError(LaunchError):
    """A job was ended at its time limit."""


@dataclass(frozen=True)
class Sample:
    case: Case
    contender: str
    cost: float
    lines: tuple[float, float] | None  # µs for a cache line to cross, before and after


def ends_within(job: subprocess.Popen[bytes], seconds: float) -> bool:
    """Unlike Popen.wait with a timeout, this does not poll, so it can time a short job."""
    descriptor = os.pidfd_open(job.pid)
    try:
        return bool(select.select([descriptor], [], [], seconds)[0])
    finally:
        os.close(descriptor)


def launch(
    contender: Contender, arguments: Sequence[str], limit: float
) -> tuple[str, float]:
    """Gives the job's output and its length in seconds."""
    command = [*contender.command, *arguments]
    environment = contender.environment
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        start = time.perf_counter()
        with subprocess.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        ) as job:
            in_time = ends_within(job, limit)
            seconds = time.perf_counter() - start
            if not in_time:
                job.terminate()  # first, so that the launcher can end its ranks
                if not ends_within(job, 5):
                    job.kill()
        log.seek(0)
        output = log.read()
    if in_time and job.returncode == 0:
        return output, seconds
    fate = f"exited with {job.returncode}" if in_time else f"ran past {limit:.0f} s"
    shown = shlex.join([*contender.settings, *command])
    said = SAMPLE_LINE.sub("", output).strip()
    error = LaunchError if in_time else OutOfTimeError
    raise error(f"{contender.name} {fate}: {shown}\n{said}".strip())


def time_whole_job(contender: Contender, case: Case, case_ms: int) -> list[Sample]:
    times: list[float] = []
    while sum(times) < case_ms / 1e3:
        times.append(launch(contender, [], limit=15)[1])
    return [Sample(case, contender.name, seconds * 1e6, None) for seconds in times]


def run_workloads(
    contender: Contender, cases: Sequence[Case], case_ms: int
) -> list[Sample]:
    options = ["-t", str(case_ms), "-s", str(SAMPLE_MS)]
    limit = 10 + len(cases) * (1 + 3 * case_ms / 1e3)
    output, _ = launch(contender, [*options, *(case.argument for case in cases)], limit)
    return samples_in(output, contender, cases)


def samples_in(
    output: str, contender: Contender, cases: Sequence[Case]
) -> list[Sample]:
    named = {case.argument: case for case in cases}
    return [
        Sample(
            named[label],
            contender.name,
            float(cost),
            (float(before), float(after)) if before else None,
        )
        for label, cost, before, after in SAMPLE_LINE.findall(output)
    ]


def measure(contender: Contender, cases: Sequence[Case], case_ms: int) -> list[Sample]:
    """Samples each case for about `case_ms`, all in one launch where they allow it."""
    inside = [case for case in cases if case.kind is not Kind.WHOLE_JOB]
    samples = run_workloads(contender, inside, case_ms) if inside else []
    for case in cases:
        if case.kind is Kind.WHOLE_JOB:
            samples += time_whole_job(contender, case, case_ms)
    return samples
