"""Benchmarks of the checks of gear."""

from __future__ import annotations

import json
import statistics
from collections.abc import Iterator
from functools import partial

from bench.suites import OSSA, Setting, seconds
from bench.timing import row, run

SHELLS = ("legs_long", "chest_long_sleeves", "chest_sleeveless", "gloves", "feet")


def gear_checks(setting: Setting) -> Iterator[str]:
    dressed = setting.folder / "dressed.glb"
    shells = [word for name in SHELLS for word in ("--shell", name)]
    body = setting.input("motion/ual/ual.gltf", "walk")
    run([OSSA, "dress", body, *shells, "-o", dressed], codes=(0, 1))
    job = partial(run, [OSSA, "check", dressed, "--only", "show_through", "--json"], codes=(0, 1))
    runs = setting.take_turns({"ossa": job})["ossa"]
    (result,) = json.loads(runs[0].output)["checks"]
    frames = sum(each["frames"] for each in result["clips"]) * len(result["by_morph"])
    each_ms = 1000 * statistics.median(seconds(runs)) / frames / len(SHELLS)
    yield f"check gear on {body.name}: {len(SHELLS)} items, {frames} frames"
    yield row("ossa", runs, f"{each_ms:.2f} ms for an item on a frame, whole process")


SUITES = (gear_checks,)
