"""A character with all that the engines' examples handle, and how Ossa itself poses it."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from oracles import gltf_json

Points = NDArray[np.float64]

EXAMPLES = Path(__file__).resolve().parents[2] / "examples" / "engines"
LIMIT_MM = 1
SHAPE = {"tall": 0.8}
SHIRT = "chest_sleeveless"


def make_hero(ossa: Any) -> None:
    """Writes hero.glb, which is part of the way to its shape already, and Ossa's own shaped.glb."""
    ossa("convert", "builtin:mannequin", "-o", "design.obj")
    flags = ["--height", "tall=2.2", "--bake-size", 32, "--no-sheet"]
    ossa("morph", "builtin:mannequin", "tall=design.obj", *flags, "-o", "body.glb")
    ossa("rig", "body.glb", "--sockets", "--max-triangles", 3000, "-o", "body.glb")
    ossa("retarget", "body.glb", "builtin:gesture", "--shape", "tall=0.2", "-o", "body.glb")
    ossa("dress", "body.glb", "--shell", SHIRT, "-o", "hero.glb")
    ossa("convert", "hero.glb", "--shape", f"tall={SHAPE['tall']}", "-o", "shaped.glb")


def count_faces(path: Path) -> int:
    gltf = gltf_json(path)
    primitives = [it for mesh in gltf["meshes"] for it in mesh["primitives"]]
    return int(sum(gltf["accessors"][it["indices"]]["count"] for it in primitives)) // 3


def faces_left_by_ossa(ossa: Any) -> int:
    ossa("dress", "body.glb", "--shell", SHIRT, "--remove-hidden", "-o", "cut.glb")
    faces = count_faces(ossa.folder / "cut.glb")
    assert faces < count_faces(ossa.folder / "hero.glb")
    return faces


def gap_mm(ours: Any, theirs: Any) -> float:
    """Between points that are listed in the same order."""
    return 1000 * float(np.linalg.norm(np.subtract(ours, theirs), axis=-1).max())


def nearest_gap_mm(ours: Any, theirs: Any) -> float:
    """How far any of their points is from the nearest of ours."""
    cloud: Points = np.asarray(ours)
    return 1000 * max(float(np.linalg.norm(cloud - it, axis=1).min()) for it in theirs)
