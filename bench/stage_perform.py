"""Live characters: one frame's work, sampling beside three.js, a crowd, and a whole scene."""

from __future__ import annotations

import json
import shutil
from collections.abc import Iterator

from bench.suites import HERE, Setting, compare, inner_loops, ossa
from bench.timing import Run, row, run

SCENE = HERE.parent / "examples" / "meeting" / "scene.toml"


def three_sampling(joints: int, frames: int, rounds: int) -> dict[str, list[Run]]:
    if not (node := shutil.which("node")):
        return {}
    printed = run([node, HERE / "three_sample.mjs", str(joints), str(frames), str(rounds)]).output
    return {"three.js": [Run(seconds, "") for seconds in json.loads(printed)]}


def perform(setting: Setting) -> Iterator[str]:
    runs, items = inner_loops(setting, "^(perform/|sample/ossa|compile/ossa)")
    joints = items["sample/ossa"]
    yield f"sampling one pose of {joints} joints, one thread"
    peers = three_sampling(joints, items["compile/ossa"], setting.repeats)
    yield from compare(runs["sample/ossa"], peers)

    yield f"one frame of one character of {items['perform/retarget']} joints, one thread"
    yield row("retargeted live", runs["perform/retarget"], "sample two, blend, retarget, place")
    yield row("performer", runs["perform/performer"], "two gaits, foot IK, look-at")

    yield f"one frame of {items['perform/crowd/1']} mannequins with foot IK on rolling ground"
    yield row("one thread", runs["perform/crowd/1"])
    yield row("two threads", runs["perform/crowd/2/real_time"], "by the wall clock")

    yield "the example scene, baked and checked, whole process"
    whole = setting.take_turns({"ossa": ossa(setting.folder / "x.glb", "perform", SCENE)})
    yield row("ossa", whole["ossa"])


SUITES = (perform,)
