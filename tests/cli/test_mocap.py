"""`mocap` and `watch`, on landmarks of the built-in walk as a camera would see it."""

import csv
import json
import random
import subprocess
import threading
import time

import numpy as np
import pytest
from conftest import Ossa
from oracles.bvh import joint_positions

JOINTS = {
    f"{side}_{mark}": f"{joint}_{side[0]}"
    for side in ("left", "right")
    for mark, joint in [
        ("shoulder", "upperarm"),
        ("elbow", "lowerarm"),
        ("wrist", "hand"),
        ("hip", "thigh"),
        ("knee", "calf"),
        ("ankle", "foot"),
    ]
}
SIZE = (1280, 720)
QUICK = ["--no-qc", "--height", "1.8"]


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    """Two strides across the picture, in the camera's space."""
    ossa = Ossa(tmp_path_factory.mktemp("walk"))
    ossa("retarget", "builtin:mannequin", "builtin:walk", "--fps", "30", "-o", "walk.bvh")
    joints = joint_positions(ossa.folder / "walk.bvh")
    points = np.stack([joints[name] for name in JOINTS.values()], axis=1)
    c, s = np.cos(1.1), np.sin(1.1)
    points = points @ np.array([[c, 0, -s], [0, 1, 0], [s, 0, c]])
    return points - points.mean(axis=(0, 1)) + [0, -0.1, -4.5]


def write_landmarks(path, points, size=SIZE, lost=range(0)):
    pixels = np.array(SIZE) / 2 + 1100 * points[..., :2] * [1, -1] / -points[..., 2:]
    hips = points[:, [3, 9]].mean(axis=1, keepdims=True)
    rows = np.concatenate([pixels, points - hips, np.ones_like(pixels[..., :1])], axis=2)
    frames = [None if i in lost else {"marks": row.tolist()} for i, row in enumerate(rows)]
    view = {"width": size[0], "height": size[1], "fps": 30, "depth": "relative"}
    view |= {"names": list(JOINTS), "frames": frames, "models": ["pinhole"]}
    path.write_text(json.dumps({"version": 1, "views": [view]}))


@pytest.fixture
def mocap(ossa, walk):
    write_landmarks(ossa.folder / "take.json", walk)
    return lambda *flags, code=0: ossa.json(
        "mocap", "--from-landmarks", "take.json", *QUICK, *flags, code=code
    )


def ledger_rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def clip_names(ossa, name):
    return [clip["name"] for clip in ossa.json("info", name)["clips"]]


def test_the_bvh_and_the_sidecar_hold_the_same_joints_with_constant_bones(ossa, mocap, walk):
    mocap("-o", "out/walk.glb", "--travel")
    sidecar = json.loads((ossa.folder / "out/walk.json").read_text())
    assert (sidecar["fps"], sidecar["units"], sidecar["root_space"]) == (30, "m", "world")
    assert sidecar["models"] == ["pinhole"]
    assert len(sidecar["confidence"]) == len(sidecar["contacts"]["left_foot"]) == len(walk)
    assert 0.3 < np.mean(sidecar["contacts"]["right_foot"]) < 0.8

    played = joint_positions(ossa.folder / "out/walk.bvh")
    for name, solved in zip(sidecar["joints"], np.swapaxes(sidecar["positions"], 0, 1)):
        assert np.abs(played[name] - solved).max() < 1e-5, name
    assert np.ptp(np.linalg.norm(played["calf_l"] - played["foot_l"], axis=1)) < 1e-5
    walked = np.linalg.norm(played["thigh_l"][-1] - played["thigh_l"][0])
    assert walked == pytest.approx(np.linalg.norm(walk[-1, 3] - walk[0, 3]), rel=0.1)


def test_a_clip_is_in_place_unless_asked_and_its_landmarks_solve_to_the_same_bytes(ossa, mocap):
    report = mocap("-o", "a.glb", "--trim", "0.2:1.9", "--name", "stroll")
    assert report["travel"] == "in_place"
    assert np.linalg.norm(report["ground_velocity"]) > 0.8
    assert report["start_s"] == pytest.approx(0.2)
    ossa("mocap", "--from-landmarks", "a.landmarks.json", *QUICK, "--name=stroll", "-o", "b.glb")
    assert (ossa.folder / "a.glb").read_bytes() == (ossa.folder / "b.glb").read_bytes()


def test_a_take_that_turns_back_does_not_fail_for_being_in_place(ossa, walk):
    write_landmarks(ossa.folder / "take.json", np.concatenate([walk, walk[::-1]]))
    report = ossa.json("mocap", "--from-landmarks", "take.json", *QUICK, "-o", "a.glb")
    assert any("checked with its travel" in warning for warning in report["warnings"])


def test_an_fbx_holds_the_named_take_alone_unless_asked(ossa, mocap):
    mocap("-o", "a.fbx", "--name", "head_nod", "--character", "builtin:mannequin")
    mocap("-o", "b.fbx", "--with-mesh")
    assert (clip_names(ossa, "a.fbx"), clip_names(ossa, "b.fbx")) == (["head_nod"], ["take"])
    assert not ossa.json("info", "a.fbx")["meshes"]
    assert ossa.json("info", "b.fbx")["meshes"]


def test_a_preset_skeleton_gives_its_names(ossa, mocap):
    mocap("-o", "a.bvh", "--skeleton", "mixamo")
    assert any(name.endswith("LeftUpLeg") for name in joint_positions(ossa.folder / "a.bvh"))


def test_no_side_file_takes_the_place_of_the_landmarks(ossa, mocap):
    before = (ossa.folder / "take.json").read_bytes()
    assert "take.sidecar.json" in mocap("-o", "take.glb")["written"]
    assert (ossa.folder / "take.json").read_bytes() == before


@pytest.mark.parametrize("name", ["walk.bvh", "walk.json"])
def test_no_side_file_takes_the_place_of_a_users_own(ossa, mocap, name):
    (ossa.folder / name).write_text("mine")
    assert "from no capture" in mocap("-o", "walk.glb", code=2)["error"]
    assert (ossa.folder / name).read_text() == "mine"


def test_a_character_is_not_replaced_by_its_take(ossa, mocap):
    ossa("retarget", "builtin:mannequin", "builtin:nod", "-o", "hero.glb")
    assert "--bank" in mocap("--character", "hero.glb", "-o", "hero.glb", code=2)["error"]
    mocap("--character", "hero.glb", "--bank", "hero.glb", "-o", "a.glb")
    assert clip_names(ossa, "hero.glb") == ["nod", "take"]


def test_a_library_takes_each_capture_once(ossa, mocap):
    mocap("-o", "takes/walk.glb", "--travel")
    assert len(ossa.json("library", "build", "takes", "-o", "lib.glb")["clips"]) == 1


def test_a_check_that_warns_is_in_the_ledger(ossa, mocap):
    (ossa.folder / "limits.toml").write_text("[sliding]\nwarn = 0\n")
    mocap("-o", "a.glb", "--ledger", "log.tsv", "--limits", "limits.toml", "--travel")
    (row,) = ledger_rows(ossa.folder / "log.tsv")
    assert (row["outcome"], row["reason"][:5]) == ("warned", "feet:")


def test_a_bank_gains_each_take_once_and_none_that_fails(ossa, mocap):
    into_bank = ["-o", "a.glb", "--bank", "bank.glb"]
    mocap(*into_bank)
    mocap(*into_bank)
    assert mocap(*into_bank, "--mirror")["banked_as"] == "take_2"
    (ossa.folder / "limits.toml").write_text("[sliding]\nfail = 0\n[pop]\nfail = 0\n")
    report = mocap(*into_bank, "--name", "bad", "--limits", "limits.toml", code=1)
    assert any("is not added" in failure for failure in report["failures"])
    assert clip_names(ossa, "bank.glb") == ["take", "take_2"]


def test_faults_are_named_by_time_and_marked_in_the_review(ossa, walk):
    write_landmarks(ossa.folder / "take.json", walk, lost=range(15, 45))
    arguments = ["mocap", "--from-landmarks", "take.json", "-o", "a.glb", "--json"]
    done = subprocess.run([ossa.program, *arguments], cwd=ossa.folder, capture_output=True)
    assert "take.json: 0.5 to 1.5 s: lost track" in done.stderr.decode()
    corner = ["-vf", "crop=2:2:0:0", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    words = ["ffmpeg", "-v", "error", "-i", ossa.folder / "a.review.mp4", *corner]
    red = subprocess.run(words, capture_output=True, check=True).stdout[::12]
    assert len(red) == len(walk)
    assert red[30] > 200 > red[2]


def test_bad_options_are_refused_before_any_work(ossa):
    take = ["mocap", "--from-landmarks", "missing.json", "-o", "a.glb"]
    assert "name a video" in ossa.error("mocap", "-o", "a.glb")
    assert "with --from-landmarks" in ossa.error("mocap", "a.landmarks.json", "-o", "a.glb")
    assert "cannot go with" in ossa.error(*take, "--character", "a.glb", "--skeleton", "vrm")
    assert "bank's place" in ossa.error(*take, "--bank", "a.glb")
    assert "hero.glb: no such file" in ossa.error(*take, "--character", "hero.glb")
    assert not list(ossa.folder.iterdir())


def test_mocap_writes_a_refusal_to_the_ledger(ossa, mocap):
    mocap("-o", "a.glb", "--ledger", "log.tsv")
    mocap("-o", "b.glb", "--ledger", "log.tsv", "--max-duration", "1", code=2)
    captured, refused = ledger_rows(ossa.folder / "log.tsv")
    assert (captured["clip"], refused["outcome"]) == ("a.glb", "rejected")
    assert "--max-duration" in refused["reason"]


WATCH = ["watch", "in", "-o", "clips", "--once", *QUICK]


@pytest.fixture
def inbox(ossa):
    (ossa.folder / "in").mkdir()
    return ossa.folder / "in"


def test_kills_lose_nothing_and_repeat_nothing(ossa, inbox, walk):
    for name in ("=a.json", "b.json", "c.json", "d.json"):
        write_landmarks(inbox / name, walk[: 20 + ord(name[0]) % 8])
    (inbox / "bad.json").write_text("{")
    (inbox / "empty.trc").write_text("")
    originals = {it.name: it.read_bytes() for it in inbox.iterdir()}

    chance, kills, wait_s = random.Random(1), 0, 0.02
    while True:
        words = [ossa.program, *WATCH, "--settle", "0", "--bank", "bank.glb"]
        process = subprocess.Popen(words, cwd=ossa.folder, stderr=subprocess.DEVNULL)
        try:
            process.wait(wait_s * chance.uniform(0.5, 1.5))
            break
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
            kills, wait_s = kills + 1, wait_s * 1.3

    rows = ledger_rows(inbox / "ledger.tsv")
    assert kills > 0
    assert sorted(row["video"].lstrip("'") for row in rows) == sorted(originals)
    assert {it.name for it in (inbox / "rejected").iterdir()} == {"bad.json", "empty.trc"}
    assert {it.name: it.read_bytes() for it in inbox.glob("*/*")} == originals
    assert sorted(it.stem for it in ossa.folder.glob("clips/*.glb")) == ["=a", "b", "c", "d"]
    assert clip_names(ossa, "bank.glb") == ["=a", "b", "c", "d"]


def test_a_name_that_comes_again_overwrites_nothing(ossa, inbox, walk):
    for frames in (20, 25):
        write_landmarks(inbox / "a.json", walk[:frames])
        ossa(*WATCH, "--settle", "0", "--format", "fbx")
    rows = ledger_rows(inbox / "ledger.tsv")
    assert [row["clip"] for row in rows] == ["../clips/a.fbx", "../clips/a_2.fbx"]
    assert [row["original"] for row in rows] == ["done/a.json", "done/a_2.json"]


def test_a_file_that_is_still_arriving_is_waited_for(ossa, inbox, walk):
    write_landmarks(ossa.folder / "whole.json", walk[:20])
    whole = (ossa.folder / "whole.json").read_bytes()
    (inbox / "a.json.part").write_bytes(whole)
    (inbox / "a.json").write_bytes(whole[:100])

    def finish_late():
        time.sleep(1.5)  # Long enough for the half file to be tried, but not given up.
        (inbox / "a.json").write_bytes(whole)

    threading.Thread(target=finish_late).start()
    (take,) = ossa.json(*WATCH, "--settle", "1")["takes"]
    assert take["outcome"] != "rejected"
    assert (inbox / "a.json.part").exists()


def test_a_fault_of_the_machine_rejects_no_video(ossa, inbox, walk):
    write_landmarks(inbox / "a.json", walk[:20])
    (ossa.folder / "file").write_text("")
    assert "cannot be written" in ossa.error("watch", "in", "-o", "file/x", "--once", "--settle=0")
    assert (inbox / "a.json").exists()
    assert not (inbox / "ledger.tsv").exists()
