#include "ossa/rig/fit/soup.h"

#include "ossa/model/index.h"

namespace ossa::fitting {

Bounds bounds_of(const Soup& soup) {
  Bounds bounds;
  for (const Triangle& triangle : soup.triangles) {
    for (const VertexIndex v : triangle) bounds.add(soup.positions[v]);
  }
  return bounds;
}

Soup transformed(Soup soup, const Mat4& matrix) {
  for (Vec3& p : soup.positions) p = transform_point(matrix, p);
  return soup;
}

Soup cropped(const Soup& soup, Vec3 centre, float radius) {
  Soup part;
  std::vector<int> renumbered(soup.positions.size(), none);
  for (Triangle triangle : soup.triangles) {
    const auto [a, b, c] = soup.corners(triangle);
    const Vec3 nearest = clamp(centre, min(a, min(b, c)), max(a, max(b, c)));
    if (distance(nearest, centre) > radius) continue;
    for (VertexIndex& v : triangle) {
      if (renumbered[v] == none) {
        renumbered[v] = std::ssize(part.positions);
        part.positions.push_back(soup.positions[v]);
      }
      v = renumbered[v];
    }
    part.triangles.push_back(triangle);
  }
  return part;
}

std::vector<SurfaceSample> sample_surface(const Soup& soup, int count) {
  // The R2 sequence (Roberts 2018) covers a square evenly from any starting index.
  const glm::dvec2 stride(0.7548776662466927, 0.5698402909980532);
  double total = 0;
  for (const Triangle& triangle : soup.triangles) total += length(soup.area_vector(triangle));
  std::vector<SurfaceSample> samples;
  double covered = 0;
  for (const Triangle& triangle : soup.triangles) {
    covered += length(soup.area_vector(triangle));
    while ((samples.size() + 0.5) * total < covered * count) {
      Vec2 at(fract(stride * double(samples.size() + 1)));
      if (at.x + at.y > 1) at = 1.0f - at;
      const auto [a, b, c] = soup.corners(triangle);
      samples.push_back({a + at.x * (b - a) + at.y * (c - a), triangle[0]});
    }
  }
  return samples;
}

}  // namespace ossa::fitting
