"""Benchmarks of `ossa check`."""

from __future__ import annotations

import json
import os
import statistics
import sys
from collections.abc import Iterator
from functools import partial

from bench.suites import OSSA, Setting, seconds
from bench.timing import Run, ratio, row, run

LIBRARY = "motion/ual/ual.gltf"


def check(setting: Setting) -> Iterator[str]:
    """OSSA_MEASURE may name a script that measures one clip's deformation, to compare with."""
    source = setting.input(LIBRARY, "walk")
    job = partial(run, [OSSA, "check", source, "--json"], codes=(0, 1))
    runs = setting.take_turns({"ossa": job})["ossa"]
    checks = {each["name"]: each for each in json.loads(runs[0].output)["checks"]}
    clips = [each["clip"] for each in checks["pinch"]["clips"]]
    frames = sum(each["frames"] for each in checks["pinch"]["clips"])
    vertices = checks["weights"]["samples"]
    rate = frames * vertices / statistics.median(seconds(runs)) / 1e6
    yield f"check {source.name}: {len(clips)} clips, {frames} frames, {vertices} vertices"
    yield row("ossa", runs, f"{rate:.0f} M vertices a second, whole process")

    script = os.environ.get("OSSA_MEASURE")
    if not script or not setting.data:
        yield f"{'NumPy':<20}skipped: set OSSA_DATA and OSSA_MEASURE"
        return
    command = [sys.executable, script, "deformation", str(source), LIBRARY, "--clip"]
    peer = Run(sum(run([*command, clip]).seconds for clip in clips), "")
    times = ratio([peer.seconds] * len(runs), seconds(runs))
    yield row("NumPy", [peer], f"{times} Ossa's time; pinch and edges alone, a process a clip")


SUITES = (check,)
