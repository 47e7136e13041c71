#include "ossa/motion/creature/gait.h"

namespace ossa {
namespace {

// In heights of a leg, or those a second. Keyed feet hover and creep, so the limits are generous.
constexpr float planted_height = 0.035f;
constexpr float lifted_height = 0.25f;
constexpr float planted_speed = 0.3f;
/// On the spot, a low foot is planted while it goes back at between these shares of the usual
/// speed. Walks that were keyed by hand are that uneven.
constexpr float slowest_share = -0.1f;
constexpr float fastest_share = 3.5f;

Vec3 place_of(const Anchor& point, const CreatureFrame& frame) {
  return frame[point.node].position + frame[point.node].turn * point.offset;
}

float sole_height(const BoneChain& leg, const CreatureFrame& frame) {
  float lowest = infinity;
  for (const Anchor& point : leg.sole) lowest = std::min(lowest, place_of(point, frame).y);
  return lowest;
}

/// How far the part of a sole that bears on the floor moves along it between two frames.
Vec3 sole_step(const BoneChain& leg, const CreatureFrame& from, const CreatureFrame& to) {
  const Anchor& bearing = *std::ranges::min_element(leg.sole, {}, [&](const Anchor& point) {
    return place_of(point, from).y + place_of(point, to).y;
  });
  return horizontal(place_of(bearing, to) - place_of(bearing, from));
}

Vec3 median_of(std::span<const Vec3> values) {
  Vec3 median(0);
  for (const int axis : {0, 2}) {
    std::vector<float> parts;
    for (const Vec3& value : values) parts.push_back(value[axis]);
    median[axis] = percentile(std::move(parts), 0.5f);
  }
  return median;
}

/// The shifts along the floor that keep a foot still while it is planted. They are least on average
/// in each plant, and ease from one plant to the next.
std::vector<Vec3> holding_shifts(const BoneChain& leg, std::span<const Run> plants,
                                 const CreatureTake& take, Vec3 belt_step) {
  std::vector<Vec3> shifts(take.frames.size());
  int done = 0;
  for (const auto [begin, end] : plants) {
    Vec3 sum(0);
    for (int f = begin + 1; f < end; ++f) {
      shifts[f] = shifts[f - 1] + belt_step - sole_step(leg, take.frames[f - 1], take.frames[f]);
      sum += shifts[f];
    }
    for (int f = begin; f < end; ++f) shifts[f] -= sum / static_cast<float>(end - begin);
    const Vec3 last = shifts[done == 0 ? begin : done - 1];
    for (int f = done; f < begin; ++f)
      shifts[f] = mix(last, shifts[begin], ease(done - 1, begin, f));
    done = end;
  }
  if (done > 0) std::fill(shifts.begin() + done, shifts.end(), shifts[done - 1]);
  return shifts;
}

/// Turns the leg's joints as little as will bring its paw to `goal`, by damped least squares (Buss,
/// "Introduction to inverse kinematics", 2004). The paw keeps its turn. Returns what is left to go.
Vec3 reach_with(const Creature& creature, const BoneChain& leg, Vec3 goal, CreatureFrame& frame) {
  constexpr int rounds = 12;
  const auto joints = std::span(leg.joints).subspan(leg.top, leg.paw - leg.top + 1);
  const float damping = square(0.08f * creature.leg_height());
  const CreatureFrame before = frame;
  const auto gap = [&] { return goal - frame[joints.back()].position; };
  for (int round = 0; round < rounds; ++round) {
    const Vec3 paw = frame[joints.back()].position;
    Mat3 system(damping);
    for (const NodeIndex joint : joints) {
      const Vec3 lever = paw - frame[joint].position;
      system += Mat3(dot(lever, lever)) - outerProduct(lever, lever);
    }
    const Vec3 pull = inverse(system) * gap();
    for (int i = std::ssize(joints) - 2; i >= 0; --i) {
      const Vec3 pivot = frame[joints[i]].position;
      const Vec3 wanted = cross(paw - pivot, pull);
      const Quat turn = from_rotation_vector(wanted / std::max(1.0f, 4 * length(wanted)));
      for (const NodeIndex joint : joints.subspan(i)) {
        frame[joint] = {pivot + turn * (frame[joint].position - pivot), turn * frame[joint].turn};
      }
    }
  }
  frame[joints.back()].turn = before[joints.back()].turn;
  for (NodeIndex n = joints.front() + 1; n < std::ssize(frame); ++n) {
    const NodeIndex parent = creature.scene->nodes[n].parent;
    if (std::ranges::count(joints, n) > 0 || !descends_from(*creature.scene, n, joints.front())) {
      continue;
    }
    const Quat turn = frame[parent].turn * conjugate(before[parent].turn);
    frame[n] = {frame[parent].position + turn * (before[n].position - before[parent].position),
                turn * before[n].turn};
  }
  return gap();
}

/// Where one paw is to be on each frame.
std::vector<Vec3> paw_goals(const Creature& target, const CreatureMatch& match, const Gait& gait,
                            std::size_t index, const CreatureTake& take) {
  const BoneChain& leg = *match.legs[index].second;
  const Vec3 belt_step = match.heading * gait.ground_velocity * (-match.scale * take.frame_s);
  std::vector<Vec3> goals = holding_shifts(leg, gait.plants[index], take, belt_step);
  const float leg_m = target.leg_height();
  for (std::size_t f = 0; f < goals.size(); ++f) {
    const float wanted = std::max(match.scale * gait.heights[index][f], 0.0f);
    const float height = sole_height(leg, take.frames[f]);
    const float nearness = ease(lifted_height * leg_m, planted_height * leg_m, wanted);
    const float landed = wanted * ease(0, 2 * planted_height * leg_m, wanted);
    goals[f].y = std::max(nearness * (landed - height), -height);
    goals[f] += take.frames[f][leg.joints[leg.paw]].position;
  }
  return goals;
}

}  // namespace

Gait find_gait(const Creature& source, const CreatureMatch& match, const CreatureTake& take) {
  const float leg_m = source.leg_height();
  const int count = std::ssize(take.frames);
  Gait gait;
  std::vector<std::vector<Vec3>> velocities;  // From each frame to the next.
  std::vector<Vec3> while_low;
  for (const auto& [leg, follower] : match.legs) {
    std::vector<float>& heights = gait.heights.emplace_back();
    for (const CreatureFrame& frame : take.frames) heights.push_back(sole_height(*leg, frame));
    std::vector<Vec3>& velocity = velocities.emplace_back();
    for (int f = 1; f < count; ++f) {
      velocity.push_back(sole_step(*leg, take.frames[f - 1], take.frames[f]) / take.frame_s);
      if (std::max(heights[f - 1], heights[f]) < planted_height * leg_m) {
        while_low.push_back(velocity.back());
      }
    }
  }
  const Vec3 belt = median_of(while_low);
  if (length(belt) > 0.5f * planted_speed * leg_m) gait.ground_velocity = -belt;
  const auto is_still = [&](Vec3 velocity) {
    if (gait.ground_velocity == Vec3(0)) return length(velocity) < planted_speed * leg_m;
    const float share = dot(velocity, belt) / dot(belt, belt);
    return share > slowest_share && share < fastest_share &&
           length(velocity - share * belt) < length(belt);
  };
  for (std::size_t i = 0; i < velocities.size(); ++i) {
    std::vector<bool> still(velocities[i].size());
    for (std::size_t f = 0; f < still.size(); ++f) {
      still[f] = std::max(gait.heights[i][f], gait.heights[i][f + 1]) < planted_height * leg_m &&
                 is_still(velocities[i][f]);
    }
    std::vector<Run>& plants = gait.plants.emplace_back(find_runs(still, 1, 1));
    for (Run& plant : plants) ++plant.end;  // From steps to the frames at their ends.
  }
  return gait;
}

void plant_feet(const Creature& target, const CreatureMatch& match, const Gait& gait,
                CreatureTake& take) {
  constexpr float settling_s = 0.03f;
  const std::size_t count = take.frames.size();
  std::vector<std::vector<Vec3>> goals;
  goals.reserve(match.legs.size());
  for (std::size_t i = 0; i < match.legs.size(); ++i) {
    goals.push_back(paw_goals(target, match, gait, i, take));
  }
  // Returns how far down the body must come for every paw to reach the floor.
  const auto solve = [&](std::size_t f, CreatureFrame& frame) {
    float drop = 0;
    for (std::size_t i = 0; i < goals.size(); ++i) {
      drop = std::min(drop, reach_with(target, *match.legs[i].second, goals[i][f], frame).y);
    }
    return drop;
  };
  std::vector<Vec3> drops(count);
  for (std::size_t f = 0; f < count; ++f) {
    CreatureFrame trial = take.frames[f];
    drops[f].y = 2 * solve(f, trial);  // Twice, to leave the leg a little bent.
  }
  drops = smooth_fit(drops, std::vector<float>(count, 1), settling_s / take.frame_s);
  for (std::size_t f = 0; f < count; ++f) {
    for (NodeIndex n = target.body; n < std::ssize(take.frames[f]); ++n) {
      if (descends_from(*target.scene, n, target.body)) take.frames[f][n].position += drops[f];
    }
    solve(f, take.frames[f]);
  }
}

}  // namespace ossa
