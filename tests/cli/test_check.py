"""`ossa check`, on files in which the test plants each fault."""

import csv
import json
import re
import struct
from xml.etree import ElementTree

import pytest

CHECKS = [
    "skeleton",
    "rest_pose",
    "inside",
    "weights",
    "seams",
    "reach",
    "symmetry",
    "edges",
    "pinch",
    "roll",
    "clip",
    "feet",
]
ODD_NAME = '=1+1"><script>alert(1)</script>'


class Gltf:
    """The walking mannequin as a .gltf with its buffer, to be edited."""

    def __init__(self, ossa):
        ossa("convert", "builtin:walk", "-o", "hero.gltf")
        self.path = ossa.folder / "hero.gltf"
        self.json = json.loads(self.path.read_text())
        self.buffer = ossa.folder / self.json["buffers"][0]["uri"]
        self.bytes = bytearray(self.buffer.read_bytes())

    def put(self, accessor, row, values):
        stored = self.json["accessors"][accessor]
        assert stored["componentType"] == 5126
        start = self.json["bufferViews"][stored["bufferView"]].get("byteOffset", 0)
        start += stored.get("byteOffset", 0) + 4 * len(values) * row
        struct.pack_into(f"<{len(values)}f", self.bytes, start, *values)
        self.buffer.write_bytes(self.bytes)

    def put_weights(self, values):
        self.put(self.json["meshes"][0]["primitives"][0]["attributes"]["WEIGHTS_0"], 5, values)

    def put_rotation(self, joint, key, values):
        clip = self.json["animations"][0]
        node = [it.get("name") for it in self.json["nodes"]].index(joint)
        wanted = {"node": node, "path": "rotation"}
        (channel,) = [it for it in clip["channels"] if it["target"] == wanted]
        self.put(clip["samplers"][channel["sampler"]]["output"], key, values)

    def save(self):
        self.path.write_text(json.dumps(self.json))


@pytest.fixture
def hero(ossa):
    return Gltf(ossa)


def by_name(report):
    return {check["name"]: check for check in report["checks"]}


def test_a_sound_character_passes_and_unchecked_is_no_pass(ossa):
    checks = by_name(ossa.json("check", "builtin:walk", "--strict"))
    assert list(checks) == CHECKS
    assert (checks["rest_pose"]["status"], checks["rest_pose"]["pass"]) == ("unchecked", False)
    del checks["rest_pose"]
    for check in checks.values():
        assert check["pass"] and check["samples"] > 0 and check["value"] <= check["limit"]


@pytest.mark.parametrize("weights, kind", [((0, 0, 0, 0), "unweighted"), ((0.5, 0, 0, 0), "sum")])
def test_weights_are_judged_as_the_file_states_them(ossa, hero, weights, kind):
    hero.put_weights(weights)
    (check,) = ossa.json("check", "hero.gltf", "--only", "weights", code=1)["checks"]
    assert (check["status"], check["pass"], check["places"][0]["kind"]) == ("fail", False, kind)


def test_a_nan_is_a_finding_with_its_place(ossa, hero):
    hero.put_rotation("calf_l", 6, [float("nan")] * 4)
    place = by_name(ossa.json("check", "hero.gltf", code=1))["clip"]["places"][0]
    assert (place["kind"], place["clip"], place["joint"]) == ("nan", "walk", "calf_l")
    assert place["time"] > 0 and len(place["position"]) == 3
    assert "NaN" in ossa.error("convert", "hero.gltf", "-o", "out.glb")


def test_limits_and_strict(ossa):
    worst = by_name(ossa.json("check", "builtin:walk"))["pinch"]["value"]
    (ossa.folder / "warn.toml").write_text(f"[pinch]\nwarn = {worst / 2}\n")
    (ossa.folder / "fail.toml").write_text(f"pinch = {worst / 2}\n")
    assert "warning: pinch" in ossa("check", "builtin:walk", "--limits", "warn.toml").stderr
    ossa("check", "builtin:walk", "--limits", "warn.toml", "--strict", code=1)
    assert "failed: pinch" in ossa("check", "builtin:walk", "--limits", "fail.toml", code=1).stderr


def test_a_baseline_excuses_what_it_shows_too(ossa, hero):
    (ossa.folder / "sound.json").write_text(json.dumps(ossa.json("check", "hero.gltf")))
    hero.put_rotation("lowerarm_l", 6, [1, 0, 0, 0])
    (ossa.folder / "same.json").write_text(json.dumps(ossa.json("check", "hero.gltf", code=1)))
    ossa("check", "hero.gltf", "--baseline", "same.json")
    ossa("check", "hero.gltf", "--baseline", "sound.json", code=1)


def test_reports_keep_names_as_text_whatever_the_threads(ossa, hero):
    hero.put_rotation("lowerarm_l", 6, [1, 0, 0, 0])
    hero.json["animations"][0]["name"] = ODD_NAME
    hero.save()
    files = {"--report": "r.html", "--junit": "r.xml", "--trace": "r.csv"}
    flags = [word for pair in files.items() for word in pair] + ["--only", "pinch"]
    outputs = []
    for threads in (1, 3):
        printed = ossa.json("check", "hero.gltf", *flags, "--threads", threads, code=1)
        outputs.append([printed] + [(ossa.folder / name).read_text() for name in files.values()])
    assert outputs[0] == outputs[1]

    _, page, junit, trace = outputs[0]
    assert "<script" not in page and "<svg" in page
    assert {source[:11] for source in re.findall(r'src="([^"]*)', page)} == {"data:image/"}
    suites = ElementTree.fromstring(junit)
    assert suites.get("failures") == "1"
    assert suites.find(".//testcase[failure]").get("name") == f"pinch: {ODD_NAME}"
    assert {row["clip"] for row in csv.DictReader(trace.splitlines())} == {"'" + ODD_NAME}


def test_dual_quaternions_keep_girth_unless_the_target_has_none(ossa, hero):
    hero.put_rotation("lowerarm_l", 6, [0.8, 0, 0, 0.6])

    def pinch(*flags):
        (ossa.folder / "l.toml").write_text("pinch = 100")
        flags = ("--only", "pinch", "--limits", "l.toml", *flags)
        return ossa.json("check", "hero.gltf", *flags)["checks"][0]["value"]

    assert pinch("--skinning", "dual") < pinch() / 2
    assert pinch("--target", "bevy") == pinch()


def test_bad_input_is_named_and_nothing_is_lost(ossa, hero):
    (ossa.folder / "limits.toml").write_text("\npinsh = 3")
    (ossa.folder / "other.json").write_text('{"checks": 3}')
    before = hero.buffer.read_bytes()
    for flags, words in [
        (("--limits", "limits.toml"), 'limits.toml: line 2: "pinsh"'),
        (("--baseline", "other.json"), "other.json: it is not a report"),
        (("--clip", "run"), "its clips are walk"),
        (("--only", "toes"), "the checks are"),
        (("--report", "hero.gltf"), "the name of a model"),
        (("--trace", hero.buffer.name), hero.buffer.name),
        (("--report", "a.txt", "--junit", "./a.txt"), "two reports"),
    ]:
        assert words in ossa.error("check", "hero.gltf", *flags)
    assert hero.buffer.read_bytes() == before


@pytest.mark.full
def test_a_sword_attack_pinches_the_elbow(ossa, real_data):
    library = real_data / "motion/ual/ual.gltf"
    checks = by_name(ossa.json("check", library, "--clip", "Sword_Attack", code=1))
    assert checks["pinch"]["value"] == pytest.approx(77, abs=1)
    assert checks["pinch"]["places"][0]["joint"] == "DEF-forearm.R"
    assert checks["edges"]["value"] == pytest.approx(1.4, abs=0.05)
    assert checks["roll"]["value"] == pytest.approx(170, abs=2)


@pytest.mark.full
@pytest.mark.parametrize(
    "character",
    [
        "m2m_male.glb",
        "bunny.glb",
        "kenney.glb",
        "godette.vrm",
        "rocketbox.fbx",
        "rpm_xr.fbx",
        "q_man.fbx",
    ],
)
def test_artists_characters_do_not_fail_in_a_walk(ossa, real_data, character):
    motions = ("builtin:walk", real_data / "motion/cmu_05_01.bvh")
    ossa("retarget", real_data / "characters" / character, *motions, "--drop-clips", "-o", "w.glb")
    ossa("check", "w.glb")


def test_strict_does_not_pass_a_file_with_nothing_to_check(ossa):
    ossa("convert", "builtin:mannequin", "-o", "bare.obj")
    ossa("check", "bare.obj")
    assert "nothing could be checked" in ossa("check", "bare.obj", "--strict", code=1).stderr
