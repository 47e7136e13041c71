#include "ossa/model/pose.h"
#include "ossa/runtime/skin.h"
#include "runtime/fixtures.h"
#include "support/allocations.h"
#include "support/expect.h"

namespace ossa {
namespace {

constexpr Vec3 elbow{0.5f, 1.4f, 0};
constexpr float radius = 0.05f;
constexpr int ring_size = 11;
enum : NodeIndex { root, upper, lower };

/// A ring of skin round the elbow of an arm that points along X, shared evenly by its two joints.
Scene elbow_ring(Skinning rule) {
  std::vector<Vec3> positions, normals;
  std::vector<std::uint32_t> first{0};
  std::vector<Influence> items;
  for (int v = 0; v < ring_size; ++v) {
    normals.push_back(turn_about(axis_x, 2 * pi * v / ring_size) * axis_y);
    positions.push_back(elbow + radius * normals.back());
    items.insert(items.end(), {{0, 0.5f}, {1, 0.5f}});
    first.push_back(items.size());
  }
  const Vec3 bone = 0.3f * axis_x;
  Scene scene{.skinning = rule};
  scene.nodes = {{},
                 {.parent = root, .rest = {elbow - bone}},
                 {.parent = upper, .rest = {bone}},
                 {.mesh = 0, .skin = 0}};
  scene.skins = {{.joints = {lower, upper},
                  .inverse_binds = {to_matrix({-elbow}), to_matrix({bone - elbow})}}};
  scene.meshes = {
      {.surfaces = {{.positions = positions, .normals = normals, .influences = {first, items}}}}};
  return scene;
}

struct Ring {
  std::array<Vec3, ring_size> positions, normals;
};

Ring posed(const Scene& scene) {
  Ring ring;
  Skinner skinner(scene);
  const std::vector<Mat4> world = world_matrices(scene, rest_pose(scene).local);
  EXPECT_EQ(allocations_in([&] { skinner.deform(world, {}, ring.positions, ring.normals); }), 0);
  return ring;
}

TEST(DualSkinning, TurnsARingHalfWayWithoutShrinkingIt) {
  Scene scene = elbow_ring(Skinning::dual);
  const Ring rest = posed(scene);
  Dice dice;
  on_each_instruction_set([&] {
    for (int trial = 0; trial < 20; ++trial) {
      // Any turn of the whole puts the two quaternions on opposite sides now and then.
      const Transform whole = scene.nodes[root].rest = {dice.vector(), dice.rotation()};
      const Vec3 axis = unit(dice.vector());
      scene.nodes[lower].rest.rotation = turn_about(axis, radians(170));
      const Quat half = turn_about(axis, radians(85));
      const Ring ring = posed(scene);
      for (int v = 0; v < ring_size; ++v) {
        const Vec3 outward = half * rest.normals[v];
        EXPECT_TRUE(near(ring.positions[v], transform_point(whole, elbow + radius * outward)));
        EXPECT_TRUE(near(ring.normals[v], whole.rotation * outward));
      }
    }
  });
}

TEST(DualSkinning, FollowsTheScaleOrMirrorOfTheWholeBody) {
  Scene scene = elbow_ring(Skinning::dual);
  scene.nodes[lower].rest.rotation = turn_about(unit({1, 1, 0}), 2);
  const Ring plain = posed(scene);
  for (const Vec3 scale : {Vec3(0.01f), Vec3(3), Vec3(-1, 1, 1), Vec3(2, 2, -2)}) {
    scene.nodes[root].rest.scale = scale;
    const Ring ring = posed(scene);
    for (int v = 0; v < ring_size; ++v) {
      EXPECT_TRUE(near(ring.positions[v] / scale, plain.positions[v]));
      EXPECT_TRUE(near(ring.normals[v], sign(scale) * plain.normals[v]));
    }
  }
}

TEST(DualSkinning, WidensAboutTheScaledJointAndNotTheOrigin) {
  Scene scene = elbow_ring(Skinning::dual);
  const Ring rest = posed(scene);
  scene.nodes[lower].rest.rotation = turn_about(axis_z, 2);
  scene.nodes[lower].rest.scale = {1, 1.6f, 1};
  const Ring ring = posed(scene);
  const Vec3 widening(1, 1.3f, 1);
  for (int v = 0; v < ring_size; ++v) {
    const Vec3 outward = turn_about(axis_z, 1) * (widening * rest.normals[v]);
    EXPECT_TRUE(near(ring.positions[v], elbow + radius * outward));
    EXPECT_TRUE(
        near(ring.normals[v], turn_about(axis_z, 1) * unit(rest.normals[v] / widening), 0.03f));
  }
}

TEST(DualSkinning, IsExactForOneJointHoweverItIsShearedOrFlattened) {
  Scene dual = elbow_ring(Skinning::dual);
  Influences& influences = dual.meshes[0].surfaces[0].influences;
  influences.items = std::vector(influences.items.size(), Influence{0, 0.5f});
  dual.nodes[upper].rest.scale = {2, -0.5f, 1};
  dual.nodes[lower].rest.rotation = turn_about(unit({1, 2, 3}), 1);
  for (const Vec3 scale : {Vec3(1), Vec3(1, 0, 1), Vec3(0)}) {
    dual.nodes[lower].rest.scale = scale;
    Scene linear = dual;
    linear.skinning = Skinning::linear;
    const Ring a = posed(dual), b = posed(linear);
    for (int v = 0; v < ring_size; ++v) {
      EXPECT_TRUE(near(a.positions[v], b.positions[v]));
      EXPECT_TRUE(scale != Vec3(1) || near(a.normals[v], b.normals[v]));
    }
  }
}

TEST(BlendedSkinning, PutsEachVertexBetweenTheRulesByItsShare) {
  Scene scene = elbow_ring(Skinning::linear);
  scene.nodes[lower].rest.rotation = turn_about(axis_x, 2.5f);
  const Ring linear = posed(scene);
  scene.skinning = Skinning::dual;
  const Ring dual = posed(scene);
  scene.skinning = Skinning::blend;
  EXPECT_EQ(posed(scene).positions, linear.positions);

  const std::vector<float> shares{0, 0, 0, 0, 1, 1, 1, 1, 0.25f, 0.5f, 1};
  scene.meshes[0].surfaces[0].dual_shares = shares;
  on_each_instruction_set([&] {
    const Ring ring = posed(scene);
    for (int v = 0; v < ring_size; ++v) {
      EXPECT_TRUE(near(ring.positions[v], mix(linear.positions[v], dual.positions[v], shares[v])));
      EXPECT_TRUE(near(ring.normals[v], dual.normals[v]));
    }
  });
}

}  // namespace
}  // namespace ossa
