#include "ossa/rig/fit/survey.h"

namespace ossa::fitting {
namespace {

/// From shoulder to fingertips, as a share of the shoulder's height. It holds within a quarter for
/// people and for cartoons alike, since a big head changes neither.
constexpr float usual_arm = 0.57f;

/// From `least` at `from` to 1 at `to`: evidence that counts, but cannot rule a thing out alone.
float favour(float least, float from, float to, float value) {
  return std::lerp(least, 1.0f, ease(from, to, value));
}

/// Whether shoulders could be at this height: over a trunk, and under the neck.
float shoulder_score(const Survey& survey, float y) {
  const Column& trunk = survey.trunk;
  const float here = trunk.most_depth(y - 0.08f, y) + 1e-4f;
  const float neck_above = trunk.least_depth(y, std::min(y + 0.15f, 0.93f)) / here;
  const float neck_below =
      trunk.least_depth(std::max(y - 0.22f, survey.legs.crotch + 0.1f), y) / here;
  return ease(0.02f, 0.14f, y - survey.legs.crotch) * ease(0.97f, 0.89f, y) *
         ease(0.15f, 0.35f, y) * favour(0.6f, 1, 0.7f, neck_above) *
         favour(0.4f, 0.35f, 0.6f, neck_below);
}

float arm_score(const Volume& volume, const Survey& survey, const Line& line) {
  const float within = shoulder_share(survey.trunk, line);
  const Vec3 shoulder = line.at(within);
  const Vec3 elbow = line.at(within + 0.3f);
  const Crowding crowded = crowding(volume, line, within + 0.2f, 0.8f);
  const Vec3 trunk = survey.trunk.at(shoulder.y);
  const float reach = (1 - within) * line.length() / std::max(shoulder.y, 0.01f);
  float thickness = 0;
  for (const Vec3 p : line.spaced(0.4f, 0.8f, 8)) thickness += volume.radius(p) / 8;
  const float sideways = std::abs(elbow.x) / (length(horizontal(elbow - trunk)) + 1e-4f);
  // Arms may hang or be raised, but so do braids and wings: of two pairs, the more level is the
  // arms.
  const float rise = unit(line.at(0.9f) - elbow).y;
  return shoulder_score(survey, shoulder.y) * favour(0.65f, -0.95f, -0.75f, rise) *
         favour(0.7f, 0.6f, 0.2f, rise) * likeness(std::log(reach / usual_arm), 0, 0.5f) *
         ease(0.04f, 0.14f, line.at(1).y) * ease(0.03f, 0.07f, std::abs(elbow.x)) *
         favour(0.3f, 0.4f, 0.9f, sideways) * favour(0.5f, 0.003f, 0.015f, thickness) *
         favour(0.5f, 1, 0.2f, crowded.length) * ease(0.42f, 0.22f, crowded.girth);
}

Line image_of(const Line& line) {
  std::vector<Vec3> points = line.points();
  for (Vec3& p : points) p = mirrored(p);
  return Line(std::move(points));
}

/// As much of a branch as the other side has too: an arm without the sword that it holds.
Line shared_part(const Volume& volume, const Line& line) {
  std::vector<Vec3> points = line.points();
  const auto is_lone = [&](Vec3 p) { return !volume.touches(mirrored(p)); };
  points.erase(std::find_if(points.begin() + 1, points.end(), is_lone), points.end());
  return Line(std::move(points));
}

/// Up to a sharp corner that comes too late for an elbow, where a hand holds something long.
std::optional<Line> up_to_grip(const Volume& volume, const Line& line) {
  constexpr float stride = 0.06f;
  constexpr float sharp = radians(55);
  const float step = stride / line.length();
  float grip = 0;
  float sharpest = sharp;
  for (int percent = 25; percent < 90; ++percent) {
    const float share = percent / 100.0f;
    if (share * line.length() < 0.25f || share + step > 1) continue;
    const Vec3 p = line.at(share);
    const float turn = angle_between(p - line.at(share - step), line.at(share + step) - p);
    if (turn > sharpest) std::tie(sharpest, grip) = std::pair(turn, share);
    if (grip > 0 && turn < sharp) break;
  }
  if (grip == 0) return std::nullopt;
  std::vector<Vec3> points = line.spaced(0, grip - step / 3, line.points().size());
  const Vec3 onward = unit(points.back() - line.at(grip - 1.5f * step));
  points.push_back(points.back() + std::min(volume.run(points.back(), onward), stride) * onward);
  return Line(std::move(points));
}

/// Two legs that reach the floor, or else a robe that does.
float legs_score(const Survey& survey) {
  const LegTraces& legs = survey.legs;
  const float parted = ease(0.02f, 0.12f, legs.crotch - std::max(legs.soles[0], legs.soles[1]));
  const float low = std::max(survey.trunk.depth(0.1f), legs.columns[0].depth(0.15f));
  const float base = low / (survey.trunk.most_depth(0.3f, 0.7f) + 1e-4f);
  const float joined =
      0.4f * std::max(favour(0.1f, 0.3f, 0.9f, base), ease(1.1f, 1.5f, legs.foot_ratio));
  return std::max(parted, joined) * favour(0.5f, 0.7f, 1.1f, legs.foot_ratio);
}

/// Something stout in the middle above the shoulders, where a body upside down has a gap.
float head_score(const Survey& survey) {
  const float shoulders = survey.arms.shoulder_height;
  const float head = survey.trunk.most_depth(std::lerp(shoulders, 1.0f, 0.45f), 1);
  const std::span<const float> above = survey.trunk.depths_between(shoulders, 1);
  const float filled = std::ranges::count_if(above, [&](float it) { return it > 0.2f * head; });
  return favour(0.1f, 0.01f, 0.035f, head) * favour(0.4f, 0.4f, 0.8f, filled / above.size());
}

}  // namespace

float shoulder_share(const Column& trunk, const Line& arm) {
  return std::clamp(trunk.depth(arm.at(0).y) / std::max(arm.length(), 0.01f), 0.21f, 0.5f);
}

ArmTraces choose_arms(const Volume& volume, const Survey& survey) {
  constexpr float cut_short = 0.7f;  // A whole branch is the likelier arm.
  ArmTraces best;
  const auto height = [&](const Line& it) { return it.at(shoulder_share(survey.trunk, it)).y; };
  const auto offer = [&](const Line& one, const Line& other, float score) {
    if (score <= best.score) return;
    best = {one.at(0.5f).x > 0 ? std::array{one, other} : std::array{other, one}, score,
            (height(one) + height(other)) / 2};
  };
  std::vector<Line> lines;
  std::vector<float> scores;
  const auto add = [&](const Line& line, float likelihood) {
    lines.push_back(line);
    scores.push_back(likelihood * arm_score(volume, survey, line));
    const Line shared = shared_part(volume, line);
    if (shared.length() < 0.4f * line.length()) return;
    offer(shared, image_of(shared), likelihood * cut_short * arm_score(volume, survey, shared));
  };
  for (const Line& branch : survey.branches) {
    add(branch, 1);
    if (const auto held = up_to_grip(volume, branch)) add(*held, cut_short);
  }
  for (std::size_t a = 0; a < lines.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      if (lines[a].at(0.5f).x * lines[b].at(0.5f).x >= 0) continue;
      const float apart = distance(lines[a].at(0.5f), mirrored(lines[b].at(0.5f)));
      const float alike = likeness(std::log(lines[a].length() / lines[b].length()), 0, 0.25f) *
                          favour(0.6f, 0.15f, 0.03f, apart);
      offer(lines[a], lines[b], alike * std::sqrt(scores[a] * scores[b]));
    }
  }
  for (std::size_t i = 0; i < lines.size() && best.score > 0; ++i) {
    const auto is_apart = [&](const Line& arm) {
      const Vec3 p = lines[i].at(0.7f);
      return distance(p, arm.at(arm.nearest_share(p))) > 0.1f &&
             distance(lines[i].at(0.5f), arm.at(0.5f)) > 0.05f;
    };
    if (std::ranges::all_of(best.lines, is_apart)) best.rival = std::max(best.rival, scores[i]);
  }
  return best;
}

Survey survey_body(const Volume& volume) {
  constexpr float armless = 0.08f;  // The arms may be there, and lie against the body.
  Survey survey{.trunk = trace_trunk(volume)};
  survey.legs = trace_legs(volume, survey.trunk);
  survey.branches = trace_branches(volume, survey.trunk, survey.legs.crotch);
  survey.arms = choose_arms(volume, survey);
  survey.score = std::max(survey.arms.score, armless) * legs_score(survey) * head_score(survey);
  return survey;
}

}  // namespace ossa::fitting
