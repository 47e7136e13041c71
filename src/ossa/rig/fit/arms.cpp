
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
  float girth = 0;   ///< The mean radius.
  float closed = 0;  ///< The share of directions in which there is skin.
};

/// `depth` is about its radius. Along each spoke, whatever is nearer than `inner` is passed over.
template <class Inner>
ArmSection cut_arm(const RayCaster& skin, Vec3 centre, Vec3 along, float depth,
                   const Inner& inner) {
  constexpr int spokes = 16;
  const float furthest = 3 * depth + 0.01f;
  const Vec3 first = unit(reject(axis_z, along), axis_y);
  ArmSection section{centre};
  for (int i = 0; i < spokes; ++i) {
    const Vec3 spoke = turn_about(along, 2 * pi * i / spokes) * first;
    const auto hit = skin.nearest({centre, spoke, inner(spoke), furthest});
    const float radius = hit ? hit->t : depth;
    section.centre += spoke * (2 * radius / spokes);
    section.girth += radius / spokes;
    section.closed += float(hit.has_value()) / spokes;
  }
  return section;
}

/// Where a hand lies on the hip, voxels join the two and the arm's branch ends early. The skin
/// itself still goes round the arm, and is followed to its end.
Line to_fingertips(const Subject& subject, const RayCaster& skin, const Line& line) {
  constexpr float trusted = 0.8f;
  const Volume& volume = subject.volume;
  Vec3 along = unit(line.at(trusted) - line.at(0.55f));
  if (along.y > -0.8f || crowding(volume, line, 0.75f, 0.95f).length == 0) return line;
  const float step = volume.cell();
  const float longest = 0.9f * subject.survey.arms.shoulder_height;
  const float radius = volume.radius(line.at(0.7f));
  std::vector<Vec3> points = line.spaced(0, trusted, line.points().size());
  for (int i = 0; trusted * line.length() + i * step < longest; ++i) {
    if (skin.blocked({points.back(), along, 0, step}) && i * step > 0.3f * line.length()) break;
    const Vec3 ahead = points.back() + step * along;
    const ArmSection section = cut_arm(skin, ahead, along, radius, [](Vec3) { return 0.0f; });
    if (section.closed < 0.6f || !volume.contains(section.centre)) break;
    along = unit(along + 0.15f * unit(section.centre - points.back()));
    points.push_back(section.centre);
  }
  Line followed(std::move(points));
  return followed.length() > 1.05f * line.length() ? followed : line;
}

/// Half the chest's width under the armpit, less an arm that lies against it.
float chest_width(const Subject& subject, const Line& line) {
  const float shoulders = subject.survey.arms.shoulder_height;
  const float y = std::min(0.87f * shoulders, shoulders - 2 * subject.volume.radius(line.at(0.5f)));
  float width = std::min(half_width(subject, y), 0.45f * line.length());
  for (const Vec3 p : line.spaced(0.35f, 0.6f, 12)) {
    if (p.y < y) return std::min(width, std::abs(p.x) - subject.volume.radius(p));
  }
  return width;
}

/// Continues the upper arm's axis into the trunk: as far in as the side of the chest, but no nearer
/// to the top of the shoulder than the arm is thick.
Vec3 find_shoulder(const Subject& subject, Side side, const Line& line) {
  const Volume& volume = subject.volume;
  const float chest = std::lerp(1.1f * chest_width(subject, line), 0.21f * line.length(), 0.3f);
  const float clear = std::clamp(chest / line.length() + 0.12f, 0.34f, 0.55f);
  const Vec3 inward = unit(line.at(clear) - line.at(clear + 0.2f));
  const bool hangs = inward.y > 0.85f;
  const float radius = volume.radius(line.at(clear + 0.08f)) + volume.cell() / 2;
  const float step = volume.cell() / 4;
  Vec3 p = line.at(clear);
  for (int i = 0; i * step < 0.35f * line.length(); ++i) {
    const bool is_in = sign_of(side) * p.x <= chest;
    if (is_in && !hangs) break;
    const Vec3 way = is_in ? axis_y : inward;
    if (way.y > 0.3f && volume.run(p, way) < 1.35f * radius) break;
    // Under a big head there is no top to the shoulder.
    if (is_in && volume.run(p, way) > 5 * radius) break;
    p += step * way;
  }
  // The flesh of the armpit, or a wide sleeve, draws the axis down from the joint and off to one
  // side.
  const float cover = volume.run(p, axis_y);
  p.y += std::clamp(cover - 1.25f * radius, 0.0f, 0.6f * radius) *
         ease(3.5f * radius, 2.5f * radius, cover);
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
    // Far thinner than the forearm is a finger.
    const float finger = ease(0.5f, 0.3f, palm / (girth(last / 2) + 1e-4f));
    const float cost = 2 * finger + std::log(girth(i) + 1e-4f) - 0.65f * std::log(palm + 1e-4f) +
                       15 * square(share - usual);
    if (cost < least) std::tie(least, best) = std::pair(cost, share);
  }
  return best;
}

void place_traced_arm(const Subject& subject, Side side, const Line& branch, BodyFit& fit) {
  constexpr int stations = 61;
  const Volume& volume = subject.volume;
  const Soup near = cropped(subject.soup, branch.at(0.85f), 0.6f * branch.length());
  const RayCaster skin(near.positions, near.triangles);
  const Line line = to_fingertips(subject, skin, branch);
  const Limb limb = arm(side);
  const Vec3 shoulder = subject.place(fit, limb.upper, find_shoulder(subject, side, line));
  const float beyond = std::min(line.nearest_share(shoulder) + 0.15f, 0.6f);
  std::vector<Vec3> points = line.spaced(beyond, 1, stations);
  points.insert(points.begin(), shoulder);
  const Line rough(std::move(points));

  std::vector<ArmSection> sections;
  for (int i = 0; i < stations; ++i) {
    const float share = i / (stations - 1.0f);
    const Vec3 p = rough.at(share);
    const float depth = volume.radius(p);
    // A surface well inside the solid is an inner one, such as an arm in its sleeve.
    const auto inner = [&](Vec3 spoke) {
      return std::clamp(volume.run(p, spoke) - 2 * volume.cell(), 0.0f, 0.8f * depth);
    };
    sections.push_back(cut_arm(skin, p, rough.direction(share), depth, inner));
  }
  const auto& pinned = subject.pins[limb.end];
  const float share = pinned ? rough.nearest_share(*pinned) : find_wrist(sections, rough.length());
  const int at_wrist = std::lround(share * (stations - 1));
  const Vec3 wrist = subject.place(fit, limb.end, sections[at_wrist].centre);

  std::vector<Vec3> middle{shoulder};
  for (int i = 0.3f * at_wrist; i < 0.9f * at_wrist; ++i) middle.push_back(sections[i].centre);
  middle.push_back(wrist);
  subject.place(fit, limb.lower,
                find_hinge(Line(std::move(middle)).smoothed(), elbow_share, -axis_z));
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
  const bool has_legs = subject.survey.legs.crotch > 0.1f || subject.survey.legs.foot_ratio > 1.4f;
  if (!pinned_hand && !(neck && has_legs)) {
    refuse(has_legs && subject.survey.score > 0.03f
               ? "no arms stand out from this shape"
               : "no limbs of a humanoid stand out from this shape");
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

Vec3 find_hinge(const Line& limb, float usual, Vec3 points_to) {
  const Vec3 upper = limb.at(0);
  const Vec3 chord = unit(limb.at(1) - upper);
  const auto bow = [&](Vec3 p) { return reject(p - upper, chord); };
  const std::vector<Vec3> middle = limb.spaced(usual - 0.12f, usual + 0.12f, 25);
  const Vec3 corner = std::ranges::max(middle, {}, [&](Vec3 p) { return length(bow(p)); });
  const float bent = ease(0.08f, 0.2f, length(bow(corner)) / limb.length());
  const Vec3 hinge = mix(limb.at(usual), corner, bent);
  // A slight bow any other way is muscle or cloth, and would be taken for a rolled limb.
  const Vec3 way = unit(reject(points_to, chord));
  const Vec3 askew = bow(hinge) - std::max(dot(bow(hinge), way), 0.0f) * way;
  return hinge - 0.5f * (1 - bent) * askew;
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
    return;
  }
  const std::string remedy = "look at the result, and if it is wrong pin the hands with --hints";
  const std::vector hands{Role::left_hand, Role::right_hand};
  if (const float trust = ease(0, 0.4f, arms.score); trust < 0.7f) {
    fit.doubts.push_back({"arms_odd", "what was taken for arms has an unlikely length or place",
                          remedy, trust, hands});
  }
  if (arms.rival > 0.75f * arms.score) {
    fit.doubts.push_back(
        {"arms_rivalled", "more than one pair of parts could be the arms", remedy, 0.7f, hands});
  }
}

}  // namespace ossa::fitting
