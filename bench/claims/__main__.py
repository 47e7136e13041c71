"""Derives the figures of the README and the manual again, and fails where they have drifted."""

from __future__ import annotations

import argparse
import importlib
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench.claims.claim import CLAIMS, Claim, Figure
from bench.claims.lab import AbsentError, Lab
from bench.suites import add_stage_suites
from bench.timing import BenchError
from tools.shell import ROOT

#: The tables under such a heading hold measurements.
MEASURED = re.compile(r"#+ (Measured|Results|Quality|Speed|Accuracy)$")


class Manual:
    def __init__(self, root: Path) -> None:
        self.root = root

    def read(self, page: str) -> str:
        return (self.root / page).read_text(encoding="utf-8")

    def place(self, page: str, start: int) -> str:
        return f"{page}:{self.read(page).count(chr(10), 0, start) + 1}"

    def restate(self, drifted: list[tuple[Figure, float]]) -> None:
        for figure, value in sorted(drifted, key=lambda it: -it[0].start):
            text, end = self.read(figure.page), figure.start + len(figure.text)
            restated = text[: figure.start] + figure.restated(value) + text[end:]
            (self.root / figure.page).write_text(restated, encoding="utf-8")

    def unclaimed_rows(self, figures: list[Figure]) -> Iterator[str]:
        """Rows of measurements in which no claim has a figure."""
        claimed = {self.place(it.page, it.start) for it in figures}
        for path in sorted(self.root.glob("docs/**/*.md")):
            page, measured = path.relative_to(self.root).as_posix(), False
            lines = self.read(page).splitlines()
            for number, (line, below) in enumerate(zip(lines, [*lines[1:], ""]), 1):
                measured = bool(MEASURED.match(line)) if line.startswith("#") else measured
                is_row = line.startswith("|") and not below.startswith("|-")
                has_figure = is_row and re.search(r"(?<![\w`])\d", line.split("|", 2)[2])
                if measured and has_figure and f"{page}:{number}" not in claimed:
                    yield f"{page}:{number}"


def check(claim: Claim, manual: Manual, lab: Lab, write: bool) -> str:
    """Prints what is wrong, and returns the verdict."""
    try:
        if lacking := next(filter(None, map(lab.lacks, claim.needs)), ""):
            raise AbsentError(lacking)
        values = list(claim.derive(lab))
    except AbsentError as absent:
        print(f"{claim.name}: unchecked; {absent}")
        return "unchecked"
    except BenchError as error:
        print(f"{claim.name}: FAILED; {error}")
        return "failed"
    figures = list(claim.figures(manual.read))
    if len(values) != len(figures):
        raise LookupError(f"{claim.name} derives {len(values)} figures, and states {len(figures)}")
    pairs = list(zip(figures, values))
    drifted = [(figure, value) for figure, value in pairs if not figure.holds_for(value)]
    for figure, value in drifted:
        print(f"{manual.place(figure.page, figure.start)}: says {figure.text}, is {value:.4g}")
    if write:
        manual.restate(pairs)
    verdict = "restated" if drifted and write else "drifted" if drifted else "held"
    print(f"{claim.name}: {verdict}, {len(figures)} figures. {claim.refutation}", flush=True)
    return verdict


def main() -> int:
    add_stage_suites()
    for path in sorted(Path(__file__).parent.glob("of_*.py")):
        importlib.import_module(f"bench.claims.{path.stem}")
    names = [it.name for it in CLAIMS]
    parser = argparse.ArgumentParser(prog="./x claims", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(names))
    parser.add_argument("--cheap", action="store_true", help="only those that need nothing")
    parser.add_argument("--write", action="store_true", help="put the derived figures on the pages")
    parser.add_argument("--repeats", type=int, default=3, help="rounds of a benchmark (default: 3)")
    parser.add_argument("--root", type=Path, default=ROOT, help="folder of the README and docs")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(names):
        parser.error(f"there is no claim {min(unknown)!r}")

    manual = Manual(arguments.root)
    chosen = [it for it in CLAIMS if it.name in (arguments.names or names)]
    try:
        figures = [figure for it in CLAIMS for figure in it.figures(manual.read)]
        with tempfile.TemporaryDirectory(prefix="ossa-claims-") as folder:
            lab = Lab(Path(folder), arguments.repeats)
            verdicts = [
                "unchecked"
                if arguments.cheap and it.needs
                else check(it, manual, lab, arguments.write)
                for it in chosen
            ]
    except LookupError as error:
        print(error)
        return 1
    unclaimed = [] if arguments.write else list(manual.unclaimed_rows(figures))
    for place in unclaimed:
        print(f"{place}: no claim derives this row")
    print(", ".join(f"{verdicts.count(it)} {it}" for it in sorted(set(verdicts))))
    return int(bool(unclaimed) or "drifted" in verdicts or "failed" in verdicts)


if __name__ == "__main__":
    sys.exit(main())
