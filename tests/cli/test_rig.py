"""`ossa rig`, as a user drives it."""

import itertools
import re

import numpy as np
import pytest
import tomllib

STANDING = [
    "base_male.glb",
    "mannequin_a.glb",
    "mannequin_t.glb",
    "mh_base.obj",
    "mh_female_low.obj",
    "mh_male.obj",
    "stylized_female.glb",
    "superhero_bare.glb",
]


def turned_obj(source, target, matrix):
    def turn(match):
        return "v {:.7g} {:.7g} {:.7g}".format(*matrix @ np.array(match[1].split()[:3], float))

    target.write_text(re.sub(r"^v (.*)$", turn, source.read_text(), flags=re.MULTILINE))


def test_hints_correct_a_joint_and_a_socket(ossa, tmp_path):
    ossa("convert", "builtin:mannequin", "-o", "bare.obj")
    first = ossa.json("rig", "bare.obj", "-o", "a.glb", "--write-hints", "hints.toml")
    assert (first["rig"]["confidence"], first["rig"]["fingers"]) == (1, {"left": 5, "right": 5})
    assert first["checks"]
    x, y, z = tomllib.loads((tmp_path / "hints.toml").read_text())["joints"]["calf_l"]

    (tmp_path / "hints.toml").write_text(
        f"[joints]\ncalf_l = [{x}, {y + 0.04}, {z}]\n[sockets]\nsocket.head = [0, 1.9, 0]\n"
    )
    second = ossa.json(
        "rig", "bare.obj", "-o", "b.glb", "--hints", "hints.toml", "--height", 0.9,
        "--skeleton", "mixamo", "--lod", "0.5",
    )  # fmt: skip
    scale = second["rig"]["scale"]
    assert second["rig"]["joints"]["leftLowerLeg"][1] == pytest.approx(scale * (y + 0.04), abs=1e-4)
    assert second["height_m"] == pytest.approx(0.9)
    assert b"mixamorig:LeftForeArm" in (tmp_path / "b_lod1.glb").read_bytes()


def test_a_shape_without_limbs_is_refused_and_nothing_is_written(ossa, tmp_path):
    (tmp_path / "stone.obj").write_text(
        "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
    )
    assert re.search(r"stone\.obj: .*--like", ossa.error("rig", "stone.obj", "-o", "a.glb"))
    assert not (tmp_path / "a.glb").exists()


def test_a_rigged_character_keeps_its_rig_unless_told(ossa):
    kept = ossa.json("rig", "builtin:mannequin", "-o", "a.glb")
    assert kept["rig"]["method"] == "as_rigged"
    assert any("--refit" in warning for warning in kept["warnings"])
    assert "choose one" in ossa.error("rig", "a.glb", "-o", "b.glb", "--refit", "--keep-skeleton")


@pytest.mark.full
@pytest.mark.parametrize("name", STANDING)
def test_every_standing_mesh_is_rigged_and_walks(ossa, real_data, name):
    rig = ossa.json("rig", real_data / "meshes" / name, "-o", "a.glb", "--height", 1.8)["rig"]
    assert (rig["up"], rig["facing"], rig["fingers"]) == ("+Y", "+Z", {"left": 5, "right": 5})
    ossa("make", "a.glb", "builtin:walk", "-o", "b.glb")


@pytest.mark.full
def test_what_cannot_be_rigged_well_says_why(ossa, real_data):
    stride = ossa.json("rig", real_data / "meshes/q_posed.fbx", "-o", "a.glb", code=1)
    assert "stride" in stride["failures"][0]
    assert "--like" in ossa.error("rig", real_data / "meshes/fox_bare.glb", "-o", "a.glb")
    carrot = real_data / "meshes/tripo_carrot.fbx"
    assert "no limbs" in ossa.error("rig", carrot, "-o", "a.glb", "--refit")


@pytest.mark.full
def test_all_orientations_give_the_same_joints(ossa, real_data, tmp_path):
    axes = np.vstack([np.eye(3), -np.eye(3)])
    frames = [np.c_[np.cross(u, f), u, f] for u, f in itertools.product(axes, axes) if u @ f == 0]
    found = []
    for frame, unit in zip(frames, itertools.cycle([0.1, 100])):
        turned_obj(real_data / "meshes/mh_female_low.obj", tmp_path / "a.obj", unit * frame)
        found.append(list(ossa.json("rig", "a.obj", "-o", "a.glb")["rig"]["joints"].values()))
    assert len(found) == 24
    assert np.linalg.norm(np.array(found) - found[0], axis=2).max() < 0.005 * 1.6
