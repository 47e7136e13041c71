"""Rendering a corpus: each rung, the lit one beside Cycles, and memory over a long run."""

from __future__ import annotations

import os
import re
import shutil
import statistics
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench.suites import HERE, OSSA, Setting
from bench.timing import Run, row, run, spread
from tools.shell import BUILD

VIEWS = 4
#: As many as the lit rung gathers for each shadow. Cycles is still the grainier of the two.
CYCLES_SAMPLES = 25
CYCLES_SCENES = 3


def planned(setting: Setting, name: str, images: int, side: int) -> Path:
    run([OSSA, "assets", "fetch", "anny"])
    folder = setting.folder / name
    sizes = [f"--scenes={images // VIEWS}", f"--views={VIEWS}", f"--size={side}"]
    run([OSSA, "corpus", "plan", folder, "--motion", setting.motion(), "--seed=1", *sizes])
    return folder


def render(folder: Path, *flags: str) -> Run:
    shutil.rmtree(folder / "render", ignore_errors=True)
    return run([OSSA, "corpus", "render", folder, "--force", *flags])


def cycles_seconds(setting: Setting, folder: Path, blender: str) -> float:
    """For one image of the plan's first scenes."""
    run(["cmake", "--build", BUILD, "--target", "ossa_corpus_set"])
    sets = setting.folder / "sets.jsonl"
    sets.write_text(run([BUILD / "bin" / "ossa_corpus_set", folder, str(CYCLES_SCENES)]).output)
    options = ["--background", "--factory-startup", "--python-exit-code", "1", "--python"]
    job = [HERE / "blender_cycles.py", "--", sets, str(CYCLES_SAMPLES), setting.folder]
    # Debian's Blender takes the first Python on PATH for its own, so put the one beside it first.
    path = os.pathsep.join([str(Path(blender).parent), os.environ["PATH"]])
    printed = run([blender, *options, *map(str, job)], {**os.environ, "PATH": path}).output
    (seconds,) = re.findall(r"rendering took (\S+)", printed)
    return float(seconds) / (CYCLES_SCENES * VIEWS)


def shoot(setting: Setting) -> Iterator[str]:
    images, path_images = 200, 8
    folder = planned(setting, "corpus", images, 512)
    jobs = {rung: partial(render, folder, f"--rung={rung}") for rung in ("labels", "flat", "lit")}
    rounds = setting.take_turns(jobs)
    yield f"ossa corpus render, whole process, {images} images of 512 x 512"
    for rung, runs in rounds.items():
        yield row(rung, runs, spread([images / each.seconds for each in runs], " images/s"))
    path = render(planned(setting, "few", path_images, 512), "--rung=path")
    yield row(f"path, {path_images} images", [path], f"{path_images / path.seconds:.2f} images/s")

    if not (blender := shutil.which("blender")):
        yield f"{'Cycles':<20}skipped: not installed"
        return
    theirs = cycles_seconds(setting, folder, blender)
    ours = statistics.median(each.seconds for each in rounds["lit"]) / images
    yield f"{'Cycles':<20}{theirs:.2f} s an image, {theirs / ours:.0f}x the lit rung's time"


def shoot_memory(setting: Setting) -> Iterator[str]:
    folder = planned(setting, "corpus", 10_000, 64)
    yield "the lit rung at 64 x 64, from one plan"
    yield row("1,000 images", [render(folder, "--shard=1/10")])
    yield row("10,000 images", [render(folder)])


SUITES = (shoot, shoot_memory)
