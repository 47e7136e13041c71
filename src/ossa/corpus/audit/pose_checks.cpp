#include "ossa/corpus/audit/pose_checks.h"

#include <map>

#include "ossa/corpus/audit/table_checks.h"
#include "ossa/corpus/planning/staging.h"

namespace ossa::corpus {
namespace {

constexpr std::string_view look_at_clip =
    "look at the clip with `ossa render`, and give --up or --source-map if it was misread";

constexpr Measure reach{Check::poses, "joint_range", plan_again, "deg", 1};
constexpr Measure hips_height{Check::units, "hips_height",
                              "a pose is in metres, with +Y up; plan again", "mm", 20};
constexpr Measure standing{Check::units, "upright", look_at_clip, "%", 60};
constexpr Measure lowest{Check::floor, "lowest", plan_again, "mm", 1000 * most_floor_error_m};
constexpr Measure planted{Check::floor, "planted", plan_again, "mm", 1000 * most_planted_height_m};
constexpr Measure sunk{Check::penetration, "self", plan_again, "mm", 1000 * most_penetration_m};
constexpr Measure crowded{Check::penetration, "others", plan_again, "mm", 100};
constexpr Measure in_frame{Check::framing, "outside", plan_again};
constexpr Measure large_enough{Check::framing, "tiny", plan_again};
constexpr Measure in_sight{Check::framing, "hidden", plan_again};
constexpr Measure level{Check::framing, "upside_down", plan_again};

/// Of the image's shorter side.
constexpr float smallest_subject = 0.03f;

struct Uprightness {
  int poses = 0;
  int lying = 0;

  void add(bool is_lying) { ++poses, lying += is_lying; }
  float lying_pct() const { return 100.0f * lying / poses; }
};

void check_view(const CameraRow& camera, const Posture& posture, bool is_estimate,
                Findings& findings) {
  findings.looked_at(Check::framing);
  const Vec2 size(camera.width, camera.height);
  Bounds seen;
  int behind = 0, outside = 0;
  for (const Vec3 joint : posture.joints) {
    const Vec3 point = camera.to_camera(joint);
    const Vec2 pixel = camera.to_pixel(point);
    if (!is_finite(point)) return;
    behind += point.z <= 0;
    outside += point.z <= 0 || any(lessThan(pixel, Vec2(0))) || any(greaterThan(pixel, size));
    seen.add({pixel, 0});
  }
  // Photographs cut people off.
  findings.require(in_frame, is_estimate ? outside < joint_count : outside == 0,
                   "camera {} has {} of its subject's {} joints {}", camera.id,
                   behind > 0 ? behind : outside, joint_count,
                   behind > 0 ? "behind it" : "outside the frame");
  const float extent_px = std::max(seen.size().x, seen.size().y);
  findings.require(large_enough.warning_if(is_estimate),
                   !(extent_px < smallest_subject * std::min(size.x, size.y)),
                   "camera {} shows its subject {:.1f} pixels large", camera.id, extent_px);
  findings.require(level, !((camera.rotation * axis_y).y > 0.1f), "camera {} is upside down",
                   camera.id);
}

void check_floor(const PersonRow& person, const PoseRow& pose, const Measured& body,
                 const Extent& extent, Findings& findings) {
  findings.looked_at(Check::floor);
  const float error_mm = 1000 * (extent.bounds.min.y - pose.clearance_m * body.scale);
  findings.note(lowest, std::abs(error_mm),
                "person {} in scene {} is {:.1f} mm too {} for the floor", person.id, person.scene,
                std::abs(error_mm), error_mm > 0 ? "high" : "low");
  for (int side = 0; side < 2; ++side) {
    if (!pose.planted[side]) continue;
    const float height_mm = 1000 * extent.soles_m[side];
    findings.note(planted, height_mm,
                  "person {} in scene {} has a planted foot {:.0f} mm above the floor", person.id,
                  person.scene, height_mm);
  }
}

}  // namespace

void check_poses(const Plan& plan, const Measured& template_body, Findings& findings) {
  const bool is_estimate = is_imported(plan);
  findings.looked_at(Check::poses, plan.poses.size());
  findings.looked_at(Check::units, plan.poses.size());
  Uprightness all;
  std::map<Id, Uprightness> gaits;
  for (const PoseRow& pose : plan.poses) {
    const SourceRow& source = plan.sources[pose.source];
    const float over_deg = degrees(overreach_rad(pose.rotations));
    findings.note(reach.warning_if(is_estimate), over_deg,
                  "pose {}, from {}, turns a joint {:.0f}° beyond its range", pose.id, source.name,
                  over_deg);

    const Posture posture =
        pose_joints(template_body.build, pose.rotations, {.position = pose.hips_height_m * axis_y});
    const float error_mm =
        1000 * std::abs(extent_of(template_body, posture).bounds.min.y - pose.clearance_m);
    findings.note(
        hips_height, error_mm,
        "pose {}, from {}: its rotations and the height of its hips disagree by {:.0f} mm", pose.id,
        source.name, error_mm);

    const Vec3 feet =
        (posture.joints[joint_of(Role::left_foot)] + posture.joints[joint_of(Role::right_foot)]) /
        2.0f;
    const bool is_lying = unit(posture.joints[joint_of(Role::head)] - feet).y < 0.5f;
    all.add(is_lying);
    if (!source.gait.empty()) gaits[pose.source].add(is_lying);
  }
  // Some clips are of floor work, but none of a gait.
  findings.note(standing.warning_if(true), all.lying_pct(), "{:.0f}% of the poses are not upright",
                all.lying_pct());
  for (const auto& [source, found] : gaits) {
    findings.note(standing, found.lying_pct(), "{:.0f}% of the poses from {} are not upright",
                  found.lying_pct(), plan.sources[source].name);
  }
}

Bounds check_person(const Plan& plan, const PersonRow& person, const Measured& body,
                    Findings& findings) {
  const PoseRow& pose = plan.poses[person.pose];
  const bool is_estimate = !plan.scenes[person.scene].has_floor;
  const Posture posture = pose_joints(body.build, pose.rotations, person);
  if (!std::ranges::all_of(posture.joints, is_finite)) return {};
  const Extent extent = extent_of(body, posture);
  if (!is_estimate) check_floor(person, pose, body, extent, findings);

  findings.looked_at(Check::penetration);
  const float depth_mm = 1000 * penetration_of(body, posture).worst_m;
  findings.note(sunk.warning_if(is_estimate), depth_mm,
                "person {} in scene {} sinks {:.0f} mm into their own body, in pose {}", person.id,
                person.scene, depth_mm, pose.id);

  const bool is_subject = person.id == 0 || plan.people[person.id - 1].scene != person.scene;
  if (!is_subject && !is_estimate) return extent.bounds;
  for (const CameraRow& camera : in_scene(plan.cameras, person.scene)) {
    check_view(camera, posture, is_estimate, findings);
    findings.require(in_sight, is_estimate || !(camera.position.y <= 0),
                     "camera {} is below the floor", camera.id);
    for (const OccluderRow& thing : in_scene(plan.occluders, person.scene)) {
      findings.require(in_sight, !hides(thing, extent.bounds, camera, 0),
                       "occluder {} hides the subject from camera {}", thing.id, camera.id);
    }
  }
  return extent.bounds;
}

void check_crowds(const Plan& plan, std::span<const Bounds> bounds, Findings& findings) {
  for (const PersonRow& person : plan.people) {
    const Bounds& own = bounds[person.id];
    if (own.empty() || !plan.scenes[person.scene].has_floor) continue;
    for (const PersonRow& other : in_scene(plan.people, person.scene)) {
      if (other.id >= person.id || bounds[other.id].empty()) continue;
      const float depth_mm = 1000 * std::max(footprint_overlap_m(own, bounds[other.id]), 0.0f);
      findings.note(crowded, depth_mm, "people {} and {} in scene {} overlap by {:.0f} mm",
                    other.id, person.id, person.scene, depth_mm);
    }
    for (const CameraRow& camera : in_scene(plan.cameras, person.scene)) {
      findings.require(in_sight, clamp(camera.position, own.min, own.max) != camera.position,
                       "camera {} is inside person {}", camera.id, person.id);
    }
  }
}

}  // namespace ossa::corpus
