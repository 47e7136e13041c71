#include "ossa/corpus/import/import.h"

#include <map>

#include "ossa/base/parallel.h"
#include "ossa/corpus/people/population.h"
#include "ossa/corpus/people/wardrobe.h"

namespace ossa::corpus {
namespace {

/// Half-way from ANNY's child of 11 years to its young adult of 25.
constexpr float age_of_majority = 0.5f;

class Importer {
 public:
  Importer(Plan& plan, const Template& body, Id model) : plan_(plan), body_(body), model_(model) {}

  void add(const Photograph& photograph, const SplitShares& shares) {
    const Id scene = plan_.scenes.size();
    const Split split =
        photograph.split.value_or(known_split(photograph).value_or(split_of(scene, shares)));
    const auto [width, height] = photograph.size.value();
    plan_.scenes.push_back({.id = scene,
                            .split = split,
                            .has_floor = false,
                            .zenith_color = Vec3(0.2f),
                            .horizon_color = Vec3(0.2f),
                            .background = photograph.source.id});
    plan_.cameras.push_back({scene, scene, width, height, photograph.focal_px,
                             photograph.centre_px.value_or(Vec2(width, height) / 2.0f), Vec3(0),
                             to_world_});
    plan_.lights.push_back({.id = scene, .scene = scene, .kind = LightKind::sky, .color = Vec3(1)});
    for (const EstimatedPerson& estimate : photograph.people) {
      PoseRow pose{.id = static_cast<Id>(plan_.poses.size()),
                   .split = split,
                   .source = model_,
                   .rotations = estimate.rotations};
      pose.rotations[0] = to_world_ * pose.rotations[0];
      const float heading_rad = take_heading(pose.rotations);
      pose.hips_height_m =
          -extent_of(standard_, pose_joints(standard_.build, pose.rotations, {})).bounds.min.y;
      plan_.poses.push_back(pose);
      plan_.people.push_back({pose.id, scene, identity_of(estimate, split), pose.id,
                              to_world_ * estimate.position, heading_rad});
    }
  }

  /// Their clothes are not known, but every figure has some.
  void make_bodies() {
    const std::vector<Cover> covers = covers_of(body_, plan_.garments);
    parallel_for(plan_.identities.size(), [&](std::size_t id) {
      IdentityRow& identity = plan_.identities[id];
      if (identity.stature_m > 0) {
        meet_stature(body_, identity);
      } else {
        decode_into(body_, identity);
      }
      Random random(plan_.seed(), "identity", id);
      dress(identity, covers, 0, random);
    });
  }

 private:
  /// That of anyone who has been seen before.
  std::optional<Split> known_split(const Photograph& photograph) const {
    for (const EstimatedPerson& person : photograph.people) {
      if (const auto known = named_.find(person.identity); known != named_.end())
        return plan_.identities[known->second].split;
    }
    return std::nullopt;
  }

  Id identity_of(const EstimatedPerson& person, Split split) {
    const Id next = plan_.identities.size();
    const Id id =
        person.identity.empty() ? next : named_.try_emplace(person.identity, next).first->second;
    if (id == next)
      plan_.identities.push_back({.id = id,
                                  .split = split,
                                  .phenotype = person.phenotype,
                                  .stature_m = person.stature_m.value_or(0),
                                  .skin_tone = 0.5f});
    return id;
  }

  Plan& plan_;
  const Template& body_;
  Id model_;
  const Quat to_world_ = quat_xyzw(1, 0, 0, 0);
  const Gauge gauge_{body_};
  const Measured standard_{gauge_, make_build(body_, body_.points, body_.joints, true), 0};
  std::map<std::string, Id> named_;
};

}  // namespace

void keep_adults(std::vector<Photograph>& photographs, Warnings& warnings) {
  const auto shows_child = [](const Photograph& it) {
    return std::ranges::any_of(
        it.people, [](const EstimatedPerson& one) { return one.phenotype.age < age_of_majority; });
  };
  if (const auto first = std::ranges::find_if(photographs, shows_child);
      first != photographs.end()) {
    const int line = first->line;
    warn(warnings,
         "{} photographs are left out, the first on line {}, since someone's age is below {}, "
         "which is a child's",
         std::erase_if(photographs, shows_child), line, age_of_majority);
  }
  if (const auto count =
          std::erase_if(photographs, [](const Photograph& it) { return it.people.empty(); }))
    warn(warnings, "{} photographs are left out, since they show nobody", count);

  int raised = 0;
  for (Photograph& photograph : photographs) {
    for (EstimatedPerson& person : photograph.people) {
      raised += person.phenotype.age < anny::adult_age - 1e-3f;
      person.phenotype.age = std::max(person.phenotype.age, anny::adult_age);
    }
  }
  if (raised > 0)
    warn(warnings, "the ages of {} people are raised to 2/3, the youngest that Ossa has", raised);
}

void add_estimates(Plan& plan, const Template& body, Id model,
                   std::span<const Photograph> photographs, const SplitShares& shares) {
  Importer importer(plan, body, model);
  for (const Photograph& photograph : photographs) importer.add(photograph, shares);
  importer.make_bodies();
}

}  // namespace ossa::corpus
