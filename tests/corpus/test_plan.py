"""`corpus plan`, `audit` and `import`, with pyarrow to read and to damage the tables."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

Row = dict[str, Any]


@pytest.fixture
def anny(ossa: Any) -> None:
    if not ossa.json("assets", "list", "anny")["assets"][0]["present"]:
        pytest.skip("run: ossa assets fetch anny")


def rows(folder: Path, table: str) -> list[Row]:
    return list(pq.read_table(folder / f"{table}.parquet").to_pylist())


def rewrite(folder: Path, table: str, changed: list[Row]) -> None:
    """As a user's script would: with wider types, and without the file's metadata."""
    pq.write_table(pa.Table.from_pylist(changed), folder / f"{table}.parquet")


def failing(report: Row) -> dict[str, str]:
    return {it["name"]: it["summary"] for it in report["checks"] if it["status"] == "fail"}


def test_interfaces_are_listed_without_a_plan(ossa: Any) -> None:
    listed = {it["name"]: it for it in ossa.json("corpus", "audit", "--interfaces")["interfaces"]}
    assert "twist" in listed["skeleton to mesh"]["checks"]
    assert listed["camera to label"]["status"] == "unchecked"


def test_bad_usage_names_its_cause(ossa: Any) -> None:
    plan = ("corpus", "plan", "out", "--motion", "builtin:walk")
    assert "--motion" in ossa.error("corpus", "plan", "out")
    assert "--people" in ossa.error(*plan, "--people", "0-2")
    assert "age_years" in ossa.error(*plan, "--set", "age_years=10,30")
    assert "holds no plan" in ossa.error("corpus", "audit", "out")
    assert not (ossa.folder / "out").exists()


@pytest.mark.full
@pytest.mark.usefixtures("anny")
def test_real_clips_pass_with_the_same_bytes_on_one_thread(ossa: Any, real_data: Path) -> None:
    flags = ("--motion", real_data / "motion", "--scenes=1000", "--views=4", "--seed=1")
    assert ossa.json("corpus", "plan", "out", *flags)["images"] == 4000
    ossa("corpus", "plan", "again", *flags, "--threads=1")
    out = ossa.folder / "out"
    for path in out.iterdir():
        assert path.read_bytes() == (ossa.folder / "again" / path.name).read_bytes()
    assert ossa.json("corpus", "audit", "out")["verdict"] == "warn"  # No licence is declared.

    sources = rows(out, "provenance")
    splits: dict[str, set[str]] = {}
    for pose in rows(out, "poses"):
        splits.setdefault(sources[pose["source"]]["path"], set()).add(pose["split"])
    assert all(len(found) == 1 for found in splits.values())
    assert splits["cmu_05_20.bvh"] == splits["cmu_05_20_daz.bvh"]  # One take on two skeletons.
    assert not any(it["name"] == "Swim_Fwd_Loop" for it in sources)  # It would hang in the air.
    for source in sources[2:]:
        content = (real_data / "motion" / source["path"]).read_bytes()
        assert source["sha256"] == hashlib.sha256(content).hexdigest()


@pytest.mark.full
@pytest.mark.usefixtures("anny")
def test_one_bad_identity_among_23000_is_found(ossa: Any) -> None:
    ossa("corpus", "plan", "out", "--motion=builtin:walk", "--identities=23000", "--scenes=10")
    identities = rows(ossa.folder / "out", "identities")
    identities[17_123]["joints"] = identities[17_122]["joints"]
    rewrite(ossa.folder / "out", "identities", identities)

    found = failing(ossa.json("corpus", "audit", "out", code=1))
    assert found["skeleton"].startswith("identity 17123:")
    sampled = ossa.json("corpus", "audit", "out", "--sample=300", "--certify=100", code=1)
    assert sampled["detectable_ppm"] == pytest.approx(1e6 * (1 - 0.05 ** (1 / 300)), rel=0.02)
    assert "sample" in failing(sampled)


@pytest.mark.full
@pytest.mark.usefixtures("anny")
def test_estimates_are_imported_and_their_licences_judged(ossa: Any) -> None:
    person = {"position": [0, 0, 4], "rotations": [[3.14159, 0, 0], [0, 0, -1]]}
    lines = [
        {
            "model": {"name": "net", "checkpoint": "v2", "licence": "MIT"},
            "skeleton": "soma",
            "joint_names": ["Hips", "LeftArm"],
        },
        {
            "image": "a.jpg",
            "size": [640, 480],
            "focal_px": 500,
            "licence": "CC-BY-NC-2.0",
            "people": [person],
        },
    ]
    (ossa.folder / "in.jsonl").write_text("\n".join(map(json.dumps, lines)))
    ossa("corpus", "import", "out", "in.jsonl")
    (pose,) = rows(ossa.folder / "out", "poses")
    assert rows(ossa.folder / "out", "provenance")[pose["source"]]["version"] == "v2"
    assert list(failing(ossa.json("corpus", "audit", "out", code=1))) == ["licences"]
