"""Fitting a base body to designs."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import partial

from bench.suites import OSSA, Setting
from bench.timing import BenchError, row, run

DESIGNS = ("mh_male.obj", "base_male.glb", "superhero_bare.glb")


def morph(setting: Setting) -> Iterator[str]:
    """Whole processes, from an ANNY base, heat picture included."""
    base = setting.folder / "base.glb"
    try:
        run([OSSA, "body", "-o", base])
    except BenchError:
        yield "skipped: run `ossa assets fetch anny` first"
        return
    designs = (
        [setting.data / "meshes" / name for name in DESIGNS]
        if setting.data
        else [setting.character()]
    )
    output = setting.folder / "out.glb"
    jobs = {
        design.name: partial(run, [OSSA, "morph", base, f"new={design}", "-o", output, "--json"])
        for design in designs
    }
    for name, runs in setting.take_turns(jobs).items():
        (fit,) = json.loads(runs[0].output)["morphs"]
        yield row(name, runs, f"mean {fit['mean_mm']:.1f} mm, 95% within {fit['p95_mm']:.1f} mm")


SUITES = (morph,)
