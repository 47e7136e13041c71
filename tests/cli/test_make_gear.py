"""`make` with the flags of `dress`."""


def test_make_dresses_and_checks_the_gear(ossa):
    job = ["make", "builtin:mannequin", "builtin:walk", "--shell", "chest_sleeveless", "--fix"]
    report = ossa.json(*job, "--no-sheet", "-o", "a.glb")
    assert [item["name"] for item in report["items"]] == ["chest_sleeveless"]
    assert [clip["name"] for clip in report["clips"]] == ["walk"]
    assert {check["name"]: check["pass"] for check in report["checks"]}["show_through"]
