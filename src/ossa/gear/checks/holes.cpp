#include "ossa/gear/checks/holes.h"

namespace ossa::clipping {
namespace {

constexpr float facing_skin_m = 0.1f;  ///< Skin that faces skin so near was never claimed either.
constexpr float same_point_m = 1e-3f;
constexpr int directions = 26;
/// Under the middle of a hole nearly half of all directions are open, and beside it a few.
constexpr int least_open = 5;

/// Clears the marks on all skin that can be reached from unclaimed skin without passing under
/// cloth.
void forgive_hems(const Layer& skin, const Layer& item, std::span<const VertexIndex> starts,
                  std::vector<bool>& uncovered) {
  std::vector<VertexIndex> front;
  const auto is_claimed = [&](VertexIndex v) { return item.claims[v]; };
  const auto reach = [&](VertexIndex v) {
    if (!uncovered[v]) return;
    uncovered[v] = false;
    front.push_back(v);
  };
  for (const VertexIndex v : starts) {
    if (!std::ranges::all_of(skin.fans.of(v), is_claimed)) reach(v);
  }
  while (!front.empty()) {
    const VertexIndex v = front.back();
    front.pop_back();
    for (const VertexIndex next : skin.fans.of(v)) reach(next);
  }
}

bool faces_skin(Moment& moment, VertexIndex vertex) {
  Ray out = moment.outward(skin_layer, vertex, infinity);
  out.start = own_faces_m * moment.outfit.size();
  const auto hit = moment.cast(skin_layer, out);
  return hit && (!hit->front || hit->t < facing_skin_m * moment.outfit.size());
}

bool lies_open(Moment& standing, int item, Vec3 point) {
  int open = 0;
  for (int i = 0; i <= directions; ++i) {
    const Ray ray{point, unit(Vec3(glm::ivec3(i, i / 3, i / 9) % 3 - 1))};
    if (ray.direction == Vec3(0) || standing.cast(item, ray)) continue;
    bool blocked = false;
    for (int layer = 0; layer < std::ssize(standing.outfit.layers) && !blocked; ++layer) {
      blocked = standing.cast(layer, ray).has_value();
    }
    open += blocked ? 0 : 1;
  }
  return open >= least_open;
}

}  // namespace

Finding find_holes(Moment& moment, const Overlap& overlap, std::span<const Sighting> sightings) {
  const Layer& item = moment.outfit.layers[overlap.outer];
  Extent claimed;
  std::vector<bool> uncovered(item.claims.size());
  std::vector<VertexIndex> listed;
  for (std::size_t i = 0; i < sightings.size(); ++i) {
    const VertexIndex v = overlap.under[i].vertex;
    if (!item.claims[v]) continue;
    claimed.add(overlap.under[i]);
    if (sightings[i].seen == Seen::covered) continue;
    uncovered[v] = true;
    listed.push_back(v);
  }
  forgive_hems(moment.outfit.layers[skin_layer], item, listed, uncovered);

  std::vector<int> holes;
  for (int i = 0; i < std::ssize(sightings); ++i) {
    const VertexIndex v = overlap.under[i].vertex;
    if (sightings[i].seen != Seen::bare || !(uncovered[v] || item.lacks[v])) continue;
    if (!faces_skin(moment, v)) holes.push_back(i);
  }
  return share_of(moment, overlap, holes, claimed);
}

Finding find_holes_over_nothing(Moment& standing, int item) {
  const Outfit& outfit = standing.outfit;
  const Layer& layer = outfit.layers[item];
  const Shared<Vec3>& recorded = layer.wear.covers.points;
  if (std::ranges::count(layer.claims, true) >= std::ssize(recorded)) return {};
  std::vector<Vec3> open;
  Bounds bounds;
  for (const Vec3 point : recorded) {
    if (outfit.wearer.nearest.to(point, same_point_m) || !lies_open(standing, item, point))
      continue;
    open.push_back(point);
    bounds.add(point);
  }
  if (open.empty()) return {};

  Finding found{100 * static_cast<float>(open.size()) / static_cast<float>(recorded.size())};
  found.position = std::ranges::min(open, {}, [&](Vec3 p) { return distance(p, bounds.centre()); });
  const std::vector<Vec3>& cloth = layer.mesh.positions;
  const auto rim =
      std::ranges::min_element(cloth, {}, [&](Vec3 p) { return distance(p, *found.position); });
  found.joint = layer.owners[rim - cloth.begin()];
  found.region = outfit.regions[found.joint];
  found.by_region[found.region] = found.percent;
  return found;
}

}  // namespace ossa::clipping
