"""Godot, headless, plays our GLB as we do."""

import base64
import json
import re

import numpy as np
import pytest
from oracles import gltf_json, godot, our_poses

pytestmark = [
    pytest.mark.full,
    pytest.mark.skipif(not godot.is_installed(), reason=f"needs {', '.join(godot.PROGRAMS)}"),
]
LIMIT_MM = 1
REAL = ["characters/kaykit_knight.glb", "characters/cesiumman.glb", "characters/q_dress.fbx"]


def write_face(path):
    """A triangle with two shapes: over one second "blink" goes 0, 1, 0, and "smile" stays 0.25."""
    arrays = [
        [[0, 0, 0], [1, 0, 0], [0, 1, 0]],
        [[0, 0, 1], [0, 0, 0], [0, 0, 0]],
        [[0, 0, 0], [0, 0, 1], [0, 0, 0]],
        [[0], [0.5], [1]],
        [[0], [0.25], [1], [0.25], [0], [0.25]],
    ]
    gltf = {"asset": {"version": "2.0"}, "buffers": [], "bufferViews": [], "accessors": []}
    for i, rows in enumerate(arrays):
        data = np.float32(rows).tobytes()
        uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
        kind = "VEC3" if len(rows[0]) == 3 else "SCALAR"
        gltf["buffers"].append({"byteLength": len(data), "uri": uri})
        gltf["bufferViews"].append({"buffer": i, "byteLength": len(data)})
        gltf["accessors"].append(
            {"bufferView": i, "componentType": 5126, "count": len(rows), "type": kind}
        )
    triangle = {"attributes": {"POSITION": 0}, "targets": [{"POSITION": 1}, {"POSITION": 2}]}
    gltf["meshes"] = [{"primitives": [triangle], "extras": {"targetNames": ["blink", "smile"]}}]
    gltf["nodes"] = [{"name": "face", "mesh": 0}]
    channel = {"sampler": 0, "target": {"node": 0, "path": "weights"}}
    gltf["animations"] = [
        {"name": "talk", "channels": [channel], "samplers": [{"input": 3, "output": 4}]}
    ]
    path.write_text(json.dumps(gltf))


def play_both(ossa, sources):
    """For each source: the GLB made of it, with its moments as Ossa and as Godot pose them."""
    project = ossa.folder / "project"
    ours, jobs = {}, {}
    for i, source in enumerate(sources):
        path = project / f"{i}.glb"
        ossa("convert", source, "-o", path, "--target", "godot")
        clips = [re.sub(r"[^\w -]", "", it["name"]) for it in gltf_json(path)["animations"]]
        ours[path] = our_poses(path)[1:]
        jobs[path.name] = [{"clip": clips[it["clip"]], "time": it["time"]} for it in ours[path]]
    theirs = godot.play(project, jobs)
    return [(path, moments, theirs[path.name]) for path, moments in ours.items()]


def test_a_keyed_shape_spans_its_range_and_a_static_one_stays_flat(ossa):
    write_face(ossa.folder / "face.gltf")
    ossa("convert", "face.gltf", "-o", "project/face.glb")
    moments = [{"clip": "talk", "time": i / 10} for i in range(11)]
    played = godot.play(ossa.folder / "project", {"face.glb": moments})["face.glb"]
    blink = [it["shapes"]["blink"] for it in played]
    assert max(blink[0], blink[-1]) <= 0.05
    assert blink[5] >= 0.95
    assert [it["shapes"]["smile"] for it in played] == pytest.approx([0.25] * 11)


def test_the_walk_loops_and_its_joints_agree(ossa):
    ((path, ours, theirs),) = play_both(ossa, ["builtin:walk"])
    assert theirs[0]["loops"]
    assert max(godot.joint_gap_mm(path, *pair) for pair in zip(ours, theirs)) <= LIMIT_MM
    assert godot.joint_gap_mm(path, ours[0], theirs[1]) > LIMIT_MM


def test_the_joints_of_real_characters_agree(ossa, real_data):
    for path, ours, theirs in play_both(ossa, [real_data / name for name in REAL]):
        assert max(godot.joint_gap_mm(path, *pair) for pair in zip(ours, theirs)) <= LIMIT_MM, path
