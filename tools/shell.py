"""Where things are, and how child programs are run."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
#: Toolchain, compiler cache and lint results: outside the checkout, so that clones share them.
CACHE = Path(
    os.environ.get("OSSA_DEV_CACHE")
    or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ossa-dev"
)
PREFIX = CACHE / "env"
JOBS = int(os.environ.get("OSSA_JOBS") or os.cpu_count() or 2)


class TaskError(Exception):
    """A step failed; the message says which."""


def tool_environment() -> dict[str, str]:
    """This process's variables, with the project's toolchain first on PATH."""
    folders = [PREFIX / "bin", PREFIX / "Library" / "bin", PREFIX / "Scripts", PREFIX]
    path = [str(folder) for folder in folders if folder.is_dir()] + [os.environ.get("PATH", "")]
    return {
        **os.environ,
        "PATH": os.pathsep.join(path),
        "OSSA_PREFIX": str(PREFIX),
        "CCACHE_DIR": os.environ.get("CCACHE_DIR", str(CACHE / "ccache")),
        "CCACHE_BASEDIR": str(ROOT),
        "CCACHE_NOHASHDIR": "1",
        "CCACHE_PCH_EXTSUM": "1",
        "CCACHE_SLOPPINESS": "pch_defines,time_macros,include_file_mtime,include_file_ctime",
        "MYPY_CACHE_DIR": str(CACHE / "mypy"),
        "RUFF_NO_CACHE": "true",
        "PYTHONPATH": str(BUILD / "python"),
        "PYTHONDONTWRITEBYTECODE": "1",
    }


def command_line(arguments: tuple[str | Path, ...], variables: Mapping[str, str]) -> list[str]:
    program = shutil.which(str(arguments[0]), path=variables["PATH"])
    if program is None:
        raise TaskError(f"{arguments[0]} is not installed")
    return [program, *map(str, arguments[1:])]


def run(*arguments: str | Path, cwd: Path = ROOT, env: Mapping[str, str] | None = None) -> None:
    """Runs a program with the toolchain on PATH, and raises if it fails."""
    variables = {**tool_environment(), **(env or {})}
    line = command_line(arguments, variables)
    if code := subprocess.run(line, cwd=cwd, env=variables, check=False).returncode:
        raise TaskError(f"{Path(arguments[0]).name} failed with exit code {code}")


def capture(*arguments: str | Path) -> tuple[bool, str]:
    """Whether a program succeeded, and all that it printed."""
    variables = tool_environment()
    done = subprocess.run(
        command_line(arguments, variables),
        cwd=ROOT,
        env=variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    return done.returncode == 0, done.stdout


def output(*arguments: str | Path) -> str:
    """All that a program printed. If it fails, that is in the error."""
    succeeded, text = capture(*arguments)
    if not succeeded:
        raise TaskError(f"{Path(arguments[0]).name} failed: {text.strip()}")
    return text
