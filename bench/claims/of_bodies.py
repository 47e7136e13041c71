"""Claims about morphs and gear."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench.claims.claim import claim, rows
from bench.claims.lab import Lab

GARMENTS = {
    "Casual suit": "mh_casual",
    "Work suit": "mh_worksuit",
    "Skirt suit": "mh_skirtsuit",
    "Shoes": "mh_shoes",
}
DESIGNS = {
    "MakeHuman's generic male": "mh_male.obj",
    "A sculpted male base mesh, T-posed": "base_male.glb",
    "Quaternius's superhero, T-posed": "superhero_bare.glb",
}
MORPHS = "heavy,thin,strong,female"
Points = NDArray[np.float64]


@claim("docs/morphs.md", *rows(DESIGNS, "{} | {} | {}% | {}"), needs="data anny")
def registration(lab: Lab) -> Iterator[float]:
    """Refuted if `morph` reports another distance."""
    base = lab.write("base.glb", "body")
    for design in DESIGNS.values():
        job = ("morph", base, f"new={lab.data / 'meshes' / design}", "--no-sheet")
        (fit,) = lab.ossa(*job, "-o", lab.folder / "a.glb")["morphs"]
        yield from (fit[it] for it in ("mean_mm", "p95_mm", "unmatched_pct", "folded_triangles"))


def last_mesh(lab: Lab, scene: Path, shape: str) -> tuple[Points, Points]:
    """Its points and its triangles' corners."""
    points, triangles = [], []
    text = lab.write("shape.obj", "convert", scene, "--shape", shape).read_text()
    for kind, *words in filter(None, map(str.split, text.splitlines())):
        if kind == "v":
            points.append([float(word) for word in words[:3]])
        elif kind == "f":
            triangles.append([int(word.split("/")[0]) - 1 for word in words])
        elif kind == "g":
            triangles.clear()
    return np.array(points)[np.unique(triangles)], np.array(points)[triangles]


def mean_distance(points: Points, triangles: Points) -> float:
    """To a fine grid on the nearest triangles, which can only overstate it."""
    grid = np.array([(i, j, 16 - i - j) for i in range(17) for j in range(17 - i)]) / 16
    centres, total = triangles.mean(1), 0.0
    for point in points:
        near = triangles[np.argpartition(((centres - point) ** 2).sum(1), 8)[:8]]
        total += float(np.linalg.norm(grid @ near - point, axis=-1).min())
    return total / len(points)


@claim("docs/gear.md", *rows(GARMENTS, "{} | {} | {} | {} | {}"), needs="data anny")
def garment_fit(lab: Lab) -> Iterator[float]:
    """Refuted if a bare garment lands at another distance from its artist's binding."""
    body = lab.write("body.glb", "body", "--morphs", MORPHS)
    for name in GARMENTS.values():
        bare, bound = (
            lab.write(f"{kind}.glb", "dress", body, lab.data / "gear" / f"{name}.{kind}")
            for kind in ("obj", "mhclo")
        )
        for shape in ("heavy=0", *MORPHS.split(",")):
            points, _ = last_mesh(lab, bare, shape)
            yield 1000 * mean_distance(points[::7], last_mesh(lab, bound, shape)[1])


@claim("docs/gear-checks.md", *rows(GARMENTS, "{} | {} | {}"), needs="data anny")
def fixing_gear(lab: Lab) -> Iterator[float]:
    """Refuted if the checks find more or less skin showing, before or after `--fix`."""
    clips = [
        f"--clip={it}" for it in ("Walk_Loop", "Jog_Fwd_Loop", "Crouch_Fwd_Loop", "Sword_Attack")
    ]
    bodies = lab.write("body.glb", "body", "--morphs", MORPHS)
    moving = lab.write("moving.glb", "retarget", bodies, lab.data / "motion/ual/ual.gltf", *clips)
    for name in GARMENTS.values():
        for flags in ((), ("--fix",)):
            dressed = lab.write("a.glb", "dress", moving, lab.data / "gear" / f"{name}.obj", *flags)
            report = lab.ossa("check", dressed, "--only", "show_through", "--only", "holes")
            values = {it["name"]: it["value"] for it in report["checks"]}
            yield values["show_through"]
        yield values["holes"]
