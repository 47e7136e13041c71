#include "ossa/rig/sockets.h"

#include "ossa/body/mannequin.h"
#include "ossa/humanoid/find.h"
#include "ossa/model/pose.h"
#include "ossa/model/shape.h"
#include "support/expect.h"

namespace ossa {
namespace {

Humanoid body_of(const Scene& scene) { return complete_humanoid(scene, *scene.declared_roles); }

SocketPlace place_of(const Scene& scene, std::string_view name) {
  const std::vector<SocketPlace> places = list_sockets(scene);
  return *std::ranges::find(places, name, &SocketPlace::name);
}

TEST(Sockets, LieOnTheBodyWithTheirDocumentedAxes) {
  Scene scene = make_mannequin();
  add_sockets(scene, body_of(scene));
  const SocketPlace hand = place_of(scene, "socket.hand.R");
  const std::vector<Transform> world = world_transforms(scene, rest_pose(scene).local);
  const Vec3 wrist = world[find_node(scene, "hand_r")].translation;
  const Vec3 fingers = unit(wrist - world[find_node(scene, "lowerarm_r")].translation);
  const Vec3 palm = cross(axis_z, fingers);
  EXPECT_TRUE(near(hand.position, wrist + 0.085f * fingers + 0.03f * palm, 0.015f));
  EXPECT_TRUE(near(hand.up, axis_z, 0.05f));
  EXPECT_TRUE(near(hand.forward, fingers, 0.05f));
  EXPECT_TRUE(near(place_of(scene, "socket.head").position, {0, 1.8f, 0}, 0.03f));
  EXPECT_TRUE(near(place_of(scene, "socket.back").position, {0, 1.34f, -0.12f}, 0.04f));
  const Vec3 belt = place_of(scene, "socket.belt.L").position;
  EXPECT_TRUE(near(belt, {0.15f, 1.03f, 0}, 0.04f));
  EXPECT_TRUE(near(place_of(scene, "socket.belt.R").position, belt * Vec3(-1, 1, 1), 1e-3f));
}

TEST(Sockets, HaveUnitScaleAndFollowTheBodyHoweverItsFileHoldsIt) {
  Scene plain = make_mannequin();
  Scene odd = plain;
  const Transform holder{{}, turn_about(axis_y, pi), Vec3(0.01f)};
  for (Node& node : odd.nodes) {
    if (node.parent == none) node.rest = holder * node.rest;
  }
  add_sockets(plain, body_of(plain));
  const std::vector<NodeIndex> nodes = add_sockets(odd, body_of(odd));
  const std::vector<Transform> world = world_transforms(odd, rest_pose(odd).local);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    EXPECT_TRUE(near(world[nodes[i]].scale, Vec3(1), 1e-4f));
    EXPECT_TRUE(near(local_point(holder, world[nodes[i]].translation),
                     place_of(plain, socket_names[i]).position, 1e-3f));
  }
}

TEST(Sockets, AreAddedOnceAndObeyPins) {
  Scene scene = make_mannequin();
  const std::array pins{SocketPin{"socket.back", {0.1f, 1.2f, -0.3f}}};
  const std::vector<NodeIndex> nodes = add_sockets(scene, body_of(scene), pins);
  EXPECT_EQ(add_sockets(scene, body_of(scene)), nodes);
  EXPECT_EQ(list_sockets(scene).size(), socket_names.size());
  EXPECT_TRUE(near(place_of(scene, "socket.back").position, pins[0].position));
  const std::array wrong{SocketPin{"socket.nose"}};
  EXPECT_THAT(error_of([&] { add_sockets(scene, body_of(scene), wrong); }),
              HasSubstr("socket.belt.L"));
}

TEST(Sockets, MoveWithTheSkinOfAShape) {
  Scene scene = make_mannequin();
  scene.morphs.push_back({.name = "wide", .kind = MorphKind::shape});
  Mesh& mesh = scene.meshes[0];
  mesh.targets.push_back({static_cast<MorphIndex>(scene.morphs.size()) - 1});
  for (Surface& surface : mesh.surfaces) {
    std::vector<VertexIndex> vertices;
    std::vector<Vec3> deltas;
    for (const Vec3 position : surface.positions) {
      vertices.push_back(vertices.size());
      deltas.emplace_back(0.4f * position.x, 0, 0);
    }
    surface.deltas.push_back({std::move(vertices), std::move(deltas)});
  }
  add_sockets(scene, body_of(scene));
  const Vec3 slim = place_of(scene, "socket.belt.L").position;
  set_shape(scene, parse_shape("wide=0.5"));
  EXPECT_TRUE(near(place_of(scene, "socket.belt.L").position, slim * Vec3(1.2f, 1, 1), 1e-3f));
}

}  // namespace
}  // namespace ossa
