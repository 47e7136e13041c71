"""examples/engines/three puts joints, sockets and skin where Ossa does."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import Any

import hero
import pytest
from oracles import gltf_json, node, our_poses

HERE = Path(__file__).resolve().parent


def test_shapes_sockets_and_hidden_patches(ossa: Any) -> None:
    hero.make_hero(ossa)
    path = ossa.folder / "hero.glb"
    ossa("convert", path, "--target", "threejs", "--compress", "-o", path)
    unshaped, moments = (our_poses(it)[1:] for it in (path, ossa.folder / "shaped.glb"))
    times = [it["time"] for it in moments]
    job = {"path": path, "shape": hero.SHAPE, "gear": hero.SHIRT, "times": times}
    shown = node(HERE / "three_character.mjs", job)

    def gaps_mm(ours: Any, theirs: Any) -> tuple[float, float]:
        nodes = [ours["nodes"][str(i)] for i in range(len(theirs["nodes"]))]
        vertices = [vertex for it in nodes for vertex in it["vertices"]]
        return (
            hero.gap_mm([it["position"] for it in nodes], theirs["nodes"]),
            hero.gap_mm(vertices, theirs["vertices"]),
        )

    for ours, theirs in zip(moments, shown["moments"]):
        assert max(gaps_mm(ours, theirs)) <= hero.LIMIT_MM
    assert min(gaps_mm(unshaped[0], shown["moments"][0])) > 100
    assert shown["hand"] >= 0 and gltf_json(path)["nodes"][shown["hand"]]["name"] == "sockethandR"
    assert shown["dressed"] == hero.faces_left_by_ossa(ossa)
    assert shown["bare"] == hero.count_faces(path)


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_the_shader_skins_by_each_rule_as_we_do(ossa: Any) -> None:
    rules, time_s = ["linear", "dual", "blend"], 1.0
    ours = []
    for rule in rules:
        ossa("make", "builtin:gesture", "--skinning", rule, "--no-sheet", "-o", "hero.glb")
        ossa("convert", "hero.glb", "--time", time_s, "-o", "posed.obj")
        lines = (ossa.folder / "posed.obj").read_text().splitlines()
        ours.append([list(map(float, it.split()[1:4])) for it in lines if it.startswith("v ")])
    job = {"chromium": shutil.which("chromium"), "time": time_s, "rules": rules}
    shown = node(HERE / "three_shader.mjs", job | {"path": ossa.folder / "hero.glb"})
    assert not shown["errors"]
    for i, theirs in enumerate(shown["vertices"]):
        assert hero.nearest_gap_mm(ours[i], theirs[::23]) <= hero.LIMIT_MM, rules[i]
        assert hero.nearest_gap_mm(ours[i - 1], theirs[::23]) > hero.LIMIT_MM, rules[i]
