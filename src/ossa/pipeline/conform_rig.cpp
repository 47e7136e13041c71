#include "ossa/pipeline/conform_rig.h"

#include "ossa/base/parse.h"
#include "ossa/formats/read_flags.h"
#include "ossa/humanoid/find.h"
#include "ossa/humanoid/reference.h"
#include "ossa/humanoid/stance.h"
#include "ossa/model/shaped.h"
#include "ossa/pipeline/humanoid_of.h"
#include "ossa/rig/convert/placement.h"
#include "ossa/rig/mend/twist_joints.h"

namespace ossa {
namespace {

/// From a pixie to a giant. A wrong unit is out by 10 times or more.
constexpr float lowest_likely_m = 0.3f;
constexpr float highest_likely_m = 4;

Quat turn_still_due(const Scene& scene, const ReadOptions& read) {
  if (reader_took_flags(scene)) return {};
  const Vec3 up = read.up.value_or(axis_y);
  const Vec3 facing = read.facing.value_or(up.z != 0 ? -up.z * axis_y : axis_z);
  if (dot(up, facing) != 0) {
    fail("it cannot face along {} with {} up; change --facing or --up", axis_name(facing),
         axis_name(up));
  }
  return turn_to_stand(up, facing);
}

/// A humanoid that rests in a stride or a crouch is measured standing.
float standing_height(const Scene& scene) {
  Pose pose = rest_pose(scene).local;
  const std::optional<Humanoid> body = find_humanoid(scene).humanoid;
  if (body && !upright_turn(*body, world_transforms(scene, pose))) {
    pose = reference_pose(scene, *body).local;
  }
  return posed_bounds(shaped(scene), pose).size().y;
}

ConvertReport move_to_preset(Scene& scene, SkeletonFamily family, Warnings& warnings) {
  const Humanoid body = require_humanoid(scene, {});
  const Vec3 ahead = reference_pose(scene, body).heading * axis_z;
  if (nearest_axis(ahead) != axis_z) {
    warn(warnings, "it rests facing {0}, and clips made for {1} face +Z; --facing {0} turns it",
         axis_name(ahead), family_name(family));
  }
  ConvertReport report = convert_rig(scene, body, family);
  const std::size_t converted = scene.nodes.size();
  add_twist_joints(scene, report.body);
  for (std::size_t n = converted; n < scene.nodes.size(); ++n) {
    report.added.push_back(scene.nodes[n].name);
  }
  report.body = complete_humanoid(scene, report.body.roles);
  return report;
}

}  // namespace

void warn_of_height(float height_m, Warnings& warnings) {
  if (height_m >= lowest_likely_m && height_m <= highest_likely_m) return;
  warn(warnings,
       "it is {:.3g} m tall, which is unlikely for a character; --height METRES sets that",
       height_m);
}

ConformReport conform_rig(Scene& scene, const ConformOptions& options, const ReadOptions& read,
                          Warnings& warnings) {
  ConformReport report;
  const Quat turn = turn_still_due(scene, read);
  report.turned = turn != Quat();
  if (report.turned) place_scene(scene, {.rotation = turn});
  if (!options.height_m && !options.skeleton) return report;

  report.height_m = standing_height(scene);
  if (options.height_m) {
    report.scale = *options.height_m / report.height_m;
    if (!std::isnormal(report.scale)) fail("it has no height to scale; leave --height out");
    place_scene(scene, {.scale = Vec3(report.scale)});
    report.height_m = *options.height_m;
  }
  warn_of_height(report.height_m, warnings);
  if (options.skeleton) report.converted = move_to_preset(scene, *options.skeleton, warnings);
  return report;
}

}  // namespace ossa
