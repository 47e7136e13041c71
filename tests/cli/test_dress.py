"""The dress command, as a user runs it."""

import numpy as np
import pytest
from oracles import gltf_json

BODY = "builtin:mannequin"
SHORTS = 'joints = ["hips"]\n[hems]\ntrunk = 0.2\nupperLeg = 0.5\n'


def test_a_dressed_body_takes_another_layer_whatever_the_threads(ossa, tmp_path):
    (tmp_path / "shorts.toml").write_text(SHORTS)
    ossa("dress", BODY, "--shell", "shorts.toml", "-o", "a.glb")
    again = ("dress", "a.glb", "--shell", "chest_sleeveless=#ff8000", "--remove-hidden")
    report = ossa.json(*again, "-o", "b.glb")
    layers = [(item["name"], item["method"], item["layer"]) for item in report["items"]]
    assert layers == [("shorts", "worn", 1), ("chest_sleeveless", "grown", 2)]
    assert report["removed_faces"] > 0
    ossa(*again, "-o", "c.glb", "--threads", "1")
    assert (tmp_path / "b.glb").read_bytes() == (tmp_path / "c.glb").read_bytes()


def test_split_items_say_how_they_are_worn_and_go_back_on(ossa, tmp_path):
    report = ossa.json("dress", BODY, "--shell", "legs_long", "--split", "items", "-o", "a.glb")
    assert report["written"] == ["a.glb", "a_legs_long.glb"]
    assert len(gltf_json(tmp_path / "a.glb")["meshes"]) == 1
    item = gltf_json(tmp_path / "a_legs_long.glb")
    (mesh,) = item["meshes"]
    assert "thigh.L.2" in mesh["extras"]["ossa"]["wear"]["hides"]
    assert len(item["skins"]) == 1
    (worn,) = ossa.json("dress", "a.glb", "a_legs_long.glb", "-o", "b.glb")["items"]
    assert worn["method"] == "as_it_is"
    assert worn["covered_pct"] == report["items"][0]["covered_pct"]


def test_fix_reports_on_what_is_worn(ossa, tmp_path):
    (tmp_path / "shorts.toml").write_text(SHORTS)
    ossa("retarget", BODY, "builtin:walk", "--trim", "0:0.2", "-o", "a.glb")
    report = ossa.json("dress", "a.glb", "--shell", "shorts.toml", "--fix", "-o", "b.glb")
    assert len(report["fix"]["items"]) == 1
    ossa("check", "b.glb", "--only", "show_through", "--only", "holes")


@pytest.mark.parametrize(
    ("flags", "remedy"),
    [
        ((), "nothing to put on"),
        (("--shell", "cape"), "legs_long"),
        (("--shell", "feet=red"), "#3a5f8a"),
        (("--shell", "feet", "--made-on", BODY), "needs a garment"),
        (("--shell", "feet", "--split", "items", "--remove-hidden"), "choose one"),
        (("--fix",), "wears nothing"),
    ],
)
def test_bad_requests_name_a_remedy_and_write_nothing(ossa, tmp_path, flags, remedy):
    assert remedy in ossa.error("dress", BODY, *flags, "-o", "a.glb")
    assert list(tmp_path.iterdir()) == []


def last_mesh(ossa, file, shape):
    """The points and triangles of a file's last mesh, in one shape."""
    ossa("convert", file, "--shape", shape, "-o", "shape.obj")
    points, triangles = [], []
    for line in (ossa.folder / "shape.obj").read_text().splitlines():
        kind, *words = line.split() or [""]
        if kind == "v":
            points.append([float(word) for word in words[:3]])
        elif kind == "f":
            triangles.append([int(word.split("/")[0]) - 1 for word in words])
        elif kind == "o":
            triangles = []
    return np.array(points)[np.unique(triangles)], np.array(points)[triangles]


def surface_distance(point, triangles):
    """To a fine grid on the nearest triangles, which can only overstate it."""
    near = triangles[np.argsort(np.linalg.norm(triangles.mean(1) - point, axis=1))[:8]]
    grid = np.array([(i, j, 16 - i - j) for i in range(17) for j in range(17 - i)]) / 16
    return np.linalg.norm(grid @ near - point, axis=-1).min()


@pytest.mark.full
@pytest.mark.parametrize("name", ["casual", "worksuit", "skirtsuit", "shoes"])
def test_a_bare_garment_lands_near_its_artists_binding(ossa, real_data, name):
    ossa("assets", "fetch", "anny")
    ossa("body", "--morphs", "heavy,thin,strong,female", "-o", "body.glb")
    for kind, method in (("obj", "search"), ("mhclo", "binding")):
        garment = real_data / "gear" / f"mh_{name}.{kind}"
        (item,) = ossa.json("dress", "body.glb", garment, "-o", f"{kind}.glb")["items"]
        assert item["method"] == method
    for shape in ("heavy=0", "heavy", "thin", "strong", "female"):
        points, _ = last_mesh(ossa, "obj.glb", shape)
        _, surface = last_mesh(ossa, "mhclo.glb", shape)
        assert np.mean([surface_distance(point, surface) for point in points[::7]]) < 0.008
