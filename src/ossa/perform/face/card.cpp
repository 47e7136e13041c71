#include "ossa/perform/face/card.h"

#include <numeric>

#include "ossa/model/edit.h"
#include "ossa/perform/face/head_front.h"

namespace ossa::perform {
namespace {

// Lengths are shares of the head's height.

struct Outline {
  std::string_view name;
  float half_width;
  float above, below;  ///< How far the lips part from the line where they meet.
  float corners = 0;   ///< How far the corners rise.
};

constexpr Outline closed{"", 0.085f, 0.0004f, 0.0004f};
constexpr std::array<Outline, 8> outlines{{{"aa", 0.088f, 0.024f, 0.072f},
                                           {"ih", 0.112f, 0.010f, 0.018f, 0.006f},
                                           {"ou", 0.036f, 0.020f, 0.030f},
                                           {"ee", 0.104f, 0.016f, 0.042f},
                                           {"oh", 0.056f, 0.028f, 0.060f},
                                           {"happy", 0.108f, 0, 0.016f, 0.026f},
                                           {"sad", 0.085f, 0.010f, 0, -0.024f},
                                           {"surprised", 0.062f, 0.014f, 0.030f}}};
constexpr int columns = 15, rows = 5;
/// Enough for a depth buffer, and too little to see from the side.
constexpr float clearance = 0.004f;

/// A grid that fills the outline, row after row from the lower lip.
std::vector<Vec2> lay_out(const Outline& outline, const HeadFront& head) {
  std::vector<Vec2> points;
  for (int row = 0; row < rows; ++row) {
    const float across = std::lerp(-outline.below, outline.above, row / (rows - 1.0f));
    for (int column = 0; column < columns; ++column) {
      const float angle = pi * (column + 0.25f) / (columns - 0.5f), x = -std::cos(angle);
      const Vec2 point(outline.half_width * x, across * std::sin(angle) + outline.corners * x * x);
      points.push_back(Vec2(head.middle_x, head.mouth_y) + head.height_m * point);
    }
  }
  return points;
}

/// The depth that clears the face around a point, so that no lip shows between two vertices. Past
/// the edge of the face the card goes on, rather than fall back to the neck.
float clear_depth(const HeadFront& head, Vec2 point) {
  constexpr float reach = 0.01f, deepest = 0.1f;
  const auto in_the_middle = [&](float above) {
    return head.depth_at({head.middle_x, head.mouth_y + above * head.height_m});
  };
  float z = std::max(in_the_middle(0), in_the_middle(3 * reach)) - deepest * head.height_m;
  for (const Vec2 step : {Vec2(0), Vec2(-1, 0), Vec2(1, 0), Vec2(0, -1), Vec2(0, 1)}) {
    z = std::max(z, head.depth_at(point + step * (reach * head.height_m)));
  }
  return z + clearance * head.height_m;
}

/// A vertex goes in a straight line, so it ends as far forward as clears the lip on its way.
Vec3 moved_over(const HeadFront& head, Vec3 from, Vec2 to) {
  const float half_way_z = clear_depth(head, mix(Vec2(from), to, 0.5f));
  return {to, std::max(clear_depth(head, to), 2 * half_way_z - from.z)};
}

std::vector<VertexIndex> grid_corners() {
  std::vector<VertexIndex> corners;
  for (VertexIndex v = 0; v < (rows - 1) * columns; ++v) {
    if (v % columns == columns - 1) continue;
    corners.insert(corners.end(), {v, v + 1, v + columns + 1, v, v + columns + 1, v + columns});
  }
  return corners;
}

}  // namespace

std::vector<Expression> add_mouth_card(Scene& scene, NodeIndex head, const ReferencePose& reference,
                                       std::optional<float> height) {
  std::optional<HeadFront> front = measure_head(scene, head, reference);
  if (!front) return {};
  if (height) front->mouth_y = front->chin_y + *height * front->height_m;
  if (std::isinf(front->depth_at({front->middle_x, front->mouth_y}))) return {};

  const Mat4 to_head = inverse(world_matrices(scene, reference.local)[head]);
  std::vector<Vec3> at_rest, positions;
  for (const Vec2 point : lay_out(closed, *front)) {
    at_rest.emplace_back(point, clear_depth(*front, point));
    positions.push_back(transform_point(to_head, at_rest.back()));
  }
  std::vector<VertexIndex> every(at_rest.size());
  std::iota(every.begin(), every.end(), 0);
  Surface surface{.corners = grid_corners(),
                  .material = static_cast<MaterialIndex>(scene.materials.size()),
                  .positions = positions,
                  .normals = std::vector(every.size(), unit(Mat3(to_head) * axis_z))};

  const std::string name = "mouth_card";
  Mesh mesh{name};
  std::vector<Expression> shapes;
  for (const Outline& outline : outlines) {
    const std::vector<Vec2> points = lay_out(outline, *front);
    std::vector<Vec3> moves(every.size());
    for (const VertexIndex v : every) {
      moves[v] = Mat3(to_head) * (moved_over(*front, at_rest[v], points[v]) - at_rest[v]);
    }
    const auto morph = static_cast<MorphIndex>(scene.morphs.size());
    scene.morphs.push_back({fmt::format("{}_{}", name, outline.name)});
    mesh.targets.push_back({morph});
    surface.deltas.push_back({every, std::move(moves)});
    shapes.push_back({std::string(outline.name), {{morph, 1}}});
  }
  mesh.surfaces.push_back(std::move(surface));
  scene.materials.push_back({.name = name,
                             .base_color = {0.045f, 0.006f, 0.008f, 1},
                             .metallic = 0,
                             .double_sided = true});
  add_node(scene,
           {.name = name, .parent = head, .mesh = static_cast<MeshIndex>(scene.meshes.size())});
  scene.meshes.push_back(std::move(mesh));
  return shapes;
}

}  // namespace ossa::perform
