#include "ossa/rig/like/like.h"

#include <numeric>

#include "ossa/base/temporary.h"
#include "ossa/formats/io.h"
#include "ossa/model/validate.h"
#include "ossa/pipeline/rig_like.h"
#include "ossa/rig/convert/placement.h"
#include "support/beasts.h"
#include "support/expect.h"

namespace ossa {
namespace {

TEST(Like, FitsAnotherBuildHoweverItLies) {
  const BeastBuild build{.legs = 0.7f, .trunk = 1.25f, .girth = 1.3f};
  const Scene truth = beast(build);
  Scene scene = bare_beast(build);
  place_scene(scene, {{5, 6, 7}, turn_about(axis_x, pi / 2) * turn_about(axis_y, 2.0f), Vec3(10)});
  const LikeFit fit = fit_like(scene, beast());
  validate(scene);
  EXPECT_GT(fit.confidence, 0.75f);
  const std::vector<Transform> want = world_transforms(truth, rest_pose(truth).local);
  const std::vector<Transform> got = world_transforms(scene, rest_pose(scene).local);
  const Vec3 shift = posed_bounds(scene, rest_pose(scene).local).centre() / 10.0f -
                     posed_bounds(truth, rest_pose(truth).local).centre();
  EXPECT_NEAR(shift.y, 0, 1e-3f);
  for (const NodeIndex joint : std::span(truth.skins[0].joints).subspan(1)) {
    const NodeIndex copy = fit.joints[joint];
    EXPECT_EQ(scene.nodes[copy].name, truth.nodes[joint].name);
    EXPECT_TRUE(near(got[copy].translation / 10.0f - shift, want[joint].translation, 0.09f))
        << scene.nodes[copy].name;
    EXPECT_LT(angle_between(got[copy].rotation, want[joint].rotation), 0.1f);
  }
}

TEST(Like, DoubtsAMeshOfAnotherKind) {
  Scene scene = bare_beast();
  Surface& surface = scene.meshes[0].surfaces[0];
  const auto without_hind_legs = surface.corners.span().first(surface.corners.size() - 6 * 24);
  std::vector<VertexIndex> kept(without_hind_legs.size() / 3);
  std::iota(kept.begin(), kept.end(), 0);
  surface.face_sizes = std::vector<std::uint32_t>(without_hind_legs.size() / 4, 4);
  select_vertices(surface, kept, {without_hind_legs.begin(), without_hind_legs.end()});
  const LikeFit fit = fit_like(scene, beast(), {.up = axis_y, .facing = axis_z});
  EXPECT_LT(fit.confidence, 0.5f);
  EXPECT_THAT(fit.hanging, testing::Contains("paw1.L"));
}

TEST(Like, SkinsTheMeshAndCarriesTheClips) {
  const TemporaryFolder folder;
  const Path path = folder.path() / "model.glb";
  Scene model = beast();
  add_crouch(model);
  Warnings warnings;
  write_files(encode_scene(model, path, {}, warnings));
  Scene scene = bare_beast({.legs = 1.2f});
  const LikeReport report =
      rig_like(scene, {to_string(path), 2.0f}, {.up = axis_y, .facing = axis_z}, warnings);
  validate(scene);
  EXPECT_THAT(report.failures, testing::IsEmpty());
  EXPECT_NEAR(posed_bounds(scene, rest_pose(scene).local).size().y, 2, 1e-3f);
  const Bounds crouched = posed_bounds(scene, pose_at(scene, scene.clips.at(0), 0.5f));
  EXPECT_NEAR(crouched.min.y, 0, 0.02f);
  EXPECT_NEAR(crouched.max.y, 1.67f, 0.06f);
  write_files(encode_scene(bare_beast(), path, {}, warnings));
  EXPECT_THAT(error_of([&] { rig_like(scene, {to_string(path)}, {}, warnings); }),
              HasSubstr("no skinned mesh"));
}

}  // namespace
}  // namespace ossa
