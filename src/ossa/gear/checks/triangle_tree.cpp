#include "ossa/gear/checks/triangle_tree.h"

#include <numeric>

namespace ossa::clipping {
namespace {

constexpr std::uint32_t leaf_size = 6;
constexpr float padding_m = 1e-5f;  ///< Lets a ray run along the side of a box.

bool passes_through(const Bounds& box, const Ray& ray, Vec3 per_direction) {
  const Vec3 a = (box.min - ray.origin) * per_direction;
  const Vec3 b = (box.max - ray.origin) * per_direction;
  const Vec3 in = glm::min(a, b);
  const Vec3 out = glm::max(a, b);
  return std::max(std::max(in.x, in.y), std::max(in.z, ray.start)) <=
         std::min(std::min(out.x, out.y), std::min(out.z, ray.end));
}

}  // namespace

TriangleTree::TriangleTree(std::span<const Vec3> points, std::span<const Triangle> triangles)
    : numbers_(triangles.size()) {
  std::iota(numbers_.begin(), numbers_.end(), 0);
  std::vector<Vec3> centres;
  centres.reserve(triangles.size());
  for (const auto [a, b, c] : triangles) centres.push_back(points[a] + points[b] + points[c]);
  if (!triangles.empty()) split(centres, 0, triangles.size());
  for (const std::uint32_t t : numbers_) triangles_.push_back(triangles[t]);
  for (Branch& branch : branches_) {
    branch.first_vertex = vertices_.size();
    for (const Triangle& triangle : std::span(triangles_).subspan(branch.first, branch.count)) {
      for (const VertexIndex v : triangle) {
        const auto own = std::span(vertices_).subspan(branch.first_vertex);
        if (std::ranges::count(own, v) == 0) vertices_.push_back(v);
      }
    }
    branch.vertex_count = vertices_.size() - branch.first_vertex;
  }
}

void TriangleTree::split(std::span<const Vec3> centres, std::uint32_t first, std::uint32_t count) {
  const std::size_t index = branches_.size();
  branches_.push_back({first, count <= leaf_size ? count : 0});
  if (count > leaf_size) {
    const auto own = std::span(numbers_).subspan(first, count);
    Bounds bounds;
    for (const std::uint32_t t : own) bounds.add(centres[t]);
    const Vec3 size = bounds.size();
    const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
    const std::uint32_t half = count / 2;
    std::ranges::nth_element(own, own.begin() + half, {},
                             [&](std::uint32_t t) { return centres[t][axis]; });
    split(centres, first, half);
    split(centres, first + half, count - half);
  }
  branches_[index].next = branches_.size();
}

void TriangleTree::fit_boxes(std::span<const Vec3> points, std::vector<Bounds>& out_boxes) const {
  out_boxes.resize(branches_.size());
  for (std::size_t b = branches_.size(); b-- > 0;) {
    const Branch& branch = branches_[b];
    if (branch.count == 0) {
      const Bounds& left = out_boxes[b + 1];
      const Bounds& right = out_boxes[branches_[b + 1].next];
      out_boxes[b] = {glm::min(left.min, right.min), glm::max(left.max, right.max)};
      continue;
    }
    Bounds box;
    for (std::uint32_t i = 0; i < branch.vertex_count; ++i) {
      box.add(points[vertices_[branch.first_vertex + i]]);
    }
    out_boxes[b] = {box.min - padding_m, box.max + padding_m};
  }
}

std::optional<RayHit> TriangleTree::nearest(std::span<const Vec3> points,
                                            std::span<const Bounds> boxes, Ray ray,
                                            Face face) const {
  const Vec3 per_direction = 1.0f / ray.direction;
  std::optional<RayHit> nearest;
  for (std::size_t b = 0; b < branches_.size();) {
    const Branch& branch = branches_[b];
    if (!passes_through(boxes[b], ray, per_direction)) {
      b = branch.next;
      continue;
    }
    for (std::uint32_t i = branch.first; i < branch.first + branch.count; ++i) {
      RayHit hit = meet_plane(points, triangles_[i], ray);
      if (!is_inside(hit) || hit.t < ray.start || hit.t > ray.end) continue;
      if (face != Face::either && hit.front != (face == Face::front)) continue;
      hit.triangle = numbers_[i];
      ray.end = hit.t;
      nearest = hit;
    }
    ++b;
  }
  return nearest;
}

}  // namespace ossa::clipping
