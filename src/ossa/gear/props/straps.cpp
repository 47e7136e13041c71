#include "ossa/gear/props/straps.h"

#include "ossa/gear/item.h"
#include "ossa/gear/props/route.h"

namespace ossa {
namespace {

using namespace props;

constexpr float thickness_m = 0.003f;
constexpr float over_gear_m = 0.003f;
/// Round a strap's section: each face has corners of its own, so that its edges are crisp.
constexpr int corners_per_station = 8;

Course on_side(Side side, Course course) {
  for (Vec2& point : course) point.x *= sign_of(side);
  return course;
}

std::vector<Course> courses_of(const StrapOptions& options) {
  const Course shoulder{{0.56f, 1.4f}, {0.56f, 0.95f}, {0.62f, 0.62f}, {1.1f, 0.5f}, {4, 0.4f}};
  const Course diagonal{{0.8f, 1.4f}, {0.52f, 1.05f}, {-0.3f, 0.52f}, {-0.95f, 0.3f}, {-4, 0.1f}};
  switch (options.kind) {
    case StrapKind::shoulders:
      return {on_side(Side::left, shoulder), on_side(Side::right, shoulder)};
    case StrapKind::diagonal:
      return {on_side(options.shoulder, diagonal)};
    case StrapKind::belt:
      return {{{-3, 0.18f}, {3, 0.18f}}};
    default:
      return {};
  }
}

/// Station after station, in the wearer's world; empty if any course misses the body.
std::vector<Vec3> strap_points(const Bearer& bearer, const Wearer& wearer,
                               const StrapOptions& options) {
  const float size = wearer.size();
  const StrapGaps gaps{options.width * wearer.height, (strap_reach_m - thickness_m) * size,
                       over_gear_m * size};
  std::vector<Vec3> points;
  for (const Course& course : courses_of(options)) {
    const std::vector<Station> loop = route_strap(bearer, wearer.body, course, gaps);
    if (loop.empty()) return {};
    for (const auto& [edges, normal] : loop) {
      const Vec3 up = normal * (thickness_m * size);
      const std::array section{edges[0], edges[0] + up, edges[1] + up, edges[1]};
      for (int corner = 0; corner < corners_per_station; ++corner) {
        points.push_back(wearer.facing * section[(corner + 1) / 2 % 4]);
      }
    }
  }
  return points;
}

Scene strap_mesh(const std::vector<Vec3>& points, std::size_t loops, Vec3 color) {
  const VertexIndex per_loop = points.size() / loops;
  std::vector<VertexIndex> corners;
  for (VertexIndex v = 0; v < points.size(); v += 2) {
    const VertexIndex next = v - v % per_loop + (v + corners_per_station) % per_loop;
    corners.insert(corners.end(), {v, next, next + 1, v + 1});
  }
  Surface surface{.corners = std::move(corners),
                  .face_sizes = std::vector<std::uint32_t>(points.size() / 2, 4),
                  .material = 0,
                  .positions = points};
  surface.normals = vertex_normals(points, triangulate(surface));
  return {.nodes = {{.mesh = 0}},
          .meshes = {{.surfaces = {surface}}},
          .materials = {
              {.name = "strap", .base_color = Vec4(color, 1), .metallic = 0, .roughness = 0.7f}}};
}

/// Gives each vertex the weights of the trunk below it, and that skin's part in every morph.
void bind_to_trunk(GearItem& item, const Wearer& wearer, const Bed& trunk) {
  const NearestSurface nearest(wearer.skin.positions, trunk.triangles);
  item.morphed.assign(wearer.morphs.size(), item.shape.positions);
  for (std::size_t v = 0; v < item.shape.positions.size(); ++v) {
    const NearestPoint below = *nearest.to(item.shape.positions[v]);
    const Triangle& corners = trunk.triangles[below.triangle];
    item.weights.push_back(blend(wearer.weights, corners, below.weights));
    keep_heaviest(item.weights.back());
    for (std::size_t m = 0; m < wearer.morphs.size(); ++m) {
      item.morphed[m][v] +=
          blend(wearer.morphs[m].positions, corners, below.weights) - below.position;
    }
  }
}

}  // namespace

NodeIndex add_straps(Scene& scene, const Wearer& wearer, const StrapOptions& options) {
  const auto in_trunk = [&](NodeIndex n) {
    return !arm_of(scene, wearer.body, n) && !is_under(scene, wearer.body, n, Role::head);
  };
  const std::vector<Bearer> bearers =
      bearers_of(scene, wearer, in_trunk, std::array{WearKind::garment, WearKind::strap});
  const std::vector<Vec3> points = strap_points(bearers.front(), wearer, options);
  if (points.empty()) return none;

  GearItem item =
      item_from(strap_mesh(points, courses_of(options).size(), options.color), options.name);
  item.wear = {.kind = WearKind::strap, .layer = next_layer(scene)};
  bind_to_trunk(item, wearer, bearers.front().skin);
  // A shape has hollows of its own to bridge, so it is routed afresh.
  for (const Bearer& shape : std::span(bearers).subspan(1)) {
    const std::vector<Vec3> routed = strap_points(shape, wearer, options);
    if (!routed.empty()) item.morphed[shape.morph] = at_welded(item.shape, routed);
  }
  return add_item(scene, wearer, item);
}

}  // namespace ossa
