import struct

import pytest

SMALL = ["--cell", "48x64"]


def test_rows_are_sides_and_columns_are_moments(ossa):
    def size(*flags):
        report = ossa.json("render", "builtin:walk", "-o", "a.png", *SMALL, *flags)
        header = (ossa.folder / "a.png").read_bytes()[16:24]
        assert list(struct.unpack(">II", header)) == report["size"]
        return report["size"]

    width, height = size("--sides", "front", "--moments", "1")
    assert size("--sides", "front", "--moments", "0,0.2,0.4") == [width + 2 * 50, height]
    assert size("--sides", "left,top", "--moments", "1") == [width, height + 64 + 28]


def test_the_report_gives_the_height_of_the_lowest_point(ossa):
    (clip,) = ossa.json("render", "builtin:walk", "-o", "a.png", *SMALL)["clips"]
    assert clip["name"] == "walk"
    assert clip["lowest_m"] == pytest.approx([0] * 6, abs=0.01)


def test_each_flag_changes_the_picture_and_threads_do_not(ossa):
    def picture(*flags):
        ossa("render", "builtin:walk", "-o", "a.png", "--moments", "2", *SMALL, *flags)
        return (ossa.folder / "a.png").read_bytes()

    flags = [[], ["--clay"], ["--bones"], ["--focus", "leftHand"], ["--focus", "foot_r"]]
    flags += [["--heat", it] for it in ("pinch", "stretch", "weights:hips", "weights:calf_l")]
    flags += [["--skinning", "dual"]]
    assert len({picture(*each) for each in flags}) == len(flags)
    assert picture("--threads", "1") == picture("--threads", "3")


def test_motion_alone_and_a_rest_pose_are_drawn(ossa):
    ossa("convert", "builtin:walk", "-o", "walk.bvh")
    assert len(ossa.json("render", "walk.bvh", "-o", "a.webp", *SMALL)["clips"][0]["times_s"]) == 6
    (rest,) = ossa.json("render", "builtin:mannequin", "-o", "a.jpg", *SMALL)["clips"]
    assert rest["times_s"] == [0]


def test_a_file_plays_its_own_clip_of_the_name_or_borrows_one(ossa):
    ossa("retarget", "builtin:mannequin", "builtin:walk", "--trim", "0:0.3", "-o", "short.glb")
    (ossa.folder / "prop.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    files = ["builtin:mannequin", "builtin:walk", "short.glb", "prop.obj"]
    report = ossa.json("render", *files, "-o", "a.png", "--moments", "2", "--sides", "left", *SMALL)
    borrowed, lent, short, prop = report["clips"]
    assert [it["file"] for it in report["clips"]] == files
    assert borrowed["name"] == "walk"
    assert borrowed["times_s"] == pytest.approx(lent["times_s"], abs=0.04)
    assert short["times_s"] != pytest.approx(lent["times_s"], abs=0.04)
    assert prop["name"] == ""
    assert any("prop.obj is drawn at rest" in it for it in report["warnings"])


def test_an_overview_is_written(ossa):
    ossa("render", "builtin:mannequin", "--overview", "-o", "all.png")
    assert (ossa.folder / "all.png").read_bytes().startswith(b"\x89PNG")


def test_a_time_past_the_end_is_warned_of(ossa):
    done = ossa("render", "builtin:walk", "-o", "a.png", "--moments", "90s", *SMALL)
    assert "last frame" in done.stderr


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--clip", "run"], "its clips are walk"),
        (["--sides", "under"], "front, left"),
        (["--focus", "tail"], '"tail"'),
        (["--moments", "0"], "--moments"),
        (["--cell", "4096", "--moments", "50"], "smaller --cell"),
        (["--overview", "--clay"], "--overview"),
        (["--heat", "weights"], "weights:JOINT"),
        (["--heat", "weights:tail"], '"tail"'),
        (["--turntable"], ".mp4"),
    ],
)
def test_a_bad_request_says_what_would_do(ossa, flags, said):
    assert said in ossa.error("render", "builtin:walk", "-o", "a.png", *flags)
    assert not (ossa.folder / "a.png").exists()
