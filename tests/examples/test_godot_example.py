"""examples/engines/godot imports through Ossa, and poses a character as Ossa does."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import Any

import hero
import pytest
from oracles import gltf_json, godot, our_poses

pytestmark = [
    pytest.mark.full,
    pytest.mark.skipif(not godot.is_installed(), reason=f"needs {', '.join(godot.PROGRAMS)}"),
]
SCRIPT = Path(__file__).with_name("godot_character.gd")


def play(ossa: Any, moments: dict[str, Any], shape: dict[str, float]) -> Any:
    project = ossa.folder / "project"
    shutil.copytree(hero.EXAMPLES / "godot", project, dirs_exist_ok=True)
    shutil.copy(SCRIPT, project)
    jobs = {
        name: [{"time": it["time"], "shape": shape} for it in each]
        for name, each in moments.items()
    }
    return godot.play(project, jobs, SCRIPT.name, f'[ossa]\nimport/program="{ossa.program}"\n')


def skin_gap_mm(ours: Any, theirs: Any) -> float:
    vertices = [vertex for it in ours["nodes"].values() for vertex in it["vertices"]]
    return hero.nearest_gap_mm(vertices, theirs["vertices"])


def test_shapes_sockets_and_hidden_patches(ossa: Any) -> None:
    hero.make_hero(ossa)
    ossa("convert", "hero.glb", "-o", "project/hero.glb")
    (ossa.folder / "project/hero.glb.import").write_text('[remap]\nimporter="ossa.gltf"\n')
    shaped = ossa.folder / "shaped.glb"
    moments = our_poses(shaped)[1:]
    shown = play(ossa, {"hero.glb": moments}, hero.SHAPE)["hero.glb"]
    sockets = {
        str(i): it["name"].replace(".", "_")
        for i, it in enumerate(gltf_json(shaped)["nodes"])
        if it["name"].startswith("socket.")
    }
    assert len(sockets) == 6
    for ours, theirs in zip(moments, shown):
        assert godot.joint_gap_mm(shaped, ours, theirs) <= hero.LIMIT_MM
        assert skin_gap_mm(ours, theirs) <= hero.LIMIT_MM
        for i, name in sockets.items():
            assert (
                hero.gap_mm(ours["nodes"][i]["position"], theirs["sockets"][name]) <= hero.LIMIT_MM
            )
    assert godot.joint_gap_mm(shaped, our_poses(ossa.folder / "hero.glb")[1], shown[0]) > 100
    assert shown[0]["dressed"] == hero.faces_left_by_ossa(ossa)
    assert shown[0]["bare"] == hero.count_faces(shaped)


def test_usd_and_fbx_come_in_through_ossa(ossa: Any) -> None:
    ossa("convert", "builtin:walk", "-o", "walk.glb")
    names = ["a walk.fbx", "walk.usdz"]
    for name in names:
        ossa("convert", "walk.glb", "-o", f"project/{name}")
    moments = our_poses(ossa.folder / "walk.glb")[1:]
    for name, shown in play(ossa, dict.fromkeys(names, moments), {}).items():
        for ours, theirs in zip(moments, shown):
            assert godot.joint_gap_mm(ossa.folder / "walk.glb", ours, theirs) <= hero.LIMIT_MM, name
            assert skin_gap_mm(ours, theirs) <= hero.LIMIT_MM, name
            assert theirs["loops"] or name.endswith(".fbx"), "USD keeps the loop flag"
