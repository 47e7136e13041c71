"""Times child processes, and words the results."""

from __future__ import annotations

import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Union

Command = Sequence[Union[str, Path]]


class BenchError(Exception):
    """A program failed, so there is no time to report."""


@dataclass(frozen=True)
class Run:
    seconds: float
    output: str
    peak_mib: float | None = None  #: Of resident memory, where the system tells it.


def wait_for(process: subprocess.Popen[bytes]) -> float | None:
    """Waits for the process to end, and gives its peak memory."""
    if sys.platform == "win32":
        process.wait()
        return None
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def forget_own_peak() -> None:
    """On Linux a child starts with its parent's peak memory, such as from making an input."""
    with contextlib.suppress(OSError):
        Path("/proc/self/clear_refs").write_text("5")


def run(
    command: Command, variables: Mapping[str, str] | None = None, codes: Sequence[int] = (0,)
) -> Run:
    """One whole process, by the wall clock. It must end with one of `codes`."""
    name = Path(command[0]).name
    forget_own_peak()
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        try:
            process = subprocess.Popen(command, stdout=output, stderr=errors, env=variables)
        except OSError as error:
            raise BenchError(f"{name} did not start: {error.strerror}") from error
        peak_mib = wait_for(process)
        seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if process.returncode not in codes:
            said = (errors.read() or output.read()).decode(errors="replace").strip()
            raise BenchError(f"{name} ended with code {process.returncode}: {said[-1000:]}")
        return Run(seconds, output.read().decode(errors="replace"), peak_mib)


def spread(values: Sequence[float], unit: str) -> str:
    """The median, with the lowest and highest."""
    middle = statistics.median(values)
    digits = 0 if middle >= 100 else 1 if middle >= 10 else 2
    return f"{middle:.{digits}f}{unit} [{min(values):.{digits}f}, {max(values):.{digits}f}]"


def duration(seconds: Sequence[float]) -> str:
    units = (("s", 1.0), ("ms", 1e-3), ("us", 1e-6))
    unit, size = next((u for u in units if statistics.median(seconds) >= u[1]), ("ns", 1e-9))
    return spread([value / size for value in seconds], f" {unit}")


def ratio(above: Sequence[float], below: Sequence[float]) -> str:
    """Taken round by round, so that a slow spell of the machine touches both sides."""
    return spread([a / b for a, b in zip(above, below)], "x")


def row(label: str, runs: Sequence[Run], remark: str = "") -> str:
    peaks = [each.peak_mib for each in runs if each.peak_mib is not None]
    memory = f"{max(peaks):.0f} MiB" if peaks else ""
    return (
        f"{label:<20}{duration([each.seconds for each in runs]):<26}{memory:<10}{remark}".rstrip()
    )
