"""USD files through the program, judged by OpenUSD."""

import os
import shutil
import subprocess
import zipfile

import numpy as np
import pytest
from formats.openusd import agreement, duration_s, ossa_points, posed_points
from pxr import Usd, UsdGeom, UsdSkel

PEAK = "float[] blendShapeWeights.timeSamples = {0: [0], 7: [1], 10: [0]}"
SHAPE = """
      uniform token[] skel:blendShapes = ["bulge"]
      rel skel:blendShapeTargets = <Bulge>
      def BlendShape "Bulge" {
        uniform int[] pointIndices = [2, 3]
        uniform vector3f[] offsets = [(0, 20, 0), (5, 20, 0)]
        uniform point3f[] inbetweens:half = [(9, 2, 0), (0, 2, 9)] (weight = 0.5)
      }"""


def arm(weights=PEAK, shape=SHAPE):
    """Centimetres and Z up, with three joint orders, a turning root and a rigid prop."""

    def lifted(z):
        return f"((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, {z}, 1))"

    return f"""#usda 1.0
(
  upAxis = "Z"
  startTimeCode = 0
  endTimeCode = 24
)
def SkelRoot "Arm" (apiSchemas = ["SkelBindingAPI"]) {{
  float xformOp:rotateZ.timeSamples = {{0: 0, 24: 270}}
  uniform token[] xformOpOrder = ["xformOp:rotateZ"]
  rel skel:skeleton = <Bones>
  rel skel:animationSource = <Bend>
  def Skeleton "Bones" {{
    uniform token[] joints = ["Shoulder", "Shoulder/Elbow"]
    uniform matrix4d[] bindTransforms = [{lifted(0)}, {lifted(50)}]
    uniform matrix4d[] restTransforms = [{lifted(10)}, {lifted(50)}]
  }}
  def SkelAnimation "Bend" {{
    uniform token[] joints = ["Shoulder/Elbow"]
    float3[] translations = [(0, 0, 50)]
    quatf[] rotations.timeSamples = {{0: [(1, 0, 0, 0)], 24: [(0.6, 0.8, 0, 0)]}}
    half3[] scales = [(1, 1.5, 1)]
    uniform token[] blendShapes = ["bulge"]
    {weights}
  }}
  def Mesh "Skin" (apiSchemas = ["SkelBindingAPI"]) {{
    int[] faceVertexCounts = [4, 4]
    int[] faceVertexIndices = [0, 1, 3, 2, 2, 3, 5, 4]
    point3f[] points = [(0, 0, 0), (9, 0, 0), (0, 0, 50), (9, 0, 50), (0, 0, 99), (9, 0, 99)]
    uniform token[] skel:joints = ["Shoulder/Elbow", "Shoulder"]
    matrix4d primvars:skel:geomBindTransform = {lifted(3)}
    int[] primvars:skel:jointIndices = [1, 0, 1, 0, 1, 0, 1, 0, 0, 0, 0, 0] (
      interpolation = "vertex"; elementSize = 2)
    float[] primvars:skel:jointWeights = [1, 0, 1, 0, 0.5, 0.5, 0.25, 0.75, 1, 0, 0.5, 0.5] (
      interpolation = "vertex"; elementSize = 2)
    {shape}
  }}
  def Mesh "Ring" (apiSchemas = ["SkelBindingAPI"]) {{
    int[] faceVertexCounts = [3]
    int[] faceVertexIndices = [0, 1, 2]
    point3f[] points = [(0, 5, 80), (5, 5, 80), (0, 5, 85)]
    int[] primvars:skel:jointIndices = [1]
    float[] primvars:skel:jointWeights = [1]
  }}
}}
"""


def textured(file):
    return f"""#usda 1.0
def Mesh "Card" (apiSchemas = ["MaterialBindingAPI"]) {{
  int[] faceVertexCounts = [3]
  int[] faceVertexIndices = [0, 1, 2]
  point3f[] points = [(0, 0, 0), (100, 0, 0), (0, 100, 0)]
  texCoord2f[] primvars:st = [(0, 0), (1, 0), (0, 1)] (interpolation = "vertex")
  rel material:binding = <Paint>
  def Material "Paint" {{
    token outputs:surface.connect = <Surface.outputs:surface>
    def Shader "Surface" {{
      uniform token info:id = "UsdPreviewSurface"
      color3f inputs:diffuseColor.connect = <../Map.outputs:rgb>
    }}
    def Shader "Map" {{
      uniform token info:id = "UsdUVTexture"
      asset inputs:file = @{file}@
    }}
  }}
}}
"""


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def assert_valid(path):
    done = subprocess.run(["usdchecker", path], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def ring_with(line, text=None):
    weights = "float[] primvars:skel:jointWeights = [1]\n"
    return (text or arm()).replace(weights, f"{weights}{line}\n")


@pytest.mark.parametrize(
    "text",
    [
        arm(),
        arm("float[] blendShapeWeights = [0.7]"),
        arm("float[] blendShapeWeights"),
        arm("", ""),
        ring_with(
            "rel skel:skeleton\nmatrix4d primvars:skel:geomBindTransform",
            arm().replace(
                "<Bones>",
                "<Bones>\nmatrix4d primvars:skel:geomBindTransform = "
                "((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (7, 0, 0, 1))",
            ),
        ),
        ring_with("point3f[] points.timeSamples = {0: [(0, 9, 80), (9, 9, 80), (0, 9, 89)]}"),
    ],
    ids=[
        "peak between joint keys",
        "static weight",
        "valueless weight",
        "no shapes",
        "bindings that are declared but inherited",
        "a lone sample over a default",
    ],
)
def test_openusd_skins_as_we_do_both_ways_round(ossa, save, text):
    source = save("arm.usda", text)
    ossa("convert", source, "-o", "out.usdz")
    for time_s in (2 / 24, 7 / 24):
        ours = ossa_points(ossa, source, time_s)
        assert agreement(ours, posed_points(source, time_s)) == 1
        assert agreement(ours, posed_points(ossa.folder / "out.usdz", time_s)) == 1
    assert agreement(ours, posed_points(source, 7.1 / 24)) < 0.5


def test_rotations_may_have_any_precision(ossa, save):
    exact = ossa_points(ossa, save("a.usda", arm()), 0.5)
    for kind in ("quath", "quatd"):
        other = ossa_points(ossa, save("b.usda", arm().replace("quatf", kind)), 0.5)
        assert np.abs(other - exact).max() < 1e-3


def test_a_joint_before_its_parent_is_refused(ossa, save):
    text = arm().replace('["Shoulder", "Shoulder/Elbow"]', '["Shoulder/Elbow", "Shoulder"]')
    assert "before its parent" in ossa.error("info", save("a.usda", text))


def test_purpose_and_colour_come_from_the_nearest_prim_that_states_them(ossa, save):
    above = (
        '<Bones>\nuniform token purpose = "proxy"\ncolor3f[] primvars:displayColor = [(1, 0, 0)]'
    )
    source = save("a.usda", ring_with('uniform token purpose = "render"').replace("<Bones>", above))
    stage = Usd.Stage.Open(str(source))
    assert UsdGeom.Imageable(stage.GetPrimAtPath("/Arm/Ring")).ComputePurpose() == "render"
    ossa("convert", source, "-o", "a.obj")
    lines = (ossa.folder / "a.obj").read_text().splitlines()
    colours = np.array([line.split()[4:] for line in lines if line.startswith("v ")], float)
    assert colours.round(3).tolist() == [[1, 0, 0]] * 3


def test_an_inverted_map_is_named_as_lost(ossa, save):
    ossa("render", save("arm.usda", arm()), "-o", "a.png", "--moments", 1, "--sides", "front")
    text = textured("a.png").replace("@a.png@", "@a.png@\nfloat4 inputs:bias = (1, 1, 1, 0)")
    assert "bias of diffuseColor" in str(ossa.json("info", save("a.usda", text))["warnings"])


def test_further_takes_become_variants(ossa, save):
    take = """def SkelAnimation "Reach" {
      uniform token[] joints = ["Shoulder"]
      float3[] translations.timeSamples = {0: [(0, 0, 0)], 24: [(30, 0, 0)]}
      quatf[] rotations = [(1, 0, 0, 0)]
      half3[] scales = [(1, 1, 1)]
    }
    """
    source, out = save("arm.usda", arm() + take), ossa.folder / "out.usdc"
    ossa("convert", source, "-o", out)
    assert_valid(out)
    for clip in ("Bend", "Reach"):
        assert agreement(ossa_points(ossa, source, 0.5, clip), posed_points(out, 0.5, clip)) == 1


def test_a_humanoid_is_mapped_on_its_skeleton(ossa):
    ossa("convert", "builtin:mannequin", "-o", "out.usdc")
    stage = Usd.Stage.Open(str(ossa.folder / "out.usdc"))
    (skeleton,) = filter(None, map(UsdSkel.Skeleton, stage.Traverse()))
    joint = skeleton.GetPrim().GetCustomData()["humanoid"]["leftUpperArm"]
    assert joint.endswith("/upperarm_l")
    assert joint in skeleton.GetJointsAttr().Get()


def test_a_package_holds_its_textures_and_is_always_the_same(ossa, save):
    ossa("render", save("arm.usda", arm()), "-o", "paint.png", "--moments", 1, "--sides", "front")
    source = save("card é.USDA", textured("paint.png"))
    ossa("convert", source, "-o", "a.usdz")
    ossa("convert", "a.usdz", "-o", "b b.usda")
    ossa("convert", source, "-o", "c.usdz", "--threads", 1)
    assert_valid(ossa.folder / "a.usdz")
    png = (ossa.folder / "paint.png").read_bytes()
    assert (ossa.folder / "b b_textures" / "0.png").read_bytes() == png
    assert (ossa.folder / "a.usdz").read_bytes() == (ossa.folder / "c.usdz").read_bytes()
    assert {it.date_time[0] for it in zipfile.ZipFile(ossa.folder / "a.usdz").infolist()} <= {
        1999,
        2000,
    }


def test_a_missing_texture_is_a_warning(ossa, save):
    assert "gone.png" in ossa("convert", save("a.usda", textured("gone.png")), "-o", "a.glb").stderr


@pytest.mark.parametrize(
    "text",
    ["(\nsubLayers = [@../arm.usda@]\n)", 'def "A" (references = @../arm.usda@</Arm>) {}'],
)
def test_layers_are_read_only_where_allowed(ossa, save, text):
    save("arm.usda", arm())
    source = save("in/a.usda", f"#usda 1.0\n{text}\n")
    assert "--allow-folder" in ossa.error("convert", source, "-o", "a.glb")
    ossa("convert", source, "-o", "a.glb", "--allow-folder", ".")


def test_textures_are_read_only_where_allowed(ossa, save):
    save("secret.png", b"\x89PNG\r\n\x1a\nsecret")
    done = ossa("convert", save("in/a.usda", textured("../secret.png")), "-o", "a.usdz")
    assert "--allow-folder" in done.stderr
    assert b"secret" not in (ossa.folder / "a.usdz").read_bytes()


@pytest.mark.parametrize("kind", ["usda", "usdc", "usdz"])
def test_cut_off_files_are_refused(ossa, save, kind):
    ossa("convert", save("arm.usda", arm()), "-o", f"whole.{kind}")
    whole = (ossa.folder / f"whole.{kind}").read_bytes()
    for size in np.linspace(10, len(whole) - 5, 4, dtype=int):
        cut = save(f"cut.{kind}", whole[:size])
        assert f"cut.{kind}" in ossa.error("convert", cut, "-o", "a.glb")


def test_a_zip_bomb_is_not_unpacked(ossa):
    with zipfile.ZipFile(ossa.folder / "bomb.usdz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.usda", "#usda 1.0\n" + " " * 10_000_000)
    assert "no compression" in ossa.error("convert", "bomb.usdz", "-o", "a.glb")


def test_a_missing_or_crashing_helper_is_explained(ossa, save):
    source = save("arm.usda", arm())
    ossa.program = shutil.copy(ossa.program, ossa.folder)
    assert "./x build" in ossa.error("convert", source, "-o", "a.glb")
    if os.name == "posix":
        save("ossa-usd", "#!/bin/sh\nkill -KILL $$\n").chmod(0o755)
        message = ossa.error("convert", source, "-o", "a.glb")
        assert "arm.usda: the USD helper crashed with signal 9" in message


@pytest.mark.full
def test_real_characters_are_valid_and_skin_alike(ossa, real_data):
    out = ossa.folder / "out.usdz"
    for source in [*sorted(real_data.glob("characters/*.*")), *real_data.glob("formats/*.usdz")]:
        ossa("convert", source, "-o", out)
        stage = Usd.Stage.Open(str(out))
        clips = stage.GetDefaultPrim().GetRelationship("ossa:clips").GetTargets()
        last = stage.GetPrimAtPath(clips[-1]) if len(clips) > 1 else None
        name = last and (last.GetDisplayName() or last.GetName())
        del stage
        if name:
            ossa("convert", source, "-o", out, "--clip", name)
        assert_valid(out)
        time_s = 0.37 * duration_s(out)
        ours = ossa_points(ossa, source, time_s if clips else None, name)
        assert agreement(ours, posed_points(out, time_s)) >= 0.999, source
        if source.suffix == ".usdz":
            assert agreement(ours, posed_points(source, time_s)) >= 0.999, source
