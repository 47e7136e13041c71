"""The live performer, driven from Python."""

import numpy as np
import pytest
from test_c_api import write_vowel

import ossa as api

STEP_S = 1 / 30


@pytest.fixture(scope="module")
def repertoire():
    return api.Repertoire(api.load("builtin:mannequin"))


def test_a_body_walks_over_the_ground_and_stops(repertoire):
    body = api.Performer(repertoire, ground=lambda x, z: 0.1 * x)
    foot = repertoire.scene.find_role("leftFoot")
    seen = [body.update(STEP_S, np.array([min(0.05 * i, 3), 0, 0])) for i in range(120)]
    assert (seen[50].intent, seen[-1].intent) == ("walk", "idle")
    assert seen[50].speed_m_s == pytest.approx(1.5, abs=0.05)
    assert seen[-1].planted == (True, True)
    pose = body.pose()
    assert pose.positions[foot, 0] == pytest.approx(3, abs=0.3)
    assert repertoire.scene.skin(pose).positions[:, 1].min() == pytest.approx(0.3, abs=0.04)


def test_a_hand_goes_where_it_is_sent_and_a_beat_is_played(repertoire):
    body, goal = api.Performer(repertoire), (0.3, 1.3, 0.3)
    for _ in range(30):
        decision = body.update(STEP_S, left_hand=goal, trajectory=np.zeros((3, 4)))
    wrist = body.pose().positions[repertoire.scene.find_role("leftHand")]
    assert np.allclose(wrist, goal, atol=0.01)
    assert decision.overlay is None
    assert body.update(STEP_S, beat="waves goodbye").intent == "gesture"


def test_a_voice_moves_the_mouth(repertoire, tmp_path):
    voice = api.Voice(write_vowel(tmp_path / "aa.wav"))
    assert np.argmax(voice.mouth(0.25)) == 0
    assert voice.mouth(2) == (0, 0, 0, 0, 0)
    body = api.Performer(repertoire)
    assert body.update(0, speaking=True, mouth=voice.mouth(0.25)).intent == "talk"
    assert body.pose().weights.max() > 0.3
    assert {round(api.blink(frame * STEP_S)) for frame in range(600)} == {0, 1}


def test_a_profile_applies_to_a_scene_in_memory(repertoire, tmp_path):
    (tmp_path / "giant.toml").write_text('version = 1\nscale = 2\n[clips]\nidle = "talk"\n')
    talker = api.load("builtin:mannequin").retarget("builtin:talk")
    giant = api.Repertoire(talker, profile=tmp_path / "giant.toml")
    assert giant.clips["idle"][:2] == ("talk", "map")
    assert repertoire.clips["idle"][:2] == ("idle", "procedural")
    assert giant.scene.skin(api.Performer(giant).pose()).positions[:, 1].max() > 3


def test_an_error_in_the_ground_function_reaches_the_caller(repertoire):
    body = api.Performer(repertoire, ground=lambda x, z: 0 if x < 5 else 1 / 0)
    with pytest.raises(ZeroDivisionError):
        body.update(STEP_S, (9, 0, 0))
    for _ in range(30):
        body.update(STEP_S)
    assert np.abs(body.pose().positions).max() < 2


def test_a_ground_function_cannot_call_its_own_performer(repertoire):
    body = api.Performer(repertoire, ground=lambda x, z: 0 if x < 5 else body.pose())
    with pytest.raises(RuntimeError, match="its own performer"):
        body.update(STEP_S, (9, 0, 0))


@pytest.mark.parametrize(
    ("cue", "error", "words"),
    [
        ({"position": (1, 2)}, TypeError, "position"),
        ({"look_at": (0, np.nan, 0)}, ValueError, "look_at"),
        ({"beat": "juggle"}, KeyError, "juggle"),
        ({"expressions": {"smug": 1}}, KeyError, "smug"),
    ],
)
def test_a_bad_cue_names_its_fault(repertoire, cue, error, words):
    with pytest.raises(error, match=words):
        api.Performer(repertoire).update(STEP_S, **cue)
