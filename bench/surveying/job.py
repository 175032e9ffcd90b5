"""Keeps one contender's job up, asleep between the cases that it is asked for."""

import os
import select
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress

from racing.cases import SETUPS, Case
from racing.contenders import Contender
from racing.launch import SAMPLE_LINE, LaunchError, Sample, ends_within, samples_in

START_LIMIT = 30  # seconds
TURN_LIMIT = 10


class Job:
    """It starts at once, and must be heard to be ready before the first case."""

    def __init__(
        self, contender: Contender, before: Sequence[str], options: Sequence[str]
    ) -> None:
        self.contender = contender
        self.folder = tempfile.TemporaryDirectory(prefix="survey-")
        paths = [
            f"{self.folder.name}/{rank}"
            for rank in range(SETUPS[contender.setup].ranks)
        ]
        for path in paths:
            os.mkfifo(path)
        self.fifos = [os.open(path, os.O_RDWR) for path in paths]
        self.process = subprocess.Popen(
            [*before, *contender.command, *options, "-f", self.folder.name],
            env=contender.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            start_new_session=True,
        )

    def hear_ready(self, limit: float = START_LIMIT) -> str:
        assert self.process.stdout
        said = b"\n"
        while b"\nready" not in said:
            in_time = select.select([self.process.stdout], [], [], limit)[0]
            if not in_time or not (more := self.process.stdout.read(1 << 16)):
                fate = "ended" if in_time else f"was silent for {limit:.0f} s"
                words = SAMPLE_LINE.sub("", said.decode(errors="replace")).strip()
                raise LaunchError(f"{fate}\n{words[:1000]}".strip())
            said += more
        return said.decode(errors="replace")

    def ask(self, case: Case, case_ms: int) -> list[Sample]:
        for fifo in self.fifos:
            os.write(fifo, f"{case.argument}\n".encode())
        said = self.hear_ready(TURN_LIMIT + 3 * case_ms / 1e3)
        return samples_in(said, self.contender, [case])

    def dismiss(self) -> None:
        """Its ranks finish when they have read all that they will be asked."""
        while self.fifos:
            os.close(self.fifos.pop())

    def close(self, patience: float = 3) -> None:
        self.dismiss()
        for ending in (signal.SIGTERM, signal.SIGKILL):
            if self.process.returncode is None and not ends_within(
                self.process, patience
            ):
                with suppress(ProcessLookupError):
                    os.killpg(self.process.pid, ending)
            patience = 3
        self.process.wait()
        assert self.process.stdout
        self.process.stdout.close()
        self.folder.cleanup()
