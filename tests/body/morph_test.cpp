#include "ossa/body/morph/morph.h"

#include "ossa/body/morph/transfer.h"
#include "ossa/geometry/morph_target.h"
#include "ossa/media/codec.h"
#include "ossa/model/edit.h"
#include "ossa/model/pose.h"
#include "ossa/model/shape.h"
#include "ossa/model/validate.h"
#include "support/designs.h"
#include "support/expect.h"
#include "support/posed.h"

namespace ossa {
namespace {

using enum Role;

constexpr Vec3 navel{0, 1.1f, 0.1f};

Vec3 with_belly(Vec3 p) {
  return p + axis_z * (0.12f * ease(0.25f, 0, distance(p, navel)) * ease(0, 0.06f, p.z));
}

Vec3 long_legged(Vec3 p) {
  return p + axis_y * (0.1f * std::clamp((p.y - 0.15f) / 0.6f, 0.0f, 1.0f));
}

Status status_of(const DesignReport& report, std::string_view check) {
  return find_result(report.quality.checks, check)->status;
}

TEST(Morph, TakesTheBasesOwnTopologyExactly) {
  const Scene design = sculpted(light_mannequin(), long_legged, true);
  const auto [scene, report] = morphed(light_mannequin(), design);
  EXPECT_TRUE(report.exact);
  EXPECT_LT(vertex_gaps(scene, design).second, 1e-5f);
  for (const Role role : {hips, left_lower_leg, head, right_index_distal}) {
    EXPECT_TRUE(near(resting_joint(scene, role), resting_joint(design, role))) << role_name(role);
  }
  validate(scene);
}

TEST(Morph, DoesNotTakeAPoseForAShape) {
  const Scene posed =
      turned(turned(light_mannequin(), left_upper_arm, axis_z, 12), left_upper_leg, axis_z, 8);
  for (const Scene& design : {bare(posed), remeshed(posed), bare(remeshed(posed))}) {
    const auto [scene, report] = morphed(light_mannequin(), design, {.pose_clip = true});
    EXPECT_NEAR(report.largest_turn_deg, 12, 1);
    EXPECT_LT(vertex_gaps(scene, light_mannequin()).first, 0.004f);
    const Vec3 hand =
        posed_at(scene, &scene.clips.back(), 0).world[(*scene.declared_roles)[left_hand]][3];
    EXPECT_TRUE(
        near(hand, transform_point(report.placement, resting_joint(posed, left_hand)), 0.008f));
  }
}

TEST(Morph, ABellyLeavesTheJointsAndCarriesItsSocket) {
  Scene base = light_mannequin();
  const NodeIndex pelvis = (*base.declared_roles)[hips];
  const Vec3 on_pelvis = local_point(world_transforms(base, rest_pose(base).local)[pelvis], navel);
  const NodeIndex buckle =
      add_node(base, {.parent = pelvis, .rest = {on_pelvis}, .is_socket = true});
  const Scene design = sculpted(light_mannequin(), with_belly);
  const auto [scene, report] = morphed(base, bare(remeshed(design)));
  EXPECT_EQ(worst_status(report.quality.checks), Status::pass);
  EXPECT_LT(vertex_gaps(scene, design).first, 0.005f);
  for (const Role role : {hips, spine, chest, left_upper_leg, head}) {
    EXPECT_TRUE(near(resting_joint(scene, role), resting_joint(base, role), 0.008f))
        << role_name(role);
  }
  EXPECT_NEAR(posed_at(scene, nullptr, 0).world[buckle][3].z, with_belly(navel).z, 0.02f);
}

TEST(Morph, JointsFollowLongerLegsAndTheFeetStayOnTheFloor) {
  const Scene design = sculpted(light_mannequin(), long_legged, true);
  const Scene scene = morphed(light_mannequin(), bare(remeshed(design))).scene;
  for (const Role role : {left_foot, left_lower_leg, right_upper_leg, spine, left_hand}) {
    EXPECT_TRUE(near(resting_joint(scene, role), resting_joint(design, role), 0.015f))
        << role_name(role);
  }
  EXPECT_NEAR(morphing::bounds_of(resting_points(scene)).min.y,
              morphing::bounds_of(resting_points(light_mannequin())).min.y, 1e-4f);
}

TEST(Morph, TakesARiggedDesignsJointsUnlessTheyMeanSomethingElse) {
  // The joints move, and the skin is put back.
  const auto lower = [](Vec3 p) {
    const float drop = std::abs(p.y - 0.5f) < 0.1f    ? 0.02f
                       : std::abs(p.y - 0.93f) < 0.1f ? 0.07f
                                                      : 0;
    return p - axis_y * drop;
  };
  const std::vector<Vec3> skin = resting_points(light_mannequin());
  std::size_t next = 0;
  const Scene design =
      sculpted(sculpted(light_mannequin(), lower, true), [&](Vec3) { return skin[next++]; });
  const Scene scene = morphed(light_mannequin(), remeshed(design)).scene;
  const auto drop = [&](Role role) {
    return resting_joint(light_mannequin(), role).y - resting_joint(scene, role).y;
  };
  EXPECT_NEAR(drop(left_lower_leg), 0.02f, 0.003f);
  EXPECT_NEAR(drop(left_upper_leg), 0, 0.008f);
}

TEST(Morph, StandsUpADesignInOtherUnitsAndDropsItsStrays) {
  Scene design = sculpted(
      remeshed(light_mannequin()), [](Vec3 p) { return 100.0f * Vec3(p.z, p.x, p.y); }, true);
  add_triangles(design, {{-90, -90, -1}, {90, -90, -1}, {90, 90, -1}, {-90, 90, -1}},
                std::array{Triangle{0, 1, 2}, Triangle{0, 2, 3}});
  add_triangles(design, {{40, 0, 250}, {45, 0, 250}, {40, 5, 250}},
                std::vector<Triangle>{{0, 1, 2}});
  const auto [scene, report] = morphed(light_mannequin(), design);
  EXPECT_TRUE(report.rescaled);
  EXPECT_EQ(report.stray_parts, 2);
  EXPECT_LT(vertex_gaps(scene, light_mannequin()).first, 0.002f);
  EXPECT_THAT(error_of([&] { morphed(light_mannequin(), design, {{DesignHeight::Rule::own}}); }),
              HasSubstr("--units"));
}

TEST(Morph, KeepsTheBasesHands) {
  const Vec3 tip = resting_joint(light_mannequin(), left_middle_distal);
  const auto swollen = [&](Vec3 p) {
    return p + 0.3f * ease(0.1f, 0.05f, distance(p, tip)) * (p - tip);
  };
  const Scene scene =
      morphed(light_mannequin(), remeshed(sculpted(light_mannequin(), swollen))).scene;
  const auto span = [](const Scene& it) {
    return distance(resting_joint(it, left_index_distal), resting_joint(it, left_little_distal));
  };
  EXPECT_NEAR(span(scene), span(light_mannequin()), 2e-4f);
}

TEST(Morph, FailsADesignWithMoreThanTheBaseCanForm) {
  Scene design = light_mannequin();
  std::vector<Vec3> points;
  std::vector<Triangle> spikes;
  for (VertexIndex i = 0; i < 40; ++i) {
    const Vec3 root(0.005f * i - 0.1f, 1.3f, -0.1f);
    const Vec3 out(0.02f * i - 0.4f, 0.3f * std::sin(i), -0.6f);
    points.insert(points.end(), {root, root + out, root + out + Vec3(0.03f, 0.03f, 0)});
    spikes.push_back({3 * i, 3 * i + 1, 3 * i + 2});
  }
  add_triangles(design, points, spikes);
  const DesignReport report = morphed(light_mannequin(), design).report;
  for (const char* check : {"mean", "p95", "unmatched"}) {
    EXPECT_EQ(status_of(report, check), Status::fail) << check;
  }
  EXPECT_THAT(report.quality.checks.front().remedy, HasSubstr("gear"));
}

TEST(Morph, ReplacesAMorphOfTheSameNameAndCountsItsFolds) {
  Scene scene = morphed(light_mannequin(), sculpted(light_mannequin(), long_legged, true)).scene;
  set_shape(scene, {});
  const Scene design = sculpted(light_mannequin(), [](Vec3 p) {
    return p - 3 * ease(0.1f, 0.02f, distance(p, navel)) * (p.x - navel.x) * axis_x;
  });
  const Morphed again = morphed(scene, design);
  EXPECT_EQ(again.scene.morphs.size(), 1);
  EXPECT_LT(vertex_gaps(again.scene, design).second, 1e-5f);
  EXPECT_GT(again.report.quality.folded, 0);
  EXPECT_EQ(status_of(again.report, "folded"), Status::warn);
}

TEST(Morph, BakesTheDesignsLookAndPadsIt) {
  Scene design = light_mannequin();
  for (Material& material : design.materials) material = {.metallic = 0, .roughness = 0.2f};
  for (Surface& surface : design.meshes.front().surfaces) {
    std::vector<Vec4> colors;
    for (const Vec3 p : surface.positions) colors.emplace_back(p.y > 1, 0, p.y <= 1, 1);
    surface.colors = {colors};
  }
  const Scene scene = morphed(light_mannequin(), design, {.bake_size = 256}).scene;
  ASSERT_EQ(scene.templates.size(), 1);
  const Surface& surface = scene.meshes.front().surfaces.front();
  std::map<std::string, Bitmap> images;
  for (const auto& [material, slot, image] : scene.templates.front().textures) {
    const Shared<char>& bytes = scene.images[image].bytes;
    if (material != scene.materials[surface.material].name) continue;
    images[slot] = decode_image({bytes.data(), bytes.size()});
  }
  for (const Pixel pixel : images.at("metallic_roughness").pixels) ASSERT_EQ(pixel[1], 51);
  float level = 0;
  const std::vector<Triangle> triangles = triangulate(surface);
  for (const Triangle& t : triangles) {
    const Vec3 middle(1 / 3.0f);
    const glm::ivec2 at(256.0f * morphing::interpolate(surface.uvs[0], t, middle));
    const float y = morphing::interpolate(surface.positions, t, middle).y;
    level += images.at("normal").at(at.x, at.y)[2] / 255.0f / triangles.size();
    if (std::abs(y - 1) < 0.15f) continue;
    ASSERT_EQ(images.at("base_color").at(at.x, at.y)[0] > 128, y > 1) << y;
  }
  EXPECT_GT(level, 0.95f);
}

TEST(Transfer, CarriesShapesWithTheirJointsAndExpressionsWithTheirInBetweens) {
  Scene source = morphed(light_mannequin(), sculpted(light_mannequin(), long_legged, true)).scene;
  set_shape(source, {});
  std::vector<Vec3> puff = resting_points(source);
  for (Vec3& p : puff) p = with_belly(p) - p;
  const MorphIndex breath = add_morph(source, {"breath"}, puff);
  source.meshes.front().targets.back().full_at = 0.5f;
  for (Vec3& p : puff) p *= -0.25f;
  add_morph(source, {}, puff);
  source.morphs.pop_back();
  source.meshes.front().targets.back().morph = breath;

  const Scene start = remeshed(turned(light_mannequin(), left_upper_arm, axis_z, 35));
  Scene scene = start;
  Warnings warnings;
  EXPECT_THAT(transfer_morphs(scene, source, warnings).morphs,
              testing::ElementsAre("new", "breath"));
  validate(scene);
  EXPECT_EQ(scene.morphs[breath].kind, MorphKind::expression);
  scene.morphs[breath].rest_weight = 0.5f;
  EXPECT_LT(vertex_gaps(scene, sculpted(start, with_belly)).second, 0.015f);
  scene.morphs[breath].rest_weight = 0;
  set_shape(scene, std::array{MorphWeight{"new", 1}});
  const Scene wanted = sculpted(start, long_legged, true);
  EXPECT_LT(vertex_gaps(scene, wanted).first, 0.001f);
  EXPECT_TRUE(near(resting_joint(scene, left_hand), resting_joint(wanted, left_hand), 0.001f));
}

}  // namespace
}  // namespace ossa
