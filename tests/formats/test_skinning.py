"""ufbx and OpenUSD skin by dual quaternions as we do, in our files and in others'."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest
from openusd import agreement, ossa_points, posed_points
from oracles import output_of

POSE_UFBX = Path(__file__).resolve().parent / "fbx" / "pose_ufbx.py"
TIME_S = 0.2


def ufbx_points(path, take=None, time_s=0):
    jobs = json.dumps([{"path": str(path), "moments": [[take, time_s]]}])
    printed = output_of(sys.executable, POSE_UFBX, given=jobs)
    return np.array(json.loads(printed.split("RESULT")[1])[0]["poses"][0]["vertices"])


def walker(ossa, rule, name):
    """The mannequin's walk in a file that states the rule."""
    ossa("convert", "builtin:walk", "-o", "walk.gltf")
    gltf = json.loads((ossa.folder / "walk.gltf").read_text())
    gltf.setdefault("extras", {}).setdefault("ossa", {"version": 1})["skinning"] = rule
    (ossa.folder / "walk.gltf").write_text(json.dumps(gltf))
    ossa("convert", "walk.gltf", "-o", name)
    return ossa.folder / name


@pytest.mark.parametrize("name", ["dual.fbx", "dual.usdc"])
def test_others_skin_our_files_by_the_rule_that_they_state(ossa, name):
    path = walker(ossa, "dual", name)
    theirs = ufbx_points(path, "walk", TIME_S) if "fbx" in name else posed_points(path, TIME_S)
    assert agreement(ossa_points(ossa, path, TIME_S), theirs) == 1
    assert agreement(ossa_points(ossa, "builtin:walk", TIME_S), theirs) < 0.95


@pytest.mark.full
@pytest.mark.parametrize(
    "name", ["dq_skin_ascii.fbx", "fbx/maya_dual_quaternion_scale_7500_ascii.fbx"]
)
def test_a_real_blended_or_scaled_fbx_is_skinned_as_ufbx_does(ossa, real_data, name):
    path = real_data / "formats" / name
    ossa("convert", path, "-o", "again.fbx")
    ours = ossa_points(ossa, path, None)
    assert agreement(ours, ufbx_points(path)) == 1
    assert agreement(ours, ufbx_points(ossa.folder / "again.fbx")) == 1


@pytest.mark.full
def test_a_real_dual_stage_is_skinned_as_openusd_does(ossa, real_data):
    path = real_data / "formats" / "usd_dqs.usda"
    for time_s in (0.25, 0.75, 1.125):
        assert agreement(ossa_points(ossa, path, time_s), posed_points(path, time_s)) == 1
