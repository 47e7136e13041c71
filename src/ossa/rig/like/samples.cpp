#include "ossa/rig/like/samples.h"

#include "ossa/geometry/voxels.h"

namespace ossa {
namespace {

/// Candidates for each sample that is kept.
constexpr std::size_t oversampling = 8;

/// Points in proportion to area, without those that lie deep inside, as teeth and eyeballs do.
SkinSamples scatter(std::span<const Vec3> positions, std::span<const Triangle> triangles,
                    std::size_t count) {
  const auto area_vector = [&](const Triangle& t) {
    return cross(positions[t[1]] - positions[t[0]], positions[t[2]] - positions[t[0]]);
  };
  Bounds bounds;
  for (const Vec3 position : positions) bounds.add(position);
  double area = 0;
  double volume = 0;
  for (const Triangle& triangle : triangles) {
    area += length(area_vector(triangle));
    volume += dot(area_vector(triangle), positions[triangle[0]] - bounds.centre());
  }
  SkinSamples samples;
  if (!(area > 0)) return samples;
  const VoxelSolid solid = voxelise(positions, triangles, {.resolution = 96});
  const std::vector<float> depths = voxel_depths(solid);
  double covered = 0;
  int number = 0;
  for (const Triangle& triangle : triangles) {
    const Vec3 normal = area_vector(triangle);
    for (covered += length(normal) * count / area; number + 0.5 < covered; ++number) {
      // Roberts's R2 sequence, folded into the triangle.
      Vec2 uv(std::fmod(0.7548776662 * number, 1), std::fmod(0.5698402910 * number, 1));
      if (uv.x + uv.y > 1) uv = 1.0f - uv;
      const Vec3 shares(1 - uv.x - uv.y, uv);
      const Vec3 point =
          Mat3(positions[triangle[0]], positions[triangle[1]], positions[triangle[2]]) * shares;
      const VoxelIndex voxel = solid.at(point);
      if (voxel != none && depths[voxel] > 2.2f * solid.grid.cell_size) continue;
      samples.points.push_back(point);
      samples.normals.push_back(unit(volume < 0 ? -normal : normal));
      samples.corners.push_back(triangle[shares.x > std::max(uv.x, uv.y) ? 0
                                         : uv.x > uv.y                   ? 1
                                                                         : 2]);
    }
  }
  return samples;
}

}  // namespace

SkinSamples sample_skin(std::span<const Vec3> positions, std::span<const Triangle> triangles,
                        std::size_t count) {
  const SkinSamples all = scatter(positions, triangles, oversampling * count);
  SkinSamples kept;
  std::vector<float> gaps(all.size(), infinity);
  while (kept.size() < std::min(count, all.size())) {
    const auto next = std::ranges::max_element(gaps) - gaps.begin();
    kept.points.push_back(all.points[next]);
    kept.normals.push_back(all.normals[next]);
    kept.corners.push_back(all.corners[next]);
    for (std::size_t i = 0; i < gaps.size(); ++i) {
      const Vec3 apart = all.points[i] - all.points[next];
      gaps[i] = std::min(gaps[i], dot(apart, apart));
    }
  }
  return kept;
}

SkinSamples placed_samples(const SkinSamples& samples, std::size_t count,
                           const Transform& placement) {
  SkinSamples placed;
  for (std::size_t i = 0; i < std::min(count, samples.size()); ++i) {
    placed.points.push_back(transform_point(placement, samples.points[i]));
    placed.normals.push_back(placement.rotation * samples.normals[i]);
    placed.corners.push_back(samples.corners[i]);
  }
  return placed;
}

}  // namespace ossa
