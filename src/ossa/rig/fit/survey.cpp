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
  const Vec3 shoulder = line.at(shoulder_share);
  const Vec3 elbow = line.at(0.5f);
  const Vec3 trunk = survey.trunk.at(shoulder.y);
  const float reach = (1 - shoulder_share) * line.length() / std::max(shoulder.y, 0.01f);
  float thickness = 0;
  for (const Vec3 p : line.spaced(0.4f, 0.8f, 8)) thickness += volume.radius(p) / 8;
  const float sideways = std::abs(elbow.x) / (length(horizontal(elbow - trunk)) + 1e-4f);
  return shoulder_score(survey, shoulder.y) * likeness(std::log(reach / usual_arm), 0, 0.5f) *
         ease(0.04f, 0.14f, line.at(1).y) * ease(0.03f, 0.07f, std::abs(elbow.x)) *
         favour(0.3f, 0.4f, 0.9f, sideways) * favour(0.5f, 0.003f, 0.015f, thickness) *
         favour(0.4f, 1, 0.2f, crowding(volume, line, 0.4f, 0.75f));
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

/// Two legs that reach the floor, or else a robe that does.
float legs_score(const Survey& survey) {
  const LegTraces& legs = survey.legs;
  const float parted = ease(0.02f, 0.12f, legs.crotch - std::max(legs.soles[0], legs.soles[1]));
  const float base = survey.trunk.depth(0.1f) / (survey.trunk.most_depth(0.3f, 0.7f) + 1e-4f);
  return std::max(parted, favour(0.1f, 0.3f, 0.9f, base) * 0.4f);
}

/// Something stout in the middle above the shoulders, where a body upside down has a gap.
float head_score(const Survey& survey) {
  const float shoulders = survey.arms.score > 0 ? survey.arms.shoulder_height() : 0.8f;
  const float head = survey.trunk.most_depth(std::lerp(shoulders, 1.0f, 0.45f), 1);
  const std::span<const float> above = survey.trunk.depths_between(shoulders, 1);
  const float filled = std::ranges::count_if(above, [&](float it) { return it > 0.2f * head; });
  return favour(0.1f, 0.01f, 0.035f, head) * favour(0.4f, 0.4f, 0.8f, filled / above.size());
}

}  // namespace

ArmTraces choose_arms(const Volume& volume, const Survey& survey) {
  ArmTraces best;
  const auto offer = [&](const Line& one, const Line& other, float score) {
    if (score <= best.score) return;
    best = {one.at(0.5f).x > 0 ? std::array{one, other} : std::array{other, one}, score};
  };
  const std::vector<Line>& lines = survey.branches;
  std::vector<float> scores;
  for (const Line& line : lines) {
    scores.push_back(arm_score(volume, survey, line));
    const Line shared = shared_part(volume, line);
    if (shared.length() > 0.4f * line.length()) {
      offer(shared, image_of(shared), 0.7f * arm_score(volume, survey, shared));
    }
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
