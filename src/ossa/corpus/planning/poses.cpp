#include "ossa/corpus/planning/poses.h"

#include <set>

#include "ossa/base/digest.h"
#include "ossa/corpus/planning/fit.h"
#include "ossa/humanoid/find.h"
#include "ossa/runtime/sample.h"
#include "ossa/runtime/world.h"

namespace ossa::corpus {
namespace {

constexpr float wanted_fps = 30;
constexpr float least_novelty_m = 0.015f;
/// Nearer the floor than this is on it.
constexpr float contact_m = 0.025f;
/// Deeper than this is a swimmer, or someone on a ledge.
constexpr float deepest_m = 0.08f;

/// The rig's joints have the world's axes at rest.
PoseRow pose_from(const Template& body, std::span<const Transform> world) {
  ByJoint<Quat> turns;
  for (int j = 0; j < joint_count; ++j)
    turns[j] = world[j].rotation * conjugate(body.to_reference[j]);
  PoseRow pose{.rotations = rotations_of(turns), .hips_height_m = world[0].translation.y};
  take_heading(pose.rotations);
  return pose;
}

/// Notes how the pose meets the floor, and says whether a body can hold it there.
bool settle(const Measured& body, PoseRow& pose) {
  if (overreach_rad(pose.rotations) > 0) return false;
  PersonRow person{.position = pose.hips_height_m * axis_y};
  const auto [bounds, soles_m] = extent_of(body, pose_joints(body.build, pose.rotations, person));
  const float lowest_m = bounds.min.y;
  if (!(lowest_m > -deepest_m && lowest_m < most_clearance_m)) return false;
  pose.clearance_m = lowest_m < contact_m ? 0 : lowest_m;
  pose.hips_height_m += pose.clearance_m - lowest_m;
  for (int side = 0; side < 2; ++side) {
    pose.planted[side] = soles_m[side] + pose.clearance_m - lowest_m < 0.6f * contact_m;
  }
  return fit_pose(body, pose, person).strain <= 1;
}

}  // namespace

PoseFinder::PoseFinder(const Template& body)
    : gauge_(body),
      body_(gauge_, make_build(body, body.points, body.joints, true), 0),
      character_(measure_rig(body.rig, complete_humanoid(body.rig, *body.rig.declared_roles))) {}

ClipPoses PoseFinder::operator()(const Performer& performer, const Clip& clip,
                                 std::optional<std::pair<float, float>> cut,
                                 std::size_t most) const {
  // Every pose is a frame that was captured.
  const float own_fps = frame_rate(clip);
  const float fps = own_fps / std::max(std::round(own_fps / wanted_fps), 1.0f);
  RetargetReport report;
  const Template& body = *body_.build.body;
  const CompiledClip moved(
      body.rig, retarget(performer, clip, character_, {.fps = fps, .trim = cut}, report));
  const float whole_s = time_range(clip).duration_s();
  const TimeRange range =
      cut ? TimeRange{cut->first, std::min(cut->second, whole_s)} : TimeRange{0, whole_s};

  const std::vector<NodeIndex> parents = parents_of(body.rig);
  std::vector<Transform> world(parents.size());
  const auto pose_when = [&](float time_s) {
    sample_pose(moved, time_s, world);
    local_to_world(parents, world, world);
    PoseRow pose = pose_from(body, world);
    pose.time_s = std::min(range.start_s + time_s, range.end_s);
    return pose;
  };
  const auto outline = [&](const PoseRow& pose) {
    return outline_of(pose_joints(body_.build, pose.rotations, {}));
  };

  ClipPoses found{.frames = report.frames, .duration_s = range.duration_s()};
  for (std::size_t g = 0; g < found.glimpses.size(); ++g) {
    found.glimpses[g] = outline(pose_when(found.duration_s * (g + 0.5f) / found.glimpses.size()));
  }
  std::vector<PoseRow> poses;
  std::vector<Outline> outlines;
  for (int frame = 0; frame < found.frames; ++frame) {
    if (PoseRow pose = pose_when(frame / fps); settle(body_, pose)) {
      outlines.push_back(outline(pose));
      poses.push_back(pose);
    }
  }
  found.unfit = found.frames - std::ssize(poses);
  for (const auto [index, novelty_m] : most_varied(outlines, most, least_novelty_m)) {
    found.poses.push_back(poses[index]);
    found.novelties_m.push_back(novelty_m);
  }
  return found;
}

bool is_same_take(const ClipPoses& a, const ClipPoses& b) {
  constexpr float same_duration_s = 0.1f;
  constexpr float same_pose_m = 0.06f;
  if (std::abs(a.duration_s - b.duration_s) > same_duration_s) return false;
  float sum_m = 0;
  for (std::size_t g = 0; g < a.glimpses.size(); ++g)
    sum_m += distance_m(a.glimpses[g], b.glimpses[g]);
  return sum_m / a.glimpses.size() < same_pose_m;
}

std::string pose_key(const PoseRow& pose) {
  ByJoint<Vec3> steps;
  for (int j = 0; j < joint_count; ++j) {
    const Quat q = pose.rotations[j];
    // Adding zero makes one of +0 and -0.
    steps[j] = round(std::copysign(1e4f, q.w) * Vec3(q.x, q.y, q.z)) + 0.0f;
  }
  return digest_of({reinterpret_cast<const char*>(steps.data()), sizeof steps});
}

std::vector<PoseRow> choose_poses(std::span<const ClipPoses> clips, std::size_t most) {
  struct Offer {
    float novelty_m;
    Id source;
    const PoseRow* pose;
  };
  std::vector<Offer> offers;
  for (const ClipPoses& clip : clips) {
    for (std::size_t p = 0; p < clip.poses.size(); ++p)
      offers.push_back({clip.novelties_m[p], clip.source, &clip.poses[p]});
  }
  std::ranges::stable_sort(offers, std::greater(), &Offer::novelty_m);

  std::vector<PoseRow> poses;
  std::set<std::string> keys;
  for (const Offer& offer : offers) {
    if (poses.size() == most) break;
    if (keys.insert(pose_key(*offer.pose)).second)
      poses.emplace_back(*offer.pose).source = offer.source;
  }
  std::ranges::stable_sort(poses, {},
                           [](const PoseRow& it) { return std::pair(it.source, it.time_s); });
  for (std::size_t p = 0; p < poses.size(); ++p) poses[p].id = p;
  return poses;
}

}  // namespace ossa::corpus
