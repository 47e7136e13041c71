#include "ossa/base/temporary.h"
#include "ossa/formats/io.h"
#include "ossa/formats/polygons/bare.h"
#include "ossa/formats/polygons/polygon_mesh.h"
#include "ossa/media/codec.h"
#include "ossa/model/pose.h"
#include "ossa/pipeline/frame.h"
#include "support/expect.h"
#include "support/sample_scene.h"

namespace ossa {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

const std::string triangle_points = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
const std::string ply_header =
    "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
    "property float z\nelement face 1\nproperty list uchar int vertex_indices\n";
const std::string ply_points = "end_header\n0 0 0\n1 0 0\n0 1 0\n";

class Meshes : public testing::Test {
 public:
  TemporaryFolder folder;
  Warnings warnings;

  Scene read(std::string_view name, std::string_view bytes, const ReadOptions& options = {}) {
    return decode_scene(bytes, folder / name, options, warnings);
  }
  std::string refusal(std::string_view name, std::string_view bytes) {
    return error_of([&] { read(name, bytes); });
  }
  std::string write(const Scene& scene, std::string_view name, Encoding encoding = {}) {
    const auto files = encode_scene(scene, folder / name, {.encoding = encoding}, warnings);
    write_files(files);
    return files.front().bytes;
  }
  Scene round_trip(const Scene& scene, std::string_view name, Encoding encoding = {}) {
    return read(name, write(scene, name, encoding));
  }
};

/// What every corner of every face holds, in order.
struct Corners {
  std::vector<std::uint32_t> face_sizes;
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;
  std::vector<Vec3> uvs;
  std::vector<Vec3> colors;
};

Corners corners_of(const Scene& scene, bool as_triangles = false) {
  Corners all;
  Warnings ignored;
  for (const Mesh& mesh : posed_meshes(scene, {}, ignored)) {
    for (const Surface& it : mesh.surfaces) {
      if (as_triangles) {
        for (const Triangle& triangle : triangulate(it)) {
          for (const VertexIndex v : triangle) all.positions.push_back(it.positions[v]);
        }
        continue;
      }
      std::ranges::copy(face_sizes_of(it), std::back_inserter(all.face_sizes));
      for (const VertexIndex v : it.corners) {
        all.positions.push_back(it.positions[v]);
        if (!it.normals.empty()) all.normals.push_back(it.normals[v]);
        if (!it.uvs.empty()) all.uvs.emplace_back(it.uvs[0][v], 0);
        if (!it.colors.empty()) all.colors.emplace_back(it.colors[0][v]);
      }
    }
  }
  return all;
}

void expect_near(std::span<const Vec3> a, std::span<const Vec3> b, float tolerance = 1e-5f) {
  ASSERT_EQ(a.size(), b.size());
  for (std::size_t i = 0; i < a.size(); ++i) ASSERT_TRUE(near(a[i], b[i], tolerance)) << i;
}

TEST_F(Meshes, RandomScenesKeepTheirPolygonsAndAttributes) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    Scene scene = sample_scene(seed);
    for (Node& node : scene.nodes) node.mesh = node.skin == none ? none : node.mesh;
    const Corners before = corners_of(scene);
    for (const char* name : {"a.obj", "a.ply"}) {
      SCOPED_TRACE(fmt::format("{}, seed {}", name, seed));
      const Scene again = round_trip(scene, name, static_cast<Encoding>(seed % 3));
      const Corners after = corners_of(again);
      EXPECT_EQ(after.face_sizes, before.face_sizes);
      expect_near(after.positions, before.positions);
      expect_near(after.normals, before.normals);
      expect_near(after.uvs, before.uvs);
      expect_near(after.colors, before.colors, 0.01f);
      EXPECT_EQ(shared_points(again.meshes[0].surfaces).first_copy.size(),
                shared_points(scene.meshes[0].surfaces).first_copy.size());
    }
  }
}

TEST_F(Meshes, RandomScenesKeepTheirTrianglesInStl) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    const Scene scene = sample_scene(seed);
    const Scene again = round_trip(scene, "a.stl", static_cast<Encoding>(seed % 2));
    expect_near(corners_of(again, true).positions, corners_of(scene, true).positions);
    EXPECT_EQ(again.nodes.size(), seed % 2 == 0 ? 1 : 3);
  }
  EXPECT_THAT(warnings, Contains(HasSubstr("UVs, colours, joints, materials, morphs, skin")));
  EXPECT_THAT(warnings, Contains(HasSubstr("holds no motion")));
}

TEST_F(Meshes, AChosenFrameIsWrittenAsPosed) {
  Scene scene = sample_scene(1);
  EXPECT_THAT(error_of([&] { freeze_frame(scene, 0); }), HasSubstr("wave, bow down"));
  EXPECT_THAT(error_of([&] { keep_clips(scene, {{"run"}}); }), HasSubstr("\"run\""));
  keep_clips(scene, {{"WA*"}});
  EXPECT_THAT(error_of([&] { freeze_frame(scene, 2); }), HasSubstr("lasts 1.00 s"));
  const NodeIndex crate = find_node(scene, "crate");
  const Transform moved = pose_at(scene, scene.clips[0], 0.27f)[crate];
  freeze_frame(scene, 0.27f);
  EXPECT_FLOAT_EQ(scene.morphs[0].rest_weight, 1);
  const Scene again = round_trip(scene, "a.obj");
  EXPECT_TRUE(near(again.meshes[find_node(again, "crate")].surfaces[0].positions[0],
                   transform_point(moved, axis_x)));
}

TEST_F(Meshes, AMirroredNodeKeepsItsFrontFaces) {
  Scene scene = read("a.obj", triangle_points + "f 1 2 3");
  scene.nodes[0].rest.scale.x = -1;
  const std::vector<Vec3> p = corners_of(round_trip(scene, "a.stl")).positions;
  EXPECT_GT(cross(p[1] - p[0], p[2] - p[0]).z, 0);
}

TEST_F(Meshes, OptionsGiveUnitsAndAxes) {
  const auto third = [&](const ReadOptions& options) {
    return corners_of(read("a.obj", "v 0 0 0\nv 1 0 0\nv 100 -200 300\nf 1 2 3", options))
        .positions[2];
  };
  EXPECT_TRUE(near(third({0.01f, axis_z}), {1, 3, 2}));
  EXPECT_TRUE(near(third({0.01f, {}, -axis_z}), {-1, -2, -3}));
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_TRUE(near(third({}), {100, -200, 300}));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("--units")));
  EXPECT_THAT(error_of([&] { third({{}, axis_z, axis_z}); }), HasSubstr("cannot face"));
}

TEST_F(Meshes, ObjGroupsKeepTheFilesVertexNumbers) {
  const std::string text =
      triangle_points + "v 0 0 1\ng b\nf 2 3 4\ng a\nf -4 -3 \\\r\n -1 # note\n";
  const Scene scene = read("a.obj", text);
  EXPECT_THAT(scene.meshes[find_node(scene, "a")].surfaces[0].source_vertices,
              ElementsAre(0, 1, 3));
  EXPECT_THAT(write(scene, "b.obj"),
              HasSubstr(triangle_points + "v 0 0 1\ng b\nf 2 3 4\ng a\nf 1 2 4"));
}

TEST_F(Meshes, ObjSmoothingGroupsGiveNormals) {
  const std::string points = triangle_points + "v 0 0 1\n";
  const auto normal = [&](const std::string& faces) {
    return read("a.obj", points + faces).meshes[0].surfaces[0].normals;
  };
  EXPECT_THAT(normal("f 1 2 3\nf 2 1 4"), IsEmpty());
  EXPECT_TRUE(near(normal("s 1\nf 1 2 3\nf 2 1 4")[0], unit({0, 1, 1})));
  EXPECT_EQ(normal("s 1\nf 1 2 3\ns 2\nf 2 1 4").size(), 6);
}

TEST_F(Meshes, LinesAndPointsSurvive) {
  const Scene scene = read("a.obj", triangle_points + "l 1 2 3\n");
  for (const char* name : {"b.obj", "b.ply"}) {
    const Surface lines = round_trip(scene, name).meshes[0].surfaces[0];
    EXPECT_EQ(lines.topology, Topology::lines);
    EXPECT_EQ(lines.corners.size(), 4);
  }
  const Scene cloud = round_trip(read("a.obj", triangle_points), "b.ply");
  EXPECT_EQ(cloud.meshes[0].surfaces[0].topology, Topology::points);
}

TEST_F(Meshes, AnMtlValueIsNeverPassedOverInSilence) {
  const std::string obj = "mtllib a.mtl\nusemtl m\n" + triangle_points + "f 1 2 3";
  write_file(folder / "a.mtl", "newmtl m\nKd 0,25 0,5 0,75\n");
  EXPECT_THAT(refusal("a.obj", obj), HasSubstr("write decimals with a point"));
  write_file(folder / "a.mtl",
             "newmtl m\nKd 0.25\xC2\xA0"
             "0.5 0.75\n");
  EXPECT_THAT(refusal("a.obj", obj), HasSubstr("no-break space"));
  write_file(folder / "a.mtl", "newmtl m\nKd spectral red.rfl\n");
  read("a.obj", obj);
  EXPECT_THAT(warnings, Contains(HasSubstr("not read: kd")));
}

TEST_F(Meshes, MaterialsGoThroughMtl) {
  const Scene scene = sample_scene(0);
  const Scene again = round_trip(scene, "my model é.obj");
  const auto named = [&](std::string_view name) {
    return *std::ranges::find(again.materials, name, &Material::name);
  };
  EXPECT_EQ(named("brass").base_color, scene.materials[1].base_color);
  EXPECT_EQ(named("brass").roughness, 0.25f);
  EXPECT_EQ(named("cloth").base_color_map.offset, scene.materials[0].base_color_map.offset);
  EXPECT_EQ(again.images.at(0).bytes, scene.images[0].bytes);
  EXPECT_EQ(again.origin.files.size(), 2);
}

TEST_F(Meshes, OneChannelMapsArePacked) {
  write_file(folder / "Rough.png", encode_image(Bitmap({1, 1}, {40, 40, 40, 255}), {}));
  write_file(folder / "textures/metal.png", encode_image(Bitmap({2, 2}, {90, 0, 0, 255}), {}));
  write_file(folder / "a.mtl", "newmtl m\nmap_Pr C:\\art\\rough.PNG\nmap_Pm -clamp on metal.png");
  const Scene scene = read("a.obj", "mtllib a.mtl\nusemtl m\n" + triangle_points + "f 1 2 3");
  const auto& bytes =
      scene.images[scene.textures.at(scene.materials[0].metallic_roughness_map.texture).image]
          .bytes;
  EXPECT_EQ(decode_image({bytes.data(), bytes.size()}), Bitmap({2, 2}, {255, 40, 90, 255}));
}

TEST_F(Meshes, SideFilesAreReadOnlyWhereAllowed) {
  write_file(folder / "a.mtl", "newmtl m\nKd 0.5\nmap_Kd gone.png\n");
  const std::string text = "mtllib ../a.mtl\nusemtl m\n" + triangle_points + "f 1 2 3";
  create_directory(folder / "in");
  EXPECT_EQ(read("in/a.obj", text).materials[0].base_color.r, 1);
  EXPECT_THAT(std::exchange(warnings, {}), ElementsAre(HasSubstr("--allow-folder")));
  EXPECT_EQ(read("in/a.obj", text, {.allowed_folders = {folder.path()}}).materials[0].base_color.r,
            0.5f);
  EXPECT_THAT(warnings, ElementsAre("\"gone.png\" is missing"));
}

TEST_F(Meshes, PlyFacesMayCarryUvs) {
  const Scene scene =
      read("a.ply", ply_header + "property list uchar float texcoord\n" + "property int flags\n" +
                        ply_points + "3 2 0 1 6 0 0 1 0 1 1 7");
  expect_near(corners_of(scene).uvs, std::array{Vec3(0, 1, 0), Vec3(1, 1, 0), Vec3(1, 0, 0)});
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("face flags")));
}

TEST_F(Meshes, BadInputIsNamed) {
  EXPECT_THAT(refusal("a.obj", triangle_points + "f 1 2 4"),
              HasSubstr("line 4: vertex 4 is out of"));
  EXPECT_THAT(refusal("a.obj", triangle_points + "f 1 2 0"), HasSubstr("out of range"));
  EXPECT_THAT(refusal("a.obj", triangle_points + "f 1/1 2/1 3/1"), HasSubstr("UV 1"));
  EXPECT_THAT(refusal("a.obj", triangle_points + "f 1 2"), HasSubstr("cut off"));
  EXPECT_THAT(refusal("a.obj", "\r\n\rv 1 nan 3"), HasSubstr("line 3: \"nan\" is NaN"));
  EXPECT_THAT(refusal("a.obj", "v 1,5 2 3"), HasSubstr("with a point"));
  EXPECT_THAT(refusal("a.obj", "Dear reader,"), HasSubstr("no vertices"));
  EXPECT_THAT(refusal("a.ply", ply_header + ply_points + "3 0 1 3"),
              HasSubstr("index 3 is out of"));
  EXPECT_THAT(refusal("a.ply", ply_header + ply_points + "-3 0 1 2"), HasSubstr("not a count"));
  EXPECT_THAT(refusal("a.ply", "ply\nformat ascii 1.0\nelement vertex 4000000000\n"),
              HasSubstr("limit"));
  EXPECT_THAT(refusal("a.stl", std::string(84, '\xff')), HasSubstr("states 4294967295 triangles"));
  EXPECT_THAT(refusal("a.stl", "solid\nvertex 0 0 0\nendloop"), HasSubstr("three vertices"));
}

TEST_F(Meshes, CutOffFilesAreRefusedAtEveryLength) {
  const Scene scene = read("a.obj", triangle_points + "f 1 2 3");
  for (const char* name : {"b.ply", "b.stl"}) {
    for (const Encoding encoding : {Encoding::binary, Encoding::ascii}) {
      const std::string bytes = write(scene, name, encoding);
      const std::size_t optional_tail = encoding == Encoding::ascii ? 3 : 0;  // " a\n"
      for (std::size_t size = 0; size < bytes.size() - optional_tail; ++size) {
        ASSERT_NE(refusal(name, bytes.substr(0, size)), "(no error)") << name << size;
      }
    }
  }
}

}  // namespace
}  // namespace ossa
