#include "ossa/gear/props/settle.h"

namespace ossa::props {
namespace {

constexpr int grid_steps = 40;
constexpr std::size_t most_corners = 4000;

/// A line along the approach that meets both the item and its bearer.
struct Column {
  Vec2 place;
  float lift = 0;
};

/// Compares the underside of an item with the top of what lies below, in the approach's frame.
class Sounding {
 public:
  Sounding(const Bearer& bearer, const Approach& approach, std::span<const Vec3> points,
           std::span<const Triangle> triangles)
      : bearer_(bearer),
        approach_(approach),
        item_(transformed(mat4_cast(conjugate(approach.frame)), points), triangles),
        bounds_(bounds_of(item_.corners)),
        far_(length(bounds_.size()) + length(bounds_of(bearer.skin.corners).size())) {}

  /// Evenly spread over the item.
  std::vector<Column> grid() const {
    std::vector<Column> columns;
    for (int i = 0; i < grid_steps; ++i) {
      for (int j = 0; j < grid_steps; ++j) {
        const Vec2 share = (Vec2(i, j) + 0.5f) / static_cast<float>(grid_steps);
        sound(Vec2(bounds_.min) + share * Vec2(bounds_.size()), infinity, columns);
      }
    }
    return columns;
  }

  /// Also through the corners of both, where two meshes most often touch first.
  std::vector<Column> all() const {
    std::vector<Column> columns = grid();
    const std::size_t stride = 1 + item_.corners.size() / most_corners;
    for (std::size_t v = 0; v < item_.corners.size(); v += stride) {
      sound(Vec2(item_.corners[v]), item_.corners[v].z, columns);
    }
    for (const Bed* bed : {&bearer_.skin, &bearer_.gear}) {
      for (const Vec3 point : bed->corners) {
        sound(Vec2(conjugate(approach_.frame) * point), infinity, columns);
      }
    }
    return columns;
  }

  float underside() const { return bounds_.min.z; }
  float reach() const { return length(Vec2(bounds_.size())) / 2; }

 private:
  void sound(Vec2 place, float bottom, std::vector<Column>& columns) const {
    const float below = bounds_.min.z - reach();
    if (const auto hit = item_.rays.nearest({Vec3(place, below), axis_z})) {
      bottom = std::min(bottom, below + hit->t);
    }
    if (bottom == infinity) return;
    const float above = bounds_.min.z + far_;
    const Ray down{approach_.frame * Vec3(place, above), -approach_.out()};
    float top = -infinity;
    if (const auto hit = bearer_.skin.rays.nearest(down)) top = above - hit->t + approach_.skin_gap;
    if (const auto hit = bearer_.gear.rays.nearest(down)) {
      top = std::max(top, above - hit->t + approach_.gear_gap);
    }
    if (top > -infinity) columns.push_back({place, top - bottom});
  }

  const Bearer& bearer_;
  const Approach& approach_;
  Bed item_;
  Bounds bounds_;
  float far_;
};

/// The lift at `middle` of an item that is sheared by `slope`.
float lift_at(std::span<const Column> columns, Vec2 middle, Vec2 slope) {
  float lift = -infinity;
  for (const Column& it : columns) lift = std::max(lift, it.lift - dot(slope, it.place - middle));
  return lift;
}

}  // namespace

float lift_to_clear(const Bearer& bearer, const Approach& approach, std::span<const Vec3> points,
                    std::span<const Triangle> triangles) {
  const std::vector<Column> columns = Sounding(bearer, approach, points, triangles).all();
  return columns.empty() ? 0 : lift_at(columns, {}, {});
}

Mat4 lean_to_rest(const Bearer& bearer, const Approach& approach, std::span<const Vec3> points,
                  std::span<const Triangle> triangles) {
  constexpr int steps = 14;
  constexpr Vec2 steepest(0.2f, 0.35f);
  constexpr float stiffness = 0.15f;  // Keeps an item square where leaning gains little.
  const Sounding sounding(bearer, approach, points, triangles);
  const std::vector<Column> columns = sounding.grid();
  if (columns.empty()) return Mat4(1);
  Vec2 middle(0);
  for (const Column& it : columns) middle += it.place / static_cast<float>(columns.size());

  Vec2 best(0);
  float least = infinity;
  for (int i = -steps; i <= steps; ++i) {
    for (int j = -steps; j <= steps; ++j) {
      const Vec2 slope = steepest * Vec2(i, j) / static_cast<float>(steps);
      const float cost =
          lift_at(columns, middle, slope) + stiffness * sounding.reach() * dot(slope, slope);
      if (cost >= least) continue;
      least = cost;
      best = slope;
    }
  }
  const Vec3 pivot = approach.frame * Vec3(middle, sounding.underside());
  const Quat turn = turn_between(approach.out(), approach.frame * Vec3(-best, 1));
  return to_matrix({pivot - turn * pivot, turn});
}

}  // namespace ossa::props
