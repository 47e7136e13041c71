"""The Python package, against the program and against sums done in NumPy."""

import ast
import gc
import pickle
import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT
from test_c_api import BLINK

import ossa as api
from ossa import _core


@pytest.fixture(scope="module")
def walker():
    return api.load("builtin:mannequin").retarget("builtin:walk")


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_command_gives_the_programs_report_and_bytes(ossa):
    line = ("retarget", "builtin:mannequin", "builtin:walk")
    expected = ossa.json(*line, "--in-place", "--fps", 15, "--target", "godot", "-o", "a.glb")
    expected_bytes = Path("a.glb").read_bytes()
    Path("a.glb").unlink()
    report = api.run(*line, in_place=True, mirror=False, fps=15, target="godot", output="a.glb")
    assert list(report.items()) == list(expected.items())
    assert report.written[0].read_bytes() == expected_bytes


def test_every_command_is_a_function(ossa):
    listing = ossa("--help").stdout.partition("Commands:")[2]
    commands = set(re.findall(r"(?m)^  ([a-z]+) ", listing))
    assert len(commands) > 10
    assert commands - set(api.__all__) <= {"completions", "reference", "view"}
    assert api.assets.list() == ossa.json("assets", "list")


def test_a_library_is_built_and_performed():
    Path("takes").mkdir()
    api.retarget("builtin:mannequin", "builtin:walk", output="takes/walk.bvh")
    api.library.build("takes", output="clips.glb").require_ok()
    repertoire = api.Repertoire(api.load("builtin:mannequin"), library="clips.glb")
    assert repertoire.clips["walk"].source == "library"


def test_a_command_that_never_ends_is_refused():
    with pytest.raises(api.Error, match="process of its own"):
        api.run("view", "builtin:mannequin", no_open=True)


@pytest.mark.full
@pytest.mark.parametrize(
    ("line", "result"),
    [
        ("mocap {data}/video/squats.mp4 --trim 0:1 --quality fast -o {out}/a.bvh", "a.bvh"),
        ("perform {root}/examples/meeting/scene.toml -o {out}/a.glb", "a.glb"),
        ("corpus plan {out} --motion builtin:walk --scenes 2", "people.parquet"),
    ],
)
def test_the_long_jobs_give_the_programs_bytes(ossa, real_data, line, result):
    def words(out):
        Path(out).mkdir()
        return [word.format(data=real_data, root=ROOT, out=out) for word in line.split()]

    report = api.run(*words("python"))
    ossa(*words("program"), code=0 if report.ok else 1)
    assert Path("python", result).read_bytes() == Path("program", result).read_bytes()


def test_stages_in_memory_give_the_programs_bytes(ossa):
    ossa("retarget", "builtin:mannequin", "builtin:run", "--loop", "--mirror", "-o", "a.glb")
    scene = api.load("builtin:mannequin").retarget("builtin:run", loop=True, mirror=True, threads=1)
    scene.save("b.glb")
    assert Path("a.glb").read_bytes() == Path("b.glb").read_bytes()
    expected = ossa.json("check", "a.glb", "--only", "edges")
    assert api.load("b.glb").check(only="edges") == expected


def test_a_bare_mesh_is_rigged_mended_and_dressed_in_memory():
    api.load("builtin:mannequin").save("bare.obj")
    bare = api.load("bare.obj")
    rigged = bare.rig(height=1.5, skeleton="mixamo")
    assert bare.skins == ()
    assert np.ptp(rigged.skin(rigged.sample()).positions[:, 1]) == pytest.approx(1.5, abs=0.01)
    assert rigged.nodes[rigged.find_role("leftHand")].name.endswith("LeftHand")
    assert "mend" in rigged.mend(twist="off").report
    dressed = rigged.dress(shell=["gloves", "feet"])
    assert sum(mesh.is_gear for mesh in dressed.meshes) == 2
    assert dressed.report.warnings == []


def test_numpy_skins_the_views_as_the_library_does(walker):
    pose = walker.sample("walk", 0.3)
    skinned = walker.skin(pose)
    assert walker.skinning == "linear"
    for node, index, vertices in skinned.surfaces:
        skin = walker.skins[walker.nodes[node].skin]
        surface = walker.meshes[walker.nodes[node].mesh].surfaces[index]
        palette = pose.world[skin.joints] @ skin.inverse_binds
        blended = np.einsum("vj,jab->vab", surface.weight_matrix(skin), palette)
        ours = np.einsum("vab,vb->va", blended[:, :3, :3], surface.positions) + blended[:, :3, 3]
        assert np.abs(ours - skinned.positions[vertices]).max() < 1e-5
        assert np.abs(ours - surface.positions).max() > 0.1


def test_sampling_gives_the_keys_at_any_shape_of_times(walker):
    clip = walker.clips[0]
    track = next(it for it in clip.tracks if it.property == "translation")
    assert np.allclose(walker.sample(0, track.times).local[:, track.target, :3], track.values)
    pose = walker.sample(-1, clip.frame_times[:6].reshape(2, 3))
    assert pose.positions.shape == (2, 3, len(walker.nodes), 3)
    one = walker.skin(walker.sample("walk", clip.frame_times[4]))
    assert np.array_equal(walker.skin(pose).positions[1, 1], one.positions)
    assert walker.skin(walker.sample(0, [])).positions.shape[0] == 0


def test_a_pose_that_was_edited_moves_the_skin(walker):
    rest = walker.sample()
    local = rest.local.copy()
    local[[node.parent is None for node in walker.nodes], 1] += 1
    lift = walker.skin(walker.pose(local)).positions - walker.skin(rest).positions
    assert np.allclose(lift, (0, 1, 0), atol=1e-5)


def test_morphs_are_read_played_and_set():
    Path("blink.usda").write_text(BLINK)
    face = api.load("blink.usda")
    (target,) = face.meshes[0].surfaces[0].targets
    assert target.positions.tolist() == [[0, -0.75, 0]]
    tops = face.skin(face.sample(0, [0, 0.5, 1])).positions[..., 1].max(axis=1)
    assert tops.tolist() == [1, 0.25, 1]
    half = face.with_shape({"shut": 0.5})
    assert half.skin(half.sample()).positions[:, 1].max() == 0.625


def test_a_shape_moves_joints_and_sockets_and_can_be_taken_back():
    api.load("builtin:mannequin").save("base.obj")
    lines = Path("base.obj").read_text().splitlines()
    widen = lambda x, *rest: " ".join(["v", str(1.2 * float(x)), *rest])  # noqa: E731
    wide = [widen(*it.split()[1:]) if it.startswith("v ") else it for it in lines]
    Path("wide.obj").write_text("\n".join(wide))
    api.morph("builtin:mannequin", "wide=wide.obj", output="shapes.glb")
    base = api.load("shapes.glb").with_sockets()
    shaped = base.with_shape({"wide": 1})
    grip = base.find_node("socket.hand.L")
    reach = [it.sample().positions[grip, 0] for it in (base, shaped, shaped.with_shape())]
    assert reach[1] > 1.1 * reach[0]
    assert reach[2] == pytest.approx(reach[0], abs=1e-5)


def test_views_copy_nothing_and_keep_their_scene_alive():
    gc.collect()
    before = _core.handle_count()
    scene = api.load("builtin:mannequin")
    positions = scene.meshes[0].surfaces[0].positions
    assert np.shares_memory(positions, scene.with_sockets().meshes[0].surfaces[0].positions)
    with pytest.raises(ValueError, match="read-only"):
        positions[0] = 0
    del scene
    assert _core.handle_count() == before + 1
    del positions
    assert _core.handle_count() == before


@pytest.mark.parametrize(
    ("mistake", "error", "words"),
    [
        (lambda it: api.load("absent.glb"), api.Error, "absent.glb"),
        (lambda it: api.decode(b"HIERARCHY", "cut.bvh"), api.Error, "cut.bvh"),
        (lambda it: api.convert("builtin:walk"), api.Error, "--output"),
        (lambda it: it.retarget(it, contacts=False), api.Error, "--contacts"),
        (lambda it: it.retarget(it, fps=-1), api.Error, "--fps"),
        (lambda it: it.sample("dance"), KeyError, "walk"),
        (lambda it: it.sample(1), IndexError, "range"),
        (lambda it: it.sample(0, np.nan), ValueError, "time_s"),
        (lambda it: it.pose(np.zeros((2, 10))), ValueError, "local"),
        (lambda it: it.with_sockets().skin(it.sample()), ValueError, "world"),
        (lambda it: it.save("a\0.glb"), ValueError, "null"),
        (lambda it: api.run("info", ["a.glb"]), TypeError, "list"),
    ],
)
def test_mistakes_raise_what_python_would(walker, mistake, error, words):
    with pytest.raises(error, match=words) as raised:
        mistake(walker)
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


def test_a_failed_check_is_a_report_until_it_is_required(walker):
    Path("limits.toml").write_text("version = 1\npinch = 0.01\n")
    report = walker.check(limits="limits.toml", only="pinch")
    assert not report.ok
    with pytest.raises(api.CheckError, match="pinch") as raised:
        report.require_ok()
    assert pickle.loads(pickle.dumps(raised.value)).report == report


def test_python_runs_while_a_call_works(walker):
    """With the longest switch interval, a thread that kept the GIL would finish first."""
    interval, order = sys.getswitchinterval(), []
    worker = threading.Thread(target=lambda: order.append(walker._core.mend(["--correctives"])))
    sys.setswitchinterval(1000)
    try:
        worker.start()
        order.append("main")
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert order[0] == "main"


def test_a_project_builds_without_moving_the_working_folder(tmp_path):
    api.init("cast")
    Path("cast/ossa.toml").write_text(
        'version = 1\nname = "hero"\n[base]\nsource = "builtin:mannequin"\n'
    )
    seen = set()
    with ThreadPoolExecutor(1) as pool:
        building = pool.submit(api.build, "cast")
        while not building.done():
            seen.add(Path.cwd())
            threading.Event().wait(0.002)
    assert seen == {tmp_path}
    assert all(path.exists() for path in building.result().require_ok().written)
    with pytest.raises(api.Error, match="no such file"):
        api.build("absent")


def test_the_stub_names_all_that_the_module_has():
    def names(body):
        return {it.name: it for it in body if isinstance(it, (ast.FunctionDef, ast.ClassDef))}

    def public(thing):
        return {name for name in vars(thing) if not name.startswith("_")}

    stub = names(ast.parse(Path(api.__file__).with_name("_core.pyi").read_text()).body)
    assert set(stub) == public(_core)
    for name in public(_core):
        if isinstance(stub[name], ast.ClassDef):
            assert set(names(stub[name].body)) == public(getattr(_core, name))


def test_the_manuals_examples_run(capsys):
    manual = (ROOT / "docs" / "python.md").read_text()
    exec("".join(re.findall(r"(?s)```python\n(.*?)```", manual)), {})
    assert capsys.readouterr().out.endswith("walk gesture\n")
