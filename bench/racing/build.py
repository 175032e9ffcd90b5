"""Builds the programs for each contender, with the same compiler and flags for all."""

import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .contenders import BENCH, BUILD, FACE, OURS, PREFIX, Contender

# Aligned alike, or the workloads' own loops could differ threefold between the programs.
ALIGNMENT = ("-falign-functions=64", "-falign-loops=32")
FLAGS = ("-std=c11", "-O2", "-D_GNU_SOURCE", *ALIGNMENT)
WORKLOAD_FLAGS = ("-pthread", f"-I{BENCH}/workloads", f"-I{BENCH}/workloads/comm")
PAYLOAD = BENCH / "workloads/payload.c"
PAYLOAD_OBJECT = BUILD / "payload.o"


def run(*command: str | Path, **settings: str) -> str:
    """Runs a build step, whose output is shown only if it fails."""
    step = subprocess.run(
        command, env=os.environ | settings, capture_output=True, text=True, check=False
    )
    if step.returncode != 0:
        shown = shlex.join(map(str, command))
        raise SystemExit(f"{step.stdout}{step.stderr}failed: {shown}")
    return step.stdout


def install_project() -> list[str]:
    """Makes the default build, installs it, and gives the flags that a user would get."""
    folder = BUILD / "project"
    if not (folder / "build.ninja").exists():
        options = (f"--prefix={PREFIX}", "--libdir=lib", "-Dtests=disabled")
        run("meson", "setup", *options, folder, BENCH.parent)
    run("meson", "install", "-C", folder)
    search = str(PREFIX / "lib/pkgconfig")
    flags = run("pkg-config", "--cflags", "--libs", "mpjdev", PKG_CONFIG_PATH=search)
    return shlex.split(flags)


def link(
    contender: Contender, our_flags: Sequence[str], *arguments: str | Path
) -> None:
    if (mpicc := contender.mpicc) is None:
        run("cc", *FLAGS, *arguments, *our_flags, f"-Wl,-rpath,{PREFIX}/lib")
        return
    # A relocated MPI may name a compiler that is not here, and may set no run path.
    rpath = f"-Wl,-rpath,{mpicc.parent.parent}/lib"
    run(mpicc, "-DBENCH_MPI", *FLAGS, *arguments, rpath, OMPI_CC="cc", MPICH_CC="cc")


def is_current(product: Path, folder: str) -> bool:
    """The libraries are shared, so only their headers can outdate a program."""
    sources = [Path(__file__), *(BENCH / folder).rglob("*.[ch]")]
    if OURS in product.name:
        sources += PREFIX.rglob("*.h")
    return product.exists() and all(
        source.stat().st_mtime < product.stat().st_mtime for source in sources
    )


def build_programs(
    contender: Contender, our_flags: Sequence[str], workloads: bool, packing: bool
) -> None:
    if contender.mpicc and not contender.mpicc.exists():
        print(f"there is no {contender.mpicc}", file=sys.stderr)
        return
    if workloads and not is_current(contender.program, "workloads"):
        sources = sorted(set(BENCH.glob("workloads/**/*.c")) - {PAYLOAD})
        inputs = (*sources, PAYLOAD_OBJECT)
        link(contender, our_flags, *WORKLOAD_FLAGS, "-o", contender.program, *inputs)
    if (
        packing
        and contender.program.name != FACE
        and not is_current(contender.packing_program, "packing")
    ):
        sources = sorted(BENCH.glob("packing/*.c"))
        link(contender, our_flags, "-o", contender.packing_program, *sources)


def build(contenders: Sequence[Contender], workloads: bool, packing: bool) -> None:
    BUILD.mkdir(exist_ok=True)
    if workloads and not is_current(PAYLOAD_OBJECT, "workloads"):
        # -O3, because at -O2 GCC leaves the fill and the check as scalar loops.
        run("cc", *FLAGS, "-O3", "-c", PAYLOAD, "-o", PAYLOAD_OBJECT)
    flags = install_project() if any(OURS in each.name for each in contenders) else []
    libraries = {contender.program: contender for contender in contenders}.values()
    with ThreadPoolExecutor() as pool:
        list(
            pool.map(
                lambda each: build_programs(each, flags, workloads, packing), libraries
            )
        )
