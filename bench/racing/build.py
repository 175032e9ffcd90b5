"""Builds the workloads for each contender, with the same compiler and flags for all."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .contenders import BENCH, BUILD, PREFIX, Contender

FLAGS = ("-std=c11", "-O2", "-D_GNU_SOURCE")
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


def build_program(program: Path, mpicc: Path | None) -> None:
    sources = sorted(set(BENCH.glob("workloads/*.c")) - {PAYLOAD})
    common: list[str | Path] = [*FLAGS, "-o", program, *sources, PAYLOAD_OBJECT]
    if mpicc is None:
        run("cc", *common, *install_project(), f"-Wl,-rpath,{PREFIX}/lib")
        return
    # A relocated MPI may name a compiler that is not here, and may set no run path.
    rpath = f"-Wl,-rpath,{mpicc.parent.parent}/lib"
    run(mpicc, "-DBENCH_MPI", *common, rpath, OMPI_CC="cc", MPICH_CC="cc")


def build(contenders: Sequence[Contender]) -> None:
    BUILD.mkdir(exist_ok=True)
    # -O3, because at -O2 GCC leaves the fill and the check as scalar loops.
    run("cc", *FLAGS, "-O3", "-c", PAYLOAD, "-o", PAYLOAD_OBJECT)
    programs = {contender.program: contender.mpicc for contender in contenders}
    with ThreadPoolExecutor() as pool:
        list(pool.map(build_program, programs.keys(), programs.values()))
