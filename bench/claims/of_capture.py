"""Claims about capture, performers and corpora."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import mean

from bench.claims.claim import claim, rows
from bench.claims.lab import Lab
from bench.stage_perform import SCENE

ACCURACY = "cli/test_mocap_accuracy.py"
TAKES = (
    "Walk, across the picture (CMU 05_01)",
    "The same, towards the camera",
    "Dribbling (CMU 06_02)",
    "Angry walk (100STYLE)",
    "Rushed walk (100STYLE)",
    "Dance (CMU 05_02)",
    "Dance with leaps (CMU 05_16)",
    "Dance (CMU 05_20)",
)
CAST = {
    "The mannequin | Built in": "",
    "Mesh2Motion's Sintel | Built in": "characters/sintel.glb",
    "Quaternius's Universal Animation Library | Its own": "motion/ual/ual.gltf",
    "KayKit's Knight, with legs of 0.38 m | Its own": "characters/kaykit_knight.glb",
}


@claim(
    "docs/mocap-solver.md",
    "| One | {} and {} mm |",
    *rows(("Two, calibrated", "Two, calibrated from the performer"), "{} mm"),
    "README.md",
    "| {} mm from one view, {} mm from two |",
    needs="data pose",
)
def capture_from_video(lab: Lab) -> list[float]:
    """Refuted if the written clips lie at another distance from the triangulation."""
    errors = lab.printed_by(ACCURACY, r"calibrated \w+: # mm", "triangulation")
    return [*errors, mean(errors[:2]), errors[3]]


@claim(
    "docs/tracking.md",
    "with rotation metadata | {}° |",
    "dropped | {}° |",
    "as HLG or as PQ | {}°, {}° |",
    "| Rolled by 30° | {}° |",
    needs="data pose",
)
def same_motion(lab: Lab) -> list[float]:
    """Refuted if a changed copy of the video gives limbs at another angle."""
    return lab.printed_by("cli/test_tracking.py", ": # degrees", "does_not_change_the_motion")


@claim("docs/mocap-solver.md", *rows(TAKES, "{} mm | {}% | {} mm/s | {}%"), needs="data")
def solver(lab: Lab) -> list[float]:
    """Refuted if known motion comes back from noisy landmarks with another error."""
    return lab.printed_by(ACCURACY, "# mm, path #%, # mm/s, jitter #%", "noise")


@claim("docs/performer.md", *rows(CAST, "{} | {}°"), needs="data")
def performing(lab: Lab) -> Iterator[float]:
    """Refuted if the example scene's checks find another slide or pop."""
    for character in CAST.values():
        text, scene = SCENE.read_text(encoding="utf-8"), lab.folder / "scene.toml"
        name = (lab.data / character).as_posix() if character else "builtin:mannequin"
        scene.write_text(text.replace("builtin:mannequin", name), encoding="utf-8")
        report = lab.ossa("perform", scene, "--allow-folder", lab.data, "-o", lab.folder / "a.glb")
        values = {it["name"]: it["value"] for it in report["checks"]}
        yield from (values["planted_feet"], values["pops"])


@claim(
    "docs/corpus-render.md",
    "finds the person in {} of {} lit images of real clips. It is {}% of their height from the "
    "keypoints on average, and {}% with",
    needs="data anny pose",
)
def labels_against_the_pose_model(lab: Lab) -> list[float]:
    """Refuted if the model finds fewer people, or lands further from their labels."""
    pattern = "found in # of #; mean gap #%.*mirrored #%"
    return lab.printed_by("cli/test_corpus_render.py", pattern, "pose_model")
