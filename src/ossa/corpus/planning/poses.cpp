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
constexpr float deepest_m = 0.08f;
/// From the top of a high jump.
constexpr float longest_fall_s = 0.5f;

/// The rig's joints have the world's axes at rest.
PoseRow pose_from(const Template& body, std::span<const Transform> world) {
  ByJoint<Quat> turns;
  for (int j = 0; j < joint_count; ++j)
    turns[j] = world[j].rotation * conjugate(body.to_reference[j]);
  PoseRow pose{.rotations = rotations_of(turns), .hips_height_m = world[0].translation.y};
  take_heading(pose.rotations);
  return pose;
}

/// Notes how the pose meets the floor. Its clearance is negative if it lies deep in it.
void meet_floor(const Measured& body, PoseRow& pose) {
  const PersonRow person{.position = pose.hips_height_m * axis_y};
  const auto [bounds, soles_m] = extent_of(body, pose_joints(body.build, pose.rotations, person));
  const float lowest_m = bounds.min.y;
  pose.clearance_m = lowest_m > -deepest_m && lowest_m < contact_m ? 0 : lowest_m;
  pose.hips_height_m += pose.clearance_m - lowest_m;
  for (int side = 0; side < 2; ++side) {
    pose.planted[side] = soles_m[side] + pose.clearance_m - lowest_m < 0.6f * contact_m;
  }
}

/// Whether it is on the floor or in a jump, and not swimming, flying or on a ladder.
bool is_near_floor(std::span<const PoseRow> frames, int frame, int frames_in_flight) {
  const int first = std::max(frame - frames_in_flight, 0);
  const int end = std::min<int>(frame + frames_in_flight + 1, frames.size());
  const float clearance_m = frames[frame].clearance_m;
  return clearance_m >= 0 && clearance_m < most_clearance_m &&
         std::ranges::count(frames.subspan(first, end - first), 0.0f, &PoseRow::clearance_m) > 0;
}

bool can_hold(const Measured& body, const PoseRow& pose) {
  PersonRow person;
  return overreach_rad(pose.rotations) == 0 && fit_pose(body, pose, person).strain <= 1;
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
  std::vector<PoseRow> frames;
  for (int f = 0; f < found.frames; ++f) meet_floor(body_, frames.emplace_back(pose_when(f / fps)));
  std::vector<int> usable;
  std::vector<Outline> outlines;
  for (int f = 0; f < found.frames; ++f) {
    if (!is_near_floor(frames, f, longest_fall_s * fps) || !can_hold(body_, frames[f])) continue;
    usable.push_back(f);
    outlines.push_back(outline(frames[f]));
  }
  found.unfit = found.frames - std::ssize(usable);
  for (const auto [index, novelty_m] : most_varied(outlines, most, least_novelty_m)) {
    found.poses.push_back(frames[usable[index]]);
    found.novelties_m.push_back(novelty_m);
  }
  return found;
}

bool is_same_take(const ClipPoses& a, const ClipPoses& b) {
  constexpr float same_duration_s = 0.1f;
  constexpr float same_pose_m = 0.02f;
  constexpr float same_share = 0.35f;
  if (std::abs(a.duration_s - b.duration_s) > same_duration_s) return false;
  // Two skeletons stand differently, so it is how they move about their own means that tells.
  const Outline mean_a = mean_of(a.glimpses), mean_b = mean_of(b.glimpses);
  float apart_m = 0, unlike_m = 0, moved_m = 0;
  for (std::size_t g = 0; g < a.glimpses.size(); ++g) {
    Outline as_a = b.glimpses[g];
    for (std::size_t p = 0; p < as_a.size(); ++p) as_a[p] += mean_a[p] - mean_b[p];
    apart_m += distance_m(a.glimpses[g], b.glimpses[g]);
    unlike_m += distance_m(a.glimpses[g], as_a);
    moved_m += distance_m(a.glimpses[g], mean_a);
  }
  return apart_m < same_pose_m * a.glimpses.size() || unlike_m < same_share * moved_m;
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
