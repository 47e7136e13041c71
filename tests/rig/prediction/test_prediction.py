"""`ossa rig --prediction` and `--predictor`, with files that NumPy itself writes and reads."""

import json
import struct
import sys

import numpy as np
import pytest

TYPES = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class Rigged:
    """The skinned meshes of a GLB that Ossa wrote, with a column of weights for each joint."""

    def __init__(self, path):
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.gltf, self.binary = json.loads(data[20 : 20 + length]), data[28 + length :]
        nodes, skins = self.gltf["nodes"], self.gltf["skins"]
        self.names = sorted({nodes[joint]["name"] for skin in skins for joint in skin["joints"]})
        points, weights = [], []
        for node in (node for node in nodes if "skin" in node):
            joints = skins[node["skin"]]["joints"]
            columns = np.array([self.names.index(nodes[joint]["name"]) for joint in joints])
            for primitive in self.gltf["meshes"][node["mesh"]]["primitives"]:
                place, slots, shares = (
                    self.read(primitive["attributes"][name])
                    for name in ("POSITION", "JOINTS_0", "WEIGHTS_0")
                )
                rows = np.zeros((len(place), len(self.names)))
                np.add.at(rows, (np.arange(len(place))[:, None], columns[slots]), shares)
                points.append(place)
                weights.append(rows / rows.sum(axis=1, keepdims=True))
        self.points, self.weights = np.concatenate(points), np.concatenate(weights)

    def read(self, index):
        accessor = self.gltf["accessors"][index]
        view = self.gltf["bufferViews"][accessor["bufferView"]]
        kind, width = np.dtype(TYPES[accessor["componentType"]]), WIDTHS[accessor["type"]]
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        strides = (view.get("byteStride", width * kind.itemsize), kind.itemsize)
        return np.ndarray((accessor["count"], width), kind, self.binary, start, strides)


def noisy(weights):
    """As a network might give them: rough, hazy, with stray joints, and with any sums."""
    random, (rows, columns) = np.random.default_rng(0), weights.shape
    rough = weights * random.uniform(0.7, 1.3, weights.shape)
    rough += random.uniform(0, 0.01, weights.shape)
    rough[np.arange(rows), random.integers(0, columns, rows)] += 0.3 * (random.random(rows) < 0.2)
    return rough / rough.sum(axis=1, keepdims=True) * random.uniform(0.05, 2.6, (rows, 1))


def weight_l1(found, expected):
    return np.abs(found / found.sum(axis=1, keepdims=True) - expected).sum(axis=1).mean()


def check_cleaning(ossa, source):
    ossa("convert", source, "-o", "artist.glb")
    artist = Rigged(ossa.folder / "artist.glb")
    raw = np.asfortranarray(noisy(artist.weights), dtype=np.float16)
    np.savez_compressed(ossa.folder / "p.npz", skin=raw, names=artist.names, points=artist.points)
    ossa("rig", "artist.glb", "--keep-skeleton", "--prediction", "p.npz", "-o", "out.glb")
    result = Rigged(ossa.folder / "out.glb")
    assert result.names == artist.names
    assert weight_l1(raw.astype(float), artist.weights) > 0.3
    assert weight_l1(result.weights, artist.weights) < 0.12


def test_noisy_weights_are_cleaned(ossa):
    check_cleaning(ossa, "builtin:mannequin")


@pytest.mark.full
@pytest.mark.parametrize(
    "name",
    ["characters/sintel.glb", "characters/superhero/superhero.gltf", "creatures/m2m_fox.glb"],
)
def test_noisy_weights_of_real_rigs_are_cleaned(ossa, real_data, name):
    check_cleaning(ossa, real_data / name)


def test_a_model_is_given_the_mesh_and_its_skeleton_is_named(ossa, tmp_path):
    (tmp_path / "my model.py").write_text(
        "import sys, numpy as np\n"
        "given = dict(np.load(sys.argv[1]))\n"
        "assert given['faces'].max() == len(given['vertices']) - 1\n"
        "if 'joints' in given:\n"
        "    np.savez('seen.npz', joints=given['joints'], parents=given['parents'])\n"
        "    away = np.linalg.norm(given['vertices'][:, None] - given['joints'], axis=2)\n"
        "    np.savez(sys.argv[2], weights=np.exp(-40 * away))\n"
        "else:\n"
        "    np.savez(sys.argv[2], **np.load('seen.npz'))\n"
    )
    model = f'"{sys.executable}" "my model.py"'
    ossa("rig", "builtin:mannequin", "--keep-skeleton", "--predictor", model, "-o", "kept.glb")
    ossa("convert", "builtin:mannequin", "-o", "bare.obj")
    ossa("rig", "bare.obj", "--predictor", model, "-o", "new.glb")
    assert ossa.json("info", "new.glb")["humanoid"]["leftHand"] == "hand_l"


def test_pickles_are_refused_and_nothing_is_written(ossa, tmp_path):
    ossa("convert", "builtin:mannequin", "-o", "bare.obj")
    np.savez(tmp_path / "p.npz", joints=np.zeros((1, 3)), parents=[None])
    message = ossa.error("rig", "bare.obj", "--prediction", "p.npz", "-o", "out.glb")
    assert 'p.npz: array "parents": it holds pickled' in message
    assert not (tmp_path / "out.glb").exists()
