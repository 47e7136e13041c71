"""What users stored with a release opens whole. The files of stored/VERSION are never changed."""

import json
import shutil

import pytest
from oracles import gltf_json
from release.jobs import STORED, write_blade


@pytest.fixture(autouse=True)
def stored(ossa):
    shutil.copytree(STORED, ossa.folder, dirs_exist_ok=True)


def our_extras(value):
    """Every `extras.ossa` in a glTF document, in order."""
    if isinstance(value, dict):
        if "ossa" in value:
            yield value["ossa"]
        value = list(value.values())
    for member in value if isinstance(value, list) else ():
        yield from our_extras(member)


def checks_of(report):
    return {it["name"]: it for it in report["checks"]}


@pytest.mark.parametrize("name", ["character.glb", "library.glb"])
def test_our_extras_are_all_read_and_written_again(ossa, name):
    assert ossa.json("convert", name, "-o", "again.glb")["warnings"] == []
    before, after = (list(our_extras(gltf_json(ossa.folder / it))) for it in (name, "again.glb"))
    assert before
    assert after == before


def test_a_character_keeps_its_meaning(ossa):
    info = ossa.json("info", "character.glb")
    assert (info["morphs"], info["templates"], len(info["patches"])) == (["tall"], ["tall"], 42)
    assert len(info["sockets"]) == 6
    (clip,) = info["clips"]
    assert (clip["loop"], clip["root_space"], clip["ground_speed_m_s"]) == (True, "in_place", 1.2)


def test_a_map(ossa):
    roles = ossa.json("info", "character.glb", "--map", "map.toml")["humanoid"]
    assert roles["leftHand"] == "hand_l"
    assert "leftLittleDistal" not in roles


def test_hints(ossa):
    ossa("convert", "builtin:mannequin", "-o", "bare.obj")
    ossa("rig", "bare.obj", "--hints", "hints.toml", "--sockets", "-o", "a.glb")
    sockets = {it["name"]: it for it in ossa.json("info", "a.glb")["sockets"]}
    assert sockets["socket.back"]["position"] == pytest.approx([0, 1.3, -0.15], abs=0.002)


def test_limits_and_a_baseline(ossa):
    report = ossa.json("check", "character.glb", "--limits", "limits.toml")
    assert checks_of(report)["pinch"]["limit"] == 90
    assert ossa.json("check", "character.glb", "--baseline", "baseline.json")["warnings"] == []


def test_a_clips_file(ossa):
    ossa("retarget", "builtin:mannequin", "builtin:walk", "--clips", "clips.toml", "-o", "a.glb")
    (clip,) = ossa.json("info", "a.glb")["clips"]
    assert (clip["name"], clip["duration_s"], clip["root_space"]) == ("stroll", 0.5, "in_place")


def test_templates(ossa):
    flags = ("--templates", "templates.toml", "--template", "captain", "--bake-shape")
    ossa("convert", "character.glb", *flags, "-o", "a.glb")
    assert ossa.json("info", "a.glb")["size_m"][1] == pytest.approx(1.96, abs=0.01)


def test_the_designs_of_a_shell_and_a_prop(ossa):
    write_blade(ossa.folder / "blade.obj")
    gear = ("--shell", "shell.toml", "--attach", "blade.obj")
    items = {
        it["name"]: it for it in ossa.json("dress", "character.glb", *gear, "-o", "a.glb")["items"]
    }
    assert "chest.front" in items["vest"]["hides"]
    assert items["blade"]["socket"] == "socket.back"


def test_a_project(ossa):
    ossa("build")
    assert [it["name"] for it in ossa.json("info", "out/scout.glb")["clips"]] == ["walk", "nod"]
    assert (ossa.folder / "out/items/vest.glb").exists()
    assert "MIT" in (ossa.folder / "out/credits.txt").read_text()


def test_a_scene_with_its_profile_and_library(ossa):
    ossa("perform", "scene.toml", "--decisions", "a.jsonl", "-o", "a.glb")
    frames = map(json.loads, (ossa.folder / "a.jsonl").read_text().splitlines())
    assert {("walk", "map"), ("nod", "library")} < {(it["intent"], it["source"]) for it in frames}


def test_landmarks_and_a_ledger(ossa):
    before = (ossa.folder / "ledger.tsv").read_text()
    flags = ("--ledger", "ledger.tsv", "--no-qc", "-o", "a.glb")
    assert ossa.json("mocap", "--from-landmarks", "take.landmarks.json", *flags)["frames"] == 30
    after = (ossa.folder / "ledger.tsv").read_text()
    assert after.startswith(before)
    assert after.count("\n") == 3
