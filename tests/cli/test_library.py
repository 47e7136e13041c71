"""`ossa library build`, as a user runs it."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from oracles import gltf_json, three_poses, validator_errors

Frames = list[list[float]]


def write_take(ossa: Any, clip: str, name: str, edit: Callable[[Frames], Frames] = list) -> Path:
    """A built-in clip as BVH. Each frame starts with the root's position and rotation."""
    path: Path = ossa.folder / "takes" / name
    ossa("convert", f"builtin:{clip}", "--skeleton", "mixamo", "-o", path)
    head, _, motion = path.read_text().partition("MOTION")
    _, step, *rows = motion.strip().splitlines()
    frames = edit([list(map(float, row.split())) for row in rows])
    lines = [f"Frames: {len(frames)}", step, *(" ".join(map(str, it)) for it in frames)]
    path.write_text(head + "MOTION\n" + "\n".join(lines) + "\n")
    return path


def as_captured(frames: Frames) -> Frames:
    """A loop as a long take: away from the origin, and starting and ending in mid-stride."""
    period, stride = len(frames) - 1, frames[-1][2] - frames[0][2]
    take = [list(frames[f % period]) for f in range(period // 7, 3 * period - period // 3)]
    for f, frame in enumerate(take, period // 7):
        frame[0] += stride
        frame[2] += stride * (f // period)
    return take


def with_pop(frames: Frames) -> Frames:
    frames[20][6:9] = [angle + 50 for angle in frames[20][6:9]]
    return frames


def build(ossa: Any, *flags: object, code: int = 0) -> Any:
    return ossa.json("library", "build", "takes", "-o", "lib.glb", *flags, code=code)


def ends(ossa: Any, report: Any, index: int) -> Any:
    """Each joint by name, on the first and last frame of a clip, as three.js plays it."""
    path = ossa.folder / "lib.glb"
    moments = [{"clip": index, "time": t} for t in (0, report["clips"][index]["duration_s"])]
    names = [it["name"] for it in gltf_json(path)["nodes"]]
    return [
        {names[int(i)]: np.array(it["position"]) for i, it in pose.items()}
        for pose in three_poses([path], [moments])[0]
    ]


def test_nameless_takes_are_tagged_by_their_motion_and_cut_to_loops(ossa: Any) -> None:
    source = write_take(ossa, "walk", "01.bvh", as_captured)
    write_take(ossa, "run", "02.bvh", as_captured)
    write_take(ossa, "idle", "03.bvh")
    write_take(ossa, "gesture", "04.bvh")
    report = build(ossa, "--facing", "+x")
    idle, walk, run, other = report["clips"]
    assert [it["name"] for it in report["clips"]] == ["03", "01", "02", "04"]
    assert [it["intent"] for it in report["clips"]] == ["idle", "walk", "run", None]
    assert idle["loop"] and idle["speed_m_s"] < 1e-3 and other["tagged_by"] is None
    assert walk["tagged_by"] == "motion" and walk["speed_m_s"] == pytest.approx(1.2, rel=0.02)
    assert walk["duration_s"] == pytest.approx(1.1 * walk["cycles"], abs=0.02)
    assert walk["provenance"]["sha256"] == hashlib.sha256(source.read_bytes()).hexdigest()
    for index, gait in ((1, walk), (2, run)):
        first, last = ends(ossa, report, index)
        travel = [0, 0, gait["speed_m_s"] * gait["duration_s"]]
        assert max(np.linalg.norm(last[it] - first[it] - travel) for it in first) < 1e-3
        assert math.hypot(first["hips"][0], first["hips"][2]) < 1e-3
        assert first["leftFoot"][2] > first["rightFoot"][2] + 0.2
        assert gait["loop"] and gait["contacts"] >= 2 * gait["cycles"]
    tags = gltf_json(ossa.folder / "lib.glb")["animations"][1]["extras"]
    assert tags["ossaLibrary"]["intent"] == "walk" and tags["ossa"]["contacts"]
    assert validator_errors(ossa.folder / "lib.glb") == [set()]
    ossa("check", "lib.glb", "--strict")
    ossa("make", "builtin:mannequin", "lib.glb", "--clip", "01", "--no-sheet", "-o", "hero.glb")

    ossa("library", "build", "takes", "--facing", "+x", "--threads", 1, "-o", "again.glb")
    assert (ossa.folder / "again.glb").read_bytes() == (ossa.folder / "lib.glb").read_bytes()


def test_names_of_files_and_folders_give_intents_and_the_plainest_is_first(ossa: Any) -> None:
    ossa("retarget", "builtin:mannequin", "builtin:walk", "--in-place", "-o", "takes/game.glb")
    write_take(ossa, "walk", "a stroll.bvh")
    write_take(ossa, "walk", "Walk_Backwards.bvh")
    write_take(ossa, "talk", "talking/01.bvh", lambda it: as_captured(it)[:-9])
    write_take(ossa, "gesture", "Waving.bvh", lambda it: [it[0]] * 90 + it + [it[-1]] * 90)
    write_take(ossa, "idle", "jog.bvh")
    report = build(ossa)
    clips = {it["name"]: it for it in report["clips"]}
    chosen = {intent: name for intent, name in report["intents"].items() if name}
    assert chosen == {"talk": "01", "walk": "walk", "gesture": "Waving"}
    assert clips["walk"]["speed_m_s"] == pytest.approx(1.2, rel=0.02)
    assert clips["a stroll"]["intent"] == "walk" and clips["Walk_Backwards"]["intent"] is None
    assert clips["01"]["loop"] and clips["01"]["seam_mm"] < 10
    assert not clips["Waving"]["loop"] and clips["Waving"]["provenance"]["start_s"] > 1
    assert clips["jog"]["intent"] is None and "no steady cycle" in report["warnings"][0]


def test_a_failing_clip_is_left_out_with_the_reason_until_it_is_trimmed(ossa: Any) -> None:
    write_take(ossa, "nod", "nod.bvh")
    write_take(ossa, "walk", "bad.bvh", lambda it: with_pop(as_captured(it)))
    report = build(ossa)
    (left_out,) = report["left_out"]
    assert left_out["file"] == "bad.bvh" and "pops" in left_out["reason"]
    assert [it["name"] for it in gltf_json(ossa.folder / "lib.glb")["animations"]] == ["nod"]
    build(ossa, "--strict", code=1)

    (ossa.folder / "cuts.toml").write_text(
        '[[clip]]\nmatch = "bad"\nname = "walk"\ntrim = [1, 9]\n'
    )
    walk = build(ossa, "--strict", "--clips", "cuts.toml")["clips"][0]
    assert walk["intent"] == "walk" and walk["provenance"]["clip"] == "bad"
    assert walk["provenance"]["start_s"] > 1


def test_bad_input_is_named(ossa: Any) -> None:
    command = ["library", "build", "takes", "-o"]
    assert "no such folder" in ossa.error(*command, "lib.glb")
    (ossa.folder / "takes").mkdir()
    assert "holds no file" in ossa.error(*command, "lib.glb")
    (ossa.folder / "takes/torn.bvh").write_text("HIERARCHY\nROOT")
    assert "torn.bvh" in ossa.error(*command, "lib.glb")
    write_take(ossa, "nod", "nod.bvh")
    assert ".glb" in ossa.error(*command, "lib.fbx")
    assert "torn.bvh" in build(ossa, code=1)["failures"][0]
    for _ in range(2):  # A library in the folder is not one of its own sources.
        assert len(ossa.json(*command, "takes/lib.glb", code=1)["clips"]) == 1


@pytest.mark.full
def test_real_captures_make_a_library_that_passes_its_checks(ossa: Any, real_data: Path) -> None:
    report = ossa.json("library", "build", real_data / "motion", "-o", "lib.glb")
    intents = {it["name"]: it["intent"] for it in report["clips"]}
    assert intents["cmu_05_01"] == intents["100style_angry"] == "walk"
    assert intents["Jog_Fwd_Loop"] == "run"
    assert intents["Sword_Attack_RM"] is intents["rokoko_dance"] is None
    assert "cmu_05_16" in [it["clip"] for it in report["left_out"]]
    ossa("check", "lib.glb")
