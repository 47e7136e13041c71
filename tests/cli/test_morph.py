"""`ossa morph`, as a user runs it."""

import pytest


@pytest.fixture
def design(ossa):
    """The mannequin as a bare mesh in another file format."""
    ossa("convert", "builtin:mannequin", "-o", "design.obj")
    return "design.obj"


def test_a_design_becomes_a_shape_with_a_report_and_pictures(ossa, design):
    flags = ["--height", "tall=2", "--bake-size", 32]
    report = ossa.json("morph", "builtin:mannequin", f"tall={design}", *flags, "-o", "out.glb")
    (morph,) = report["morphs"]
    assert morph["name"] == "tall" and morph["exact"]
    assert morph["height_m"] == pytest.approx(2)
    assert morph["mean_mm"] < 0.01 and morph["folded_triangles"] == 0
    assert {check["status"] for check in morph["checks"]} == {"pass"}
    assert {"out.tall.fit.png", "out.templates.json"} < set(report["written"])
    ossa("convert", "out.glb", "--template", "tall", "--bake-shape", "-o", "tall.glb")
    assert " x 2 x " in ossa("info", "tall.glb").stdout


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "nothing to do"),
        (["=a.obj"], "lacks a name"),
        (["a,b=a.obj"], "comma"),
        (["a=a.obj", "a=b.obj"], "two designs"),
        (["a=missing.obj"], "missing.obj"),
        (["a=a.obj", "--height", "b=2"], 'no design is named "b"'),
        (["a=a.obj", "--height", "tall"], "keep, base or metres"),
        (["--transfer", "builtin:mannequin"], "no morphs"),
    ],
)
def test_bad_usage_is_refused_and_writes_nothing(ossa, arguments, said):
    assert said in ossa.error("morph", "builtin:mannequin", *arguments, "-o", "out.glb")
    assert not list(ossa.folder.iterdir())


@pytest.mark.full
@pytest.mark.parametrize("name", ["mh_male.obj", "base_male.glb", "superhero_bare.glb"])
def test_real_bodies_are_matched_whatever_the_threads(ossa, real_data, name):
    base = real_data / "characters/superhero/superhero.gltf"
    arguments = ["morph", base, f"new={real_data / 'meshes' / name}", "--no-sheet"]
    (morph,) = ossa.json(*arguments, "-o", "a.glb")["morphs"]
    assert morph["mean_mm"] <= 2 and morph["p95_mm"] <= 4.5 and morph["unmatched_pct"] <= 5
    assert morph["folded_triangles"] == 0
    ossa(*arguments, "-o", "b.glb", "--threads", 1)
    assert (ossa.folder / "a.glb").read_bytes() == (ossa.folder / "b.glb").read_bytes()


@pytest.mark.full
def test_a_poor_fit_fails_with_a_cause_and_is_still_written(ossa, real_data):
    design = real_data / "characters/kaykit_knight.glb"
    report = ossa.json("morph", "builtin:mannequin", design, "-o", "out.glb", code=1)
    assert "misfit is at" in report["failures"][0]
    assert (ossa.folder / "out.glb").exists()
