"""The eight built-in clips suit real characters."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import pytest

CLIPS = ["idle", "talk", "walk", "run", "gesture", "point", "nod", "react"]
FORMATS = {".fbx", ".glb", ".gltf", ".vrm"}


@pytest.mark.full
def test_make_passes_with_every_clip_on_every_character(ossa: Any, real_data: Path) -> None:
    characters = sorted(it for it in (real_data / "characters").rglob("*") if it.suffix in FORMATS)
    assert characters
    motions = [f"builtin:{name}" for name in CLIPS]
    for character in characters:
        report = ossa.json("make", character, *motions, "--drop-clips", "--no-sheet", "-o", "a.glb")
        assert [it["name"] for it in report["clips"]] == CLIPS
        assert [it["loop"] for it in report["clips"]] == [True] * 4 + [False] * 4
        statuses = {it["name"]: it["status"] for it in report["checks"]}
        if statuses["weights"] != "unchecked":  # A figure of blocks has no knee or ankle to bend.
            assert statuses["clip"] == statuses["feet"] == "pass", character.name
