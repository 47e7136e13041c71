#include <set>

#include "ossa/base/error.h"
#include "ossa/corpus/audit/table_checks.h"
#include "ossa/corpus/people/population.h"

namespace ossa::corpus {
namespace {

constexpr std::size_t fewest_to_judge = 50;
constexpr int reference_count = 50'000;
/// A planned stature is met within a millimetre.
constexpr float tolerance = 0.002f;

constexpr Measure enough{.check = Check::distributions,
                         .kind = "too_few",
                         .remedy = "plan more identities before a long run",
                         .above = Status::warn};
constexpr Measure stated{Check::distributions, "population", "plan again"};
constexpr Measure variety{Check::distributions, "pose_variety", "plan again"};

struct Quantity {
  std::string_view name;
  float (*of)(const IdentityRow&);
};

constexpr Quantity quantities[] = {
    {"stature", [](const IdentityRow& it) { return it.stature_m; }},
    {"gender", [](const IdentityRow& it) { return it.phenotype.gender; }},
    {"age", [](const IdentityRow& it) { return it.phenotype.age; }},
    {"weight", [](const IdentityRow& it) { return it.phenotype.weight; }},
    {"muscle", [](const IdentityRow& it) { return it.phenotype.muscle; }},
    {"skin_tone", [](const IdentityRow& it) { return it.skin_tone; }},
};

/// The statistic of Kolmogorov and Smirnov: the widest gap between two cumulative distributions,
/// where values within `tolerance` count as the same.
float widest_gap(std::vector<float> a, std::vector<float> b) {
  for (std::vector<float>* values : {&a, &b}) {
    std::erase_if(*values, [](float it) { return std::isnan(it); });
    std::ranges::sort(*values);
  }
  const auto lead = [](const std::vector<float>& one, const std::vector<float>& other) {
    float most = 0;
    for (std::size_t i = 0; i < one.size(); ++i) {
      const float behind = std::ranges::upper_bound(other, one[i] + tolerance) - other.begin();
      most = std::max(most, (i + 1.0f) / one.size() - behind / other.size());
    }
    return most;
  };
  return std::max(lead(a, b), lead(b, a));
}

/// Chance alone gives a wider gap than the limit about once in a million.
void compare(const Measure& measure, std::vector<float> found, std::vector<float> expected,
             std::string_view with, Findings& findings) {
  Measure scaled = measure;
  scaled.unit = "%";
  scaled.limit = 270 * std::sqrt(1.0f / found.size() + 1.0f / expected.size());
  const float gap_pct = 100 * widest_gap(std::move(found), std::move(expected));
  findings.note(scaled, gap_pct, "the distribution of {} is {:.1f}% from {}", measure.kind, gap_pct,
                with);
}

void check_identities(const Plan& plan, Findings& findings) {
  Population population;
  try {
    read_population(population, plan.sources.front().settings);
  } catch (const Error& error) {
    findings.note(stated, 1, "provenance, row 0: settings: {}", error.what());
    return;
  }
  std::array<std::vector<float>, std::size(quantities)> expected, found;
  const auto add = [](const IdentityRow& identity, auto& lists) {
    for (std::size_t q = 0; q < lists.size(); ++q) lists[q].push_back(quantities[q].of(identity));
  };
  Random random(plan.seed(), "reference", 0);
  for (int i = 0; i < reference_count; ++i) add(draw_identity(population, random), expected);
  for (const IdentityRow& identity : plan.identities) add(identity, found);
  for (std::size_t q = 0; q < found.size(); ++q) {
    compare(
        {Check::distributions, quantities[q].name, "plan again, with the population that you mean"},
        std::move(found[q]), std::move(expected[q]), "the population that was asked for", findings);
  }
}

void check_pose_variety(const Plan& plan, Findings& findings) {
  std::set<Id> used;
  for (const PersonRow& person : plan.people) used.insert(person.pose);
  const std::size_t possible = std::min(plan.people.size(), plan.poses.size());
  findings.require(variety, 20 * used.size() >= possible, "{} people take only {} of the {} poses",
                   plan.people.size(), used.size(), plan.poses.size());
}

void check_viewpoints(const Plan& plan, Findings& findings) {
  std::vector<float> found, even(reference_count);
  for (const CameraRow& camera : plan.cameras) {
    const PersonRow& subject = in_scene(plan.people, camera.scene).front();
    const Vec3 from =
        turn_about(axis_y, -subject.heading_rad) * (camera.position - subject.position);
    found.push_back(std::atan2(from.x, from.z));
  }
  for (int i = 0; i < reference_count; ++i) even[i] = pi * (2.0f * i / reference_count - 1);
  const Measure sides{Check::distributions, "viewpoints",
                      "plan again, unless that is what you mean"};
  compare(sides.warning_if(true), std::move(found), std::move(even),
          "an even circle round the subject", findings);
}

}  // namespace

void check_distributions(const Plan& plan, Findings& findings) {
  if (is_imported(plan)) return;
  findings.looked_at(Check::distributions, plan.identities.size());
  if (plan.identities.size() < fewest_to_judge) {
    findings.note(enough, 1, "{} identities are too few to judge a distribution, which takes {}",
                  plan.identities.size(), fewest_to_judge);
  } else {
    check_identities(plan, findings);
  }
  check_pose_variety(plan, findings);
  check_viewpoints(plan, findings);
}

}  // namespace ossa::corpus
