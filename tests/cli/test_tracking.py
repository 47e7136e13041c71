"""`mocap` with its models, on real videos and on what ffmpeg makes of them."""

import json
import subprocess
import time
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import Ossa
from numpy.typing import NDArray
from oracles.bvh import joint_positions

pytestmark = pytest.mark.full

Array = NDArray[np.float64]
LIMB_MARKS = [11, 12, 13, 14, 15, 16, 23, 24, 25, 26, 27, 28]
BONES = [
    (f"{above}_{side}", f"{below}_{side}")
    for side in "lr"
    for above, below in [
        ("upperarm", "lowerarm"),
        ("lowerarm", "hand"),
        ("thigh", "calf"),
        ("calf", "foot"),
    ]
] + [("pelvis", "neck_01")]
TO_HDR = (
    "fps=30,setparams=color_trc=bt709:color_primaries=bt709,"
    "scale=out_transfer={}:out_primaries=bt2020:out_color_matrix=bt2020,format=yuv420p10le"
    " -c:v libx265 -x265-params log-level=none"
)


def ffmpeg(output: Path, *parts: str | Path) -> Path:
    """Text is split at spaces, and a path is an input."""
    words = [w for part in parts for w in (part.split() if isinstance(part, str) else ["-i", part])]
    quality = ["-preset", "ultrafast", "-crf", "12"]
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", *words, *quality, output], check=True)
    return output


class Take:
    """What `mocap` made of some videos."""

    def __init__(self, folder: Path, *arguments: str | Path) -> None:
        words = [Ossa.program, "mocap", *arguments, "--no-qc", "--json", "-o", folder / "take.glb"]
        done = subprocess.run(words, capture_output=True, text=True, check=False)
        assert done.returncode in (0, 1), done.stdout
        self.report = json.loads(done.stdout)
        self.text = (folder / "take.landmarks.json").read_text()
        self.views = json.loads(self.text)["views"]
        self.frames: list[Any] = self.views[0]["frames"]
        self.joints = joint_positions(folder / "take.bvh")

    def pixels(self) -> Array:
        """By frame and limb joint; NaN where nobody was found."""
        nobody = [[np.nan] * 2] * 33
        marks = [(frame or {}).get("marks", nobody) for frame in self.frames]
        return np.array([[each[i][:2] for i in LIMB_MARKS] for each in marks])

    def degrees_from(self, other: "Take") -> float:
        """The mean angle between the two clips' limbs and trunks, with no alignment."""
        a, b = (
            np.array([it.joints[below] - it.joints[above] for above, below in BONES])
            for it in (self, other)
        )
        cosines = (a * b).sum(axis=2) / np.linalg.norm(a, axis=2) / np.linalg.norm(b, axis=2)
        return float(np.degrees(np.arccos(cosines.clip(-1, 1))).mean())


def mean_distance(a: Array, b: Array) -> float:
    return float(np.linalg.norm(a - b, axis=-1).mean())


@pytest.fixture(scope="module", autouse=True)
def models(tmp_path_factory: pytest.TempPathFactory) -> None:
    Ossa(tmp_path_factory.mktemp("fetch"))("assets", "fetch", "pose")


@pytest.fixture(scope="module")
def video(real_data: Path) -> Path:
    """A man on one leg, in 1080x1920 at 60 frames a second."""
    return real_data / "video" / "balance_cam01.mp4"


@pytest.fixture(scope="module")
def plain(video: Path, tmp_path_factory: pytest.TempPathFactory) -> Take:
    return Take(tmp_path_factory.mktemp("plain"), video)


def test_doctor_runs_the_test_vectors(ossa: Ossa) -> None:
    models = next(it for it in ossa.json("doctor")["tools"] if it["name"] == "models")
    assert (models["present"], models["detail"]) == (True, "all 4 pass their test vectors")


def test_threads_change_no_byte(video: Path, plain: Take, tmp_path: Path) -> None:
    assert Take(tmp_path, video, "--threads", "1").text == plain.text


def test_landmarks_are_those_that_google_expects(real_data: Path, tmp_path: Path) -> None:
    folder = real_data / "video"
    expected = np.array(json.loads((folder / "reference/pose_squats.full.json").read_text()))
    found = Take(tmp_path, folder / "squats.mp4", "--fps", "5", "--quality", "fast").pixels()
    assert mean_distance(found, expected[:, LIMB_MARKS, :2]) < 20


def test_rotation_metadata_does_not_change_the_motion(
    video: Path, plain: Take, tmp_path: Path
) -> None:
    lying = ffmpeg(tmp_path / "lying.mp4", video, "-vf transpose=clock")
    turned = ffmpeg(tmp_path / "turned.mov", "-display_rotation 90", lying, "-c copy")
    take = Take(tmp_path, turned)
    print(f"rotated: {take.degrees_from(plain):.1f} degrees")
    assert mean_distance(take.pixels(), plain.pixels()) < 10
    assert take.degrees_from(plain) < 5


CHANGES = {
    "variable rate": r"select=eq(mod(n*n\,7)\,1)+eq(mod(n\,7)\,0) -fps_mode vfr",
    "HLG": TO_HDR.format("arib-std-b67"),
    "PQ": TO_HDR.format("smpte2084"),
    "rolled": "rotate=PI/6:1400:1920",
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_filming_does_not_change_the_motion(
    video: Path, plain: Take, tmp_path: Path, change: str
) -> None:
    changed = ffmpeg(tmp_path / "changed.mp4", video, f"-vf {CHANGES[change]}")
    degrees = Take(tmp_path, changed).degrees_from(plain)
    print(f"{change}: {degrees:.1f} degrees")
    assert degrees < 5


def test_a_video_on_its_side_is_tracked(video: Path, plain: Take, tmp_path: Path) -> None:
    pixels = Take(tmp_path, ffmpeg(tmp_path / "lying.mp4", video, "-vf transpose=cclock")).pixels()
    assert mean_distance(pixels[..., ::-1] * [-1, 1] + [1080, 0], plain.pixels()) < 10


def test_a_small_figure_is_found(video: Path, plain: Take, tmp_path: Path) -> None:
    far = ffmpeg(tmp_path / "far.mp4", video, "-vf scale=162:288,pad=1920:1080:1400:700:gray")
    take = Take(tmp_path, far)
    assert mean_distance((take.pixels() - [1400, 700]) / 0.15, plain.pixels()) < 40
    assert any("too small" in it["reason"] for it in take.report["filming_faults"])


def test_one_person_is_followed_among_others(
    ossa: Ossa, video: Path, plain: Take, tmp_path: Path
) -> None:
    beside = "[0]scale=540:960,pad=1080:960:540[man];[1]scale=576:576,fps=60[other];[man][other]"
    other = video.with_name("pose_1.mp4")
    both = ffmpeg(tmp_path / "both.mp4", video, other, f"-lavfi {beside}overlay=shortest=1")
    take = Take(tmp_path, both)
    assert mean_distance((take.pixels() - [540, 0]) * 2, plain.pixels()) < 20
    assert any("--person" in warning for warning in take.report["warnings"])
    assert Take(tmp_path, both, "--person", "1").pixels()[..., 0].max() < 576
    assert "has no person 5" in ossa.error("mocap", both, "--person", "5", "-o", "a.glb")


def test_a_lost_person_is_found_again(video: Path, plain: Take, tmp_path: Path) -> None:
    lights_out = "-vf drawbox=t=fill:enable=between(n\\,30\\,59)"
    take = Take(tmp_path, ffmpeg(tmp_path / "dark.mp4", video, lights_out))
    lost = np.isnan(take.pixels()[:, 0, 0])
    assert list(np.flatnonzero(lost)) == list(range(15, 30))
    assert mean_distance(take.pixels()[~lost], plain.pixels()[~lost]) < 15
    assert any("lost track" in it["reason"] for it in take.report["filming_faults"])


def test_sound_tells_when_a_second_video_began(video: Path, tmp_path: Path) -> None:
    sound = "-f lavfi -i anoisesrc=seed=1:d=1.66 -map 0:v -map 1:a"
    first = ffmpeg(tmp_path / "a.mp4", video, sound)
    second = ffmpeg(tmp_path / "b.mp4", video.with_name("balance_cam02.mp4"), sound, "-ss 0.3")
    views = Take(tmp_path, first, second, "--quality", "fast").views
    assert views[1]["offset_s"] == pytest.approx(0.3, abs=0.002)


def test_a_kill_in_a_drop_folder_loses_nothing(ossa: Ossa, video: Path) -> None:
    inbox = ossa.folder / "in"
    inbox.mkdir()
    for start, name in enumerate(("a.mp4", "c.mov", "d e.mkv", "f.mp4")):
        ffmpeg(inbox / name, video, f"-vf scale=540:960 -ss {start / 5} -t 0.7")
    (inbox / "b.mp4").write_bytes(video.read_bytes()[:50_000])
    ffmpeg(inbox / "e.mp4", "-f lavfi -i color=s=320x240:d=0.4")
    originals = {it.name: it.read_bytes() for it in inbox.iterdir()}

    words = ["watch", "in", "-o", "clips", "--once", "--settle", "0", "--quality", "fast"]
    with subprocess.Popen([ossa.program, *words], cwd=ossa.folder) as watcher:
        while watcher.poll() is None and not (ossa.folder / "clips" / "c.glb").exists():
            time.sleep(0.02)
        watcher.kill()
    ossa(*words, code=1)

    rows = [row.split("\t") for row in (inbox / "ledger.tsv").read_text().splitlines()[1:]]
    assert sorted(row[1] for row in rows) == sorted(originals)
    assert sorted(row[1] for row in rows if row[2] == "rejected") == ["b.mp4", "e.mp4"]
    assert {it.name: it.read_bytes() for it in inbox.glob("*/*")} == originals
    assert sorted(it.stem for it in ossa.folder.glob("clips/*.glb")) == ["a", "c", "d e", "f"]
    assert len(list(ossa.folder.glob("clips/*.review.mp4"))) == 4


def test_a_video_of_nobody_or_one_too_long_is_refused(ossa: Ossa) -> None:
    pattern = ffmpeg(ossa.folder / "a.mp4", "-f lavfi -i testsrc2=s=640x360:d=1")
    assert "shows nobody" in ossa.error("mocap", pattern, "-o", "a.glb")
    assert "too long" in ossa.error("mocap", pattern, "--max-duration", "0.5", "-o", "a.glb")
    assert list(ossa.folder.iterdir()) == [pattern]
