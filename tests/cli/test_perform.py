import hashlib
import json
import shutil
import subprocess
import wave
import zipfile
from pathlib import Path

import numpy as np
import pytest
from oracles import gltf_json, validator_errors

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "meeting" / "scene.toml"
ALONE = '[cast.ada]\ncharacter = "builtin:mannequin"\n'


def write(ossa, text, name="scene.toml"):
    path = ossa.folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def write_voice(path, seconds=1.0):
    """An "ah": harmonics of 120 Hz under resonances at 730 and 1090 Hz."""
    times = np.arange(int(16000 * seconds)) / 16000
    tones = np.arange(120, 4000, 120)
    gains = sum(1 / (1 + ((tones - peak) / 90) ** 2) for peak in (730, 1090, 2440))
    voice = gains @ np.sin(2 * np.pi * np.outer(tones, times)) * np.sin(np.pi * times / seconds)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 16000, 0, "NONE", ""))
        file.writeframes((20000 * voice / np.abs(voice).max()).astype("<i2").tobytes())


def decisions(ossa, name="d.jsonl"):
    return [json.loads(line) for line in (ossa.folder / name).read_text().splitlines()]


def test_the_example_bakes_to_a_valid_file_whatever_the_threads(ossa):
    report = ossa.json("perform", EXAMPLE, "-o", "a.glb", "--decisions", "d.jsonl", "--strict")
    assert [it["status"] for it in report["checks"]] == ["pass"] * 3
    ossa("perform", EXAMPLE, "-o", "b.glb", "--threads", 1)
    assert (ossa.folder / "a.glb").read_bytes() == (ossa.folder / "b.glb").read_bytes()
    assert validator_errors(ossa.folder / "a.glb") == [set()]
    names = [node["name"] for node in gltf_json(ossa.folder / "a.glb")["nodes"]]
    assert {"ada", "pelvis", "ben", "ben_pelvis", "post"} <= set(names)
    assert len(set(names)) == len(names)

    records = decisions(ossa)
    assert len(records) == 2 * report["frames"]
    ada = [it for it in records if it["character"] == "ada"]
    assert {it["intent"] for it in ada} >= {"idle", "walk", "talk", "nod", "run"}
    assert all(it["reached_skin"] and it["source"] == "procedural" for it in records)
    assert max(it["root_travel_m"] for it in ada) * report["fps"] == pytest.approx(4.4, abs=0.05)


@pytest.mark.parametrize("name", ["a.fbx", "a.usdc"])
def test_other_formats_hold_the_travel_and_the_planted_feet(ossa, name):
    write(ossa, ALONE + "[[waypoint]]\nto = [0, 2]\n")
    ossa("perform", "scene.toml", "-o", name, "--fps", 30)
    (feet,) = ossa.json("check", name, "--only", "feet")["checks"]
    assert feet["status"] == "pass"


def test_a_video_has_its_sound_and_subtitles_at_their_time(ossa):
    write_voice(ossa.folder / "ah.wav")
    text = "<b>Ah</b> & so --> on"
    write(ossa, f'duration = 2\n{ALONE}[[line]]\nat = 0.8\naudio = "ah.wav"\ntext = "{text}"\n')
    small = ["--size", "96x64", "--fps", 5]
    ossa("perform", "scene.toml", "-o", "a.mp4", "--decisions", "d.jsonl", *small)

    def track(*words):
        command = ["ffmpeg", "-v", "error", "-i", ossa.folder / "a.mp4", *words, "-"]
        return subprocess.run(command, capture_output=True, check=True).stdout

    sound = np.abs(np.frombuffer(track("-f", "s16le", "-ar", "8000"), "<i2"))
    assert sound[:6000].max() < 50 and sound[9600:11200].max() > 5000
    assert f"00:00:00,800 --> 00:00:01,800\n{text}" in track("-f", "srt").decode()
    frames = np.frombuffer(track("-f", "rawvideo", "-pix_fmt", "gray"), "u1").reshape(-1, 64, 96)
    darkened = np.percentile(frames[:, 32:40], 25, axis=(1, 2)) < 100
    assert list(np.flatnonzero(darkened)) == [4, 5, 6, 7, 8] and len(frames) == 10
    assert [it["mouth_open"] > 0.3 for it in decisions(ossa)][2::4] == [False, True, False]


def test_the_manual_s_scene_plays(ossa):
    manual = (EXAMPLE.parents[2] / "docs" / "scenes.md").read_text()
    write(ossa, manual.split("```toml")[1].split("```")[0])
    ossa("convert", "builtin:mannequin", "-o", "ada.glb")
    write_voice(ossa.folder / "hello.wav")
    ossa("perform", "scene.toml", "--decisions", "d.jsonl", "--strict")
    heard = [it["intent"] for it in decisions(ossa) if it["time"] == 5.5]
    assert heard == ["talk", "react"]


def test_a_frozen_speaker_exits_with_1_and_is_still_written(ossa):
    write(
        ossa, ALONE + 'procedural = false\n[[line]]\nat = 0\ntext = "Nothing moves but my mouth"\n'
    )
    done = ossa("perform", "scene.toml", "-o", "a.glb", "--decisions", "d.jsonl", code=1)
    assert "frozen_speaker" in done.stderr and (ossa.folder / "a.glb").exists()
    assert not any(it["joints_moved"] or it["reached_skin"] for it in decisions(ossa)[30:])


def test_the_cast_walks_up_a_ramp(ossa):
    ramp = "[[set]]\nramp = [3, 1, 5]\nposition = [0, 3.5]\n"
    write(ossa, f"{ALONE}{ramp}[[waypoint]]\nto = [0, 5]\n")
    ossa("perform", "scene.toml", "--decisions", "d.jsonl", "--strict")
    assert decisions(ossa)[-1]["position"] == pytest.approx([0, 0.8, 5], abs=0.03)


def test_a_package_plays_elsewhere_and_notices_a_changed_file(ossa):
    (ossa.folder / "art").mkdir()
    ossa("convert", "builtin:nod", "-o", "art/hero.gltf")
    write_voice(ossa.folder / "ah.wav")
    profile = f"character = '{ossa.folder / 'art/hero.gltf'}'\n[clips]\ngesture = 'nod'\n"
    digest = hashlib.sha256(write(ossa, profile, "show/cast/hero.toml").read_bytes()).hexdigest()
    scene = f"""[cast.hero]\nprofile = "cast/hero.toml"\n[[line]]\nat = 0\naudio = "../ah.wav"
        [assets."../ah.wav"]\nlicence = "CC0-1.0"\n[assets."cast/hero.toml"]\nsha256 = "{digest}"
    """
    write(ossa, scene, "show/scene.toml")
    report = ossa.json("perform", "show/scene.toml", "--package", "p.zip", "-o", "a.glb")
    assert report["cast"][0]["clips"]["gesture"]["source"] == "map"
    assert any("hero.gltf: no licence" in it for it in report["warnings"])
    zipfile.ZipFile(ossa.folder / "p.zip").extractall(ossa.folder / "far")
    shutil.rmtree(ossa.folder / "art")
    (ossa.folder / "ah.wav").unlink()

    assert "CC0-1.0" in (ossa.folder / "far/LICENCES.txt").read_text()
    assets = ossa.json("perform", "far/scene.toml", "--verify", "-o", "b.glb")["assets"]
    assert [it["kind"] for it in assets if not it["pinned"]] == ["scene"]
    assert (ossa.folder / "a.glb").read_bytes() == (ossa.folder / "b.glb").read_bytes()

    (voice,) = (ossa.folder / "far").rglob("ah.wav")
    write_voice(voice, 0.5)
    next((ossa.folder / "far").rglob("hero.gltf")).unlink()
    message = ossa.error("perform", "far/scene.toml", "-o", "c.mp4")
    assert "ah.wav: its SHA-256 hash is" in message and "hero.gltf" in message
    assert not (ossa.folder / "c.mp4").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "there is no cast"),
        ("version = 9\n" + ALONE, "version 9"),
        (ALONE + "colour = 1\n", "line 3: cast.ada.colour: there is no such key"),
        (ALONE + "[[waypoint]]\nwho = 'eve'\nto = [1, 1]\n", '"eve" is not in the cast'),
        (ALONE + "[[waypoint]]\nto = [nan, 1]\n", "line 4: waypoint.to"),
        (ALONE + "[[waypoint]]\nto = [90, 0]\nat = 1\n", "cannot be reached by 1 s"),
        (ALONE + "[[beat]]\nname = 'wave'\n", "beat.at: is missing"),
        (ALONE + "[[line]]\nat = 0\naudio = 'scene.toml'\n", "WAV"),
        (ALONE + "clips = { walk = 'Stroll' }\n", "has no such clip"),
        (ALONE + "ik = { left_leg = ['a', 'b', 'c'] }\n", 'no joint "a"'),
        (ALONE + "mouth = { aa = 'Open' }\n", 'no morph "Open"'),
        (ALONE + "speeds = { walk = 5 }\n", "below the run's"),
    ],
)
def test_a_bad_scene_is_refused_with_its_cause(ossa, text, cause):
    write(ossa, text)
    assert cause in ossa.error("perform", "scene.toml", "--verify")


def test_a_wrong_format_is_told_of_films_too(ossa):
    write(ossa, ALONE)
    assert ".mp4" in ossa.error("perform", "scene.toml", "-o", "a.mov")


def test_feet_are_not_judged_between_distant_frames(ossa):
    write(ossa, ALONE + "[[waypoint]]\nto = [0, 3]\n")
    report = ossa.json("perform", "scene.toml", "--decisions", "d.jsonl", "--fps", "2")
    assert {it["name"]: it["status"] for it in report["checks"]}["planted_feet"] == "unchecked"


def test_no_output_overwrites_an_input(ossa):
    write(ossa, ALONE)
    for flags in (["--decisions", "scene.toml"], ["--package", "."]):
        assert "the scene needs this file" in ossa.error("perform", "scene.toml", *flags)
    assert (ossa.folder / "scene.toml").read_text() == ALONE


@pytest.mark.full
@pytest.mark.parametrize(
    "name", ["sintel.glb", "kaykit_knight.glb", "godette.vrm", "rocketbox.fbx"]
)
def test_real_characters_play_the_example(ossa, real_data, name):
    shutil.copy(real_data / "characters" / name, ossa.folder)
    write(ossa, EXAMPLE.read_text().replace("builtin:mannequin", name))
    assert ossa.json("perform", "scene.toml", "-o", "a.glb")["verdict"] != "fail"
