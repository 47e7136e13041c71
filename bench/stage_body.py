"""ANNY bodies: a new identity beside the Python package's, and the whole command."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator

from bench.suites import HERE, Setting, compare, inner_loops, ossa
from bench.timing import Run, row, run


def python_identities(rounds: int) -> dict[str, list[Run]]:
    if not (python := os.environ.get("OSSA_ANNY_PYTHON")):
        return {}
    timed = json.loads(run([python, HERE / "anny_identity.py", str(rounds)]).output)
    return {f"anny, {n} at once": [Run(s, "") for s in seconds] for n, seconds in timed.items()}


def body(setting: Setting) -> Iterator[str]:
    output = setting.folder / "x.glb"
    jobs = {
        "plain": ossa(output, "body"),
        "four morphs": ossa(output, "body", "--morphs", "heavy,thin,strong,female"),
        "face shapes": ossa(output, "body", "--face"),
    }
    whole = setting.take_turns(jobs)
    yield "ossa body, whole process"
    yield from (row(name, runs) for name, runs in whole.items())

    inner, _ = inner_loops(setting, "^body/")
    yield "a new identity: Ossa on one thread, the Python package on every core"
    yield from compare(inner["body/identity"], python_identities(setting.repeats))
    yield row("loading the cache", inner["body/load"])


SUITES = (body,)
