#include "ossa/rig/like/register.h"

#include "ossa/base/error.h"
#include "ossa/base/parallel.h"
#include "ossa/geometry/weld.h"
#include "ossa/model/skin_points.h"
#include "ossa/motion/creature/creature.h"

namespace ossa {
namespace {

/// Ways for the mesh to lie are sifted as they are, then tried roughly, and the best is fitted.
constexpr std::size_t sifting_samples = 150;
constexpr std::size_t trials = 6;
constexpr std::size_t trial_samples = 300;
constexpr int trial_rounds = 16;
constexpr std::size_t fit_samples = 1200;
constexpr int fit_rounds = 50;
/// A mesh that could lie either way, as a snake could, is left as it is.
constexpr float upright_favour = 0.9f;

SkinSamples sample_scene(const Scene& scene, const Pose& pose) {
  std::vector<Vec3> positions;
  for (const SkinPoint& point : skin_points(scene, world_matrices(scene, pose))) {
    positions.push_back(point.position);
  }
  return sample_skin(positions, scene_triangles(scene), fit_samples);
}

/// Brings the turned samples to the origin, at a root-mean-square radius of 1.
Transform to_unit(const SkinSamples& samples, Quat turn = {}) {
  Vec3 centre(0);
  for (const Vec3 point : samples.points) centre += point / static_cast<float>(samples.size());
  float spread = 0;
  for (const Vec3 point : samples.points)
    spread += square(distance(point, centre)) / samples.size();
  const float scale = 1 / std::sqrt(spread);
  return {turn * centre * -scale, turn, Vec3(scale)};
}

/// The angle about +Y from the nearest axis to the long side of a centred shape. A body with a left
/// and a right is longest along its mirror or across it.
float skew_of(const SkinSamples& samples) {
  Vec2 moments(0);
  for (const Vec3 p : samples.points) moments += Vec2(p.z * p.z - p.x * p.x, 2 * p.x * p.z);
  return std::remainder(std::atan2(moments.y, moments.x) / 2, pi / 2);
}

/// The 24 turns that keep axes on axes, the identity first, and each again squared up about the
/// vertical if the mesh stands askew.
std::vector<Quat> ways_to_lie(const SkinSamples& mesh, const SkinSamples& model) {
  const float model_skew = skew_of(placed_samples(model, fit_samples, to_unit(model)));
  std::vector<Quat> turns;
  for (const Vec3 up : {axis_y, axis_z, axis_x, -axis_y, -axis_z, -axis_x}) {
    const Quat raise = nearest_quarter_turns(turn_between(
        up, nearest_axis(any_perpendicular(up)), axis_y, nearest_axis(any_perpendicular(axis_y))));
    const float skew = std::remainder(
        skew_of(placed_samples(mesh, fit_samples, to_unit(mesh, raise))) - model_skew, pi / 2);
    for (int quarter = 0; quarter < 4; ++quarter) {
      turns.push_back(nearest_quarter_turns(turn_about(axis_y, quarter * pi / 2) * raise));
      if (std::abs(skew) > radians(5)) turns.push_back(turn_about(axis_y, -skew) * turns.back());
    }
  }
  return turns;
}

float misfit(const SkinWarp& warp) { return warp.gap + 0.15f * warp.strain; }

Quat find_turn(const SkinSamples& mesh, const Likeness& model, const MeshBearing& bearing,
               Vec3 ahead) {
  const Transform model_to_unit = to_unit(model.samples);
  std::vector<std::pair<float, Quat>> ranked;
  const auto favour = [](Quat turn) {
    return ((turn * axis_y).y > 0.99f ? upright_favour : 1) * (turn == Quat() ? upright_favour : 1);
  };
  for (const Quat turn : ways_to_lie(mesh, model.samples)) {
    if (bearing.up && dot(turn * *bearing.up, axis_y) < 0.9f) continue;
    if (bearing.facing && dot(turn * *bearing.facing, ahead) < 0.9f) continue;
    const SkinSamples to = placed_samples(mesh, sifting_samples, to_unit(mesh, turn));
    SkinSamples from = placed_samples(model.samples, sifting_samples, model_to_unit);
    const Vec3 ratio = sqrt(spread_ratio(from.points, to.points));
    for (Vec3& point : from.points) point *= ratio;
    ranked.emplace_back(favour(turn) * shape_gap(from, to), turn);
  }
  std::ranges::stable_sort(ranked, {}, &std::pair<float, Quat>::first);
  if (ranked.empty()) fail("it cannot face along its own up axis; change --facing or --up");
  ranked.resize(std::min(ranked.size(), trials));

  const SkinSamples from = placed_samples(model.samples, trial_samples, model_to_unit);
  const SampleLinks links = link_samples(from, model.weights);
  parallel_for(ranked.size(), [&](std::size_t i) {
    auto& [score, turn] = ranked[i];
    const SkinSamples to = placed_samples(mesh, trial_samples, to_unit(mesh, turn));
    score = favour(turn) * misfit(warp_onto(from, links, to, trial_rounds));
  });
  return std::ranges::min(ranked, {}, &std::pair<float, Quat>::first).second;
}

/// Rigid plates on neighbouring bones share no weight, but do belong together.
std::vector<Weights> weights_with_parents(const Scene& model) {
  std::vector<Weights> all = skin_weights(model);
  const std::vector<SkinPoint> points =
      skin_points(model, world_matrices(model, rest_pose(model).local));
  for (std::size_t v = 0; v < all.size(); ++v) {
    if (all[v].empty()) all[v] = {{points[v].owner, 1}};
    Weights shared;
    for (const auto [joint, weight] : all[v]) {
      const NodeIndex parent = model.nodes[joint].parent;
      add_weight(shared, joint, 0.75f * weight);
      add_weight(shared, parent == none ? joint : parent, 0.25f * weight);
    }
    all[v] = std::move(shared);
  }
  return all;
}

Likeness fit_pose(const SkinSamples& mesh, const Scene& model, Pose pose,
                  const MeshBearing& bearing) {
  Likeness it{.samples = sample_scene(model, pose), .weights = weights_with_parents(model)};
  if (it.samples.size() < trial_samples)
    fail("the rigged file has no skin to compare the mesh with");
  it.pose = std::move(pose);
  it.turn = find_turn(mesh, it, bearing, measure_creature(model, it.pose).heading * axis_z);
  const Transform from_unit = to_unit(it.samples);
  const Transform mesh_unit = to_unit(mesh, it.turn);
  const SkinSamples from = placed_samples(it.samples, fit_samples, from_unit);
  it.warp = warp_onto(from, link_samples(from, it.weights),
                      placed_samples(mesh, fit_samples, mesh_unit), fit_rounds);
  it.size = from_unit.scale.x / mesh_unit.scale.x;
  for (Vec3& point : it.warp.points) point = it.turn * local_point(mesh_unit, point);
  for (Mat3& change : it.warp.changes) change *= it.size;
  return it;
}

}  // namespace

Likeness find_likeness(const Scene& mesh, const Scene& model, const MeshBearing& bearing) {
  const SkinSamples samples = sample_scene(mesh, rest_pose(mesh).local);
  if (samples.size() < trial_samples) fail("it has no surface to fit a skeleton to");
  const Pose rest = rest_pose(model).local;
  Likeness best = fit_pose(samples, model, bind_pose(model).local, bearing);
  const bool rests_as_bound =
      std::ranges::equal(rest, best.pose, [](const Transform& a, const Transform& b) {
        return angle_between(a.rotation, b.rotation) < radians(3);
      });
  if (rests_as_bound) return best;
  Likeness at_rest = fit_pose(samples, model, rest, bearing);
  return misfit(at_rest.warp) < misfit(best.warp) ? std::move(at_rest) : std::move(best);
}

}  // namespace ossa
