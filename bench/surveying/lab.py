"""Makes the tests' two hosts, a and b, in namespaces that end with the survey."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

from racing.contenders import BENCH
from racing.launch import LaunchError

UNSHARE = (
    "unshare",
    "--net",
    "--uts",
    "--mount",
    "--pid",
    "--mount-proc",
    "--kill-child",
)
SCRIPT = 'source "$0" && open_lab && hosts a b && echo ready && read -r _ || true'


def halves_of_the_cores() -> list[str]:
    cores = [str(core) for core in sorted(os.sched_getaffinity(0))]
    middle = len(cores) // 2
    return [
        f"BENCH_CORES_A={','.join(cores[:middle] or cores)}",
        f"BENCH_CORES_B={','.join(cores[middle:])}",
    ]


@contextmanager
def way_into(transport: str) -> Iterator[list[str]]:
    """Gives the words that go before a launcher: none, unless it needs the hosts."""
    if transport != "hosts":
        yield []
        return
    if os.geteuid() != 0:
        raise LaunchError("two test hosts need root")
    with subprocess.Popen(
        [*UNSHARE, "bash", "-ec", SCRIPT, BENCH.parent / "tests/hosts/lab.sh"],
        env={"PATH": "/usr/sbin:/usr/bin:/sbin:/bin"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as lab:
        assert lab.stdout
        if lab.stdout.readline() != b"ready\n":
            raise LaunchError("the test hosts could not be made")
        processes = f"--pid=/proc/{lab.pid}/ns/pid_for_children"
        enter = [
            "nsenter",
            f"--target={lab.pid}",
            "--net",
            "--uts",
            "--mount",
            processes,
        ]
        yield [*enter, "env", *halves_of_the_cores()]
