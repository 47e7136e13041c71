"""Renders a small corpus as a user does, and reads it with tools that share no code with Ossa."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tarfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.parquet as pq
import pytest
from conftest import ROOT, Ossa
from distributed import Client, LocalCluster
from oracles import output_of
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

Row = dict[str, Any]

IMAGES = 12
SHARDS = 6
SIDE = 96
RENDER = ("corpus", "render", "out")
MOTION = [f"--motion=builtin:{clip}" for clip in ("walk", "run", "idle")]


def require_asset(ossa: Ossa, name: str) -> None:
    if not ossa.json("assets", "list", name)["assets"][0]["present"]:
        pytest.skip(f"run: ossa assets fetch {name}")


@pytest.fixture(scope="module")
def rendered(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A corpus that one process has rendered. Tests only read it."""
    ossa = Ossa(tmp_path_factory.mktemp("rendered"))
    require_asset(ossa, "anny")
    ossa(
        "corpus", "plan", "out", *MOTION, "--scenes=6", "--views=2", "--people=2", f"--size={SIDE}"
    )
    ossa("corpus", "audit", "out")
    report = ossa.json(*RENDER)
    assert (report["images"], report["shards"]) == (IMAGES, SHARDS)
    return Path(ossa.folder / "out")


@pytest.fixture
def out(rendered: Path, tmp_path: Path) -> Path:
    return Path(shutil.copytree(rendered, tmp_path / "out"))


@pytest.fixture
def planned(out: Path) -> Path:
    shutil.rmtree(out / "render")
    return out


def rows_of(corpus: Path, table: str, rung: str = "lit") -> list[Row]:
    files = sorted((corpus / "render" / rung).glob(f"*/{table}.parquet"))
    return [row for file in files for row in pq.ParquetFile(file).read().to_pylist()]


def hashes_of(corpus: Path) -> dict[Path, str]:
    """Hidden files too, so that nothing may be left behind."""
    files = (path for path in (corpus / "render").rglob("*") if path.is_file())
    return {it.relative_to(corpus): hashlib.sha256(it.read_bytes()).hexdigest() for it in files}


def read_maps(corpus: Path, channel: str, layout: str, kind: str) -> Any:
    """One channel of every image, as ffmpeg reads it."""
    files = [corpus / image[f"{channel}_file"] for image in rows_of(corpus, "images")]
    command = f"ffmpeg -v error -f png_pipe -i - -f rawvideo -pix_fmt {layout} -".split()
    given = b"".join(file.read_bytes() for file in files)
    raw = subprocess.run(command, input=given, capture_output=True, check=True).stdout
    return np.frombuffer(raw, kind).reshape(IMAGES, SIDE, SIDE)


def script(folder: Path, name: str, body: str) -> str:
    """The command that runs it."""
    (folder / name).write_text(f"import json, os, shutil, sys, time\n{body}\n")
    return f"'{sys.executable}' -S {name}"


def wait_until(condition: Callable[[], object]) -> None:
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.05)
    raise AssertionError("it never happened")


def test_labels_reproject_through_the_stored_cameras(rendered: Path) -> None:
    images = {image["id"]: image for image in rows_of(rendered, "images")}
    worst_px, count = 0.0, 0
    for label in rows_of(rendered, "labels"):
        image = images[label["image"]]
        camera = np.reshape(image["intrinsics"], (3, 3)) @ np.reshape(
            image["world_to_camera"], (3, 4)
        )
        for kind in ("joints", "keypoints"):
            world = np.reshape(label[f"{kind}_world"], (-1, 3))
            seen = np.c_[world, np.ones(len(world))] @ camera.T
            ahead = seen[:, 2] > 0
            errors = seen[:, :2] / seen[:, 2:] - np.reshape(label[f"{kind}_2d"], (-1, 2))
            worst_px = np.max(np.linalg.norm(errors[ahead], axis=1), initial=worst_px)
            count += ahead.sum()
    print(f"{count} points, at worst {worst_px:.2g} px")
    assert count >= IMAGES * (52 + 17)
    assert worst_px < 0.01


def test_depth_unprojects_onto_the_floor_and_round_the_joints(rendered: Path) -> None:
    depths = read_maps(rendered, "depth", "gray16le", "<u2") / 1000
    persons = read_maps(rendered, "persons", "gray", "u1")
    subjects = [label for label in rows_of(rendered, "labels") if label["mask_value"] == 1]
    y, x = np.mgrid[:SIDE, :SIDE] + 0.5
    for image, subject, depth, person in zip(
        rows_of(rendered, "images"), subjects, depths, persons
    ):
        rays = (
            np.dstack([x, y, np.ones_like(x)])
            @ np.linalg.inv(np.reshape(image["intrinsics"], (3, 3))).T
        )
        pose = np.reshape(image["world_to_camera"], (3, 4))
        world = (rays * depth[..., None] - pose[:, 3]) @ pose[:, :3]
        assert abs(world[depth > 0][:, 1].min()) < 0.002
        joints = np.reshape(subject["joints_world"], (-1, 3))
        assert np.linalg.norm(world[person == 1][:, None] - joints, axis=2).min(axis=1).max() < 0.35


@pytest.mark.filterwarnings("ignore::DeprecationWarning:pycocotools")
def test_pycocotools_reads_the_export(ossa: Ossa, out: Path) -> None:
    ossa("corpus", "export", "out", "-o", "coco.json")
    coco = COCO(ossa.folder / "coco.json")
    persons = read_maps(out, "persons", "gray", "u1")
    labels = {(it["image"], it["person"]): it for it in rows_of(out, "labels") if it["area_px"]}
    assert (len(coco.imgs), len(coco.anns)) == (IMAGES, len(labels))
    assert all((out / image["file_name"]).is_file() for image in coco.imgs.values())
    for note in coco.anns.values():
        label = labels[note["image_id"], note["person"]]
        mask = coco.annToMask(note)
        assert np.array_equal(mask, persons[note["image_id"]] == label["mask_value"])
        y, x = np.nonzero(mask)
        assert note["bbox"] == [x.min(), y.min(), np.ptp(x) + 1, np.ptp(y) + 1]
        points = np.reshape(note["keypoints"], (17, 3))
        inside = points[:, 2] > 0
        assert np.allclose(points[inside, :2], np.reshape(label["keypoints_2d"], (17, 2))[inside])

    perfect = [{**note, "score": 1} for note in coco.anns.values() if note["num_keypoints"]]
    judge = COCOeval(coco, coco.loadRes(perfect), "bbox")
    judge.params.imgIds = sorted(coco.imgs)
    judge.evaluate()
    judge.accumulate()
    assert judge.eval["precision"][:, 0, 0, 0, -1].min() == pytest.approx(1)


def test_tars_keep_an_images_files_together_and_splits_apart(ossa: Ossa, out: Path) -> None:
    written = ossa.json("corpus", "export", "out", "--tar-images=5")["written"]
    images = rows_of(out, "images")
    assert {Path(name).name for name in written if name.endswith(".json")} == {
        f"person_keypoints_{image['split']}.json" for image in images
    }
    seen = []
    for path in sorted((out / "export").glob("*.tar")):
        with tarfile.open(path) as tar:
            members = [(it.name, tar.extractfile(it).read()) for it in tar]
        assert 0 < len(members) <= 5 * 6
        for first in range(0, len(members), 6):
            (name, text), *pictures = members[first : first + 6]
            sample = json.loads(text)
            seen.append(sample["id"])
            assert path.name.startswith(sample["split"])
            assert sample["intrinsics"] == images[sample["id"]]["intrinsics"]
            assert len(sample["people"][0]["joints_2d"]) == 2 * 52
            for picture, data in pictures:
                key, channel, _ = picture.split(".")
                assert name == f"{key}.json"
                assert data == (out / sample[f"{channel}_file"]).read_bytes()
    assert sorted(seen) == list(range(IMAGES))
    assert "not a file of" in ossa.error("corpus", "export", "out", "-o", "a.tar", "--format=coco")


def test_three_shares_give_the_bytes_of_one_process(
    ossa: Ossa, planned: Path, rendered: Path
) -> None:
    assert ossa.json(*RENDER, "--estimate")["images"] == IMAGES
    assert not (planned / "render").exists()
    made = [
        ossa.json(*RENDER, "--shard", f"{i}/3", "--threads=1")["shards_made"] for i in (1, 2, 3)
    ]
    assert made == [2, 2, 2]
    assert ossa.json(*RENDER, "--shard", "0/3")["shards_kept"] == 2
    assert hashes_of(planned) == hashes_of(rendered)


def test_a_killed_run_goes_on_where_it_stopped(ossa: Ossa, planned: Path, rendered: Path) -> None:
    with subprocess.Popen([ossa.program, *RENDER], cwd=ossa.folder) as run:
        wait_until((planned / "render/lit/00001").exists)
        run.kill()
    assert ossa.json(*RENDER)["shards_kept"] >= 2
    assert hashes_of(planned) == hashes_of(rendered)


def test_damage_is_found_and_made_good(ossa: Ossa, out: Path, rendered: Path) -> None:
    (out / "render/lit/00001/00000002.parts.png").unlink()
    changed = out / "render/lit/00004/00000009.color.png"
    changed.write_bytes(changed.read_bytes()[::-1])
    report = ossa.json("corpus", "verify", "out", "--discard", code=1)
    (hashes,) = (check for check in report["checks"] if check["status"] != "pass")
    assert (hashes["name"], hashes["faults"]) == ("hashes", 2)
    assert ossa.json(*RENDER)["shards_made"] == 2
    assert hashes_of(out) == hashes_of(rendered)
    assert ossa.json("corpus", "verify", "out")["images"] == IMAGES


def test_the_gate_and_other_settings(ossa: Ossa, out: Path) -> None:
    assert 'format was "png" and is now "jpg"' in ossa.error(*RENDER, "--format=jpg")
    assert "--shard" in ossa.error(*RENDER, "--shard=4/3")
    assert "nothing is rendered" in ossa.error("corpus", "verify", "out", "--rung=path")
    (out / "audit.json").unlink()
    assert "has not been audited" in ossa.error(*RENDER, "--rung=labels")
    assert (
        "not been audited" in ossa(*RENDER, "--rung=labels", "--force", "--shard-scenes=6").stderr
    )
    assert not list((out / "render/labels").rglob("*.png"))
    assert json.dumps(rows_of(out, "labels", "labels")) == json.dumps(rows_of(out, "labels"))


def test_preview_before_and_after_a_render(ossa: Ossa, out: Path) -> None:
    def sheet_below_title(name: str) -> str:
        written = ossa.json("corpus", "preview", "out", "--images=2", "-o", f"{name}.png")[
            "written"
        ]
        assert written == [f"{name}.png", f"{name}.plots.png"]
        crop = ["-vf", "crop=iw:ih-40:0:40", "-f", "md5", "-"]
        return str(output_of("ffmpeg", "-i", ossa.folder / written[0], *crop))

    stored = sheet_below_title("stored")
    shutil.rmtree(out / "render")
    assert sheet_below_title("fresh") == stored


def test_a_librarys_clips_share_a_split_with_their_files(ossa: Ossa) -> None:
    require_asset(ossa, "anny")
    for name in ("walk", "run", "nod", "point"):
        folder = "takes/cut" if name in ("walk", "run") else "takes"
        ossa("convert", f"builtin:{name}", "--skeleton", "mixamo", "-o", f"{folder}/{name}.bvh")
    ossa("library", "build", "takes/cut", "-o", "takes/cut/library.glb")
    ossa("corpus", "plan", "out", "--motion", "takes", "--scenes", "3")
    sources = pq.read_table(ossa.folder / "out/provenance.parquet")["path"].to_pylist()
    poses = pq.read_table(ossa.folder / "out/poses.parquet").to_pylist()
    assert len({it["split"] for it in poses if "cut/" in sources[it["source"]]}) == 1


def test_imported_labels_are_previewed_on_their_photograph(ossa: Ossa) -> None:
    require_asset(ossa, "anny")
    magenta = ["-f", "lavfi", "-i", "color=magenta:64x64", "-frames:v", "1"]
    output_of("ffmpeg", *magenta, ossa.folder / "a.png")
    person = {"position": [0, 0, 4], "rotations": {"hips": [1, 0, 0, 0]}}
    lines = [
        {"model": {"name": "net", "checkpoint": "v2"}},
        {"image": "a.png", "focal_px": 90, "people": [person]},
    ]
    (ossa.folder / "in.jsonl").write_text("\n".join(map(json.dumps, lines)))
    ossa("corpus", "import", "real", "in.jsonl")

    def magenta_pixels() -> int:
        ossa("corpus", "preview", "real", "-o", "sheet.png")
        raw = ossa.folder / "sheet.rgb"
        output_of("ffmpeg", "-y", "-i", ossa.folder / "sheet.png", "-pix_fmt", "rgb24", raw)
        pixels = np.fromfile(raw, np.uint8).reshape(-1, 3).astype(int)
        return int((np.abs(pixels - [255, 0, 255]).max(axis=1) < 8).sum())

    assert magenta_pixels() > 256 * 256 / 2
    (ossa.folder / "a.png").unlink()
    assert magenta_pixels() < 100


def test_a_users_models_restyle_and_score(ossa: Ossa, out: Path) -> None:
    weights = ossa.folder / "weights; v2.bin"
    weights.write_bytes(b"weights")
    restyle = script(ossa.folder, "paint.py", "shutil.copy(*sys.argv[1:])") + " {normals} {output}"
    score = script(
        ossa.folder,
        "size.py",
        "print('loading')\n"
        "for it in json.load(open(sys.argv[1]))['images']: print(os.path.getsize(it['input']))",
    )
    flags = [
        *("--shard=0/6", "--restyle", restyle, "--restyle-checkpoint", weights.name),
        *("--score", score + " {batch}", "--score-name=bytes"),
    ]
    ossa(*RENDER, *flags, "--score-checkpoint=v1")
    restyled, scores = (
        rows_of(out, f"{name}/results") for name in ("restyle-paint", "score-bytes")
    )
    assert len(restyled) == len(scores) == 2
    for image, painted, scored in zip(rows_of(out, "images"), restyled, scores):
        normals = (out / image["normals_file"]).read_bytes()
        assert (out / painted["file"]).read_bytes() == normals
        assert (painted["model"], painted["checkpoint"]) == ("paint", weights.name)
        assert painted["checkpoint_sha256"] == hashlib.sha256(b"weights").hexdigest()
        assert (scored["score"], scored["checkpoint"]) == (len(normals), "v1")
    assert "--replace" in ossa.error(*RENDER, *flags, "--score-checkpoint=v2")

    for shard in range(1, SHARDS):
        shutil.rmtree(out / f"render/lit/{shard:05}")
    report = ossa.json("corpus", "export", "out", "--restyled=paint", "-o", "coco.json")
    assert "5 of 6 shards" in report["warnings"][0]
    image = json.loads((ossa.folder / "coco.json").read_text())["images"][0]
    assert image["file_name"] == restyled[0]["file"]
    assert image["scores"] == [{"model": "bytes", "checkpoint": "v1", "score": scores[0]["score"]}]


@pytest.mark.parametrize(
    ("flag", "body", "message"),
    [
        ("--score", "sys.exit('no GPU')", 'exited with code 1, saying "no GPU"'),
        ("--score", "print('nan')", "where a score should be"),
        ("--restyle", "", "it wrote nothing"),
        (
            "--restyle",
            f"shutil.copy({str(ROOT / 'docs/walk.png')!r}, sys.argv[2])",
            "keep the size",
        ),
    ],
)
def test_a_model_that_fails_loses_nothing(
    ossa: Ossa, out: Path, rendered: Path, flag: str, body: str, message: str
) -> None:
    assert message in ossa.error(*RENDER, flag, script(ossa.folder, "model.py", body))
    assert hashes_of(out) == hashes_of(rendered)


@pytest.fixture
def cluster(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> Iterator[Client]:
    monkeypatch.setenv("OSSA_PYTHON", sys.executable)
    # No scratch folder outside the test's own, and nothing that listens beyond this machine.
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            local_directory=str(tmp_path),
        ) as local,
        Client(local) as client,
    ):
        yield client


#: A worker's `ossa`. The first to get shard 2 kills its worker and carries on as an orphan, and the
#: first to get shard 4 fails.
TROUBLED_PROGRAM = """#!/bin/sh
case "$*" in
  *--shard=2/*) mkdir killed && kill -9 $PPID ;;
  *--shard=4/*) mkdir failed && echo "out of luck" >&2 && exit 7 ;;
esac
exec "{program}" "$@"
"""


@pytest.mark.skipif(os.name == "nt", reason="its worker's program is a shell script")
def test_dask_with_a_worker_killed_gives_the_same_bytes(
    ossa: Ossa, planned: Path, rendered: Path, cluster: Client
) -> None:
    program = ossa.folder / "troubled"
    program.write_text(TROUBLED_PROGRAM.format(program=ossa.program))
    program.chmod(0o755)
    workers = set(cluster.nthreads())
    flags = ("--scheduler", cluster.scheduler.address, "--worker-program")
    report = ossa.json(*RENDER, *flags, program)
    assert report["shards_made"] == SHARDS
    assert report["warnings"] == ["shard 4 was tried again: exit code 7: out of luck"]
    assert len(workers - set(cluster.nthreads())) == 1
    assert hashes_of(planned) == hashes_of(rendered)

    shutil.rmtree(planned / "render/lit/00003")
    report = ossa.json(*RENDER, *flags, ossa.folder / "missing", "--retries=1", code=1)
    assert len(report["warnings"]) == 1
    assert report["failures"][0].startswith("shard 3: FileNotFoundError")


def test_no_dask_or_no_scheduler_is_said_plainly(
    ossa: Ossa, planned: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        monkeypatch.setenv("OSSA_PYTHON", str(planned / "no-python"))
        assert "needs a Python with Dask" in ossa.error(*RENDER, "--scheduler", address)
        monkeypatch.setenv("OSSA_PYTHON", sys.executable)
        monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "0.2s")
        assert "Timed out trying to connect" in ossa.error(*RENDER, "--scheduler", address)


#: MediaPipe's landmark for each of COCO's keypoints.
MARKS = [0, 2, 5, 7, 8, 11, 12, 13, 14, 15, 16, 23, 24, 25, 26, 27, 28]
MIRRORED = [0, *(k + side for k in range(1, 17, 2) for side in (1, 0))]


def disagreement(label: Row, people: list[Any], order: list[int]) -> float:
    """The mean gap between the keypoints in frame and the model's, over the person's height."""
    inside = np.array(label["keypoints_visibility"]) > 0
    points = np.reshape(label["keypoints_2d"], (17, 2))
    gaps = [np.linalg.norm(np.array(it)[MARKS][order] - points, axis=1)[inside] for it in people]
    return float(min(gap.mean() for gap in gaps) / label["full_box"][3])


@pytest.mark.full
def test_the_pose_model_agrees_with_the_labels(ossa: Ossa, real_data: Path) -> None:
    require_asset(ossa, "anny")
    require_asset(ossa, "pose")
    clips = [f"--motion={clip}" for clip in sorted((real_data / "motion").glob("*.bvh"))]
    ossa("corpus", "plan", "out", *clips, "--scenes=50", "--views=2", "--seed=1")
    ossa(*RENDER, "--force")
    out = ossa.folder / "out"
    files = [out / image["color_file"] for image in rows_of(out, "images")]
    spotted = map(json.loads, output_of(ossa.program.with_name("ossa_spot"), *files).splitlines())
    found = [(label, people) for label, people in zip(rows_of(out, "labels"), spotted) if people]
    gaps, mirrored = (
        np.array([disagreement(label, people, order) for label, people in found])
        for order in (list(range(17)), MIRRORED)
    )
    print(
        f"found in {len(found)} of {len(files)}; mean gap {gaps.mean():.1%}, median "
        f"{np.median(gaps):.1%}, {np.sum(gaps < 0.05)} within 5%; mirrored {mirrored.mean():.1%}"
    )
    assert len(found) >= 0.9 * len(files)
    assert gaps.mean() < 0.05 < mirrored.mean()
