#include "ossa/gear/garment/surfels.h"

#include "ossa/geometry/rays.h"

namespace ossa::tailoring {
namespace {

constexpr std::size_t leaf_size = 8;
/// A surfel at right angles to the cloth counts as this much further away.
constexpr float askew_m = 0.06f;
constexpr int sample_count = 3000;
constexpr int rays_a_side = 6;

/// How many of a fan of rays about the normal get away.
int open_rays(const RayCaster& rays, Vec3 point, Vec3 normal, float lift) {
  const Vec3 lean = unit(any_perpendicular(normal));
  int open = 0;
  for (int i = 0; i < rays_a_side; ++i) {
    const Vec3 direction = normal + turn_about(normal, 2 * pi * i / rays_a_side) * lean;
    if (!rays.blocked({point + lift * normal, direction})) ++open;
  }
  return open;
}

}  // namespace

struct SurfelTree::Search {
  Surfel cloth;
  float cost;
  const Entry* best = nullptr;

  void consider(const Entry& entry) {
    const Vec3 offset = cloth.position - entry.surfel.position;
    const float own =
        dot(offset, offset) + square(askew_m) * (1 - dot(cloth.normal, entry.surfel.normal));
    if (own >= cost) return;
    cost = own;
    best = &entry;
  }
};

SurfelTree::SurfelTree(std::span<const Surfel> surfels, float area)
    : spacing_(std::sqrt(area / surfels.size())) {
  for (int i = 0; i < std::ssize(surfels); ++i) entries_.push_back({surfels[i], i});
  divide(entries_);
}

void SurfelTree::divide(std::span<Entry> entries) {
  if (entries.size() <= leaf_size) return;
  Bounds bounds;
  for (const Entry& entry : entries) bounds.add(entry.surfel.position);
  const Vec3 size = bounds.size();
  const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
  const std::ptrdiff_t half = std::ssize(entries) / 2;
  std::ranges::nth_element(entries, entries.begin() + half, {},
                           [&](const Entry& it) { return it.surfel.position[axis]; });
  entries[half].axis = axis;
  divide(entries.first(half));
  divide(entries.subspan(half + 1));
}

void SurfelTree::search(std::span<const Entry> entries, Search& state) {
  if (entries.size() <= leaf_size) {
    for (const Entry& entry : entries) state.consider(entry);
    return;
  }
  const std::size_t half = entries.size() / 2;
  const Entry& middle = entries[half];
  const float beyond = state.cloth.position[middle.axis] - middle.surfel.position[middle.axis];
  search(beyond < 0 ? entries.first(half) : entries.subspan(half + 1), state);
  if (square(beyond) >= state.cost) return;
  state.consider(middle);
  search(beyond < 0 ? entries.subspan(half + 1) : entries.first(half), state);
}

std::optional<SurfelMatch> SurfelTree::match(const Surfel& cloth, float reach) const {
  Search state{cloth, square(reach)};
  search(entries_, state);
  if (state.best == nullptr) return std::nullopt;
  // The surfel is a disc, and the gap runs from its nearest point.
  const auto [point, normal, snugness] = state.best->surfel;
  const float height = dot(cloth.position - point, normal);
  const Vec3 aside = reject(cloth.position - point, normal);
  const float past_rim = std::max(length(aside) - spacing_, 0.0f);
  const Vec3 offset = height * normal + past_rim * unit(aside);
  const float sign = -height > past_rim ? -1 : 1;
  return SurfelMatch{state.best->index,           point,
                     unit(sign * offset, normal), sign * length(offset),
                     dot(cloth.normal, normal),   snugness};
}

GarmentSamples sample_outside(const WeldedMesh& garment) {
  const RayCaster rays(garment.positions, garment.triangles);
  const float lift = 1e-4f * length(morphing::bounds_of(garment.positions).size());
  GarmentSamples samples;
  for (const MeshPoint& at : spread_points(garment.positions, garment.triangles, sample_count)) {
    const Vec3 point = at.in(garment.positions);
    const Vec3 normal = unit(morphing::area_normal(garment.positions, at.corners), axis_y);
    const int before = open_rays(rays, point, normal, lift);
    const int behind = open_rays(rays, point, -normal, lift);
    if (std::max(before, behind) < rays_a_side / 2) continue;
    samples.surfels.push_back({point, behind > before + 1 ? -normal : normal});
  }
  for (const float area : vertex_areas(garment.positions, garment.triangles)) {
    samples.area += area * samples.surfels.size() / sample_count;
  }
  return samples;
}

GarmentSamples placed(const GarmentSamples& samples, const Transform& placement, int count) {
  GarmentSamples moved{.area = samples.area * square(placement.scale.x)};
  for (int i = 0; i < count && i < std::ssize(samples.surfels); ++i) {
    const Surfel& it = samples.surfels[i];
    moved.surfels.push_back(
        {transform_point(placement, it.position), placement.rotation * it.normal});
  }
  return moved;
}

}  // namespace ossa::tailoring
