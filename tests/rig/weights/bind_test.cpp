#include "ossa/rig/weights/bind.h"

#include "ossa/base/parallel.h"
#include "ossa/geometry/topology.h"
#include "ossa/geometry/weld.h"
#include "ossa/humanoid/find.h"
#include "ossa/humanoid/proportions.h"
#include "ossa/model/edit.h"
#include "ossa/model/pose.h"
#include "ossa/model/skin_points.h"
#include "ossa/model/validate.h"
#include "support/bodies.h"
#include "support/expect.h"
#include "support/tubes.h"

namespace ossa {
namespace {

std::vector<SkinPoint> points_of(const Scene& scene) {
  return skin_points(scene, world_matrices(scene, rest_pose(scene).local));
}

NodeIndex add_joint(Scene& scene, std::string name, NodeIndex parent, Vec3 position) {
  if (parent != none) {
    position = local_point(world_transforms(scene, rest_pose(scene).local)[parent], position);
  }
  return add_node(
      scene,
      {.name = std::move(name), .parent = parent, .rest = {position}, .kind = NodeKind::joint});
}

void add_mesh(Scene& scene, const Tubes& tubes, NodeIndex parent = none) {
  std::vector<VertexIndex> corners;
  for (const Triangle& it : tubes.triangles) corners.insert(corners.end(), it.begin(), it.end());
  scene.meshes.push_back({.surfaces = {{.corners = corners, .positions = tubes.positions}}});
  add_node(scene, {.parent = parent, .mesh = static_cast<MeshIndex>(scene.meshes.size() - 1)});
}

/// A scene after `bind_skin`. The vertices of the mesh that was added last come last.
struct Bound {
  explicit Bound(Scene given, const BindOptions& options = {}) : scene(std::move(given)) {
    report = bind_skin(scene, options, warnings);
    validate(scene);
    points = points_of(scene);
    weights = skin_weights(scene);
  }

  const Weights& at(Vec3 place) const {
    const auto away = [&](const SkinPoint& it) { return distance(it.position, place); };
    return weights[std::ranges::min_element(points, {}, away) - points.begin()];
  }
  float weight(Vec3 place, std::string_view joint) const {
    return weight_of(at(place), find_node(scene, joint));
  }
  float weight_below(Vec3 place, std::string_view joint) const {
    float sum = 0;
    for (const JointWeight& it : at(place)) {
      sum += descends_from(scene, it.joint, find_node(scene, joint)) ? it.weight : 0;
    }
    return sum;
  }
  float most(std::string_view joint) const {
    float found = 0;
    for (const Weights& it : weights)
      found = std::max(found, weight_of(it, find_node(scene, joint)));
    return found;
  }
  std::span<const Weights> last(const Tubes& tubes) const {
    return std::span(weights).last(tubes.positions.size());
  }

  Scene scene;
  BindReport report;
  Warnings warnings;
  std::vector<SkinPoint> points;
  std::vector<Weights> weights;
};

const Tubes limb = Tubes().add({0, 0, 0}, {2, 0, 0}, 0.1f);

/// Two bones along X, with no skin.
Scene arm_with(const Tubes& tubes = limb) {
  Scene scene;
  add_joint(scene, "b", add_joint(scene, "a", none, {0.02f, 0, 0}), {1, 0, 0});
  add_mesh(scene, tubes);
  return scene;
}

TEST(BindSkin, BlendsAtAJointAndNowhereElse) {
  const Bound bound(arm_with());
  EXPECT_EQ(bound.weight({0.6f, 0, 0.1f}, "a"), 1);
  EXPECT_EQ(bound.weight({1.9f, 0, 0.1f}, "b"), 1);
  EXPECT_NEAR(bound.weight({0.98f, 0, 0.1f}, "a"), bound.weight({1.02f, 0, 0.1f}, "b"), 0.05f);
  EXPECT_GT(bound.weight({1.08f, 0, 0.1f}, "a"), 0.05f);
  EXPECT_THAT(bound.warnings, testing::IsEmpty());
}

TEST(BindSkin, ReplacesWeightsAndMovesNoVertex) {
  const Scene artist = walker();
  Scene on_one_joint = artist;
  set_skin_weights(on_one_joint,
                   std::vector(points_of(artist).size(), Weights{{joints_of(artist)[0], 1}}));
  const Bound bound(on_one_joint);
  const std::vector<Weights> expected = skin_weights(artist);
  const std::vector<SkinPoint> before = points_of(artist);
  float difference = 0;
  for (std::size_t v = 0; v < expected.size(); ++v) {
    ASSERT_TRUE(near(bound.points[v].position, before[v].position, 1e-4f));
    ASSERT_LE(bound.weights[v].size(), usual_influences);
    ASSERT_NEAR(weight_difference(bound.weights[v], {}), 1, 1e-5f);
    difference += weight_difference(bound.weights[v], expected[v]) / expected.size();
  }
  EXPECT_LT(difference, 0.45f);
  EXPECT_EQ(bound.most("root"), 0);

  set_thread_count(1);
  EXPECT_EQ(Bound(on_one_joint).weights, bound.weights);
  set_thread_count(0);
}

TEST(BindSkin, MirrorsASymmetricBody) {
  const Bound bound(walker());
  EXPECT_GT(bound.report.mirrored_vertices, 0);
  const Vec3 shoulder = standard_bone(Role::left_upper_arm).head + Vec3(0, 0.06f, 0.01f);
  const float left = bound.weight(shoulder, "upperarm_l");
  EXPECT_TRUE(left > 0 && left < 1) << left;
  EXPECT_NEAR(bound.weight(on(Side::right, shoulder), "upperarm_r"), left, 1e-5f);
}

TEST(BindSkin, NeverCrossesAGap) {
  // The thin digit's bone is the nearer to the thick one's side, across a gap far below a voxel.
  const Tubes thick = Tubes().add({0, 0, 0}, {2, 0, 0}, 0.1f);
  Tubes both = Tubes(thick).add({0, 0, 0.162f}, {2, 0, 0.162f}, 0.06f);
  for (const bool one_shell : {false, true}) {
    if (one_shell)
      both.triangles.push_back({0, 1, static_cast<VertexIndex>(thick.positions.size())});
    Scene scene;
    add_joint(scene, "thick_end", add_joint(scene, "thick", none, {0, 0, 0}), {2, 0, 0});
    add_joint(scene, "thin_end", add_joint(scene, "thin", none, {0, 0, 0.162f}), {2, 0, 0.162f});
    add_mesh(scene, both);
    const Bound bound(scene);
    for (std::size_t v = 0; v < both.positions.size(); ++v) {
      if (both.positions[v].x < 0.4f) continue;
      ASSERT_EQ(weight_of(bound.weights[v], 0), v < thick.positions.size() ? 1 : 0) << v;
    }
  }
}

TEST(BindSkin, IgnoresSeamsAndWinding) {
  Tubes soup;
  for (const auto [a, b, c] : limb.triangles) {
    const VertexIndex first = soup.positions.size();
    soup.positions.insert(soup.positions.end(),
                          {limb.positions[a], limb.positions[b], limb.positions[c]});
    soup.triangles.push_back({first, first + 2, first + 1});
  }
  const Bound whole(arm_with());
  const Bound split(arm_with(soup));
  for (std::size_t v = 0; v < soup.positions.size(); ++v) {
    ASSERT_LT(weight_difference(split.weights[v], whole.weights[limb.triangles[v / 3][v % 3]]),
              1e-3f);
  }
}

TEST(BindSkin, ClothesFollowTheSkinAndButtonsAreRigid) {
  const Tubes button = Tubes().add({0.95f, 0.115f, 0}, {1.02f, 0.115f, 0}, 0.01f);
  Scene scene = arm_with(Tubes(limb).add({1, 0, 0}, {1.5f, 0, 0}, 0.104f, false));
  add_mesh(scene, button);
  const Bound bound(scene);
  // On its own the sleeve, which starts at the joint, would be nearly all the second bone's.
  EXPECT_NEAR(bound.weight({1, 0, 0.2f}, "a"), 0.5f, 0.06f);
  for (const Weights& it : bound.last(button)) {
    ASSERT_LT(weight_difference(it, bound.weights.back()), 1e-5f);
  }
  EXPECT_EQ(bound.report.rigid_shells, 1);
}

TEST(BindSkin, SkirtsShareThighsAndHairFollowsTheHead) {
  const Tubes hair = Tubes().add({0, 1.76f, -0.13f}, {0, 1.2f, -0.17f}, 0.02f);
  Scene scene = walker();
  add_mesh(scene, Tubes().add({0, 1, 0}, {0, 0.6f, 0}, 0.22f, false));
  add_mesh(scene, hair);
  const Bound bound(scene);
  EXPECT_NEAR(bound.weight_below({0, 0.6f, 0.22f}, "thigh_l"), 0.5f, 0.1f);
  EXPECT_GT(bound.weight_below({0.09f, 0.6f, 0.2f}, "thigh_r"), 0.15f);
  EXPECT_EQ(bound.weight_below({0.03f, 0.6f, 0}, "thigh_r"), 0) << "the leg under it";
  EXPECT_THAT(bound.last(hair), testing::Each(Weights{{find_node(scene, "head"), 1}}));
}

TEST(BindSkin, AnOuterSkinIsNoHair) {
  // Much of this figure's area is its head, and all of it lies over an inner surface.
  Scene scene = walker();
  Tubes outer{.triangles = scene_triangles(scene)};
  for (const SkinPoint& point : points_of(scene)) outer.positions.push_back(point.position);
  const std::vector<Vec3> normals = vertex_normals(outer.positions, outer.triangles);
  for (std::size_t v = 0; v < normals.size(); ++v) {
    outer.positions[v] += normals[v] * (outer.positions[v].y > 1.66f ? 0.3f : 0.003f);
  }
  add_mesh(scene, outer);
  const NodeIndex head = find_node(scene, "head");
  const Bound bound(scene);
  const auto on_head = [&](const Weights& it) { return heaviest_joint(it) == head; };
  EXPECT_LT(std::ranges::count_if(bound.last(outer), on_head), normals.size() / 2);
}

TEST(BindSkin, OnlyBonesOfTheBodyTakeItsSkin) {
  Scene scene = walker();
  const std::array<std::pair<std::string, std::string>, 6> extras{{{"eye_l", "head"},
                                                                   {"tongue", "head"},
                                                                   {"hair_01", "head"},
                                                                   {"head_end", "head"},
                                                                   {"ik_foot", "root"},
                                                                   {"weapon_slot", "hand_l"}}};
  const auto world = world_transforms(scene, rest_pose(scene).local);
  for (const auto& [name, parent] : extras) {
    const NodeIndex above = find_node(scene, parent);
    add_joint(scene, name, above, world[above].translation + Vec3(0.03f, 0.02f, 0.04f));
  }
  const Bound bound(scene);
  for (const auto& [name, parent] : extras) EXPECT_EQ(bound.most(name), 0) << name;
}

TEST(BindSkin, TwistJointsTakeTheirStretch) {
  Scene scene = arm_with();
  scene.nodes[add_joint(scene, "twist", 0, {0.5f, 0, 0})].drive = {Drive::Kind::twist, 0.5f};
  const Bound bound(scene);
  EXPECT_NEAR(bound.weight({0.25f, 0, 0.1f}, "twist"), 0.5f, 0.1f);
  EXPECT_EQ(bound.weight({0.6f, 0, 0.1f}, "twist"), 1);
}

TEST(BindSkin, LeavesPropsAndBackdropsOut) {
  const Tubes wall = Tubes().add({1.5f, 0.2f, 0}, {1.5f, 2, 0}, 0.3f);
  Scene scene = arm_with();
  add_mesh(scene, limb, 1);
  add_mesh(scene, wall);
  std::vector<bool> ignored(2 * limb.positions.size());
  ignored.resize(ignored.size() + wall.positions.size(), true);
  const Bound bound(scene, {.ignored = ignored});
  EXPECT_EQ(bound.scene.nodes[3].skin, none);
  EXPECT_THAT(bound.last(wall), testing::Each(Weights{{0, 1}}));
}

TEST(BindSkin, ALeafEndsWhereItIsSaidTo) {
  const Tubes bent = Tubes(limb).add({1, 0, 0}, {0.3f, 0.5f, 0}, 0.1f);
  const Vec3 tip(0.3f, 0.5f, 0);
  EXPECT_EQ(Bound(arm_with(bent), {.ends = {{1, tip}}}).weight(tip, "b"), 1);
  EXPECT_LT(Bound(arm_with(bent)).weight(tip, "b"), 0.5f);
}

TEST(BindSkin, SaysWhatIsWrong) {
  Scene scene;
  add_mesh(scene, limb);
  EXPECT_THAT(error_of([&] { Bound{scene}; }), HasSubstr("no skeleton"));
  add_joint(scene, "far", none, {0, 5, 0});
  EXPECT_THAT(Bound(scene).warnings, testing::ElementsAre(HasSubstr("outside the mesh")));
  scene.nodes[0].mesh = none;
  EXPECT_THAT(error_of([&] { Bound{scene}; }), HasSubstr("no mesh"));
}

}  // namespace
}  // namespace ossa
