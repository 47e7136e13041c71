"""Claims about retargeting, checking and mending."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean

from bench.claims.claim import claim, rows
from bench.claims.lab import Lab

HUMANS = ("m2m_male.glb", "superhero/superhero.gltf", "sintel.glb")
STYLISED = ("bunny.glb", "kenney.glb", "kaykit_knight.glb")
CAPTURES = (
    *("cmu_01_01.bvh", "cmu_05_01.bvh", "cmu_05_20.bvh", "cmu_06_14.bvh", "100style_30fps.bvh"),
    *("fair_jump.bvh", "fair_zombie.bvh", "rokoko_dance.bvh"),
)
LIBRARY = "motion/ual/ual.gltf"


def played(lab: Lab, character: str, *motion: str | Path) -> Path:
    return lab.write(
        "a.glb", "retarget", lab.data / "characters" / character, *motion, "--drop-clips"
    )


def fidelity(lab: Lab, characters: Sequence[str], motions: Sequence[str]) -> list[float]:
    """The column of the table, for every pair."""
    by_character = []
    for character in characters:
        reports = []
        for motion in motions:
            source = lab.data / "motion" / motion
            result = played(lab, character, source)
            if source.suffix == ".fbx":
                source = lab.write("source.glb", "convert", source)
            keys = f"motion/{motion}", f"characters/{character}"
            reports.append(lab.measure("motion", source, keys[0], result, keys[1]))
        by_character.append(reports)

    def over_all(key: str) -> float:
        return float(mean(it[key] for reports in by_character for it in reports if key in it))

    worst = max(mean(it["limb_deg"] for it in reports) for reports in by_character)
    others = ("ends_deg", "slide_mm_s", "sole_off_mm", "knee_pop_ratio", "travel_ratio")
    return [over_all("limb_deg"), worst, *map(over_all, others)]


@claim(
    "docs/retargeting.md",
    "result limb bones | {}° | {}° | {}° |",
    "the worst character | {}° | {}° | {}° |",
    "the source's turns | {}° | {}° | {}° |",
    "| Slide of planted feet | {} mm/s | {} mm/s | {} mm/s |",
    "from the floor | {} mm | {} mm | {} mm |",
    "99th percentile | {} | {} | {} |",
    "travel over the source's | {} | {} | {} |",
    "README.md",
    "{}° on human proportions, {}° on stylised ones",
    "| Planted feet slide | at most {max} mm/s",
    needs="data measure",
)
def retargeting(lab: Lab) -> Iterator[float]:
    """Refuted if the independent measure gives another mean over the same pairs."""
    human, stylised = fidelity(lab, HUMANS, CAPTURES), fidelity(lab, STYLISED, CAPTURES)
    fbx = fidelity(lab, ("rocketbox.fbx", "q_man.fbx"), ("pab_walk.fbx", "cmu_91_48.fbx"))
    for row in zip(human, stylised, fbx):
        yield from row
    yield from (human[0], stylised[0], max(human[3], stylised[3], fbx[3]))


@claim(
    "docs/mending.md",
    *(
        f"| `{clip}` | As rigged | {{}} | {{}} | {{}} | {{}} | "
        "| | Mended | {} | {} | {} | {} | | | With correctives | {} | {} | {} | {} |"
        for clip in ("Sword_Attack", "Roll")
    ),
    "README.md",
    "wrings by {}% is [mended](docs/mending.md#results) to | {}%, or {}% with correctives",
    needs="data measure",
)
def mending(lab: Lab) -> list[float]:
    """Refuted if the independent measure finds another loss of girth on the same three rigs."""
    keys = ("forearm_squeeze_pct", "elbow_squeeze_pct", "knee_squeeze_pct", "bad_edges_pct")
    table: list[float] = []
    for clip in ("Sword_Attack", "Roll"):
        for flags in ((), ("--mend",), ("--correctives",)):
            reports = []
            for name in HUMANS:
                job = ("make", lab.data / "characters" / name, lab.data / LIBRARY, "--clip", clip)
                result = lab.write("a.glb", *job, "--drop-clips", "--no-sheet", *flags)
                reports.append(lab.measure("deformation", result, f"characters/{name}"))
            table += [mean(it[key] for it in reports) for key in keys]
    return [*table, *table[1:12:4]]


@claim(
    "docs/mending.md",
    *rows(("As rigged", "Twist joints", "Ramp"), "{}° | {}° | {}°"),
    needs="data",
)
def twist(lab: Lab) -> Iterator[float]:
    """Refuted if `mend` reports another twist error."""
    for method, when in (("joints", "before"), ("joints", "after"), ("ramp", "after")):
        for name in HUMANS:
            job = ("mend", lab.data / "characters" / name, "--twist", method)
            yield lab.ossa(*job, "-o", lab.folder / "a.glb")["mend"][when]["twist_error"]


@claim(
    "docs/checks.md",
    "equal an independent NumPy measure to {max} points",
    needs="data measure",
)
def agreement(lab: Lab) -> Iterator[float]:
    """Refuted by one rig on which `check` and the independent measure differ by more."""
    gaps = []
    for name in HUMANS:
        result = played(lab, name, lab.data / LIBRARY, "--clip", "Sword_Attack", "--fps", "30")
        ours = {it["name"]: it["value"] for it in lab.ossa("check", result)["checks"]}
        theirs = lab.measure("deformation", result, f"characters/{name}")
        worst = max(value for key, value in theirs.items() if key.endswith("squeeze_pct"))
        gaps += [abs(ours["edges"] - theirs["bad_edges_pct"]), abs(ours["pinch"] - worst)]
    yield max(gaps)


@claim("docs/checks.md", "| False alarms | {} failures on {} artists' characters", needs="data")
def false_alarms(lab: Lab) -> Iterator[float]:
    """Refuted by an artist's character on which `make` fails with a plain walk."""
    folder = lab.data / "characters"
    characters = [it for it in folder.rglob("*") if it.suffix in (".glb", ".gltf", ".fbx", ".vrm")]
    job = ("builtin:walk", lab.data / "motion/cmu_05_01.bvh", "--drop-clips", "--no-sheet")
    yield sum(not lab.ossa("make", it, *job, "-o", lab.folder / "a.glb")["ok"] for it in characters)
    yield len(characters)


@claim("docs/builtins.md", "{} vertices, {} triangles and {} joints")
def mannequin(lab: Lab) -> Iterator[float]:
    """Refuted if `info` counts otherwise."""
    info = lab.ossa("info", "builtin:mannequin")
    yield from (info["meshes"][0]["vertices"], info["meshes"][0]["triangles"], info["joints"])


@claim(
    "docs/mending.md",
    "On the mannequin's walk, the worst pinch falls from {}% to {}%, and the twist error from "
    "{}° to {}°.",
)
def mending_the_mannequin(lab: Lab) -> Iterator[float]:
    """Refuted if `mend --correctives` reports other values."""
    report = lab.ossa("mend", "builtin:walk", "--correctives", "-o", lab.folder / "a.glb")["mend"]
    yield from (
        report[when][key] for key in ("pinch", "twist_error") for when in ("before", "after")
    )
