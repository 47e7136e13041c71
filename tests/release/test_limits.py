"""A file past a stated limit is refused by name, within a cap on memory and processor time."""

import json
import struct
import subprocess
import sys
import zipfile
import zlib

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits on processes")

CONVERT = "convert {} -o out.glb"
JOINT = "JOINT j{}\n{{\nOFFSET 0 1 0\nCHANNELS 3 Xrotation Yrotation Zrotation\n"
MOTION = "MOTION\nFrames: {}\nFrame Time: 0.03\n0 0 0\n"
PLY = "ply\nformat binary_little_endian 1.0\nelement vertex {}\n{}end_header\n"
XYZ = "".join(f"property float {axis}\n" for axis in "xyz")


def gltf(**members):
    return json.dumps({"asset": {"version": "2.0"}, **members})


def gltf_with_points(count):
    accessor = {"componentType": 5126, "type": "VEC3", "count": count}
    mesh = {"primitives": [{"attributes": {"POSITION": 0}}]}
    return gltf(accessors=[accessor], meshes=[mesh], nodes=[{"mesh": 0}])


def bvh(depth, frames):
    joints = "".join(map(JOINT.format, range(depth))).replace("JOINT", "ROOT", 1)
    return "HIERARCHY\n" + joints + "}\n" * depth + MOTION.format(frames)


def fbx_array(count):
    packed = zlib.compress(bytes(1 << 20))
    array = b"d" + struct.pack("<III", count, 1, len(packed)) + packed
    header = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400)
    end = len(header) + 13 + len(b"Vertices") + len(array)
    return header + struct.pack("<IIIB", end, 1, len(array), 8) + b"Vertices" + array + bytes(200)


def sparse_file(path):
    with path.open("wb") as file:
        file.truncate(5 << 30)


def zip_bomb(path):
    header = "{'descr': '<f4', 'fortran_order': False, 'shape': (30000000000, 3), }\n"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        start = b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header.encode()
        archive.writestr("joints.npy", start + bytes(1 << 26))


#: A file's name, what makes it, the command, and words of the refusal.
CASES = {
    "file size": ("a.glb", sparse_file, CONVERT, "GiB"),
    "json depth": ("a.gltf", lambda: '{"extras":' + "[" * 100_000, CONVERT, "1000"),
    "gltf depth": (
        "a.gltf",
        lambda: gltf(nodes=[{"children": [i + 1]} for i in range(5000)] + [{}]),
        CONVERT,
        "1000",
    ),
    "gltf nodes": ("a.gltf", lambda: gltf(nodes=[{}] * 1_000_001), CONVERT, "1000000"),
    "gltf vertices": ("a.gltf", lambda: gltf_with_points(2_000_000_000), CONVERT, "128 MiB"),
    "gltf unpacked": ("a.gltf", lambda: gltf_with_points(90_000_000), CONVERT, "128 MiB"),
    "bvh depth": ("a.bvh", lambda: bvh(5000, 1), CONVERT, "1000"),
    "bvh frames": ("a.bvh", lambda: bvh(1, 4_000_000_000), CONVERT, "frames"),
    "fbx depth": ("a.fbx", lambda: "; FBX 7.4.0\n" + "Objects: {\n" * 5000, CONVERT, "1000"),
    "fbx array": ("a.fbx", lambda: fbx_array(400_000_000), CONVERT, "array"),
    "ply vertices": ("a.ply", lambda: PLY.format(3_000_000_000, XYZ), CONVERT, "limit"),
    "ply properties": (
        "a.ply",
        lambda: PLY.format(1, XYZ + "".join(f"property float p{i}\n" for i in range(2000))),
        CONVERT,
        "1000",
    ),
    "stl facets": ("a.stl", lambda: bytes(80) + b"\xff" * 54, CONVERT, "triangles"),
    "obj index": ("a.obj", lambda: "v 0 0 0\nf 1 1 2000000000\n", CONVERT, "line 2"),
    "npz bomb": ("a.npz", zip_bomb, "rig builtin:mannequin --prediction {} -o out.glb", "joints"),
    "toml size": ("a.toml", lambda: "#" * (2 << 20), "check builtin:walk --limits {}", "MiB"),
    "toml depth": ("a.toml", lambda: "a" + ".a" * 50_000 + "=1", "build {}", "dots"),
    "trc frames": (
        "a.trc",
        lambda: "PathFileType\t4\nDataRate\tNumFrames\tNumMarkers\tUnits\n30\t2000000000\t1\tm\n",
        "mocap --from-landmarks {} -o out.glb",
        "",
    ),
}


def cap():
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


@pytest.mark.parametrize("case", CASES)
def test_what_is_past_a_limit_is_refused(ossa, case):
    name, make, command, said = CASES[case]
    path = ossa.folder / name
    if make in (sparse_file, zip_bomb):
        make(path)
    else:
        content = make()
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    words = [ossa.program, *command.format(name).split()]
    done = subprocess.run(words, cwd=ossa.folder, capture_output=True, text=True, preexec_fn=cap)
    assert done.returncode == 2, done.stderr
    assert name in done.stderr
    assert said in done.stderr.replace(",", "")
    assert "memory" not in done.stderr
    assert not (ossa.folder / "out.glb").exists()
