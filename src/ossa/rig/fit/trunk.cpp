#include "ossa/rig/fit/joints.h"

namespace ossa::fitting {

using enum Role;

std::optional<float> find_neck(const Column& trunk, float low, float high) {
  constexpr float least_pinch = 0.93f;
  const auto pinch = [&](int layer) {
    const float y = trunk.centres[layer].y;
    const float wider = std::min(trunk.most_depth(y, 1), trunk.most_depth(y - 0.15f, y));
    return wider < 0.02f ? 1 : trunk.depths[layer] / wider;
  };
  float tightest = 1;
  for (int i = trunk.layer(low); i <= trunk.layer(high); ++i)
    tightest = std::min(tightest, pinch(i));
  if (tightest > least_pinch) return std::nullopt;
  // A neck is a stretch of about one depth, so its middle is steadier than its narrowest layer.
  float sum = 0;
  float total = 0;
  for (int i = trunk.layer(low); i <= trunk.layer(high); ++i) {
    const float weight = ease(std::lerp(tightest, 1.0f, 0.3f), tightest, pinch(i));
    sum += weight * trunk.centres[i].y;
    total += weight;
  }
  return sum / total;
}

float half_width(const Subject& subject, float y) {
  const Volume& volume = subject.volume;
  const Vec3 middle = subject.survey.trunk.around(y, 0.02f);
  // The outermost voxels are left out and allowed for, so that a mere touch ends the run.
  const float skin = 0.5f * volume.cell();
  return (volume.run(middle, axis_x, skin) + volume.run(middle, -axis_x, skin)) / 2 + skin / 2;
}

void place_trunk(const Subject& subject, BodyFit& fit) {
  const Column& trunk = subject.survey.trunk;
  const auto between = [&](Role left) {
    return (*fit.joints[left] + *fit.joints[opposite(left)]) / 2.0f;
  };
  const Vec3 thighs = between(left_upper_leg);
  const Vec3 shoulders = between(left_upper_arm);

  // Ears, horns and hats are thin, and no part of the head's height.
  const float skull = trunk.most_depth(std::lerp(shoulders.y, 1.0f, 0.4f), 1);
  float crown = 1;
  while (crown > shoulders.y + 0.05f && trunk.depth(crown) < 0.4f * skull)
    crown -= subject.volume.cell();
  crown = std::min(crown + 0.4f * skull, 1.0f);
  const auto above = [&](float share) { return std::lerp(shoulders.y, crown, share); };
  const float throat = find_neck(trunk, above(0.05f), above(0.55f)).value_or(above(0.25f));
  const float nape = std::max(throat + std::min(0.7f * trunk.depth(throat), 0.02f), above(0.12f));

  const Vec3 on_neck = trunk.around(throat, 0.01f);
  const Vec3 top =
      subject.place(fit, head, {on_neck.x, nape, std::lerp(on_neck.z, trunk.at(nape).z, 0.5f)});
  fit.tips[head] = Vec3(top.x, std::max(crown, top.y + 0.02f), top.z);
  const float neck_y = std::lerp(shoulders.y, top.y, 0.42f);
  const Vec3 base =
      subject.place(fit, neck, mix(trunk.around(neck_y, 0.01f), Vec3(top.x, neck_y, top.z), 0.5f));

  // The spine keeps near the straight line, whatever a belly or a pack does to the trunk's middle.
  const auto on_spine = [&](float share) {
    const Vec3 straight = mix(thighs, base, share);
    return mix(straight, trunk.around(straight.y, 0.04f), 2 * share * (1 - share));
  };
  subject.place(fit, hips, on_spine(0.07f));
  subject.place(fit, spine, on_spine(0.25f));
  subject.place(fit, chest, on_spine(0.46f));
  subject.place(fit, upper_chest, on_spine(0.68f));
  for (const Side side : both_sides) {
    const Vec3 shoulder = *fit.joints[on(side, left_upper_arm)];
    const Vec3 breastbone(base.x, std::lerp(shoulder.y, base.y, 0.15f),
                          trunk.around(shoulder.y, 0.02f).z);
    subject.place(fit, on(side, left_shoulder), mix(breastbone, shoulder, 0.16f));
  }
}

void place_tail(const Subject& subject, BodyFit& fit) {
  constexpr float shortest = 0.07f;
  constexpr float bone_length = 0.07f;
  const Vec3 pelvis = *fit.joints[hips];
  const float back = fit.joints[neck]->y - pelvis.y;
  const float behind = subject.volume.run(*fit.joints[spine], -axis_z);
  const float rump =
      fit.joints[spine]->z - std::min(behind, 1.3f * subject.volume.depth(*fit.joints[spine]));
  for (const Line& branch : subject.survey.branches) {
    const auto out = std::ranges::find_if(branch.points(), [&](Vec3 p) { return p.z < rump; });
    if (out == branch.points().end()) continue;
    const Line tail(std::vector(out, branch.points().end()));
    const Vec3 root = tail.at(0);
    const bool is_at_rump = std::abs(root.x) < 0.03f && root.y > pelvis.y - 0.45f * back &&
                            root.y < pelvis.y + 0.3f * back;
    // A bustle or a coat's hem is as wide as it is long, and is crowded by its own cloth.
    if (!is_at_rump ||
        tail.length() < std::max(shortest, 3 * subject.volume.radius(tail.at(0.3f))) ||
        crowding(subject.volume, tail, 0.35f, 0.9f).length > 0.5f) {
      continue;
    }
    const int bones = std::clamp<int>(std::lround(tail.length() / bone_length), 2, 8);
    fit.chains.push_back({"tail", hips, tail.spaced(0, 1, bones + 1)});
    return;
  }
}

}  // namespace ossa::fitting
