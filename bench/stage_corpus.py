"""Planning and auditing a corpus of the size that Ossa is designed for."""

from __future__ import annotations

import json
from collections.abc import Iterator

from bench.stage_build import processor_seconds
from bench.suites import OSSA, Setting
from bench.timing import Run, row, run

BUILTIN_CLIPS = ("idle", "talk", "walk", "run", "gesture", "point", "react")


def timed(label: str, *arguments: str) -> tuple[str, Run]:
    """Each takes long, and so is timed once."""
    start = processor_seconds()
    done = run([OSSA, "corpus", *arguments, "--json", "--threads", "2"])
    return row(label, [done], f"{processor_seconds() - start:.1f} s of processor time"), done


def corpus(setting: Setting) -> Iterator[str]:
    if not json.loads(run([OSSA, "assets", "list", "anny", "--json"]).output)["assets"][0][
        "present"
    ]:
        yield "skipped: run `ossa assets fetch anny`"
        return
    clips = (
        [str(setting.data / "motion")]
        if setting.data
        else [f"builtin:{it}" for it in BUILTIN_CLIPS]
    )
    folder = str(setting.folder / "plan")
    size = ("--identities=23000", "--scenes=200000", "--views=4", "--seed=1")

    yield "23,000 identities, 200,000 scenes and 800,000 images, on two threads"
    yield timed("plan", "plan", folder, *size, *(f"--motion={it}" for it in clips))[0]
    line, audit = timed("audit", "audit", folder)
    yield line
    for part, seconds in json.loads(audit.output)["thread_seconds"].items():
        yield f"{'  its ' + part:<20}{seconds:.1f} s, summed over the threads"


SUITES = (corpus,)
