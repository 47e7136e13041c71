"""Motion capture from 1080p video."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench.suites import OSSA, Job, Setting
from bench.timing import Command, Run, row, run, spread

FFMPEG = ("ffmpeg", "-nostdin", "-loglevel", "error")
LOOP_S = 3


def footage(setting: Setting, data: Path, seconds: int) -> Path:
    """A person on one leg, played forward and back for that long, as H.264 at 30 fps."""
    loop, video = setting.folder / "loop.mp4", setting.folder / f"{seconds}.mp4"
    if not loop.exists():
        graph = f"fps=30,trim=0:{LOOP_S / 2},split[there][b];[b]reverse[back];[there][back]concat"
        source = data / "video" / "balance_cam01.mp4"
        run([*FFMPEG, "-i", source, "-lavfi", graph, "-preset", "veryfast", "-b:v", "12M", loop])
    run([*FFMPEG, "-stream_loop", str(seconds // LOOP_S - 1), "-i", loop, "-c", "copy", video])
    return video


def capture(video: Path, *flags: str) -> Job:
    run([OSSA, "assets", "fetch", "pose"])
    command: Command = [OSSA, "mocap", video, *flags, "-o", video.with_suffix(".glb")]
    return partial(run, command, codes=(0, 1))


def pace(label: str, runs: list[Run], seconds: int) -> str:
    return row(label, runs, f"{spread([each.seconds / seconds for each in runs], 'x')} its length")


def mocap(setting: Setting) -> Iterator[str]:
    if not setting.data:
        yield "skipped: set OSSA_DATA to a folder with real videos"
        return
    short, long = (footage(setting, setting.data, seconds) for seconds in (3, 15))
    jobs = {
        "best, 3 s": (3, capture(short, "--no-qc")),
        "best, 15 s": (15, capture(long, "--no-qc")),
        "fast, 15 s": (15, capture(long, "--no-qc", "--quality", "fast")),
        "best with a review": (15, capture(long)),
    }
    yield "1080x1920, whole process"
    for name, runs in setting.take_turns({name: job for name, (_, job) in jobs.items()}).items():
        yield pace(name, runs, jobs[name][0])


def mocap_long(setting: Setting) -> Iterator[str]:
    """Memory against the number of frames, from one run of each."""
    if not setting.data:
        yield "skipped: set OSSA_DATA to a folder with real videos"
        return
    for seconds in (30, 300):
        done = capture(footage(setting, setting.data, seconds), "--no-qc")()
        yield pace(f"best, {seconds} s", [done], seconds)


SUITES = (mocap, mocap_long)
