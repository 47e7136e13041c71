"""The page in Chromium. This file makes the inputs, and page.mjs holds the Playwright tests."""

import base64
import json
import os
import shutil
import struct
import subprocess
from pathlib import Path

import pytest
from oracles import our_poses, write_random_scene
from serving import LEDGER_HEADING, ledger_line, serving

HERE = Path(__file__).resolve().parent


def run_in_chromium(script: str, folder: Path, url: str) -> None:
    names = (os.environ.get("OSSA_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    chromium = next(filter(None, map(shutil.which, names)), None)
    if chromium is None:
        pytest.skip("install Chromium, or name it in OSSA_CHROMIUM")
    variables = {**os.environ, "OSSA_CHROMIUM": chromium, "OSSA_URL": url}
    command = ["node", "--test-reporter=spec", HERE / script]
    assert subprocess.run(command, cwd=folder, env=variables, check=False).returncode == 0


def write_poses(model: Path) -> None:
    """Where Ossa has the nodes, for the page to be compared with."""
    moments = our_poses(model)
    for moment in moments:
        moment["nodes"] = {number: it["position"] for number, it in moment["nodes"].items()}
    model.with_suffix(".poses.json").write_text(json.dumps(moments))


def write_face(path: Path) -> None:
    """A triangle with one expression. Its names must not become markup."""
    data = struct.pack("<18f", 0, 0, 0, 1, 0, 0, 0, 1, 0, *[0, 0, 0] * 2, 1, 0, 0)
    triple = {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}
    shape = {"attributes": {"POSITION": 0}, "targets": [{"POSITION": 1}]}
    model = {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [
            {"name": "<b>face", "primitives": [shape], "extras": {"targetNames": ["<b>smile"]}}
        ],
        "accessors": [triple, {**triple, "byteOffset": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [
            {"byteLength": len(data), "uri": f"data:;base64,{base64.b64encode(data).decode()}"}
        ],
    }
    path.write_text(json.dumps(model))


def plant_pop(bvh: Path, frame: int) -> None:
    """Wrenches the first joint above the hips, on one frame."""
    head, rows = bvh.read_text().split("Frame Time:")
    lines = rows.splitlines()
    numbers = lines[1 + frame].split()
    numbers[7] = str(float(numbers[7]) + 80)
    lines[1 + frame] = " ".join(numbers)
    bvh.write_text(head + "Frame Time:" + "\n".join(lines))


def test_each_feature(ossa):
    folder = ossa.folder
    ossa("rig", "builtin:mannequin", "--sockets", "--max-triangles", 3000, "-o", "light.glb")
    ossa("convert", "light.glb", "-o", "bare.obj")
    tall = ("tall=bare.obj", "--height", "tall=2", "--bake-size", 32, "--no-sheet")
    ossa("morph", "light.glb", *tall, "-o", "body.glb")
    ossa("dress", "body.glb", "--shell", "chest_sleeveless=#10c020", "-o", "dressed.glb")
    ossa("retarget", "dressed.glb", "builtin:walk", "builtin:point", "-o", "hero.glb")
    ossa("retarget", "dressed.glb", "builtin:walk", "builtin:nod", "-o", "later.glb")
    ossa("convert", "hero.glb", "--shape", "tall=0.6", "-o", "shaped.glb")
    ossa("convert", "builtin:run", "-o", "run.bvh")
    ossa("convert", "builtin:walk", "-o", "popped.bvh")
    plant_pop(folder / "popped.bvh", 12)
    write_face(folder / "face.gltf")
    write_random_scene(3, folder / "random.glb")
    for name in ("hero.glb", "shaped.glb", "random.glb"):
        write_poses(folder / name)

    (folder / "inbox").mkdir()
    film = ["-f", "lavfi", "-i", "testsrc=s=64x48:d=1", "-pix_fmt", "yuv420p", "take.review.mp4"]
    subprocess.run(["ffmpeg", "-v", "error", *film], cwd=folder, check=True)
    row = ledger_line("take.mov", "ok", clip="../run.bvh", review="../take.review.mp4")
    (folder / "inbox/ledger.tsv").write_text(LEDGER_HEADING + row)

    with serving(folder, "hero.glb", "popped.bvh", "inbox", "--max-upload", 20) as server:
        run_in_chromium("page.mjs", folder, server.url)
    ossa("info", "hero.glb", "--map", "hero.map.toml")
    assert "calf_l = " in (folder / "bare.hints.toml").read_text()
    ossa("rig", "bare.obj", "--hints", "bare.hints.toml", "-o", "rigged.glb")


@pytest.mark.full
def test_real_characters_are_posed_as_ossa_poses_them(ossa, real_data):
    sources = sorted([*real_data.glob("characters/*.*"), *real_data.glob("creatures/*.*")])
    for source in sources:
        ossa("convert", source, "-o", f"{source.stem}.glb")
        write_poses(ossa.folder / f"{source.stem}.glb")
    with serving(ossa.folder) as server:
        run_in_chromium("real.mjs", ossa.folder, server.url)
