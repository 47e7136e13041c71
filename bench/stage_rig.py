"""Benchmarks of `ossa rig`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench.suites import OSSA, Job, Setting, blender, ossa, race
from bench.timing import Run, row, run

Mesh = tuple[NDArray[np.float64], NDArray[np.int64]]


def bare_mesh(setting: Setting) -> Mesh:
    """Welded, and in triangles."""
    path = setting.folder / "bare.stl"
    run([OSSA, "convert", setting.input("meshes/base_male.glb", "mannequin"), "-o", path])
    facets = np.frombuffer(path.read_bytes(), [("points", "<f4", (4, 3)), ("", "<u2")], offset=84)
    points, corners = np.unique(facets["points"][:, 1:].reshape(-1, 3), axis=0, return_inverse=True)
    return points.astype(np.float64), corners.reshape(-1, 3).astype(np.int64)


def refined(mesh: Mesh, vertices: int) -> Mesh:
    """The same surface with that many vertices: faces are split in four, and at last in three."""
    points, faces = mesh
    while len(points) + len(faces) < vertices:
        sides = np.sort(np.stack([faces, np.roll(faces, -1, 1)], 2).reshape(-1, 2))
        edges, middles = np.unique(sides, axis=0, return_inverse=True)
        middles = len(points) + middles.reshape(-1, 3)
        corners = np.stack([faces, middles, np.roll(middles, 1, 1)], 2).reshape(-1, 3)
        points, faces = np.vstack([points, points[edges].mean(1)]), np.vstack([corners, middles])
    count = max(vertices - len(points), 0)
    chosen = np.arange(count) * len(faces) // max(count, 1)
    split = faces[chosen]
    centres = np.repeat(len(points) + np.arange(count), 3).reshape(-1, 3)
    fans = np.stack([split, np.roll(split, -1, 1), centres], 2).reshape(-1, 3)
    return (
        np.vstack([points, points[split].mean(1)]),
        np.vstack([np.delete(faces, chosen, 0), fans]),
    )


def write_ply(mesh: Mesh, path: Path) -> Path:
    points, faces = mesh
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {len(faces)}\nproperty list int int vertex_indices\nend_header\n"
    )
    rows = np.insert(faces, 0, 3, axis=1).astype("<i4")
    path.write_bytes(header.encode() + points.astype("<f4").tobytes() + rows.tobytes())
    return path


def blender_weights(rigged: Path) -> Job | None:
    """Automatic weights alone, for Ossa's skeleton, timed inside Blender."""
    if not (job := blender(rigged.with_name("blender.glb"), "weights", rigged)):
        return None
    return lambda: Run(float(re.findall(r"weights took (\S+)", job().output)[0]), "")


def rig(setting: Setting) -> Iterator[str]:
    mesh = bare_mesh(setting)
    output = setting.folder / "rigged.glb"

    def job(vertices: int) -> Job:
        source = write_ply(refined(mesh, vertices), setting.folder / "bare.ply")
        return ossa(output, "rig", source)

    yield "rig 25,000 vertices: the whole process, against Blender's weights alone"
    yield from race(setting, job(25_000), {"Blender": blender_weights(output)})
    again = setting.folder / "weighted.glb"
    yield "the same mesh and skeleton: `rig --keep-skeleton`, whole process"
    weights = ossa(again, "rig", output, "--keep-skeleton")
    yield from race(setting, weights, {"Blender": blender_weights(output)})
    for vertices in (250_000, 1_000_000):
        yield f"rig {vertices:,} vertices"
        yield row("ossa", setting.take_turns({"ossa": job(vertices)})["ossa"])


SUITES = (rig,)
