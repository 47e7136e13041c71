"""`make` with the flags of `dress`."""


def test_make_dresses_and_checks_the_gear(ossa):
    job = ["make", "builtin:mannequin", "builtin:walk", "--shell", "chest_sleeveless", "--fix"]
    report = ossa.json(*job, "--no-sheet", "-o", "a.glb")
    assert [item["name"] for item in report["items"]] == ["chest_sleeveless"]
    assert [clip["name"] for clip in report["clips"]] == ["walk"]
    assert {check["name"]: check["pass"] for check in report["checks"]}["show_through"]


def test_a_body_without_its_hidden_skin_passes_but_takes_no_more_gear_in_silence(ossa):
    ossa("mend", "builtin:mannequin", "-o", "body.glb")
    shells = ["--shell", "legs_long", "--shell", "chest_long_sleeves"]
    assert not ossa.json("dress", "body.glb", *shells, "--remove-hidden", "-o", "a.glb")["failures"]
    ossa("check", "a.glb", "--only", "skeleton")
    again = ossa("dress", "a.glb", "--shell", "gloves", "-o", "b.glb")
    assert "was removed" in again.stderr


def test_a_build_keeps_a_file_that_it_did_not_make(ossa, tmp_path):
    (tmp_path / "ossa.toml").write_text(
        'version = 1\noutput = "out"\n[base]\nsource = "builtin:mannequin"\n'
    )
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "credits.txt").write_text("mine")
    ossa("build")
    assert (tmp_path / "out" / "credits.txt.orig").read_text() == "mine"
