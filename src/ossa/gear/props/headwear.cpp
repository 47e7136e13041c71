#include "ossa/gear/props/headwear.h"

namespace ossa::props {
namespace {

// Below the top of the head.
constexpr float brow_m = 0.085f;
constexpr float chin_m = 0.2f;
constexpr float lowest_rim_m = 0.27f;

constexpr float head_radius_m = 0.16f;  ///< With nose and hair.
constexpr float lining_m = 0.004f;
constexpr float headroom_m = 0.012f;
constexpr float growth = 1.015f;
constexpr int most_growths = 90;

/// Whether a hit is on the flat bottom of a hat that was modelled as a solid.
bool is_sole(const Bed& item, const RayHit& hit) {
  const auto [a, b, c] = item.triangles[hit.triangle];
  const std::vector<Vec3>& at = item.points;
  return unit(cross(at[b] - at[a], at[c] - at[a])).y < -0.7f;
}

/// The middle of the room inside, at the height of its ceiling.
Vec3 find_ceiling(const Bed& item) {
  const Bounds bounds = bounds_of(item.corners);
  Vec3 middle = bounds.centre();
  for (const Vec3 axis : {axis_x, axis_z, axis_x}) {
    const auto ahead = item.rays.nearest({middle, axis});
    const auto behind = item.rays.nearest({middle, -axis});
    if (ahead && behind) middle += axis * ((ahead->t - behind->t) / 2);
  }
  middle.y = bounds.min.y + 0.3f * bounds.size().y;
  const auto roof = item.rays.nearest({middle, axis_y});
  middle.y = roof ? middle.y + roof->t : bounds.max.y;
  return middle;
}

/// A head with its hair, from its socket, as the base's socket would carry it.
struct Skull {
  std::vector<Vec3> points;
  Vec3 top;  ///< Over the middle of the part above the brow.
  float width = 0;
};

Skull skull_of(const Bearer& bearer, NodeIndex socket, Vec3 base_socket, float size) {
  Skull skull;
  Bounds dome;
  for (const Bed* bed : {&bearer.skin, &bearer.gear}) {
    for (const Vec3 corner : bed->corners) {
      const Vec3 p = corner - bearer.at(socket);
      if (p.y < -chin_m * size) continue;
      if (p.y > -brow_m * size) dome.add(base_socket + p);
      // A large head is wide at the top, and shoulders are not.
      if (p.y > -brow_m * size || length(horizontal(p)) < head_radius_m * size) {
        skull.points.push_back(base_socket + p);
      }
    }
  }
  skull.top = {dome.centre().x, dome.max.y, dome.centre().z};
  skull.width = dome.size().x;
  return skull;
}

/// Whether any line from within the head meets the item before it has left the skin.
bool pokes_out(const Skull& skull, const Bed& item, const Transform& place, float rim, float size) {
  const Vec3 inside = skull.top - axis_y * std::min(brow_m * size, 0.7f * (skull.top.y - rim));
  const Vec3 origin = local_point(place, inside);
  const HitFilter is_wall = [&](const RayHit& hit) { return hit.front || !is_sole(item, hit); };
  return std::ranges::any_of(skull.points, [&](Vec3 point) {
    const Vec3 lined = point + unit(point - inside) * (lining_m * size);
    return point.y > rim &&
           item.rays.blocked({origin, local_point(place, lined) - origin, 0, 1}, is_wall);
  });
}

}  // namespace

PropKind headwear_kind(const Bed& item) {
  const Bounds bounds = bounds_of(item.corners);
  const Vec3 size = bounds.size();
  const auto roof = item.rays.nearest({bounds.centre() - axis_y * size.y, axis_y});
  if (!roof || roof->t < 0.9f * size.y) return PropKind::other;
  return size.y < 0.75f * size.x ? PropKind::hat : PropKind::helmet;
}

std::optional<Transform> fit_headwear(std::span<const Bearer> bearers, NodeIndex socket,
                                      const Bed& item, PropKind kind, std::optional<float> scale,
                                      float size) {
  std::vector<Skull> skulls;
  float top = -infinity;
  for (const Bearer& it : bearers) {
    skulls.push_back(skull_of(it, socket, bearers.front().at(socket), size));
    top = std::max(top, skulls.back().top.y);
  }
  const Bounds bounds = bounds_of(item.corners);
  const Vec3 ceiling = find_ceiling(item);
  const float deepest = (kind == PropKind::helmet ? lowest_rim_m : brow_m) * size;
  float tried = scale.value_or(skulls.front().width / bounds.size().x);
  if (!std::isnormal(tried)) return std::nullopt;

  for (int step = 0; step < (scale ? 1 : most_growths); ++step, tried *= growth) {
    const float rim =
        std::max(top + headroom_m * size - tried * (ceiling.y - bounds.min.y), top - deepest);
    for (const float ahead_mm : {0, 5, -5, 10, -10, 15, -15, 20, 30}) {
      Transform place{skulls.front().top - tried * ceiling, Quat(), Vec3(tried)};
      place.translation.y = rim - tried * bounds.min.y;
      place.translation.z += ahead_mm / 1000 * size;
      const auto pokes = [&](const Skull& it) { return pokes_out(it, item, place, rim, size); };
      if (std::ranges::none_of(skulls, pokes)) return place;
    }
  }
  return std::nullopt;
}

}  // namespace ossa::props
