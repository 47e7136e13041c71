#include "ossa/mocap/solve/fingers.h"

#include "ossa/humanoid/proportions.h"
#include "ossa/motion/signal.h"

// Everything here is worked out for a left hand in the T-pose; a right hand is mirrored.

namespace ossa::mocap::solver {
namespace {

constexpr HandPose relaxed{{{0.25f, 0.05f, 0.35f},
                            {0, 0.22f, 0.45f},
                            {0, 0.30f, 0.62f},
                            {0, 0.36f, 0.74f},
                            {0, 0.42f, 0.80f}}};

struct Range {
  FingerPose least, most;
};

constexpr Range thumb_range{{-0.6f, -0.5f, -0.3f}, {1.1f, 0.9f, 2.2f}};
constexpr Range finger_range{{-0.35f, -0.35f, 0}, {0.35f, 1.6f, 3.1f}};

struct FingerAxes {
  Vec3 along, swing, bend, curl;
};

FingerAxes axes_of(Finger finger) {
  const Vec3 along = standard_bone(finger_role(Side::left, finger, 0)).direction();
  const Vec3 bend = unit(cross(along, -axis_y));
  // The thumb curls across the palm, and the fingers into it.
  const Vec3 curl = finger == Finger::thumb ? unit(cross(along, Vec3(0, -0.3f, -1))) : bend;
  return {along, cross(along, bend), bend, curl};
}

HandPose read_hand(const HandSighting& hand, Side side) {
  const auto point = [&](int i) { return on(side, hand.marks[i].point - hand.marks[0].point); };
  const auto base = [](Finger finger) {
    return standard_bone(finger_role(Side::left, finger, 0)).head -
           standard_bone(Role::left_hand).head;
  };
  const Quat to_palm = turn_between(point(5) + point(17), point(5) - point(17),
                                    base(Finger::index) + base(Finger::little),
                                    base(Finger::index) - base(Finger::little));
  HandPose pose;
  for (const Finger finger : all_fingers) {
    const int index = static_cast<int>(finger), first = 1 + 4 * index;
    const auto bone = [&](int i) {
      return unit(to_palm * (point(first + i + 1) - point(first + i)));
    };
    const FingerAxes axes = axes_of(finger);
    const bool is_thumb = finger == Finger::thumb;
    const float sideways = dot(bone(0), cross(axes.swing, axes.along));
    const float ahead = dot(bone(0), axes.along), down = -dot(bone(0), axes.swing);
    // A bent finger cannot swing, and its direction says nothing of a swing.
    const float swing = is_thumb ? std::atan2(sideways, ahead) : sideways * std::max(ahead, 0.0f);
    const float bend = std::atan2(down, is_thumb ? std::hypot(ahead, sideways) : ahead);
    const Vec3 hinge = turn_about(axes.swing, swing) * turn_about(axes.bend, bend) * axes.curl;
    const float curl = unwrap(angle_about(hinge, bone(0), bone(1)), 1) +
                       unwrap(angle_about(hinge, bone(1), bone(2)), 1);
    const Range& range = is_thumb ? thumb_range : finger_range;
    pose[index] = clamp(Vec3(swing, bend, curl), range.least, range.most);
  }
  return pose;
}

}  // namespace

std::vector<HandPose> fit_fingers(const Fit& fit, Side side) {
  // The pull of the relaxed pose is so weak that it takes half a second, and spares short gaps.
  constexpr float relaxing = 0.004f, smoothing_s = 0.045f, glimpse_s = 0.15f;
  const int count = fit.frame_count();
  std::vector<HandPose> poses(count, relaxed);
  std::vector<float> weights(count, relaxing);
  for (const Footage& footage : fit.footage) {
    const auto hand_at = [&](int f) -> auto& {
      return footage.frames[f].hands[static_cast<int>(side)];
    };
    std::vector<bool> seen(count);
    for (int f = 0; f < count; ++f) seen[f] = hand_at(f).has_value();
    const int least = std::min(frames_in(glimpse_s, fit.fps), count);
    for (const Run& run : find_runs(seen, frames_in(glimpse_s, fit.fps), least)) {
      for (int f = run.begin; f < run.end; ++f) {
        if (!seen[f]) continue;
        const HandPose pose = read_hand(*hand_at(f), side);
        const float weight = square(hand_at(f)->confidence);
        weights[f] += weight;
        for (std::size_t i = 0; i < pose.size(); ++i) {
          poses[f][i] = mix(poses[f][i], pose[i], weight / weights[f]);
        }
      }
    }
  }
  for (std::size_t i = 0; i < all_fingers.size() && count > 2; ++i) {
    std::vector<Vec3> track(count);
    for (int f = 0; f < count; ++f) track[f] = poses[f][i];
    track = smooth_fit(track, weights, smoothing_s * fit.fps);
    const Range& range = i == 0 ? thumb_range : finger_range;
    for (int f = 0; f < count; ++f) poses[f][i] = clamp(track[f], range.least, range.most);
  }
  return poses;
}

void turn_fingers(const HandPose& hand, Side side, ByRole<Quat>& turns) {
  for (const Finger finger : all_fingers) {
    const FingerAxes axes = axes_of(finger);
    const FingerPose pose = hand[static_cast<int>(finger)];
    const float middle_share = finger == Finger::thumb ? 0.45f : 0.6f;
    const std::array left{turn_about(axes.swing, pose.x) * turn_about(axes.bend, pose.y),
                          turn_about(axes.curl, middle_share * pose.z),
                          turn_about(axes.curl, (1 - middle_share) * pose.z)};
    for (int bone = 0; bone < 3; ++bone) {
      turns[finger_role(side, finger, bone)] = through_scale(left[bone], on(side, Vec3(1)));
    }
  }
}

}  // namespace ossa::mocap::solver
