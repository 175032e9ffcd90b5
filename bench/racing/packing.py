"""Runs the packing race.

Each library's program stays up and waits for a shape, so the contenders take turns of a
few milliseconds on one core, and a slow spell of the machine falls on all alike.
"""

import re
import select
import subprocess
import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack, suppress

from .contenders import FACE, OURS, Contender
from .launch import LaunchError
from .shapes import Shape

TURNS_PER_ROUND = 3
TURNS_PER_CASE_TIME = 50  # there are many methods, and packing needs little warming
ANSWER_LIMIT = 30  # seconds
ANSWER_LINE = re.compile(
    r"^\S+ +(\S+) +pack +(\S+) us +unpack +(\S+) us$", re.MULTILINE
)
DIRECTIONS = ("pack", "unpack")

Entrant = tuple[str, str]  # a library and one of its methods
Times = dict[Entrant, list[float]]


class Packer:
    """One library's running program."""

    def __init__(self, contender: Contender, turn_ms: float) -> None:
        self.name = contender.program.name
        self.job = subprocess.Popen(
            [str(contender.packing_program), "-t", str(turn_ms), "-"],
            env=contender.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )

    def ask(self, shape: Shape) -> str:
        assert self.job.stdin
        assert self.job.stdout
        with suppress(BrokenPipeError):  # reported below, as the end of its output
            self.job.stdin.write(f"{shape.argument}\n".encode())
        answer = b"\n"
        while not answer.endswith(b"\n\n"):
            ready = select.select([self.job.stdout], [], [], ANSWER_LIMIT)[0]
            if not ready or not (more := self.job.stdout.read(4096)):
                fate = "ended" if ready else f"ran past {ANSWER_LIMIT} s"
                raise LaunchError(f"{self.name} {fate} on {shape.argument}")
            answer += more
        return answer.decode(errors="replace")

    def close(self) -> None:
        try:
            self.job.communicate(timeout=5)
        except subprocess.TimeoutExpired:
            self.job.kill()
            self.job.wait()


class PackingRace:
    def __init__(
        self, contenders: Sequence[Contender], shapes: Sequence[Shape]
    ) -> None:
        # Transports play no part, so each library runs once, with its first settings.
        self.libraries: dict[str, Contender] = {}
        for contender in contenders:
            if contender.program.name != FACE:
                self.libraries.setdefault(contender.program.name, contender)
        self.shapes = shapes
        self.times: dict[tuple[Shape, str], Times] = defaultdict(dict)
        self.failed: list[str] = []

    def run(self, rounds: int, case_ms: int) -> None:
        with ExitStack() as stack:
            packers = []
            for contender in self.libraries.values():
                if not contender.packing_program.exists():
                    raise SystemExit(f"{contender.packing_program} has not been built")
                packers.append(Packer(contender, case_ms / TURNS_PER_CASE_TIME))
                stack.callback(packers[-1].close)
            for _ in range(rounds * TURNS_PER_ROUND):
                for shape in self.shapes:
                    for packer in packers:
                        self.enter(packer, shape)

    def enter(self, packer: Packer, shape: Shape) -> None:
        """A library that fails is reported and sits out the rest of the race."""
        if packer.name in self.failed:
            return
        try:
            answer = packer.ask(shape)
        except LaunchError as error:
            print(error, file=sys.stderr)
            self.failed.append(packer.name)
            return
        for method, *costs in ANSWER_LINE.findall(answer):
            library = method if method == "memcpy" else packer.name
            for direction, cost in zip(DIRECTIONS, costs, strict=True):
                times = self.times[shape, direction]
                times.setdefault((library, method), []).append(float(cost))

    @property
    def ours_failed(self) -> bool:
        return OURS in self.failed
