"""Claims about fitted skeletons, weights and formats."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from bench.claims.claim import claim, rows
from bench.claims.lab import Lab

SUPERHERO = "superhero/superhero.gltf"
OTHER_HUMANOIDS = (
    *("arnaud.fbx", "bunny.glb", "cool_loops.vrm", "cryptovoxels.vrm", "godette.vrm"),
    *("kaykit_knight.glb", "kenney_run.fbx", "q_dress.fbx", "q_man.fbx", "rocketbox.fbx"),
    "rpm_xr.fbx",
)


def as_gltf(lab: Lab, path: Path) -> Path:
    return path if path.suffix in (".glb", ".gltf") else lab.write("artist.glb", "convert", path)


def rigged_again(lab: Lab, artist: Path, *flags: str) -> Path:
    lab.measure("strip", artist, lab.folder / "bare.glb", *flags)
    return lab.write("again.glb", "rig", lab.folder / "bare.glb", *flags)


@claim(
    "docs/rigging.md",
    "| Mesh2Motion male | {} | Kenney (big head) | {} |",
    "| Superhero | {} | Bunny (fat, stubby legs) | {} |",
    "| Sintel | {} | KayKit knight (armed) | {} |",
    "README.md",
    "| {}% of height on humans",
    needs="data measure",
)
def fitted_joints(lab: Lab) -> list[float]:
    """Refuted if the joints of a stripped character land elsewhere."""
    found = []
    for name in (
        "m2m_male.glb",
        "kenney.glb",
        SUPERHERO,
        "bunny.glb",
        "sintel.glb",
        "kaykit_knight.glb",
    ):
        artist = lab.data / "characters" / name
        result = rigged_again(lab, artist)
        found.append(lab.measure("joints", artist, f"characters/{name}", result)["joint_pct"])
    return [*found, mean(found[::2])]


def weight_error(lab: Lab, path: Path) -> float:
    artist = as_gltf(lab, path)
    result = rigged_again(lab, artist, "--keep-skeleton")
    return float(lab.measure("weights", artist, result)["weight_l1"])


@claim(
    "docs/weights.md",
    *rows(("Quaternius superhero", "Sintel", "Kenney"), "{}"),
    "| {} other humanoids, mean (range) | {} ({} to {}) |",
    "| {} animals, mean (range) | {} ({} to {}) |",
    needs="data measure",
)
def weights(lab: Lab) -> Iterator[float]:
    """Refuted if weights made for the artists' skeletons differ from theirs by another amount."""
    characters = lab.data / "characters"
    yield from (
        weight_error(lab, characters / it) for it in (SUPERHERO, "sintel.glb", "kenney.glb")
    )
    animals = sorted((lab.data / "creatures").iterdir())
    for group in ([characters / it for it in OTHER_HUMANOIDS], animals):
        errors = [weight_error(lab, it) for it in group]
        yield from (len(errors), mean(errors), min(errors), max(errors))


@claim(
    "docs/rigging.md",
    "rigged and given a walk, had at most {max}% of their edges",
    needs="data measure",
)
def bare_meshes(lab: Lab) -> Iterator[float]:
    """Refuted by one of these meshes with more bad edges in a walk."""
    names: tuple[str, ...] = (
        "base_male.glb",
        "mannequin_a.glb",
        "mannequin_t.glb",
        "mh_base.obj",
        "mh_male.obj",
    )
    names += ("mh_female_low.obj", "stylized_female.glb", "superhero_bare.glb")
    job = ("builtin:walk", "--height", "1.8", "--no-sheet")
    results = (lab.write("a.glb", "make", lab.data / "meshes" / it, *job) for it in names)
    yield max(lab.measure("deformation", it, "unreal")["bad_edges_pct"] for it in results)


@claim(
    "docs/fbx.md",
    "against ufbx 0.23 on {} real files, read directly or after a trip through our FBX | within "
    "{max}% of the model's size",
    needs="data measure",
)
def fbx_poses(lab: Lab) -> Iterator[float]:
    """Refuted by a file that we pose further from where ufbx does."""
    keys = [it for it in json.loads((lab.data / "poses.json").read_text()) if it.endswith(".fbx")]
    worst = 0.0
    for key in keys:
        for source in (lab.data / key, lab.write("trip.fbx", "convert", lab.data / key)):
            report = lab.measure("poses", key, lab.write("a.glb", "convert", source))
            worst = max(worst, report.get("joint_pct", 0), report.get("bounds_pct", 0))
    yield from (len(keys), worst)


@claim(
    "docs/learned-riggers.md",
    *rows(("Quaternius superhero", "Sintel", "Kenney", "Mesh2Motion fox"), "{} | {}"),
    needs="data measure",
)
def spoilt_weights(lab: Lab) -> Iterator[float]:
    """Refuted if cleaning leaves another difference from the artist's weights."""
    script = Path(__file__).with_name("spoil_weights.py")
    rigs = [lab.data / "characters" / it for it in (SUPERHERO, "sintel.glb", "kenney.glb")]
    for artist in (*rigs, lab.data / "creatures/m2m_fox.glb"):
        lab.measure("strip", artist, lab.folder / "bare.glb", "--keep-skeleton")
        words = (sys.executable, script, artist, lab.folder / "spoilt.txt")
        predictor = " ".join(f"'{word}'" for word in words)
        job = ("rig", lab.folder / "bare.glb", "--keep-skeleton", "--predictor", predictor)
        cleaned = lab.measure("weights", artist, lab.write("a.glb", *job))["weight_l1"]
        yield from (float((lab.folder / "spoilt.txt").read_text()), cleaned)
