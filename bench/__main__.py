"""Runs the named benchmarks, or all of them. docs/benchmarks.md gives the method."""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from pathlib import Path

from bench.suites import SUITES, Setting, add_stage_suites
from bench.timing import BenchError


def main() -> int:
    add_stage_suites()
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(SUITES))
    parser.add_argument("--repeats", type=int, default=7, help="timed rounds (default: 7)")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in SUITES]:
        parser.error(f"there is no benchmark {unknown[0]!r}; use any of {', '.join(SUITES)}")
    if arguments.repeats < 1:
        parser.error("--repeats must be at least 1")

    data = Path(os.environ["OSSA_DATA"]).resolve() if os.environ.get("OSSA_DATA") else None
    print(f"Medians of {arguments.repeats} rounds, with the lowest and highest in brackets.")
    failed = False
    for name in arguments.names or SUITES:
        print(f"\n{name}", flush=True)
        with tempfile.TemporaryDirectory(prefix="ossa-bench-") as folder:
            try:
                for line in SUITES[name](Setting(Path(folder), data, arguments.repeats)):
                    print(f"  {line}", flush=True)
            except BenchError as error:
                print(f"  failed: {error}", flush=True)
                failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
