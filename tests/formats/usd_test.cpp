#include "ossa/formats/usd/usd.h"

#include "ossa/base/process.h"
#include "ossa/base/temporary.h"
#include "ossa/formats/io.h"
#include "ossa/model/edit.h"
#include "support/expect.h"
#include "support/posed.h"
#include "support/sample_scene.h"

namespace ossa {
namespace {

using testing::Contains;

/// Round trips through the helper. test_usd.py checks the files against OpenUSD itself.
class Usd : public testing::Test {
 public:
  TemporaryFolder folder;
  Warnings warnings;

  void SetUp() override {
    if (!exists(program_beside_this("ossa-usd"))) GTEST_SKIP() << "the USD helper is not built";
  }
  Scene round_trip(const Scene& scene, std::string_view name = "a.usdc") {
    write_files(encode_scene(scene, folder / name, {}, warnings));
    return read_scene(folder / name, {}, warnings);
  }
};

std::vector<Vec3> vertices_at(const Scene& scene, const Clip* clip, float time_s) {
  std::vector<Vec3> positions;
  for (const SkinPoint& it : posed_at(scene, clip, time_s).points) positions.push_back(it.position);
  return positions;
}

/// The farthest that a point of either set is from the other set.
float gap(std::span<const Vec3> a, std::span<const Vec3> b) {
  float worst = 0;
  for (const auto& [from, to] : {std::pair(a, b), std::pair(b, a)}) {
    for (const Vec3 p : from) {
      float nearest = infinity;
      for (const Vec3 q : to) nearest = std::min(nearest, distance(p, q));
      worst = std::max(worst, nearest);
    }
  }
  return worst;
}

void expect_same_poses(const Scene& before, const Scene& after) {
  constexpr float tolerance_m = 1e-4f;
  EXPECT_LT(gap(vertices_at(before, nullptr, 0), vertices_at(after, nullptr, 0)), tolerance_m);
  ASSERT_EQ(after.clips.size(), before.clips.size());
  for (std::size_t c = 0; c < before.clips.size(); ++c) {
    EXPECT_EQ(after.clips[c].name, before.clips[c].name);
    for (const float t : {0.0f, 0.1f, 0.27f, 0.49f, 0.5f, 0.83f, 1.0f}) {
      EXPECT_LT(
          gap(vertices_at(before, &before.clips[c], t), vertices_at(after, &after.clips[c], t)),
          tolerance_m)
          << before.clips[c].name << " at " << t;
    }
  }
}

TEST_F(Usd, RandomScenesKeepTheirPoses) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    Scene scene = sample_scene(seed);
    scene.clips.resize(2 - seed / 2);
    expect_same_poses(scene, round_trip(scene, std::array{"a.usda", "a.usdc", "a.usdz"}[seed % 3]));
  }
  const Scene scene = sample_scene(0);
  EXPECT_GT(gap(vertices_at(scene, &scene.clips.front(), 0.27f),
                vertices_at(scene, &scene.clips.front(), 0.28f)),
            1e-3f);
}

TEST_F(Usd, KeepsPolygonsInBetweensMaterialsAndNotes) {
  Scene scene = sample_scene(3);
  scene.materials[0].base_color_map.rotation_rad = 0.5f;
  scene.declared_roles.emplace()[Role::left_lower_arm] = find_node(scene, "ns:elbow");
  scene.clips[1].loop = true;
  scene.clips[1].root_space = RootSpace::in_place;
  scene.clips[1].contacts = {{Role::right_foot, 0.25f, 0.5f}};
  scene.clips[1].events = {{"clap", 0.75f}};
  const Scene again = round_trip(round_trip(scene, "a.usdz"), "b c.usda");

  const Mesh& tube = again.meshes.at(again.nodes.at(find_node(again, "skin")).mesh);
  ASSERT_EQ(tube.targets.size(), 2);
  EXPECT_EQ(tube.targets[0].full_at, 0.5f);
  EXPECT_EQ(tube.surfaces.at(1).face_sizes, scene.meshes[0].surfaces[1].face_sizes);
  EXPECT_EQ(tube.surfaces[0].uvs.at(0).size(), scene.meshes[0].surfaces[0].uvs[0].size());
  const TextureUse& map = again.materials.at(tube.surfaces[0].material).base_color_map;
  EXPECT_TRUE(near({map.offset, map.rotation_rad}, {0.25f, 0.5f, 0.5f}));
  EXPECT_EQ(again.images.at(0).bytes, scene.images[0].bytes);
  EXPECT_EQ(again.materials.at(1).base_color, scene.materials[1].base_color);
  EXPECT_EQ(again.nodes.at(again.declared_roles.value()[Role::left_lower_arm]).name, "ns:elbow");
  const Clip& bow = again.clips.at(1);
  EXPECT_TRUE(bow.loop);
  EXPECT_EQ(bow.root_space, RootSpace::in_place);
  EXPECT_EQ(bow.contacts.at(0).role, Role::right_foot);
  EXPECT_EQ(bow.events.at(0).time_s, 0.75f);
}

TEST_F(Usd, SkinsThatDisagreeOnTheBindPoseShareTheirJoints) {
  Scene scene = sample_scene(4);
  Skin other = scene.skins[0];
  other.inverse_binds[1] = other.inverse_binds[1] * to_matrix({axis_x});
  scene.skins.push_back(other);
  add_node(scene, {.name = "coat", .mesh = 0, .skin = 1});
  const Scene again = round_trip(scene);
  expect_same_poses(scene, again);
  EXPECT_EQ(std::ranges::count(again.nodes, "hand", &Node::name), 1);
  EXPECT_EQ(again.morphs.size(), 1);
}

TEST_F(Usd, UnweightedVerticesStayPut) {
  Scene scene = sample_scene(5);
  Influences& influences = scene.meshes[0].surfaces[0].influences;
  std::vector<std::uint32_t> first = influences.first.copy();
  for (std::size_t v = 2; v < first.size(); ++v) first[v] -= 2;
  std::vector<Influence> items = influences.items.copy();
  items.erase(items.begin() + 2, items.begin() + 4);
  influences = {first, items};
  expect_same_poses(scene, round_trip(scene));
}

TEST_F(Usd, MorphsNeedNoJointsNorAShapeAtFullWeight) {
  Scene scene = sample_scene(6);
  scene.meshes[0].targets[1].full_at = 0.8f;
  scene.nodes = {{.name = "face", .rest = {axis_x}, .mesh = 0}};
  scene.skins.clear();
  scene.clips = {{"smile", {}, scene.clips[0].morph_channels}};
  expect_same_poses(scene, round_trip(scene));
}

TEST_F(Usd, OpensOnMotionAndNotOnATakeThatOnlyHoldsAPose) {
  Scene scene = sample_scene(0);
  const Curve held = vector_curve({0, 0.04f}, std::array{axis_x, axis_x});
  scene.clips.insert(scene.clips.begin(), {"pose", {{0, Property::translation, held}}});
  EXPECT_EQ(usd::to_stage(scene, "", warnings).variants.at(0).name, scene.clips[1].name);
  EXPECT_EQ(round_trip(scene).clips.at(0).name, "pose");
}

TEST(UsdStage, NamesWhatItCannotHold) {
  Scene scene = sample_scene(0);
  scene.materials[0].unlit = true;
  Warnings warnings;
  usd::to_stage(scene, "", warnings);
  EXPECT_THAT(warnings, Contains(HasSubstr("unlit shading")));
}

TEST(UsdStage, WarnsOfAScaleOnlyWhereHalfPrecisionShows) {
  const auto warnings_for = [](float grown) {
    const Vec3 rest(1.0004f);
    Scene scene;
    scene.nodes = {{.name = "arm", .rest = {.scale = rest}, .kind = NodeKind::joint},
                   {.name = "hand", .parent = 0, .rest = {axis_x}, .kind = NodeKind::joint}};
    const Curve curve = vector_curve({0, 1}, std::array{rest, grown * rest});
    scene.clips = {{"grow", {{0, Property::scale, curve}}}};
    Warnings warnings;
    usd::to_stage(scene, "", warnings);
    return warnings;
  };
  EXPECT_THAT(warnings_for(1), testing::IsEmpty());
  EXPECT_THAT(warnings_for(1.2505f), Contains(HasSubstr("hangs from \"arm\"")));
}

TEST(UsdStage, BadIndicesAreRefusedWithTheirPlace) {
  for (const char* name : {"faceVertexIndices", "faceVertexCounts", "primvars:st:indices",
                           "primvars:skel:jointIndices", "pointIndices", "indices"}) {
    Warnings warnings;
    usd::Stage stage = usd::to_stage(sample_scene(0), "", warnings);
    for (usd::Prim& prim : stage.prims) {
      if (prim.properties.contains(name)) prim.properties[name].value.numbers.at(0) = 1000;
    }
    EXPECT_THAT(error_of([&] { usd::to_scene(stage, warnings); }), HasSubstr("/Root/")) << name;
  }
}

TEST(UsdStage, ACutOffMessageIsRefused) {
  Warnings warnings;
  const std::string bytes =
      encode(usd::Reply{.stage = usd::to_stage(sample_scene(0), "", warnings)});
  EXPECT_EQ(encode(usd::decode<usd::Reply>(bytes)), bytes);
  EXPECT_THAT(error_of([&] { usd::decode<usd::Reply>(bytes.substr(0, bytes.size() / 2)); }),
              HasSubstr("cut off"));
}

}  // namespace
}  // namespace ossa
