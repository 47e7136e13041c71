"""How time and memory grow from a large input to one of ten times its size."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from bench.stage_rig import bare_mesh, refined, write_ply
from bench.suites import OSSA, Setting, lengthened, seconds
from bench.timing import ratio, row, run

Make = Callable[[Setting, int], list[list["str | Path"]]]


def walk(setting: Setting) -> str:
    path = setting.folder / "walk.bvh"
    run([OSSA, "retarget", "builtin:mannequin", "builtin:walk", "--fps", "30", "-o", path])
    return path.read_text(encoding="utf-8")


def played(character: str | Path, motion: Path) -> list[list[str | Path]]:
    result = motion.with_suffix(".glb")
    return [
        ["retarget", character, motion, "-o", result],
        ["check", result],
        ["convert", result, "-o", result.with_suffix(".fbx")],
    ]


def vertices(setting: Setting, count: int) -> list[list[str | Path]]:
    bare = write_ply(refined(bare_mesh(setting), count), setting.folder / f"{count}.ply")
    rigged, walking = bare.with_suffix(".glb"), bare.with_suffix(".walk.glb")
    return [
        ["rig", bare, "-o", rigged],
        ["retarget", rigged, "builtin:walk", "-o", walking],
        ["check", walking],
        ["convert", walking, "-o", bare.with_suffix(".fbx")],
    ]


def minutes(setting: Setting, count: int) -> list[list[str | Path]]:
    cycle = walk(setting)
    frames = int(re.findall(r"Frames:\s*(\d+)", cycle)[0])
    path = setting.folder / f"{count}-minutes.bvh"
    path.write_text(lengthened(cycle, round(count * 60 * 30 / frames)), encoding="utf-8")
    return played("builtin:mannequin", path)


def clips(setting: Setting, count: int) -> list[list[str | Path]]:
    cycle = walk(setting)
    (folder := setting.folder / f"{count}-clips").mkdir()
    for number in range(count):
        (folder / f"walk_{number}.bvh").write_text(cycle, encoding="utf-8")
    return played("builtin:mannequin", folder)


def joints(setting: Setting, count: int) -> list[list[str | Path]]:
    """Strands of ten swaying joints hang from the root."""
    header, motion = lengthened(walk(setting), 30).split("MOTION")
    strands = (count - header.count("CHANNELS")) // 10
    joint = (
        "JOINT strand_{}_{}\n{{\nOFFSET {} -0.02 -0.02\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
    )
    added = "".join(
        "".join(joint.format(s, j, s / 1000) for j in range(10))
        + "End Site\n{\nOFFSET 0 -0.02 0\n"
        + "}\n" * 11
        for s in range(strands)
    )
    before, closing, _ = header.rpartition("}")
    _, frames, step, *rows = motion.splitlines()
    rows = [row + f" {i % 60 / 10} 0 0" * 10 * strands for i, row in enumerate(rows)]
    path = setting.folder / f"{count}-joints.bvh"
    text = "\n".join([before + added + closing, "MOTION", frames, step, *rows, ""])
    path.write_text(text, encoding="utf-8")
    return played(path, path)


def growth(setting: Setting) -> Iterator[str]:
    """Each is run once, as the large ones take long."""
    sizes: list[tuple[Make, int, int]] = [
        (vertices, 100_000, 1_000_000),
        (minutes, 6, 60),
        (clips, 100, 1000),
        (joints, 62, 502),
    ]
    for make, small, large in sizes:
        yield f"{large:,} {make.__name__}, against {small:,}"
        job = partial(run, codes=(0, 1))
        for less, more in zip(make(setting, small), make(setting, large)):
            first, second = job([OSSA, *less]), job([OSSA, *more])
            memory = (second.peak_mib or 0) / (first.peak_mib or 1)
            times = ratio(seconds([second]), seconds([first]))
            yield row(str(more[0]), [second], f"{times} the time, {memory:.1f} times the memory")


SUITES = (growth,)
