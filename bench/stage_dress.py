"""Fitting garments to a body and its morphs."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench.suites import OSSA, Setting
from bench.timing import BenchError, row, run

GARMENTS = ("mh_casual.obj", "mh_worksuit.obj", "mh_skirtsuit.obj", "mh_shoes.obj")
SHELLS = ("chest_long_sleeves", "feet")


def dress(setting: Setting) -> Iterator[str]:
    """Whole processes, each putting one item on an ANNY body with five morphs."""
    body = setting.folder / "bodies.glb"
    try:
        run([OSSA, "body", "--morphs", "heavy,thin,strong,female,male", "-o", body])
    except BenchError:
        yield "skipped: run `ossa assets fetch anny` first"
        return
    items: dict[str, list[str | Path]] = {name: ["--shell", name] for name in SHELLS}
    if setting.data:
        items.update({name: [setting.data / "gear" / name] for name in GARMENTS})
    output = setting.folder / "out.glb"
    jobs = {
        name: partial(run, [OSSA, "dress", body, *item, "-o", output])
        for name, item in items.items()
    }
    for name, runs in setting.take_turns(jobs).items():
        yield row(name, runs)


SUITES = (dress,)
