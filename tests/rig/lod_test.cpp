#include "ossa/rig/lod.h"

#include <map>

#include "ossa/geometry/weld.h"
#include "ossa/model/pose.h"
#include "ossa/model/validate.h"
#include "ossa/pipeline/game_ready.h"
#include "support/expect.h"

namespace ossa {
namespace {

constexpr int rings = 41;
constexpr int around = 13;  ///< The last repeats the first, across a UV seam.

/// An upright tube 2 m tall of two surfaces. It bends between 0.4 and 0.6 m, and a morph lifts a
/// bump at 1.5 m.
Scene tube() {
  Scene scene;
  scene.nodes = {{.name = "lower", .kind = NodeKind::joint},
                 {.name = "upper", .parent = 0, .kind = NodeKind::joint},
                 {.name = "tube", .mesh = 0, .skin = 0}};
  scene.skins = {{.joints = {0, 1}, .inverse_binds = {Mat4(1), Mat4(1)}}};
  scene.morphs = {{.name = "bump"}};
  scene.meshes = {{.targets = {{0}}}};
  for (const int first_ring : {0, rings / 2}) {
    std::vector<Vec3> positions;
    std::vector<Vec2> uvs;
    std::vector<VertexIndex> corners;
    std::vector<std::uint32_t> first{0};
    std::vector<Influence> items;
    for (VertexIndex v = 0; v < (rings / 2 + 1) * around; ++v) {
      const Vec2 uv(v % around / (around - 1.0f), (first_ring + int(v / around)) / (rings - 1.0f));
      const float angle = 2 * pi * (v % around % (around - 1)) / (around - 1);
      positions.emplace_back(0.1f * std::sin(angle), 2 * uv.y, 0.1f * std::cos(angle));
      uvs.push_back(uv);
      const float share = std::clamp((2 * uv.y - 0.4f) / 0.2f, 0.0f, 1.0f);
      if (share < 1) items.push_back({0, 1 - share});
      if (share > 0) items.push_back({1, share});
      first.push_back(items.size());
      if (v < around || v % around == 0) continue;
      corners.insert(corners.end(), {v - around - 1, v - around, v, v - around - 1, v, v - 1});
    }
    MorphDeltas bump;
    if (first_ring > 0) bump = {{10 * around + 6}, {Vec3(0, 0, -0.1f)}};
    scene.meshes[0].surfaces.push_back({.corners = corners,
                                        .positions = positions,
                                        .uvs = {uvs},
                                        .influences = {first, items},
                                        .deltas = {bump}});
  }
  return scene;
}

TEST(Lod, KeepsSeamsClosedMorphsWholeAndJointsDense) {
  Scene scene = tube();
  const LodReport report = simplify_meshes(scene, 240);
  validate(scene);
  EXPECT_EQ(report.triangles_before, 960);
  EXPECT_EQ(report.triangles, triangle_count(scene));
  EXPECT_THAT(report.triangles, testing::AllOf(testing::Le(240), testing::Gt(200)));
  EXPECT_LT(report.worst_error_m, 0.02f);
  EXPECT_EQ(scene.meshes[0].surfaces[1].deltas[0].vertices.size(), 1);

  const WeldedMesh welded = weld_scene(scene, world_matrices(scene, rest_pose(scene).local));
  std::map<std::pair<VertexIndex, VertexIndex>, int> uses;
  for (const Triangle& triangle : welded.triangles) {
    for (int i = 0; i < 3; ++i) ++uses[std::minmax(triangle[i], triangle[(i + 1) % 3])];
  }
  for (const auto& [edge, count] : uses) {
    const float y = welded.positions[edge.first].y + welded.positions[edge.second].y;
    EXPECT_EQ(count, y == 0 || y == 4 ? 1 : 2);
  }
  const auto count_near = [&](float y) {
    return std::ranges::count_if(welded.positions,
                                 [&](Vec3 p) { return std::abs(p.y - y) < 0.11f; });
  };
  EXPECT_GT(count_near(0.5f), 2 * count_near(1.2f) + 12);
}

TEST(Lod, LevelsAreFilesBesideTheResult) {
  GameReadyReport report;
  Warnings warnings;
  const std::vector<OutputFile> files =
      encode_lods(tube(), {.lods = parse_lods("0.5, 0.25")}, "out/hero.glb", {}, report, warnings);
  ASSERT_EQ(files.size(), 2);
  EXPECT_EQ(files[1].path, Path("out/hero_lod2.glb"));
  EXPECT_LT(files[1].bytes.size(), files[0].bytes.size());
  EXPECT_NEAR(report.levels[0].report.triangles, 480, 4);
  for (const char* wrong : {"0.25,0.5", "1", "50", "0.5,", "half"}) {
    EXPECT_THROW(parse_lods(wrong), Error) << wrong;
  }
}

TEST(Lod, ALimitThatCannotBeMetIsAFailure) {
  Scene scene = tube();
  EXPECT_THAT(make_game_ready(scene, {.max_triangles = 4}).failures,
              testing::ElementsAre(HasSubstr("not 4")));
}

}  // namespace
}  // namespace ossa
