#include "ossa/rig/mend/trial.h"

#include <set>

#include "ossa/base/parallel.h"
#include "ossa/humanoid/reference.h"
#include "ossa/humanoid/segments.h"
#include "ossa/motion/followers.h"
#include "ossa/runtime/skin.h"

namespace ossa::mending {

Trial::Trial(const Scene& scene, const Humanoid& body) : body_(body) {
  add_from_clips(scene);
  if (poses_.empty()) add_exercise(scene);
}

void Trial::add_from_clips(const Scene& scene) {
  const std::vector<LimbSegment> segments = limb_segments(scene, body_);
  std::vector<SegmentHistory> histories(scene.clips.size());
  parallel_for(histories.size(), [&](std::size_t c) {
    histories[c] = trace_segments(scene, segments, scene.clips[c]);
  });

  using Frame = std::pair<std::size_t, std::size_t>;  // A clip, and a frame of it.
  std::set<Frame> frames;
  const auto add_furthest = [&](std::size_t s, const auto& angle_of) {
    std::optional<Frame> furthest;
    float most = radians(10);
    for (std::size_t c = 0; c < histories.size(); ++c) {
      for (std::size_t f = 0; f < histories[c].times.size(); ++f) {
        const float angle = std::abs(angle_of(histories[c].turns[s][f]));
        if (angle > most) std::tie(most, furthest) = std::pair(angle, Frame(c, f));
      }
    }
    if (furthest) frames.insert(*furthest);
  };
  for (std::size_t s = 0; s < segments.size(); ++s) {
    add_furthest(s, [](const SegmentTurn& it) { return it.roll_rad; });
    add_furthest(s, [](const SegmentTurn& it) { return it.own_rad; });
    add_furthest(s, [](const SegmentTurn& it) { return angle_between(it.swing, Quat()); });
  }
  for (const auto& [c, f] : frames) {
    HardPose& pose = poses_.emplace_back(pose_at(scene, scene.clips[c], histories[c].times[f]));
    for (const auto& turns : histories[c].turns) pose.rolls_rad.push_back(turns[f].roll_rad);
  }
}

void Trial::add_exercise(const Scene& scene) {
  const std::vector<LimbSegment> segments = limb_segments(scene, body_);
  const ReferencePose reference = reference_pose(scene, body_);
  HardPose& pose = poses_.emplace_back(reference.local, std::vector<float>(segments.size()));
  const auto turn = [&](NodeIndex node, Quat by) {
    const NodeIndex parent = scene.nodes[node].parent;
    if (parent == none) return;
    const Quat turned = by * reference.world[node].rotation;
    pose.local[node].rotation = local_rotation(reference.world[parent], turned);
  };
  for (const LimbSegment& segment : segments) {
    if (!segment.is_lower) continue;
    const Limb& limb = segment.limb;
    if (!limb.is_leg) turn(segment.after, turn_about(limb_axis(limb), radians(45)));
    turn(segment.joint, turn_about(hinge_axis(limb), radians(100)) *
                            turn_about(limb_axis(limb), limb.is_leg ? 0 : radians(60)));
  }
}

SkinStrain Trial::measure(const Scene& scene) {
  if (edges_.empty()) {
    const RestingSkin rest = resting_skin(scene, &body_);
    parallel_for(2, [&](std::size_t job) {
      if (job == 0) rings_ = find_limb_rings(scene, body_, rest);
      if (job == 1) edges_ = find_skin_edges(scene, &body_, rest);
    });
  }
  const std::vector<LimbSegment> segments = limb_segments(scene, body_);
  Skinner skinner(scene);
  std::vector<Vec3> points(skinner.vertex_count());

  SkinStrain worst;
  for (const HardPose& pose : poses_) {
    Pose local = rest_pose(scene).local;
    std::ranges::copy(pose.local, local.begin());
    std::vector<Transform> world = world_transforms(scene, local);
    for (std::size_t s = 0; s < segments.size(); ++s) {
      drive_followers(segments[s], read_turn(segments[s], world, pose.rolls_rad[s]), local, world);
    }
    std::vector<float> morphs = morph_weights_at(scene, nullptr, 0);
    for (std::size_t m = 0; m < morphs.size(); ++m) {
      const std::optional<PoseDriver>& driver = scene.morphs[m].driver;
      if (driver) morphs[m] = corrective_weight(*driver, scene.nodes[driver->node].parent, world);
    }
    skinner.deform(world_matrices(scene, local), morphs, points);
    worst.edges = std::max(worst.edges, 100 * measure_edges(edges_, points).bad_share);
    for (const LimbRing& ring : rings_) {
      worst.pinch = std::max(worst.pinch, 100 * ring_squeeze(ring, points));
    }
  }
  return worst;
}

}  // namespace ossa::mending
