"""What a claim has to work with."""

from __future__ import annotations

import json
import os
import re
import sys
from pathlib import Path
from typing import Any

from bench.suites import OSSA, SUITES, Setting
from bench.timing import BenchError, run
from tools.shell import ROOT

#: Tells a row of results from a heading.
ROW = r"\[|skipped|an image"
SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}


class AbsentError(Exception):
    """Something that a claim needs is not on this machine."""


class Printed:
    """A benchmark's report, from which figures are picked by their row's label."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines

    def find(self, label: str, pattern: str, nth: int = 0) -> re.Match[str]:
        lines = [it for it in self.lines if it.startswith(label) and re.search(ROW, it)]
        if nth >= len(lines):
            raise AbsentError(f"the benchmark has no row for {label}")
        if "skipped" in (line := lines[nth]):
            raise AbsentError(" ".join(line.split()))
        if not (found := re.search(pattern, line[len(label) :])):
            raise BenchError(f"there is no {pattern} in: {line}")
        return found

    def number(self, label: str, pattern: str, nth: int = 0) -> float:
        """`pattern` has a # where the number stands."""
        return float(self.find(label, pattern.replace("#", r"(\d[\d.]*)"), nth)[1])

    def time(self, label: str, unit: str, nth: int = 0) -> float:
        found = self.find(label, r"([\d.]+) (s|ms|us|ns) \[", nth)
        return float(found[1]) * SECONDS[found[2]] / SECONDS[unit]

    def ratio(self, label: str, nth: int = 0) -> float:
        return self.number(label, r"#x \[", nth)

    def mib(self, label: str, nth: int = 0) -> float:
        return self.number(label, "# MiB", nth)


class Lab:
    def __init__(self, folder: Path, repeats: int) -> None:
        self.folder = folder
        self.repeats = repeats
        self.reports: dict[str, Printed] = {}

    @property
    def data(self) -> Path:
        return Path(os.environ["OSSA_DATA"]).resolve()

    def lacks(self, need: str) -> str:
        """What must be done before the need is met; empty if it is."""
        if need in ("data", "measure"):
            name = f"OSSA_{need.upper()}"
            return "" if os.environ.get(name) else f"set {name}"
        if need == "time":
            return ""
        assets = {it["name"]: it for it in self.ossa("assets", "list")["assets"]}
        return "" if assets[need]["present"] else f"run `{assets[need]['fetch']}`"

    def ossa(self, *arguments: str | Path) -> Any:
        """A command's report, even if its checks fail."""
        return json.loads(run([OSSA, *arguments, "--json"], codes=(0, 1)).output)

    def write(self, name: str, *arguments: str | Path) -> Path:
        self.ossa(*arguments, "-o", self.folder / name)
        return self.folder / name

    def measure(self, *arguments: str | Path) -> Any:
        """Asks the script that OSSA_MEASURE names, which shares no code with Ossa."""
        return json.loads(run([sys.executable, os.environ["OSSA_MEASURE"], *arguments]).output)

    def printed_by(self, tests: str, pattern: str, chosen: str = "") -> list[float]:
        """What passing tests print, wherever `pattern` has a #."""
        options = ["-s", "-m", "full or not full", "-k", chosen]
        output = run([sys.executable, "-m", "pytest", ROOT / "tests" / tests, *options]).output
        found = re.finditer(pattern.replace("#", r"([-+]?\d+(?:\.\d+)?)"), output)
        return [float(number) for each in found for number in each.groups()]

    def bench(self, name: str) -> Printed:
        if name not in self.reports:
            (folder := self.folder / f"bench-{name}").mkdir()
            lines = list(SUITES[name](Setting(folder, self.data, self.repeats)))
            print("\n".join(f"    {line}" for line in lines), flush=True)
            if lines[0].startswith("skipped"):
                raise AbsentError(lines[0])
            self.reports[name] = Printed(lines)
        return self.reports[name]
