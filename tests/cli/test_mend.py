"""`mend`, and `make` with its checks and `--mend`."""

import pytest


def checks(report):
    return {check["name"]: check for check in report["checks"]}


def test_make_mends_and_says_what_an_engine_will_not_drive(ossa, tmp_path):
    report = ossa.json(
        *("make", "builtin:mannequin", "builtin:walk", "--correctives", "--no-sheet"),
        *("-o", "a.glb", "--report", "a.html"),
    )
    mend = report["mend"]
    assert "calf_helper_l" in mend["added_joints"]
    assert 0 < mend["correctives"] <= 32
    assert mend["after"]["pinch"] < mend["before"]["pinch"]
    assert mend["after"]["twist_error"] < 4 < mend["before"]["twist_error"]
    assert checks(report)["pinch"]["status"] == "pass"
    assert "unless they pass through Ossa" in (tmp_path / "a.html").read_text()


def test_mending_twice_changes_no_byte(ossa, tmp_path):
    ossa("retarget", "builtin:mannequin", "builtin:walk", "-o", "a.glb")
    ossa("mend", "a.glb", "--correctives", "-o", "b.glb")
    assert ossa.json("mend", "b.glb", "--correctives", "-o", "c.glb")["mend"]["steps"] == []
    assert (tmp_path / "b.glb").read_bytes() == (tmp_path / "c.glb").read_bytes()


def test_the_ramp_adds_no_joint_and_warns_of_its_cost(ossa):
    report = ossa.json("mend", "builtin:mannequin", "--twist", "ramp", "-o", "a.glb")
    assert report["mend"]["added_joints"] == []
    assert report["mend"]["after"]["twist_error"] < 4
    assert any("girth" in warning for warning in report["warnings"])
    assert any("bend" in warning for warning in report["warnings"])


def test_what_cannot_be_mended_is_refused(ossa):
    ossa("convert", "builtin:walk", "-o", "walk.bvh")
    assert "no skinned mesh" in ossa.error("mend", "walk.bvh", "-o", "a.glb")
    assert "joints, ramp" in ossa.error("mend", "builtin:mannequin", "--twist", "x", "-o", "a.glb")


def test_make_rigs_a_bare_mesh(ossa):
    ossa("convert", "builtin:mannequin", "-o", "bare.obj")
    report = ossa.json("make", "bare.obj", "builtin:walk", "--height", "1.6", "-o", "a.glb")
    assert report["rig"]["method"] == "fitted"
    info = ossa.json("info", "a.glb")
    assert info["size_m"][1] == pytest.approx(1.6, abs=1e-3)
    assert len(info["sockets"]) == 6
    assert "lowerarm_twist_01_l" in info["chains"]["twist"]


@pytest.mark.full
@pytest.mark.parametrize("name", ["m2m_male.glb", "superhero/superhero.gltf", "sintel.glb"])
def test_a_sword_attack_warns_until_it_is_mended(ossa, real_data, name):
    job = ["make", real_data / "characters" / name, real_data / "motion/ual/ual.gltf"]
    job += ["--clip", "Sword_Attack", "--drop-clips", "--no-sheet", "-o", "a.glb"]
    pinch = checks(ossa.json(*job))["pinch"]
    assert pinch["status"] == "warn"
    assert "--mend" in pinch["remedy"]
    assert checks(ossa.json(*job, "--mend"))["pinch"]["value"] < 15
