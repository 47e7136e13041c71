#include "ossa/base/error.h"
#include "ossa/geometry/rays.h"
#include "ossa/model/humanoid.h"
#include "ossa/rig/fit/joints.h"

namespace ossa::fitting {
namespace {

// Artists' rigs, realistic and stylised, agree on these within a few percent.
constexpr float elbow_share = 0.52f;  ///< From shoulder to wrist.
constexpr float hand_share = 0.36f;   ///< A hand's length over that of the arm above it.

/// The skin round one point of an arm. Voxels are too coarse to show a wrist.
struct ArmSection {
  Vec3 centre;
  float girth = 0;  ///< The mean radius.
};

ArmSection cut_arm(const RayCaster& skin, const Volume& volume, Vec3 centre, Vec3 along) {
  constexpr int spokes = 16;
  const float depth = volume.radius(centre);
  const float furthest = 3 * depth + 2 * volume.cell();
  const Vec3 first = unit(reject(axis_z, along), axis_y);
  ArmSection section{centre};
  for (int i = 0; i < spokes; ++i) {
    const Vec3 spoke = turn_about(along, 2 * pi * i / spokes) * first;
    // Whatever is hit well inside the solid is an inner surface, such as an arm in its sleeve.
    const float inner = std::min(volume.run(centre, spoke) - 2 * volume.cell(), 0.8f * depth);
    const auto hit = skin.nearest({centre, spoke, std::max(inner, 0.0f), furthest});
    const float radius = hit ? hit->t : depth;
    section.centre += spoke * (2 * radius / spokes);
    section.girth += radius / spokes;
  }
  return section;
}

/// Continues the upper arm's axis into the trunk: as far in as the side of the chest, but no nearer
/// to the top of the shoulder than the arm is thick.
Vec3 find_shoulder(const Subject& subject, Side side, const Line& line) {
  const Volume& volume = subject.volume;
  const float height = line.at(shoulder_share).y;
  const float chest = std::min(half_width(subject, 0.87f * height), 0.36f * line.length());
  const float inmost = std::lerp(1.05f * chest, 0.2f * line.length(), 0.3f);
  const float clear = std::clamp(inmost / line.length() + 0.1f, 0.32f, 0.45f);
  Vec3 p = line.at(clear);
  const Vec3 inward = unit(line.at(clear - 0.02f) - line.at(clear + 0.2f));
  const float radius = volume.radius(line.at(clear + 0.05f));
  const float step = volume.cell() / 4;
  for (int i = 0; i * step < 0.3f * line.length() && sign_of(side) * p.x > inmost; ++i) {
    if (inward.y > 0.3f && volume.run(p, inward) < 1.3f * radius + volume.cell() / 2) break;
    p += step * inward;
  }
  // A sleeve or a muscle draws the arm's axis off the joint, which lies within the trunk's depth.
  p.z = std::lerp(p.z, subject.survey.trunk.around(p.y, 0.03f).z, 0.3f);
  return p;
}

/// The narrowest place before the hand widens, near where an arm of this build has its wrist.
float find_wrist(std::span<const ArmSection> sections, float length) {
  const int last = std::ssize(sections) - 1;
  const auto girth = [&](int i) {
    return (sections[i - 1].girth + 2 * sections[i].girth + sections[i + 1].girth) / 4;
  };
  const float usual = std::clamp(0.8f - 1.3f * girth(last / 2) / length, 0.62f, 0.76f);
  float best = usual;
  float least = infinity;
  for (int i = 0.52f * last; i <= 0.88f * last; ++i) {
    float palm = 0;
    for (int j = i; j < std::min<int>(i + 0.15f * last, last); ++j) palm = std::max(palm, girth(j));
    const float share = float(i) / last;
    const float cost = std::log((girth(i) + 1e-4f) / (palm + 1e-4f)) + 15 * square(share - usual);
    if (cost < least) std::tie(least, best) = std::pair(cost, share);
  }
  return best;
}

void place_traced_arm(const Subject& subject, Side side, const Line& line, BodyFit& fit) {
  constexpr int stations = 61;
  const Limb limb = arm(side);
  const Vec3 shoulder = subject.place(fit, limb.upper, find_shoulder(subject, side, line));
  const float beyond = std::min(line.nearest_share(shoulder) + 0.15f, 0.6f);
  std::vector<Vec3> points = line.spaced(beyond, 1, stations);
  points.insert(points.begin(), shoulder);
  const Line rough(std::move(points));

  const Soup near = cropped(subject.soup, rough.at(0.6f), 0.55f * rough.length());
  const RayCaster skin(near.positions, near.triangles);
  std::vector<ArmSection> sections;
  for (int i = 0; i < stations; ++i) {
    const float share = i / (stations - 1.0f);
    sections.push_back(cut_arm(skin, subject.volume, rough.at(share), rough.direction(share)));
  }
  const auto& pinned = subject.pins[limb.end];
  const float share = pinned ? rough.nearest_share(*pinned) : find_wrist(sections, rough.length());
  const int at_wrist = std::lround(share * (stations - 1));
  const Vec3 wrist = subject.place(fit, limb.end, sections[at_wrist].centre);

  std::vector<Vec3> middle{shoulder};
  for (int i = 0.3f * at_wrist; i < 0.9f * at_wrist; ++i) middle.push_back(sections[i].centre);
  middle.push_back(wrist);
  subject.place(fit, limb.lower, find_hinge(Line(std::move(middle)).smoothed(), elbow_share));
  fit.tips[limb.end] = rough.at(1);
}

/// For an arm that has no branch of its own: between its pins, or else hanging just inside the
/// body's outline from below the neck.
void place_hidden_arm(const Subject& subject, Side side, BodyFit& fit) {
  const Limb limb = arm(side);
  const Column& trunk = subject.survey.trunk;
  const std::optional<float> neck =
      find_neck(trunk, std::max(subject.survey.legs.crotch + 0.2f, 0.45f), 0.92f);
  const auto& pinned_hand = subject.pins[limb.end];
  if (!pinned_hand && (!neck || subject.survey.legs.crotch < 0.1f)) {
    fail("no arms stand out from this shape{}",
         subject.survey.legs.crotch < 0.1f ? ", and no legs" : "");
  }
  const float height = 0.92f * neck.value_or(0.8f);
  const auto inside_outline = [&](float y) {
    return trunk.around(y, 0.05f) +
           sign_of(side) * std::max(half_width(subject, y) - 0.035f * height, 0.02f) * axis_x;
  };
  const Vec3 top = inside_outline(0.95f * height);
  const Vec3 shoulder = subject.place(fit, limb.upper, {0.9f * top.x, height, top.z});
  const Vec3 wrist = subject.place(fit, limb.end, inside_outline(0.62f * height));
  const Vec3 elbow = subject.place(
      fit, limb.lower,
      pinned_hand ? mix(shoulder, wrist, elbow_share) : inside_outline(0.8f * height));
  fit.tips[limb.end] = wrist + hand_share * distance(shoulder, wrist) * unit(wrist - elbow);
}

}  // namespace

Vec3 find_hinge(const Line& limb, float usual) {
  const Vec3 upper = limb.at(0);
  const Vec3 chord = unit(limb.at(1) - upper);
  const auto bow = [&](Vec3 p) { return length(reject(p - upper, chord)); };
  const std::vector<Vec3> middle = limb.spaced(usual - 0.12f, usual + 0.12f, 25);
  const Vec3 corner = std::ranges::max(middle, {}, bow);
  return mix(limb.at(usual), corner, ease(0.08f, 0.2f, bow(corner) / limb.length()));
}

void place_arms(const Subject& subject, BodyFit& fit) {
  constexpr float missed_pin = 0.08f;
  const ArmTraces& arms = subject.survey.arms;
  std::vector<Role> guessed;
  for (const Side side : both_sides) {
    const Line& line = arms.lines[static_cast<int>(side)];
    const auto& hand = subject.pins[arm(side).end];
    if (arms.score >= least_arm_score &&
        (!hand ||
         distance(*hand, line.at(std::max(line.nearest_share(*hand), 0.5f))) < missed_pin)) {
      place_traced_arm(subject, side, line, fit);
    } else {
      place_hidden_arm(subject, side, fit);
      guessed.push_back(arm(side).end);
    }
  }
  if (!guessed.empty()) {
    fit.doubts.push_back(
        {"arms_hidden", "the arms touch the body, or are missing, so their joints are guesses",
         "model them held away from the body, or pin the hands with --hints", 0.3f, guessed});
  } else if (arms.score < 2 * least_arm_score) {
    fit.doubts.push_back(
        {"arms_odd",
         "what was taken for arms is of an unlikely length or in an unlikely place",
         "look at the result, and pin the hands with --hints",
         0.45f,
         {Role::left_hand, Role::right_hand}});
  }
}

}  // namespace ossa::fitting
