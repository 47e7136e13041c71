"""`ossa check` on dressed files."""

import re

GEAR = ["show_through", "holes", "layers", "floating"]


def results(report):
    return {each["name"]: each for each in report["checks"]}


def test_a_dressed_file_gets_the_checks_of_gear_with_no_flags(ossa):
    ossa("dress", "builtin:walk", "--shell", "chest_sleeveless", "-o", "vest.glb")
    checks = results(ossa.json("check", "vest.glb"))
    assert [checks[name]["status"] for name in GEAR] == ["pass", "pass", "unchecked", "unchecked"]
    assert list(checks["holes"]["by_item"]) == ["chest_sleeveless"]
    assert checks["holes"]["places"][0]["morph"] == "base"
    assert checks["holes"]["clips"][0]["frames"] > 10


def test_an_item_file_is_checked_once_it_is_worn(ossa):
    ossa("dress", "builtin:mannequin", "--shell", "legs_long", "--split", "items", "-o", "a.glb")
    assert "holes" not in results(ossa.json("check", "a.glb"))
    worn = ("--wear", "a_legs_long.glb", "--only", "holes", "--report", "a.html")
    assert results(ossa.json("check", "a.glb", *worn))["holes"]["status"] == "pass"
    assert re.search("By item.*legs_long", (ossa.folder / "a.html").read_text(), re.DOTALL)


def test_an_unknown_shape_or_check_is_refused(ossa):
    assert 'no shape "heavy"' in ossa.error("check", "builtin:mannequin", "--shape", "heavy")
    assert "show_through" in ossa.error("check", "builtin:mannequin", "--only", "clipping")
