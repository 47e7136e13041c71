#include "ossa/gear/props/fist.h"
#include "ossa/gear/props/mount.h"
#include "ossa/gear/props/prop.h"
#include "ossa/gear/props/settle.h"

namespace ossa {
namespace {

using namespace props;

/// A thick or thin grip moves this far at most from the socket, to lie against the palm.
constexpr float most_seating_m = 0.015f;
constexpr float off_arm_m = 0.003f;
constexpr std::size_t most_strike_warnings = 5;

Side require_free_hand(const Scene& scene, const std::string& socket) {
  if (socket != "socket.hand.L" && socket != "socket.hand.R") {
    fail("cannot be held by \"{}\"; give socket.hand.L or socket.hand.R, or use --attach", socket);
  }
  for (const Mesh& mesh : scene.meshes) {
    if (mesh.wear && mesh.wear->kind == WearKind::held && mesh.wear->socket == socket) {
      fail("{} already holds {}; name the other hand, as in ITEM@socket.hand.{}", socket, mesh.name,
           socket.ends_with('L') ? 'R' : 'L');
    }
  }
  return socket.ends_with('L') ? Side::left : Side::right;
}

/// The origin, unless that lies outside the item: then a point near its lower end.
Vec3 usual_grip(const Bed& item, Warnings& warnings) {
  const Bounds bounds = bounds_of(item.corners);
  if (length(clamp(Vec3(0), bounds.min, bounds.max)) <= 0.05f * length(bounds.size())) return {};
  warn(warnings, "its origin lies outside it, so it is held near its lower end; give it a grip");
  return bounds.centre() - axis_y * (0.38f * bounds.size().y);
}

/// A shield that faces +Z, whose origin is seldom in its handle.
struct ShieldParts {
  Vec3 grip;
  Vec3 bar = axis_y;            ///< The way that the handle runs.
  std::vector<Triangle> board;  ///< All but the handle.
};

/// The handle is the separate piece that is hindmost in the middle.
ShieldParts shield_parts(const Bed& item) {
  const Bounds bounds = bounds_of(item.corners);
  const Ray ray{bounds.centre() - axis_z * length(bounds.size()), axis_z};
  const auto rear = item.rays.nearest(ray);
  ShieldParts parts{.grip = rear ? ray.at(rear->t) : bounds.centre(), .board = item.triangles};
  if (!rear) return parts;
  const Shells shells = find_shells(find_neighbours(item.points.size(), item.triangles));
  const int piece = shells.of_vertex[item.triangles[rear->triangle][0]];
  Bounds handle;
  for (std::size_t v = 0; v < item.points.size(); ++v) {
    if (shells.of_vertex[v] == piece) handle.add(item.points[v]);
  }
  const Vec3 sides = handle.size();
  const float girth = std::min(sides.x, sides.y);
  if (girth > 0.3f * bounds.size().x) return parts;
  std::erase_if(parts.board, [&](const Triangle& it) { return shells.of_vertex[it[0]] == piece; });
  parts.grip.z += std::min(girth, sides.z) / 2;
  if (sides.x > sides.y) parts.bar = axis_x;
  return parts;
}

/// How far from the palm a grip must move to touch it. `back` points to the back of the hand.
float seating(const Bearer& arm, const Bed& placed, Vec3 fist, Vec3 back, float size) {
  const Ray ray{fist, back, 0, 4 * most_seating_m * size};
  const auto palm = arm.skin.rays.nearest(ray);
  const auto grip = placed.rays.nearest(ray);
  if (!palm || !palm->front || !grip) return 0;
  return std::clamp(grip->t - palm->t, -most_seating_m * size, most_seating_m * size);
}

/// From the item as it was read to upright space.
Mat4 place_in_hand(const GearItem& item, const PropDesign& design, const Wearer& wearer,
                   const Bearer& arm, NodeIndex socket, Side side, Warnings& warnings) {
  const float modelled = modelled_size(item, wearer);
  const Mat4 own = to_matrix({.rotation = turn_for(design, item, axis_x),
                              .scale = Vec3(size_for(design, modelled) / modelled)});
  const Bed sized(transformed(own, item.shape.positions), item.shape.triangles);
  const Vec3 thumb = unit(Vec3(arm.world[socket][1]));
  const Vec3 fingers = unit(Vec3(arm.world[socket][2]));
  const Vec3 back = sign_of(side) * cross(thumb, fingers);
  const Quat tilt = turn_about(cross(thumb, fingers), design.tilt_rad.value_or(0));
  const auto gripped = [&](Vec3 grip, Quat turn) {
    return to_matrix({arm.at(socket) - tilt * turn * grip, tilt * turn});
  };

  if (design.kind == PropKind::shield) {
    const ShieldParts parts = shield_parts(sized);
    const Mat4 place = gripped(design.grip ? transform_point(own, *design.grip) : parts.grip,
                               turn_between(axis_z, parts.bar, back, thumb));
    const float gap = off_arm_m * wearer.size();
    const float lift = lift_to_clear(arm, {turn_between(axis_z, axis_y, back, thumb), gap, gap},
                                     transformed(place, sized.points), parts.board);
    return to_matrix({back * std::max(lift, 0.0f)}) * place * own;
  }
  const Vec3 grip = design.grip ? transform_point(own, *design.grip) : usual_grip(sized, warnings);
  const Mat4 place = gripped(grip, turn_between(axis_y, axis_z, thumb, fingers));
  const Bed placed(transformed(place, sized.points), sized.triangles);
  const float off_palm = seating(arm, placed, arm.at(socket), back, wearer.size());
  return to_matrix({-back * off_palm}) * place * own;
}

void warn_of(std::span<const PropStrike> strikes, Warnings& warnings) {
  const std::size_t shown = std::min(strikes.size(), most_strike_warnings);
  for (const PropStrike& it : strikes.first(shown)) {
    warn(warnings, "{} swings it through the body at {:.2f} s ({}); change its tilt, grip or size",
         it.clip, it.time_s, it.joint);
  }
  if (shown < strikes.size()) {
    warn(warnings, "passes through the body in {} clips in all; --json lists them", strikes.size());
  }
}

}  // namespace

PropReport hold_prop(Scene& scene, const Wearer& wearer, GearItem item, const PropDesign& design,
                     const std::string& socket, Warnings& warnings) {
  const Side side = require_free_hand(scene, socket);
  const NodeIndex holder = require_socket(scene, wearer.body, socket);
  const auto in_forearm = [&](NodeIndex n) {
    return is_under(scene, wearer.body, n, arm(side).lower) ||
           descends_from(scene, n, scene.nodes[holder].parent);
  };
  const Bearer forearm =
      bearers_of(scene, wearer, in_forearm, std::array{WearKind::garment}).front();
  const Mat4 place = place_in_hand(item, design, wearer, forearm, holder, side, warnings);
  const std::vector<Vec3> in_socket =
      transformed(inverse(forearm.world[holder]) * place, item.shape.positions);

  PropReport report{
      .kind = design.kind, .socket = socket, .size = size_for(design, modelled_size(item, wearer))};
  item.wear = {.kind = WearKind::held};
  mount(item, scene, wearer, forearm, holder, place);
  report.node = add_item(scene, wearer, item);
  report.fingers = close_hand(scene, wearer, side, holder, in_socket, item.shape.triangles);
  report.strikes = find_strikes(scene, wearer, report.node);
  warn_of(report.strikes, warnings);
  return report;
}

}  // namespace ossa
