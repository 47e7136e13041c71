#include "ossa/rig/prediction/align.h"

#include "ossa/geometry/nearest.h"

namespace ossa {
namespace {

constexpr std::size_t probe_count = 256;
// Mean distances from the points to the mesh, over its diagonal.
constexpr float on_mesh = 2e-3f;
constexpr float near_mesh = 1e-2f;

Bounds bounds_of(std::span<const Vec3> points) {
  Bounds bounds;
  for (const Vec3 point : points) bounds.add(point);
  return bounds;
}

/// The likeliest come first: none, and from Z up.
std::vector<Quat> quarter_turns() {
  std::vector<Quat> turns;
  for (const Vec3 up : {axis_y, axis_z, -axis_y, -axis_z, axis_x, -axis_x}) {
    for (int quarter = 0; quarter < 4; ++quarter) {
      turns.push_back(turn_about(axis_y, quarter * pi / 2) *
                      nearest_quarter_turns(turn_between(up, axis_y)));
    }
  }
  return turns;
}

std::optional<Transform> find_placement(std::span<const Vec3> points, const WeldedMesh& mesh,
                                        const Bounds& box) {
  const NearestSurface surface = mesh.triangles.empty()
                                     ? NearestSurface(mesh.positions)
                                     : NearestSurface(mesh.positions, mesh.triangles);
  const float diagonal = length(box.size());
  const auto misfit = [&](const Transform& placement) {
    float sum = 0;
    for (std::size_t i = 0; i < probe_count; ++i) {
      const auto found =
          surface.to(transform_point(placement, points[i * points.size() / probe_count]), diagonal);
      sum += found ? found->distance : diagonal;
    }
    return sum / probe_count / diagonal;
  };
  float least = misfit({});
  if (least < on_mesh) return std::nullopt;

  const Bounds theirs = bounds_of(points);
  const float scale = diagonal / length(theirs.size());
  std::optional<Transform> best;
  for (const Quat turn : quarter_turns()) {
    const Transform placement{box.centre() - turn * (scale * theirs.centre()), turn, Vec3(scale)};
    const float off = misfit(placement);
    if (off > 0.7f * least) continue;  // A symmetric mesh fits several ways.
    least = off;
    best = placement;
    if (least < on_mesh / 4) break;
  }
  if (!(least < near_mesh)) {
    fail(
        "its points do not lie on the mesh at any scale or quarter turn; it was made for another "
        "mesh or pose");
  }
  return best;
}

}  // namespace

void align_prediction(Prediction& prediction, const WeldedMesh& mesh, Warnings& warnings) {
  const Bounds box = bounds_of(mesh.positions);
  if (prediction.points.empty()) {
    if (prediction.rows() > 0 && prediction.rows() != mesh.welded.size()) {
      fail(
          "its weights have {} rows, and the mesh has {} vertices; add an array \"points\" that "
          "says where each row is",
          prediction.rows(), mesh.welded.size());
    }
  } else if (const auto placement = find_placement(prediction.points, mesh, box)) {
    for (Vec3& point : prediction.points) point = transform_point(*placement, point);
    for (Vec3& joint : prediction.joints) joint = transform_point(*placement, joint);
    warn(warnings,
         "the prediction was scaled by {:.4g}, turned by {:.0f} degrees and shifted to put its "
         "points on the mesh",
         placement->scale.x, degrees(angle_between(placement->rotation, Quat())));
  }
  const auto is_outside = [&](Vec3 joint) {
    return distance(joint, clamp(joint, box.min, box.max)) > 0.02f * length(box.size());
  };
  const std::size_t outside = std::ranges::count_if(prediction.joints, is_outside);
  if (4 * outside > prediction.joints.size() && outside > 1) {
    fail(
        "{} of its {} joints lie outside the mesh; give them in metres with Y up, or add the "
        "mesh's \"vertices\" in the joints' space",
        outside, prediction.joints.size());
  }
}

}  // namespace ossa
