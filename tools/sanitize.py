"""Builds with sanitizers, and runs the tests on those builds."""

from __future__ import annotations

import shutil

from tools import environment
from tools.shell import BUILD, JOBS, ROOT, TaskError, run

PRESETS = ("sanitize", "threads")
#: They wrap OpenUSD and Arrow, which are not instrumented, so the ordinary ones serve.
HELPERS = ("ossa-usd", "ossa-parquet")


def compile_sanitized(preset: str, *targets: str) -> None:
    environment.ensure_dev_tools()
    environment.ensure("fuzz")
    run("cmake", "--preset", preset, "--log-level=WARNING")
    chosen = ["--target", *targets] if targets else []
    run("cmake", "--build", "--preset", preset, "--parallel", str(JOBS), *chosen)


def run_sanitized(preset: str) -> None:
    """A report fails the run even where a test expects the program to fail."""
    compile_sanitized(preset)
    folder = ROOT / f"build-{preset}"
    for helper in HELPERS:
        shutil.copy(BUILD / "bin" / helper, folder / "bin")
    reports = folder / "reports"
    shutil.rmtree(reports, ignore_errors=True)
    options = f"log_path={reports / 'report'}:allow_addr2line=1:print_stacktrace=1"
    variables = {f"{it}SAN_OPTIONS": options for it in ("A", "UB", "T")}
    variables["TSAN_OPTIONS"] += f":suppressions={ROOT / 'tests' / 'threads.supp'}"
    variables["TBB_ENABLE_SANITIZERS"] = "1"
    variables["OSSA_PROGRAM"] = str(folder / "bin" / "ossa")
    run("ctest", "--preset", preset, "--parallel", str(JOBS), env=variables)
    run("python", "-m", "pytest", "tests/cli", "tests/server", "-k", "not memory", env=variables)
    if any(reports.glob("*")):
        raise TaskError(f"a sanitizer has reported; see {reports}")
