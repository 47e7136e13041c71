"""One small run of each command that writes. Each writes under out/ alone."""

import shutil

import pytest
from conftest import ROOT

BODY = "builtin:mannequin"
STORED = ROOT / "tests" / "release" / "stored" / "1"
SHORT_WALK = ("retarget", BODY, "builtin:walk", "--trim", "0:0.3", "-o", "walk.glb")
NOD = ("convert", "builtin:nod", "-o", "clips/nod.bvh")
PLAN = ("corpus", "plan", "out/set", "--motion", "builtin:walk", "--scenes", "3", "--size", "64")
AUDIT, RENDER = (("corpus", verb, "out/set") for verb in ("audit", "render"))
BARE = ("convert", BODY, "-o", "bare.obj")

#: The words of each, and the commands that make its inputs.
JOBS = {
    "convert gltf": ("convert builtin:walk -o out/a.gltf", ()),
    "convert fbx": ("convert builtin:walk -o out/a.fbx", ()),
    "convert usdz": ("convert builtin:walk -o out/a.usdz", ()),
    "info": (f"info {BODY} --write-map out/map.toml", ()),
    "retarget": (f"retarget {BODY} builtin:walk -o out/a.glb", ()),
    "make": (f"make {BODY} builtin:nod -o out/a.glb", ()),
    "rig": ("rig bare.obj --write-hints out/hints.toml -o out/a.glb", (BARE,)),
    "mend": ("mend walk.glb -o out/a.glb", (SHORT_WALK,)),
    "check": ("check walk.glb --junit out/a.xml --report out/a.html", (SHORT_WALK,)),
    "render": ("render walk.glb --moments 2 -o out/a.png", (SHORT_WALK,)),
    "render video": ("render walk.glb --cell 64x64 -o out/a.mp4", (SHORT_WALK,)),
    "body": ("body -o out/a.glb", ()),
    "morph": (f"morph {BODY} tall=bare.obj --height tall=2 --no-sheet -o out/a.glb", (BARE,)),
    "dress": (f"dress {BODY} --shell gloves --split items -o out/a.glb", ()),
    "mocap": ("mocap --from-landmarks stored/take.landmarks.json --no-qc -o out/a.glb", ()),
    "perform": ("perform stored/scene.toml --decisions out/a.jsonl -o out/a.glb", ()),
    "perform package": ("perform stored/scene.toml --package out/a.zip", ()),
    "library build": ("library build clips -o out/a.glb", (NOD,)),
    "corpus plan": ("corpus plan out/set --motion builtin:walk --scenes 3 --size 64", ()),
    "corpus audit": ("corpus audit out/set", (PLAN,)),
    "corpus render": ("corpus render out/set --rung flat", (PLAN, AUDIT)),
    "corpus verify": ("corpus verify out/set", (PLAN, AUDIT, RENDER)),
    "corpus export": ("corpus export out/set -o out/export", (PLAN, AUDIT, RENDER)),
    "corpus preview": ("corpus preview out/set -o out/a.png", (PLAN, AUDIT, RENDER)),
}
NEEDS = {"body": "anny", "corpus": "anny"}


def require_asset(ossa, name):
    if not any(it["present"] for it in ossa.json("assets", "list")["assets"] if it["name"] == name):
        pytest.skip(f"run `ossa assets fetch {name}`")


def write_blade(path):
    points = [(x, y, z) for x in (-0.02, 0.02) for y in (0, 1) for z in (-0.005, 0.005)]
    faces = ("1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4")
    lines = [f"v {x} {y} {z}" for x, y, z in points] + [f"f {it}" for it in faces]
    path.write_text("\n".join(lines) + "\n")


def prepare(ossa, name):
    """Makes the job's inputs, and gives its words."""
    words, before = JOBS[name]
    if asset := NEEDS.get(name.split()[0]):
        require_asset(ossa, asset)
    shutil.copytree(STORED, ossa.folder / "stored", dirs_exist_ok=True)
    for command in before:
        ossa(*command)
    return words.split()
