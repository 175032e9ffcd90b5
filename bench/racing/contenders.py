"""Finds the installed peers, and knows how each contender is launched in each setup."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from .cases import CROWDS, PAIRS, SCALES

BENCH = Path(__file__).resolve().parent.parent
BUILD = BENCH.parent / "build-bench"
PREFIX = BUILD / "prefix"
OURS = "mpj"
UNBOUND = CROWDS | SCALES

UCX = {
    "shm": ["UCX_TLS=sm,self"],
    "tcp": ["UCX_TLS=tcp,self", "UCX_NET_DEVICES=lo"],
}


@dataclass(frozen=True)
class Contender:
    """One library, in one setup."""

    name: str
    setup: str
    program: Path
    mpicc: Path | None  # None for this project
    settings: tuple[str, ...]  # NAME=VALUE
    launcher: tuple[str, ...]

    @property
    def command(self) -> list[str]:
        return [*self.launcher, str(self.program)]

    @property
    def packing_program(self) -> Path:
        return self.program.with_name(f"pack-{self.program.name}")

    @property
    def environment(self) -> dict[str, str]:
        return {**os.environ, **dict(each.split("=", 1) for each in self.settings)}


def output_of(*command: str | Path) -> str:
    return subprocess.run(
        command, capture_output=True, text=True, timeout=30, check=False
    ).stdout


def ours() -> Iterator[Contender]:
    for setup in (*PAIRS, *UNBOUND):
        ranks, binding = (UNBOUND[setup], "none") if setup in UNBOUND else (2, "core")
        launcher = (str(PREFIX / "bin/mpjexec"), "-n", str(ranks), "--bind", binding)
        settings = (f"MPJ_DEVICE={PAIRS.get(setup, 'shm')}",)
        yield Contender(OURS, setup, BUILD / OURS, None, settings, launcher)


def open_mpi(name: str, mpicc: Path, mpiexec: Path) -> Iterator[Contender]:
    bound = ("-n", "2", "--bind-to", "core")
    crowded = ("--bind-to", "none", "--oversubscribe")
    yielding = ("--mca", "mpi_yield_when_idle", "1")
    ob1 = {
        "shm": ["OMPI_MCA_btl=self,sm"],
        "tcp": ["OMPI_MCA_btl=self,tcp", "OMPI_MCA_btl_tcp_if_include=lo"],
    }
    ucx = [
        "OMPI_MCA_pml_ucx_tls=any",
        "OMPI_MCA_pml_ucx_devices=any",
        "OMPI_MCA_btl=self",  # the others go unused, and take a second to open
    ]
    for setup in (*PAIRS, "coll8", *SCALES):
        transport, ranks = PAIRS.get(setup, "shm"), UNBOUND.get(setup)
        placing = ("-n", str(ranks), *crowded, *yielding) if ranks else bound
        launcher = (str(mpiexec), "--allow-run-as-root", *placing)
        for pml, extra in (("ob1", ob1[transport]), ("ucx", ucx + UCX[transport])):
            if pml == "ucx" and setup in SCALES:
                continue  # one of the two keeps these long launches few
            settings = (f"OMPI_MCA_pml={pml}", *extra)
            yield Contender(
                f"{name}-{pml}", setup, BUILD / name, mpicc, settings, launcher
            )


def mpich(name: str, mpicc: Path, mpiexec: Path) -> Iterator[Contender]:
    """It spins while it waits, so it joins no crowd's collectives."""
    launcher = (str(mpiexec), "-n", "2", "-bind-to", "core")
    # NOLOCAL sends through the network module. Of the two, libfabric is faster on TCP.
    network = ["MPIR_CVAR_NOLOCAL=1"]
    if re.search(r"Device:.*ofi", output_of(mpicc.with_name("mpichversion"))):
        network += ["MPIR_CVAR_CH4_NETMOD=ofi", "FI_PROVIDER=tcp", "FI_TCP_IFACE=lo"]
    for setup, transport in PAIRS.items():
        settings = (*UCX[transport], *(network if transport == "tcp" else []))
        yield Contender(name, setup, BUILD / name, mpicc, settings, launcher)
    for setup, ranks in SCALES.items():
        unbound = (str(mpiexec), "-n", str(ranks), "-bind-to", "none")
        yield Contender(name, setup, BUILD / name, mpicc, tuple(UCX["shm"]), unbound)


FAMILIES = (
    ("openmpi", r"\((?:Open MPI|OpenRTE)\) (\S+)", open_mpi),
    ("mpich", r"HYDRA build details:\s+Version:\s+(\S+)", mpich),
)


def installations(path: str | None) -> Iterator[tuple[Path, Path]]:
    """Each mpicc and its mpiexec on a search path, under Debian's names too."""
    for suffix in (".openmpi", ".mpich", ""):
        if mpicc := shutil.which(f"mpicc{suffix}", path=path):
            mpiexec = Path(mpicc).with_name(f"mpiexec{suffix}")
            if mpiexec.exists():
                yield Path(mpicc).absolute(), mpiexec.absolute()


def identify(mpicc: Path, mpiexec: Path) -> Iterator[Contender]:
    banner = output_of(mpiexec, "--version")
    for family, pattern, contenders in FAMILIES:
        if version := re.search(pattern, banner):
            yield from contenders(f"{family}-{version[1]}", mpicc, mpiexec)


def find(prefixes: Sequence[str]) -> list[Contender]:
    """This project, then the peers. Of two with one version, the first found is kept."""
    tools = []
    for prefix in prefixes:
        if not (under_prefix := list(installations(f"{prefix}/bin"))):
            raise SystemExit(f"{prefix}/bin has no mpicc with an mpiexec beside it")
        tools += under_prefix
    found: dict[tuple[str, str], Contender] = {}
    for mpicc, mpiexec in [*tools, *installations(None)]:
        for peer in identify(mpicc, mpiexec):
            found.setdefault((peer.name, peer.setup), peer)
    return [*ours(), *found.values()]
