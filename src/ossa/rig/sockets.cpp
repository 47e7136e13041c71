#include "ossa/rig/sockets.h"

#include <fmt/ranges.h>

#include "ossa/base/error.h"
#include "ossa/geometry/rays.h"
#include "ossa/geometry/weld.h"
#include "ossa/humanoid/reference.h"
#include "ossa/model/edit.h"
#include "ossa/model/shape.h"
#include "ossa/model/skin_points.h"

namespace ossa {
namespace {

using enum Role;

/// The skin of one part of a body.
struct PartSkin {
  std::vector<Vec3> points;
  Bounds bounds;
  std::optional<RayCaster> rays;

  /// The outermost skin on the line from `inside` along `outward`. The line is moved aside a little
  /// if it passes through a gap between plates.
  std::optional<Vec3> outermost(Vec3 inside, Vec3 outward) const {
    if (!rays) return std::nullopt;
    const float far = 2 * length(bounds.size());
    const Vec3 aside = outward.y == 0 ? axis_y : axis_z;
    for (const float step : {0.0f, 0.01f, -0.01f, 0.03f, -0.03f}) {
      const Ray ray{inside + far * (outward + step * aside), -outward};
      if (const auto hit = rays->nearest(ray)) return inside + outward * (far - hit->t);
    }
    return std::nullopt;
  }
};

struct Seat {
  NodeIndex parent = none;
  Transform world;  ///< In the reference pose.
};

/// Measures a body in the reference pose, where up, ahead and the palms are known.
class SocketFinder {
 public:
  SocketFinder(Scene scene, const Humanoid& body)
      : scene_(std::move(scene)), body_(body), pose_(reference_pose(scene_, body)) {
    bake_shape(scene_);
    world_ = world_matrices(scene_, pose_.local);
    points_ = skin_points(scene_, world_);
    triangles_ = scene_triangles(scene_);
    pelvis_ = pelvis_centre(body, pose_.world);
    shoulders_ = (at(body[left_upper_arm]) + at(body[right_upper_arm])) / 2.0f;
    trunk_ = distance(pelvis_, shoulders_);
  }

  /// In the order of `socket_names`.
  std::array<Seat, socket_names.size()> find() const {
    const PartSkin trunk = skin_of([&](NodeIndex n) { return !in_arm(n) && !under(n, head); });
    return {grip(Side::left), grip(Side::right),       crown(),
            back(trunk),      belt(trunk, Side::left), belt(trunk, Side::right)};
  }

  Transform local(const Seat& seat) const {
    return to_transform(inverse(world_[seat.parent]) * to_matrix(seat.world));
  }

 private:
  Vec3 at(NodeIndex node) const { return {world_[node][3]}; }
  bool under(NodeIndex node, Role role) const {
    return body_.has(role) && descends_from(scene_, node, body_[role]);
  }
  bool in_arm(NodeIndex node) const {
    return std::ranges::any_of(both_sides, [&](Side side) {
      return under(node, arm(side).upper) || under(node, arm(side).end);
    });
  }

  /// Gear and rigid props are not the body, unless the part has no other skin.
  template <class Owns>
  PartSkin skin_of(const Owns& owns) const {
    std::vector<bool> owned(scene_.nodes.size());
    for (NodeIndex n = 0; n < std::ssize(owned); ++n) owned[n] = owns(n);
    PartSkin part;
    std::vector<Triangle> kept;
    for (const bool skinned : {true, false}) {
      const auto counts = [&](VertexIndex v) {
        const Node& node = scene_.nodes[points_[v].node];
        return owned[points_[v].owner] && (node.skin != none) == skinned &&
               !scene_.meshes[node.mesh].wear;
      };
      for (const Triangle& triangle : triangles_) {
        if (std::ranges::none_of(triangle, counts)) continue;
        const VertexIndex first = part.points.size();
        kept.push_back({first, first + 1, first + 2});
        for (const VertexIndex v : triangle) {
          part.points.push_back(points_[v].position);
          if (counts(v)) part.bounds.add(points_[v].position);
        }
      }
      if (kept.empty()) continue;
      part.rays.emplace(part.points, kept);
      break;
    }
    return part;
  }

  std::optional<Vec3> knuckles(Side side) const {
    Bounds row;
    for (const Finger finger : all_fingers) {
      const NodeIndex base = body_[finger_role(side, finger, 0)];
      if (finger != Finger::thumb && base != none) row.add(at(base));
    }
    return row.empty() ? std::nullopt : std::optional(row.centre());
  }

  /// An open hand closes round a bar that lies under the palm, just short of the knuckles. A hand
  /// that is modelled as a ball or a stump holds things through its middle.
  Seat grip(Side side) const {
    constexpr float to_knuckles = 0.52f;  // Of the length from wrist to fingertip.
    constexpr float bar_radius = 0.08f;
    const Limb limb = arm(side);
    const Vec3 along = limb_axis(limb);
    const auto [shoulder, elbow, wrist] = limb_joints(body_, limb, pose_.world);
    const Anchor& end = body_.limb_ends[limb.index()];
    Seat seat{body_.has(limb.end) ? body_[limb.end] : end.node,
              {.rotation = turn_between(axis_y, axis_z, axis_z, along)}};
    const PartSkin hand =
        skin_of([&](NodeIndex n) { return descends_from(scene_, n, seat.parent); });
    const std::optional<Vec3> row = knuckles(side);
    const float reach = hand.rays
                            ? dot(hand.bounds.centre() - wrist, along) + hand.bounds.size().x / 2
                            : 0.35f * distance(shoulder, wrist);
    Vec3 palm = row ? mix(wrist, *row, 0.9f) : wrist + along * (0.9f * to_knuckles * reach);
    if (!row && hand.rays && reach < 0.1f * distance(shoulder, wrist)) palm = wrist;
    const auto top = hand.outermost(palm, axis_y);
    const auto bottom = hand.outermost(palm, -axis_y);
    if (!top || !bottom) {
      seat.world.translation = palm - axis_y * (2 * bar_radius * std::max(reach, 0.0f));
    } else if (const float thickness = top->y - bottom->y; !row && thickness > 0.5f * reach) {
      const float short_of_end = std::max(reach, thickness) / 2;
      seat.world.translation = (*top + *bottom) / 2.0f;
      seat.world.translation.x = (wrist + along * (reach - short_of_end)).x;
    } else {
      seat.world.translation = *bottom - axis_y * (bar_radius * reach);
    }
    return seat;
  }

  /// The top of the head, over the middle of its bulk, which a snout or a ponytail hardly moves.
  Seat crown() const {
    constexpr int steps = 24;
    const NodeIndex parent = body_.has(head) ? body_[head] : chest_of(body_);
    PartSkin skull = skin_of([&](NodeIndex n) { return under(n, head); });
    if (!skull.rays) skull = skin_of([&](NodeIndex n) { return !in_arm(n); });
    Vec3 base = body_.has(head) ? at(parent) : shoulders_;
    Vec2 moments(0);
    for (int i = 0; i < steps && skull.rays; ++i) {
      const float z = skull.bounds.min.z + skull.bounds.size().z * (i + 0.5f) / steps;
      const auto top = skull.rays->nearest({{base.x, skull.bounds.max.y + trunk_, z}, -axis_y});
      const float rise = top ? skull.bounds.max.y + trunk_ - top->t - base.y : 0;
      if (rise > 0) moments += square(rise) * Vec2(z, 1);
    }
    if (moments.y > 0) base.z = moments.x / moments.y;
    return {parent, {skull.outermost(base, axis_y).value_or(base + axis_y * (0.36f * trunk_))}};
  }

  /// Between the shoulder blades.
  Seat back(const PartSkin& trunk) const {
    const Vec3 inside = mix(pelvis_, shoulders_, 0.8f);
    return {chest_of(body_),
            {trunk.outermost(inside, -axis_z).value_or(inside - axis_z * (0.22f * trunk_))}};
  }

  /// On the flank, at the top of the hip bone.
  Seat belt(const PartSkin& trunk, Side side) const {
    Vec3 inside = mix(pelvis_, shoulders_, 0.18f);
    const auto front = trunk.outermost(inside, axis_z);
    const auto behind = trunk.outermost(inside, -axis_z);
    // A belly or a tail must not pull it far from the bones.
    const float limit = 0.1f * trunk_;
    if (front && behind)
      inside.z += std::clamp((front->z + behind->z) / 2 - inside.z, -limit, limit);
    const Vec3 outward = axis_x * sign_of(side);
    return {body_[hips],
            {trunk.outermost(inside, outward).value_or(inside + outward * (0.3f * trunk_))}};
  }

  Scene scene_;
  const Humanoid& body_;
  ReferencePose pose_;
  std::vector<Mat4> world_;
  std::vector<SkinPoint> points_;
  std::vector<Triangle> triangles_;
  Vec3 pelvis_;
  Vec3 shoulders_;
  float trunk_ = 0;  ///< From the hip joints to the shoulders.
};

void pin_socket(Scene& scene, const SocketPin& pin) {
  Node& node = scene.nodes[find_node(scene, pin.name)];
  const std::vector<Mat4> world = world_matrices(scene, rest_pose(scene).local);
  node.rest.translation = node.parent == none
                              ? pin.position
                              : transform_point(inverse(world[node.parent]), pin.position);
}

}  // namespace

std::vector<NodeIndex> add_sockets(Scene& scene, const Humanoid& body,
                                   std::span<const SocketPin> pins) {
  for (const SocketPin& pin : pins) {
    if (std::ranges::count(socket_names, pin.name) > 0) continue;
    fail("there is no socket \"{}\"; use one of {}", pin.name, fmt::join(socket_names, ", "));
  }
  std::vector<NodeIndex> nodes(socket_names.size());
  std::ranges::transform(socket_names, nodes.begin(),
                         [&](std::string_view name) { return find_node(scene, name); });
  const bool lacks_any = std::ranges::count(nodes, none) > 0;
  if (lacks_any) {
    const SocketFinder finder(scene, body);
    const auto seats = finder.find();
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (nodes[i] != none) continue;
      nodes[i] = add_node(scene, {.name = std::string(socket_names[i]),
                                  .parent = seats[i].parent,
                                  .rest = finder.local(seats[i]),
                                  .is_socket = true});
    }
  }
  for (const SocketPin& pin : pins) pin_socket(scene, pin);
  if (lacks_any || !pins.empty()) record_socket_offsets(scene);
  return nodes;
}

std::vector<SocketPlace> list_sockets(const Scene& scene) {
  const std::vector<Mat4> world = world_matrices(scene, rest_pose(scene).local);
  std::vector<SocketPlace> places;
  for (std::size_t n = 0; n < world.size(); ++n) {
    const Node& node = scene.nodes[n];
    if (!node.is_socket) continue;
    places.push_back({node.name, node.parent == none ? "" : node_label(scene, node.parent),
                      Vec3(world[n][3]), unit(Vec3(world[n][1])), unit(Vec3(world[n][2]))});
  }
  return places;
}

}  // namespace ossa
