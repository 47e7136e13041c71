#include "ossa/geometry/topology.h"

#include <numeric>

namespace ossa {
namespace {

Vec3 twice_area(std::span<const Vec3> positions, const Triangle& t) {
  return cross(positions[t[1]] - positions[t[0]], positions[t[2]] - positions[t[0]]);
}

}  // namespace

Neighbours find_neighbours(std::size_t vertex_count, std::span<const Triangle> triangles) {
  std::vector<std::uint32_t> ends(vertex_count + 1);
  for (const Triangle& t : triangles) {
    for (const VertexIndex v : t) ends[v + 1] += 2;
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<VertexIndex> listed(ends.back());
  for (const Triangle& t : triangles) {
    for (int k = 0; k < 3; ++k) {
      listed[ends[t[k]]++] = t[(k + 1) % 3];
      listed[ends[t[k]]++] = t[(k + 2) % 3];
    }
  }
  Neighbours neighbours{{0}};
  for (std::size_t v = 0; v < vertex_count; ++v) {
    const auto begin = listed.begin() + (v == 0 ? 0 : ends[v - 1]);
    const auto end = listed.begin() + ends[v];
    std::sort(begin, end);
    std::unique_copy(begin, end, std::back_inserter(neighbours.items));
    neighbours.first.push_back(neighbours.items.size());
  }
  return neighbours;
}

Shells find_shells(const Neighbours& neighbours) {
  Shells shells{std::vector<int>(neighbours.vertex_count(), none)};
  std::vector<VertexIndex> open;
  for (VertexIndex seed = 0; seed < neighbours.vertex_count(); ++seed) {
    if (shells.of_vertex[seed] != none) continue;
    shells.of_vertex[seed] = shells.count;
    for (open = {seed}; !open.empty();) {
      const VertexIndex v = open.back();
      open.pop_back();
      for (const VertexIndex next : neighbours.of(v)) {
        if (std::exchange(shells.of_vertex[next], shells.count) == none) open.push_back(next);
      }
    }
    ++shells.count;
  }
  return shells;
}

std::vector<float> vertex_areas(std::span<const Vec3> positions,
                                std::span<const Triangle> triangles) {
  std::vector<float> areas(positions.size());
  for (const Triangle& t : triangles) {
    const float third = length(twice_area(positions, t)) / 6;
    for (const VertexIndex v : t) areas[v] += third;
  }
  return areas;
}

std::vector<Vec3> vertex_normals(std::span<const Vec3> positions,
                                 std::span<const Triangle> triangles) {
  std::vector<Vec3> normals(positions.size());
  for (const Triangle& t : triangles) {
    const Vec3 normal = twice_area(positions, t);
    for (const VertexIndex v : t) normals[v] += normal;
  }
  for (Vec3& normal : normals) normal = unit(normal);
  return normals;
}

}  // namespace ossa
