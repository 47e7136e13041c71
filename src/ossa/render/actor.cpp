#include "ossa/render/actor.h"

#include "ossa/model/pose.h"

namespace ossa {
namespace {

std::vector<float> heat_levels(const Heat& heat, const PosedActor& posed) {
  std::vector<float> levels = heat.values(posed.world, posed.body.positions);
  if (levels.size() != posed.body.positions.size()) {
    fail("there are {} values of heat for {} vertices", levels.size(), posed.body.positions.size());
  }
  const float span = heat.scale.high - heat.scale.low;
  for (float& level : levels) {
    level = std::clamp((level - heat.scale.low) / (span != 0 ? span : 1), 0.0f, 1.0f);
  }
  return levels;
}

}  // namespace

Actor make_actor(const Scene& scene, const ActorOptions& options, Warnings& warnings) {
  Actor actor{
      .scene = scene, .skinner = Skinner(scene), .roles = options.roles, .heat = options.heat};
  PaintOptions paint = options.paint;
  if (actor.heat.values) paint.clay = true;
  actor.meshes = unposed_figure(scene, actor.skinner, paint, warnings);
  if (options.bones || actor.meshes.triangles.empty()) {
    actor.joints = joints_to_draw(scene, options.roles);
  }
  if (actor.joints.empty() && actor.meshes.triangles.empty()) {
    fail("there is nothing to draw: no polygons and no joints");
  }
  if (actor.joints.empty() && options.bones) warn(warnings, "there are no bones to show");

  Bounds bounds;
  for (const Vec3 point : extent_points(actor, pose_actor(actor, {scene, Clip{}}, 0))) {
    bounds.add(point);
  }
  const Vec3 size = bounds.size();
  if (const float longest = std::max({size.x, size.y, size.z}); std::isnormal(longest)) {
    actor.size_m = longest;
  }
  return actor;
}

PosedActor pose_actor(const Actor& actor, const CompiledClip& clip, float time_s) {
  Pose local(clip.node_count());
  sample_pose(clip, time_s, local);
  PosedActor posed{.world = world_matrices(actor.scene, local)};
  Figure bones = bones_figure(actor.joints, posed.world, actor.size_m);
  if (actor.meshes.triangles.empty()) {
    posed.body = std::move(bones);
    return posed;
  }
  std::vector<float> weights(clip.morph_count());
  sample_morphs(clip, time_s, weights);
  posed.body = actor.meshes;
  posed.body.positions.resize(actor.skinner.vertex_count());
  posed.body.normals.resize(actor.skinner.vertex_count());
  Skinner(actor.skinner).deform(posed.world, weights, posed.body.positions, posed.body.normals);
  if (actor.heat.values) posed.body.heat = heat_levels(actor.heat, posed);
  posed.overlay = std::move(bones);
  return posed;
}

std::vector<Vec3> extent_points(const Actor& actor, const PosedActor& posed) {
  std::vector<Vec3> points;
  if (actor.meshes.triangles.empty()) {
    for (const DrawnJoint& joint : actor.joints) points.emplace_back(posed.world[joint.node][3]);
    return points;
  }
  // A file may keep vertices that no face uses.
  std::vector<bool> seen(posed.body.positions.size());
  for (const Triangle& triangle : posed.body.triangles) {
    for (const VertexIndex corner : triangle) {
      if (!seen[corner]) points.push_back(posed.body.positions[corner]);
      seen[corner] = true;
    }
  }
  return points;
}

}  // namespace ossa
