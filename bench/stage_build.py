"""Benchmarks of `ossa build`."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Iterator

from bench.suites import OSSA, Setting
from bench.timing import Run, row, run

PROJECT = """
[base]
source = "anny"
[morphs]
presets = ["heavy", "thin", "strong", "female"]
[clips]
sources = ["ual/ual.gltf"]
[gear]
casual.garment = "gear/mh_casual.obj"
worksuit.garment = "gear/mh_worksuit.obj"
skirtsuit.garment = "gear/mh_skirtsuit.obj"
shoes.garment = "gear/mh_shoes.obj"
vest = { shell = "chest_sleeveless", color = "#3a5f8a" }
trousers.shell = "legs_long"
quiver.attach = "gear/kaykit/quiver.gltf"
sword.hold = "gear/kaykit/sword.gltf"
"""


def processor_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def build(setting: Setting) -> Iterator[str]:
    """The builds that do work take long, so each is timed once."""
    if not setting.data:
        yield "skipped: set OSSA_DATA, and run `ossa assets fetch anny`"
        return
    shutil.copytree(setting.data / "gear", setting.folder / "gear")
    shutil.copytree(setting.data / "motion/ual", setting.folder / "ual")

    def timed(label: str, project: str, repeats: int = 1) -> str:
        (setting.folder / "ossa.toml").write_text(project, encoding="utf-8")
        command = [str(OSSA), "build", str(setting.folder), "--json", "--threads", "2"]
        start = processor_seconds()
        runs: list[Run] = [run(command, codes=(0, 1)) for _ in range(repeats)]
        spent = (processor_seconds() - start) / repeats
        steps = json.loads(runs[0].output)["steps"]
        ran = [each["name"] for each in steps if each["status"] == "ran"]
        names = "every step" if len(ran) == len(steps) else ", ".join(ran) or "no step"
        return row(label, runs, f"{spent:.2f} s of processor time; ran {names}")

    yield "ANNY, 4 morphs, 8 items and 46 clips, with all checks, on two threads"
    yield timed("cold", PROJECT)
    yield timed("nothing changed", PROJECT, setting.repeats)
    yield timed("one item changed", PROJECT.replace("#3a5f8a", "#8a3a3a"))


SUITES = (build,)
