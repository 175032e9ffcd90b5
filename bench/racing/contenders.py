"""Finds the installed peers, and knows how each contender is launched in each setup."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .cases import SCALES, SETUPS, SURVEYED, Setup

BENCH = Path(__file__).resolve().parent.parent
BUILD = BENCH.parent / "build-bench"
PREFIX = BUILD / "prefix"
MPJCC = PREFIX / "bin/mpjcc"
ENTER = str(BENCH / "surveying/enter")

OURS = "mpj"
UNTRACED = "mpj-untraced"
ARRAYS, BUFFERS, FACE = OURS, "mpj-buffers", "mpj-mpi"
INTERFACES = {ARRAYS: "arrays", BUFFERS: "buffers", FACE: "mpi"}

# The hosts share a kernel, which UCX takes for one host, so there it gets no shared memory.
UCX = {
    "shm": ["UCX_TLS=sm,self"],
    "tcp": ["UCX_TLS=tcp,self", "UCX_NET_DEVICES=lo"],
    "hosts": ["UCX_TLS=tcp,self", "UCX_NET_DEVICES=eth0"],
}


@dataclass(frozen=True)
class Contender:
    """One library, in one setup."""

    name: str
    setup: str
    program: Path
    mpicc: Path | None  # None for one that calls mpjdev
    settings: tuple[str, ...]  # NAME=VALUE
    launcher: tuple[str, ...]
    options: tuple[str, ...] = ()  # the program's

    @property
    def command(self) -> list[str]:
        return [*self.launcher, str(self.program), *self.options]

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


def binding(setup: Setup) -> str:
    """The way into a test host gives it cores of its own."""
    return "none" if setup.crowded or setup.transport == "hosts" else "core"


def slots(setup: Setup) -> str:
    return f"a:{(setup.ranks + 1) // 2},b:{setup.ranks // 2}"


def through_arrays(name: str, setup: Setup) -> Contender:
    launcher = [
        str(PREFIX / "bin/mpjexec"),
        "-n",
        str(setup.ranks),
        "--bind",
        binding(setup),
    ]
    settings = [f"MPJ_DEVICE={setup.transport}"]
    if setup.transport == "hosts":
        launcher += ["--ssh", ENTER, "--host", slots(setup)]
        settings = []
    return Contender(OURS, name, BUILD / OURS, None, tuple(settings), tuple(launcher))


def ours() -> Iterator[Contender]:
    for name, setup in SETUPS.items():
        arrays = through_arrays(name, setup)
        face = replace(arrays, program=BUILD / FACE, mpicc=MPJCC)
        if name == "trace":
            tracing = ("--trace", str(BUILD / "trace.json"))
            yield replace(arrays, launcher=(*arrays.launcher, *tracing))
            yield replace(arrays, name=UNTRACED)
        else:
            yield face if name == "face" else arrays
        if name in SURVEYED:
            yield replace(arrays, name=BUFFERS, options=("-b",))
            yield replace(face, name=FACE)


def open_mpi_launcher(mpiexec: Path, setup: Setup) -> tuple[str, ...]:
    words = ["--allow-run-as-root", "-n", str(setup.ranks), "--bind-to", binding(setup)]
    if setup.crowded:
        words += ["--oversubscribe", "--mca", "mpi_yield_when_idle", "1"]
    if setup.transport == "hosts":
        words += [
            "--mca",
            "plm_rsh_agent",
            ENTER,
            "--mca",
            "plm_rsh_no_tree_spawn",
            "1",
        ]
        words += ["--host", slots(setup)]
        words += [word for setting in UCX["hosts"] for word in ("-x", setting)]
    return (str(mpiexec), *words)


def open_mpi(name: str, mpicc: Path, mpiexec: Path) -> Iterator[Contender]:
    ob1 = {
        "shm": ["OMPI_MCA_btl=self,sm"],
        "tcp": ["OMPI_MCA_btl=self,tcp", "OMPI_MCA_btl_tcp_if_include=lo"],
        "hosts": ["OMPI_MCA_btl=self,sm,tcp", "OMPI_MCA_btl_tcp_if_include=eth0"],
    }
    ucx = [
        "OMPI_MCA_pml_ucx_tls=any",
        "OMPI_MCA_pml_ucx_devices=any",
        "OMPI_MCA_btl=self",  # the others go unused, and take a second to open
    ]
    for where, setup in SETUPS.items():
        launcher = open_mpi_launcher(mpiexec, setup)
        for pml, extra in (
            ("ob1", ob1[setup.transport]),
            ("ucx", ucx + UCX[setup.transport]),
        ):
            if pml == "ucx" and where in SCALES:
                continue  # one of the two keeps these long launches few
            settings = (f"OMPI_MCA_pml={pml}", *extra)
            yield Contender(
                f"{name}-{pml}", where, BUILD / name, mpicc, settings, launcher
            )


def mpich(name: str, mpicc: Path, mpiexec: Path) -> Iterator[Contender]:
    """It spins while it waits, so it joins a crowd only to start and finish."""
    has_libfabric = re.search(
        r"Device:.*ofi", output_of(mpicc.with_name("mpichversion"))
    )
    for where, setup in SETUPS.items():
        if setup.crowded and where not in SCALES:
            continue
        launcher = [str(mpiexec), "-n", str(setup.ranks), "-bind-to", binding(setup)]
        settings = list(UCX[setup.transport])
        if setup.transport == "hosts":
            launcher += [
                "-launcher",
                "rsh",
                "-launcher-exec",
                ENTER,
                "-hosts",
                slots(setup),
            ]
        if setup.transport == "tcp":
            settings += ["MPIR_CVAR_NOLOCAL=1"]  # sends through the network module
        if setup.transport != "shm" and has_libfabric:  # on TCP, the faster of its two
            interface = "lo" if setup.transport == "tcp" else "eth0"
            settings += [
                "MPIR_CVAR_CH4_NETMOD=ofi",
                "FI_PROVIDER=tcp",
                f"FI_TCP_IFACE={interface}",
            ]
        yield Contender(
            name, where, BUILD / name, mpicc, tuple(settings), tuple(launcher)
        )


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


def has_its_header(mpicc: Path) -> bool:
    """Debian installs the wrapper with the launcher, and mpi.h in another package."""
    source = ("-E", "-include", "mpi.h", "-x", "c", os.devnull)
    return "MPI_Init" in output_of("env", "OMPI_CC=cc", "MPICH_CC=cc", mpicc, *source)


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
    tools += [each for each in installations(None) if has_its_header(each[0])]
    for mpicc, mpiexec in tools:
        for peer in identify(mpicc, mpiexec):
            found.setdefault((peer.name, peer.setup), peer)
    return [*ours(), *(peer for peer in found.values() if SETUPS[peer.setup].peers)]
