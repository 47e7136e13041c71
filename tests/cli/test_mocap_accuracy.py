"""The solver on real motion and video. `pytest -s` prints the figures of docs/mocap-solver.md."""

from __future__ import annotations

import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import Ossa
from numpy.typing import NDArray
from oracles.bvh import joint_positions

pytestmark = pytest.mark.full

Points = NDArray[np.float64]  #: By frame, joint and axis.

#: Left and right of each, so twelve limb joints and then the toes.
MARKS = ("shoulder", "elbow", "wrist", "hip", "knee", "ankle", "toe")
UNREAL = ("upperarm", "lowerarm", "hand", "thigh", "calf", "foot", "ball")
ROLES = ("UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot", "Toes")
SIDES = ("left", "right")
LIMBS, HIPS, ANKLES, TOES = slice(12), slice(6, 8), slice(10, 12), slice(12, 14)
FPS = 30


def length(vectors: Points) -> Points:
    return np.sqrt((vectors**2).sum(axis=-1))


def leg_length(points: Points) -> float:
    return float(length(points[0, [6, 8]] - points[0, [8, 10]]).sum())


def captured(ossa: Ossa, *arguments: str | Path) -> Points:
    words = [ossa.program, "mocap", *arguments, "--travel", "--no-qc", "-o", "take.glb"]
    done = subprocess.run(words, cwd=ossa.folder, capture_output=True, check=False)
    assert done.returncode in (0, 1), done.stderr  # A pirouette fails the check of sliding.
    joints = joint_positions(ossa.folder / "take.bvh")
    return np.stack([joints[f"{name}_{side[0]}"] for name in UNREAL for side in SIDES], axis=1)


def recorded(data: Path, name: str, start_s: float, end_s: float) -> Points:
    """A BVH file's own joints, scaled to a leg of 850 mm."""
    path = data / "motion" / name
    roles = json.loads((data / "roles.json").read_text())[f"motion/{name}"]
    joints = joint_positions(path)
    names = [np.ravel(roles[side + role])[0] for role in ROLES for side in SIDES]
    rate = round(1 / float(path.read_text().split("Frame Time:")[1].split()[0]))
    points = np.stack([joints[it] for it in names], axis=1)
    points = points[round(start_s * rate) : round(end_s * rate) : rate // FPS]
    points *= 0.85 / leg_length(points)
    middle: Points = points[:, HIPS].mean(axis=(0, 1))
    return points - middle


def filmed(points: Points, azimuth: float, path: Path) -> Points:
    """Writes what an estimator might see from as near as the path allows, and gives its points."""
    chance, focal, half = np.random.default_rng(1), 1400, np.array([960, 540])
    c, s = np.cos(azimuth), np.sin(azimuth)
    turned = (points - [0, 0.3, 0]) @ np.array([[c, 0, s], [0, 1, 0], [-s, 0, c]])
    distance = (1.1 * focal * np.abs(turned[..., :2]) / half + turned[..., 2:]).max()
    pixels = half + focal * turned[..., :2] * [1, -1] / (distance - turned[..., 2:])
    pixels += chance.normal(0, 3, pixels.shape)
    guessed: Points = turned - turned[:, HIPS].mean(axis=1, keepdims=True)
    guessed += chance.normal(0, [0.015, 0.015, 0.035], guessed.shape)
    seen = chance.random((*points.shape[:2], 1)) > 0.03
    rows = np.concatenate([pixels, guessed, seen], axis=2)
    for second in range(0, len(rows) - FPS, 2 * FPS):
        swap, gap = second + chance.integers(3, FPS - 5, 2)
        first = chance.choice([0, 8])
        order = np.arange(first, 14) ^ 1
        rows[swap : swap + 5, first:] = rows[swap : swap + 5, order]
        rows[gap : gap + 4, :, -1] = 0
    view: dict[str, Any] = {"width": 1920, "height": 1080, "fps": FPS, "depth": "relative"}
    view["names"] = [f"{side}_{mark}" for mark in MARKS for side in SIDES]
    view["frames"] = [{"marks": row.tolist()} for row in rows]
    path.write_text(json.dumps({"version": 1, "views": [view]}))
    return guessed


def path_length(points: Points) -> float:
    return float(length(np.diff(points[::10, HIPS, ::2].mean(axis=1), axis=0)).sum())


def jitter(points: Points) -> float:
    about_hips = points[:, LIMBS] - points[:, HIPS].mean(axis=1, keepdims=True)
    return float(length(np.diff(about_hips, 3, axis=0)).mean())


def ground_speeds(*paths: Points) -> Points:
    """Of the stillest of the points, on each frame."""
    speeds: Points = length(np.diff(np.stack(paths)[..., ::2], axis=1)).min(axis=0)
    return FPS * speeds


def heels(points: Points) -> Points:
    """Where the mannequin's soles rock, unless its feet are rolled."""
    along = points[:, TOES] - points[:, ANKLES]
    level = np.cross([0, 1, 0], along)
    above = np.cross(along, level / length(level)[..., None])
    heel: Points = points[:, ANKLES] - 0.025 * along - 0.641 * above
    return heel


def slide_mm_s(result: Points, source: Points) -> float:
    """While the source's foot is low and slow, less each stance's first and last frame."""
    low = source[1:, :, 1] < np.percentile(source[..., 1], 5, axis=0) + 0.025
    slow = ground_speeds(source[:, ANKLES], source[:, TOES]) < 0.15
    still = (low[:, ANKLES] | low[:, TOES]) & slow
    speeds = ground_speeds(result[:, ANKLES], result[:, TOES], heels(result))
    return 1000 * float(speeds[1:-1][still[:-2] & still[1:-1] & still[2:]].mean())


def aligned_error_mm(result: Points, truth: Points) -> float:
    """PA-MPJPE: after the best rotation, scale and shift on each frame."""
    a, b = (it[:, LIMBS] - it[:, LIMBS].mean(axis=1, keepdims=True) for it in (result, truth))
    u, spread, v = np.linalg.svd(a.transpose(0, 2, 1) @ b)
    sign = np.sign(np.linalg.det(u @ v))
    u[..., 2] *= sign[:, None]
    spread[:, 2] *= sign
    scale = spread.sum(axis=1) / (a**2).sum(axis=(1, 2))
    return 1000 * float(length(scale[:, None, None] * a @ u @ v - b).mean())


@pytest.mark.parametrize(
    ("name", "start_s", "end_s", "azimuth"),
    [
        ("cmu_05_01.bvh", 0.1, 5, 1.3),
        ("cmu_05_01.bvh", 0.1, 5, 0.2),
        ("cmu_06_02.bvh", 0.1, 6, 1),
        ("100style_angry.bvh", 20, 28, 0.5),
        ("100style_rushed.bvh", 20, 28, 2),
        ("cmu_05_02.bvh", 0.1, 9, 0),
        ("cmu_05_16.bvh", 0.1, 4.3, 1),
        ("cmu_05_20.bvh", 0.1, 9, 1.5),
    ],
)
def test_real_motion_comes_through_noise_gaps_and_swaps(
    ossa: Ossa, real_data: Path, name: str, start_s: float, end_s: float, azimuth: float
) -> None:
    source = recorded(real_data, name, start_s, end_s)
    guessed = filmed(source, azimuth, ossa.folder / "seen.json")
    result = captured(ossa, "--from-landmarks", "seen.json")
    result *= 0.85 / leg_length(result)
    travel = 100 * (path_length(result) / path_length(source) - 1)
    slide, kept = slide_mm_s(result, source), 100 * jitter(result) / jitter(guessed)
    error = aligned_error_mm(result, source)
    print(f"\n{name}: {error:.0f} mm, path {travel:+.1f}%, {slide:.1f} mm/s, jitter {kept:.1f}%")
    assert abs(travel) <= 10
    assert slide <= 10
    assert kept < 10


@pytest.fixture
def videos(ossa: Ossa, real_data: Path) -> Path:
    ossa("assets", "fetch", "pose")
    return real_data / "video"


@pytest.mark.parametrize(
    ("cameras", "is_calibrated", "limit_mm"),
    [("1", False, 80), ("2", False, 80), ("12", True, 45), ("12", False, 55)],
)
def test_a_real_take_matches_its_triangulation(
    ossa: Ossa, videos: Path, cameras: str, is_calibrated: bool, limit_mm: float
) -> None:
    lines = (videos / "reference/balance_points.trc").read_text().splitlines()
    names = lines[3].split()[2:]
    rows = np.array([line.split()[2:] for line in lines[5:] if line.strip()], float)
    wanted = [names.index(side + mark.title()) for mark in MARKS[:6] for side in "LR"]
    truth = rows.reshape(len(rows), -1, 3)[::2, wanted]
    known = ["--cameras", f"{videos}/reference/balance_cameras.toml"] if is_calibrated else []
    result = captured(ossa, *(videos / f"balance_cam0{it}.mp4" for it in cameras), *known)
    error = aligned_error_mm(result, truth)
    print(f"\ncameras {cameras}, calibrated {is_calibrated}: {error:.0f} mm")
    assert error <= limit_mm


def test_a_flip_off_a_wall_is_doubted_and_tips_nothing(ossa: Ossa, videos: Path) -> None:
    result = captured(ossa, videos / "sports2d_demo.mp4")
    doubts = json.loads((ossa.folder / "take.json").read_text())["doubts"]
    for time in np.arange(5.65, 6.15, 0.01):
        assert any(it["start_s"] <= time <= it["end_s"] for it in doubts), time
    standing = result[85, :2].mean(axis=0) - result[85, ANKLES].mean(axis=0)
    assert standing[1] > np.cos(np.radians(8)) * length(standing)
    assert result[85, TOES, 1].min() > 1.2
    assert result[205:215, TOES, 1].min() < 0.15


def test_a_rolled_camera_sees_the_same_motion(ossa: Ossa, videos: Path) -> None:
    def bones(roll_deg: int) -> Points:
        roll = f"scale=iw/2:-2,rotate={roll_deg}*PI/180:ow=hypot(iw\\,ih):oh=ow,scale=-2:720"
        words = ["-t", "3", "-i", f"{videos}/squats.mp4", "-vf", roll]
        subprocess.run(["ffmpeg", "-v", "error", "-y", *words, ossa.folder / "in.mp4"], check=True)
        joints = captured(ossa, "in.mp4")
        spans = joints[:, np.r_[2:6, 8:12]] - joints[:, np.r_[0:4, 6:10]]
        return spans / length(spans)[..., None]

    apart = np.degrees(np.arccos((bones(0) * bones(30)).sum(axis=2).clip(-1, 1))).mean()
    print(f"\nrolled by 30 degrees: {apart:.1f} degrees apart")
    assert apart < 5
