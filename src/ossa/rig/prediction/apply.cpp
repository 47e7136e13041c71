#include "ossa/rig/prediction/apply.h"

#include "ossa/model/pose.h"
#include "ossa/rig/prediction/align.h"
#include "ossa/rig/prediction/leaks.h"
#include "ossa/rig/prediction/skeleton.h"
#include "ossa/rig/prediction/spread.h"
#include "ossa/rig/weights/bind.h"
#include "ossa/rig/weights/finish.h"

namespace ossa {
namespace {

/// Less than this of a vertex's weight is noise.
constexpr float faintest_weight = 0.005f;

std::vector<Mat4> bind_world(const Scene& scene) {
  return world_matrices(scene, bind_pose(scene).local);
}

/// By node. A model may give two columns to one joint of a kept skeleton.
std::vector<Weights> predicted_weights(const Prediction& prediction, const WeldedMesh& mesh,
                                       std::span<const NodeIndex> nodes,
                                       std::span<const Mat4> world) {
  std::vector<Vec3> places(nodes.size());
  std::ranges::transform(nodes, places.begin(), [&](NodeIndex it) { return Vec3(world[it][3]); });
  std::vector<Weights> weights = spread_prediction(prediction, mesh, places);
  for (Weights& vertex : weights) {
    for (const auto [column, weight] : std::exchange(vertex, {}))
      add_weight(vertex, nodes[column], weight);
  }
  return weights;
}

/// Gives our own weights to the vertices that have none, and returns how many those were.
std::size_t fill_gaps(const Scene& scene, std::span<Weights> weights, Warnings& warnings) {
  const std::size_t gaps = std::ranges::count(weights, Weights());
  if (gaps == 0) return 0;
  Scene bound = scene;
  bind_skin(bound, {}, warnings);
  std::vector<Weights> ours = skin_weights(bound);
  for (std::size_t v = 0; v < weights.size(); ++v) {
    if (weights[v].empty()) weights[v] = std::move(ours[v]);
  }
  warn(warnings, "{} of {} vertices had no usable weight in the prediction, and got Ossa's own",
       gaps, weights.size());
  return gaps;
}

}  // namespace

PredictedSkin apply_prediction(Scene& scene, Prediction prediction, bool keep_skeleton,
                               Warnings& warnings) {
  if (keep_skeleton && prediction.rows() == 0) {
    fail("there is no array \"weights\" or \"skin\"; leave out --keep-skeleton to take its joints");
  }
  if (!keep_skeleton && prediction.joints.empty()) {
    fail(
        "there is no array \"joints\"; add it and \"parents\", or weight the mesh's own skeleton "
        "with --keep-skeleton");
  }
  if (!keep_skeleton && !joints_of(scene).empty()) {
    fail("the mesh has a skeleton already; give a bare mesh, or weight it with --keep-skeleton");
  }
  const WeldedMesh mesh = weld_scene(scene, bind_world(scene));
  if (mesh.positions.empty()) fail("there is no mesh to rig");
  align_prediction(prediction, mesh, warnings);
  const std::vector<NodeIndex> nodes = keep_skeleton ? match_given_skeleton(scene, prediction)
                                                     : add_predicted_skeleton(scene, prediction);
  PredictedSkin report{.rows = prediction.rows()};
  if (report.rows == 0) {
    bind_skin(scene, {}, warnings);
    return report;
  }

  const std::vector<Mat4> world = bind_world(scene);
  std::vector<Weights> welded = predicted_weights(prediction, mesh, nodes, world);
  report.leaked = remove_leaks(scene, world, mesh, welded);
  for (Weights& vertex : welded) binding::prune_smoothly(vertex, faintest_weight);
  std::vector<Weights> weights(mesh.welded.size());
  std::ranges::transform(mesh.welded, weights.begin(), [&](VertexIndex v) { return welded[v]; });
  report.filled_vertices = fill_gaps(scene, weights, warnings);
  attach_skin(scene, weights);
  return report;
}

}  // namespace ossa
