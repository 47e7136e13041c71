import json
import shutil
import subprocess

import pytest

SMALL = ["--cell", "47x63", "--fps", "4"]


def stream_of(path):
    words = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json"]
    printed = subprocess.run([*words, f"file:{path}"], capture_output=True, check=True).stdout
    (stream,) = json.loads(printed)["streams"]
    return stream


@pytest.mark.parametrize("name", ["-y $(a) %03d;'b'.mp4", "pipe:1.gif"])
def test_a_video_has_the_reported_frames_under_any_name(ossa, name):
    report = ossa.json("render", "builtin:walk", "builtin:mannequin", f"--output={name}", *SMALL)
    assert [it.name for it in ossa.folder.iterdir()] == [name]
    stream = stream_of(ossa.folder / name)
    assert [stream["width"], stream["height"]] == report["size"]
    assert int(stream["nb_read_frames"]) == report["frames"] > 2


def test_a_turntable_goes_round_a_still_body_and_threads_change_no_byte(ossa):
    def video(threads):
        flags = ["--turntable", "--threads", threads, *SMALL]
        assert ossa.json("render", "builtin:mannequin", "-o", "a.mp4", *flags)["frames"] == 16
        return (ossa.folder / "a.mp4").read_bytes()

    assert video(1) == video(2)
    assert "--turntable" in ossa.error("render", "builtin:mannequin", "-o", "b.mp4")


@pytest.mark.parametrize(
    ("script", "said"),
    [(None, "needs ffmpeg on PATH"), ("echo no encoder >&2; exit 9", "code 9: no encoder")],
)
def test_without_a_working_ffmpeg_an_earlier_video_is_kept(
    ossa, monkeypatch, tmp_path_factory, script, said
):
    programs = tmp_path_factory.mktemp("programs")
    if script:
        (programs / "ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
        (programs / "ffmpeg").chmod(0o755)
    monkeypatch.setenv("PATH", str(programs))
    (ossa.folder / "a.mp4").write_text("earlier")
    assert said in ossa.error("render", "builtin:walk", "-o", "a.mp4", *SMALL)
    assert [it.read_text() for it in ossa.folder.iterdir()] == ["earlier"]


def test_an_ffmpeg_without_h264_is_warned_of(ossa, monkeypatch, tmp_path_factory):
    assert not ossa.json("render", "builtin:walk", "-o", "a.mp4", *SMALL)["warnings"]
    assert stream_of(ossa.folder / "a.mp4")["codec_name"] == "h264"
    lesser = tmp_path_factory.mktemp("programs") / "ffmpeg"
    real = shutil.which("ffmpeg")
    lesser.write_text(f'#!/bin/sh\ncase "$*" in *-encoders) exit;; esac\nexec "{real}" "$@"\n')
    lesser.chmod(0o755)
    monkeypatch.setenv("PATH", str(lesser.parent), prepend=":")
    (warning,) = ossa.json("render", "builtin:walk", "-o", "a.mp4", *SMALL)["warnings"]
    assert "cannot encode H.264" in warning
    assert stream_of(ossa.folder / "a.mp4")["codec_name"] == "mpeg4"


def test_flags_that_a_video_cannot_follow_are_refused(ossa):
    assert "--moments" in ossa.error("render", "builtin:walk", "-o", "a.mp4", "--moments", "2")
    assert "at most 50" in ossa.error("render", "builtin:walk", "-o", "a.gif", "--fps", "60")
