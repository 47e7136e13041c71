"""Real ANNY bodies, beside the Python package and through other stages.

`./x test --full` fetches the asset and installs the package.
"""

import base64
import itertools
import json
import os

import numpy as np
import pytest
from formats.openusd import agreement, ossa_points, posed_points
from oracles import HERE, gltf_json, output_of, validator_errors
from pxr import Gf, Usd, UsdGeom

pytestmark = pytest.mark.full

TOLERANCE_M = 1e-4
MORPHS = ("heavy", "thin", "strong", "female")
TRAITS = ("gender", "muscle", "weight", "height")


@pytest.fixture(autouse=True)
def asset(ossa):
    if not ossa.json("assets", "list", "anny")["assets"][0]["present"]:
        pytest.skip("run: ossa assets fetch anny")


class Body:
    """What `ossa body` writes, read without Ossa."""

    def __init__(self, ossa, name, settings, *flags):
        self.path = ossa.folder / f"{name}.gltf"
        sets = [f"--set={key}={value}" for key, value in settings.items()]
        self.report = ossa.json("body", *sets, *flags, "-o", self.path)
        self.json = gltf_json(self.path)
        self.bytes = (ossa.folder / self.json["buffers"][0]["uri"]).read_bytes()
        self.surfaces = self.json["meshes"][0]["primitives"]
        self.vertices = self.attribute("POSITION")
        skin = self.json["skins"][0]
        self.names = [self.json["nodes"][joint]["name"] for joint in skin["joints"]]
        inverse_binds = self.array(skin["inverseBindMatrices"]).reshape(-1, 4, 4)
        self.binds = np.linalg.inv(inverse_binds.astype(float))
        self.joints = dict(zip(self.names, self.binds[:, 3, :3]))

    def array(self, index):
        accessor = self.json["accessors"][index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        kind = {5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        width = {"SCALAR": 1, "VEC3": 3, "MAT4": 16}[accessor["type"]]
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        return np.frombuffer(self.bytes, kind, accessor["count"] * width, start).reshape(-1, width)

    def attribute(self, name):
        return np.concatenate([self.array(it["attributes"][name]) for it in self.surfaces])

    def node(self, name):
        return next(node for node in self.json["nodes"] if node["name"] == name)

    def save(self):
        self.path.write_text(json.dumps(self.json))

    def add_clip(self, turns):
        """Rest at 0 s, then one joint at a time turned a quarter about one of its own axes."""
        data, accessors = b"", self.json["accessors"]
        buffer = len(self.json["buffers"])

        def add(values, **fields):
            nonlocal data
            added = np.array(values, "<f4").tobytes()
            views = self.json["bufferViews"]
            views.append({"buffer": buffer, "byteOffset": len(data), "byteLength": len(added)})
            accessors.append({"bufferView": len(views) - 1, "componentType": 5126, **fields})
            accessors[-1]["count"] = len(values)
            data += added
            return len(accessors) - 1

        times = add(range(len(turns) + 1), type="SCALAR", min=[0], max=[len(turns)])
        clip = {"name": "poses", "samplers": [], "channels": []}
        for i, (name, axis) in enumerate(turns.items()):
            *vector, real = self.node(name)["rotation"]
            keys = [Gf.Quatd(real, *vector)] * (len(turns) + 1)
            keys[i + 1] = keys[0] * Gf.Rotation(Gf.Vec3d(*axis), 90).GetQuat()
            output = add([[*key.imaginary, key.real] for key in keys], type="VEC4")
            target = {"node": self.json["nodes"].index(self.node(name)), "path": "rotation"}
            clip["samplers"].append({"input": times, "output": output})
            clip["channels"].append({"sampler": i, "target": target})
        uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
        self.json["buffers"].append({"uri": uri, "byteLength": len(data)})
        self.json["animations"] = [clip]
        self.save()


def python_bodies(folder, settings):
    if "OSSA_ANNY_PYTHON" not in os.environ:
        pytest.skip("`./x test --full` installs the Python package")
    (folder / "settings.json").write_text(json.dumps(settings))
    python = os.environ["OSSA_ANNY_PYTHON"]
    output_of(python, HERE / "anny_bodies.py", folder / "settings.json", folder / "anny.npz")
    return dict(np.load(folder / "anny.npz"))


def test_random_phenotypes_match_the_python_package(ossa):
    listed = ossa.json("body", "--list")
    parameters, random = listed["parameters"], np.random.default_rng(0)
    settings = [
        {
            it["name"]: random.uniform(it["min"], it["max"])
            for n, it in enumerate(parameters)
            if it["kind"] == "phenotype" or n % 10 == i  # Ten bodies share out the local changes.
        }
        for i in range(20)
    ]
    face = dict.fromkeys(listed["face_shapes"], 1)
    theirs = python_bodies(ossa.folder, [*settings, settings[-1] | face])
    assert {it["name"] for it in parameters} == set(theirs["parameters"])

    gaps = []
    for i, setting in enumerate(settings):
        body = Body(ossa, "body", setting)
        numbers = body.attribute("_BASE_VERTEX")[:, 0].astype(int)
        assert set(numbers) == set(theirs["base_vertices"])
        rows = np.searchsorted(theirs["base_vertices"], numbers)
        lift = [0, -theirs["vertices"][i][:, 1].min(), 0]
        joints = np.array([body.joints[name] for name in theirs["joint_names"]])
        offsets = (body.vertices - theirs["vertices"][i][rows], joints - theirs["joints"][i])
        gaps.append([np.linalg.norm(it - lift, axis=1).max() for it in offsets])
        # The package adds the volumes of the eyes and tongue.
        volume = body.report["measurements"]["volume_m3"]
        assert volume == pytest.approx(theirs["volumes"][i], rel=0.005)
    print("worst vertex and joint, in mm:", 1000 * np.max(gaps, axis=0))
    assert np.max(gaps) < TOLERANCE_M

    body = Body(ossa, "face", settings[-1], "--face")
    assert len(face) == 52
    assert body.json["meshes"][0]["extras"]["targetNames"] == list(face)
    body.json["meshes"][0]["weights"] = [1] * len(face)
    body.save()
    assert agreement(ossa_points(ossa, body.path, None), theirs["vertices"][-1] + lift) == 1


def test_the_search_finds_the_roles_that_the_file_states(ossa):
    body = Body(ossa, "body", {})
    stated = ossa.json("info", body.path)["humanoid"]
    del body.json["extras"]["ossa"]["humanBones"]
    body.save()
    assert ossa.json("info", body.path)["humanoid"] == stated
    assert len(stated) == 54  # All but the jaw.


@pytest.mark.parametrize("skeleton", ["anny", "unreal", "mixamo", "vrm", "godot"])
def test_each_morph_is_its_preset_in_valid_gltf(ossa, skeleton):
    flags = ["--skeleton", skeleton]
    morphed = Body(ossa, "morphed", {}, "--morphs", ",".join(MORPHS), *flags)
    ossa("body", "--morphs", "heavy", "--face", *flags, "--threads", 1, "-o", "one.glb")
    ossa("body", "--morphs", "heavy", "--face", *flags, "--threads", 4, "-o", "four.glb")
    assert (ossa.folder / "one.glb").read_bytes() == (ossa.folder / "four.glb").read_bytes()
    assert validator_errors(ossa.folder / "one.glb") == [set()]
    for name in MORPHS:
        preset = Body(ossa, "preset", {}, "--preset", name, *flags)
        assert preset.names == morphed.names
        ossa("convert", morphed.path, "--shape", name, "--bake-shape", "-o", "baked.gltf")
        baked = ossa_points(ossa, "baked.gltf", None)
        assert agreement(baked, preset.vertices) == 1
        assert abs(baked[:, 1].min()) < TOLERANCE_M


def turned_z_up(path):
    stage = Usd.Stage.Open(str(path))
    UsdGeom.SetStageUpAxis(stage, "Z")
    root = UsdGeom.Xformable(stage.GetDefaultPrim())
    others = root.GetOrderedXformOps()
    turn = root.AddRotateXOp(opSuffix="up")
    turn.Set(90)
    root.SetXformOpOrder([turn, *others])
    stage.GetRootLayer().Export(str(turned := path.with_name("z_up.usdc")))
    return turned


def test_phenotypes_and_poses_survive_usd_either_way_up(ossa):
    phenotypes = ({}, {"gender": 1, "weight": 1}, {"gender": 0, "muscle": 1, "height": 0.7})
    wanted, found = {}, {}
    for p, settings in enumerate(phenotypes):
        body = Body(ossa, "body", settings)
        body.add_clip({"lowerarm01.L": (1, 0, 0), "wrist.L": (0, 1, 0)})
        y_up = ossa.folder / f"y_up_{p}.usdc"
        ossa("convert", body.path, "-o", y_up)
        for time_s in range(3):
            wanted[p, time_s], found[p, time_s] = ossa_points(ossa, body.path, time_s), []
        for stage in (y_up, turned_z_up(y_up)):
            ossa("convert", stage, "-o", "back.glb")
            for time_s in range(3):
                found[p, time_s].append(posed_points(stage, time_s))
                found[p, time_s].append(ossa_points(ossa, "back.glb", time_s))
        stage.unlink()
    right = [agreement(wanted[key], points) for key in wanted for points in found[key]]
    wrong = [agreement(wanted[a], found[b][-1]) for a, b in itertools.permutations(wanted, 2)]
    print("least agreement:", min(right), "most with a wrong pose or phenotype:", max(wrong))
    assert min(right) >= 0.999 > max(wrong)


def winding_numbers(body, vertices):
    """For each joint: 1 inside the skin, 0 outside. Each eye joint has only its eyeball."""
    first, triangles = 0, []
    for surface in body.surfaces:
        triangles.append(body.array(surface["indices"]).reshape(-1, 3).astype(int) + first)
        first += len(body.array(surface["attributes"]["POSITION"]))
    corners = vertices[np.concatenate(triangles)].transpose(1, 2, 0).copy()
    numbers = {}
    for name, joint in body.joints.items():
        a, b, c = corners - joint.astype("f4")[:, None]
        la, lb, lc = (np.sqrt((it * it).sum(0)) for it in (a, b, c))
        below = la * lb * lc + (a * b).sum(0) * lc + (b * c).sum(0) * la + (c * a).sum(0) * lb
        numbers[name] = np.arctan2((a * np.cross(b, c, axis=0)).sum(0), below).sum() / (2 * np.pi)
    return numbers


def test_at_the_extremes_every_joint_is_inside_its_own_body(ossa):
    outside = {}
    for corner in itertools.product((0, 1), repeat=len(TRAITS)):
        settings = dict(zip(TRAITS, corner), proportions=sum(corner) % 2)
        body = Body(ossa, "body", settings | ({"age": 1} if corner[0] != corner[2] else {}))
        numbers = winding_numbers(body, body.vertices)
        if names := [name for name, number in numbers.items() if number < 0.5]:
            outside[corner] = names
    assert outside == {}


def statuses(ossa, path, code=0):
    return {it["name"]: it["status"] for it in ossa.json("check", path, code=code)["checks"]}


def test_a_skeleton_in_another_bodys_mesh_is_caught(ossa):
    pairs = (({"height": 0}, {"height": 1}), ({"gender": 0}, {"gender": 1}))
    for one, other in (*pairs, *map(reversed, pairs)):
        body, mesh = Body(ossa, "body", one), Body(ossa, "mesh", other)
        assert statuses(ossa, body.path)["inside"] == "pass"
        body.json["buffers"].append(mesh.json["buffers"][0])
        for ours, theirs in zip(body.surfaces, mesh.surfaces):
            accessor = mesh.json["accessors"][theirs["attributes"]["POSITION"]]
            view = mesh.json["bufferViews"][accessor["bufferView"]]
            body.json["bufferViews"].append(view | {"buffer": 1})
            accessor["bufferView"] = len(body.json["bufferViews"]) - 1
            body.json["accessors"][ours["attributes"]["POSITION"]] = accessor
        body.save()
        assert statuses(ossa, body.path, code=1)["inside"] == "fail", (one, other)


def test_every_morph_and_half_way_mix_passes_check_walking(ossa):
    ossa("body", "--morphs", ",".join(MORPHS), "-o", "bodies.glb")
    halves = [f"{name}=0.5" for name in MORPHS]
    for shape in (*MORPHS, *halves, *map(",".join, itertools.combinations(halves, 2))):
        ossa("convert", "bodies.glb", "--shape", shape, "-o", "shaped.glb")
        ossa("retarget", "shaped.glb", "builtin:walk", "-o", "walking.glb")
        found = statuses(ossa, "walking.glb")
        assert set(found.values()) <= {"pass", "unchecked"}, shape
        assert found["feet"] == found["pinch"] == "pass"
