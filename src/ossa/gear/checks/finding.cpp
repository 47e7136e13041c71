#include "ossa/gear/checks/finding.h"

namespace ossa::clipping {
namespace {

/// A smaller overlap counts as this large, about one foot: else one vertex would fail a buckle.
constexpr Extent least_whole{.count = 200, .area = 0.04f};

}  // namespace

Finding share_of(Moment& moment, const Overlap& overlap, std::span<const int> faults,
                 Extent whole) {
  if (faults.empty()) return {};
  const Outfit& outfit = moment.outfit;
  const std::vector<NodeIndex>& owners = outfit.layers[overlap.inner].owners;
  const std::span<const Vec3> points = moment.points(overlap.inner);
  const auto percent_of = [&](Extent part) {
    const float area = std::max(whole.area, least_whole.area * square(outfit.size()));
    const float count = std::max(whole.count, least_whole.count);
    return 100 * std::min(std::max(part.area / area, part.count / count), 1.0f);
  };

  Extent all;
  std::array<Extent, region_count> parts{};
  std::array<Vec3, region_count> sums{};
  for (const int fault : faults) {
    const UnderVertex& it = overlap.under[fault];
    const int region = outfit.regions[owners[it.vertex]];
    all.add(it);
    parts[region].add(it);
    sums[region] += points[it.vertex];
  }
  Finding found{percent_of(all)};
  std::ranges::transform(parts, found.by_region.begin(), percent_of);
  found.region = std::ranges::max_element(found.by_region) - found.by_region.begin();

  const Vec3 middle = sums[found.region] / parts[found.region].count;
  const int central = std::ranges::min(faults, {}, [&](int fault) {
    const VertexIndex v = overlap.under[fault].vertex;
    return outfit.regions[owners[v]] == found.region ? distance(points[v], middle) : infinity;
  });
  found.joint = owners[overlap.under[central].vertex];
  found.position = points[overlap.under[central].vertex];
  return found;
}

Finding find_pokes(Moment& moment, const Overlap& overlap, std::span<const Sighting> sightings) {
  std::vector<int> pokes;
  float depth_m = 0;
  for (int i = 0; i < std::ssize(sightings); ++i) {
    if (sightings[i].seen != Seen::through) continue;
    pokes.push_back(i);
    depth_m = std::max(depth_m, -sightings[i].cloth.t);
  }
  Finding found = share_of(moment, overlap, pokes, overlap.nearby);
  found.depth_m = depth_m;
  return found;
}

}  // namespace ossa::clipping
