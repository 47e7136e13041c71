#include "ossa/corpus/planning/planner.h"

#include <atomic>

#include "ossa/base/parallel.h"
#include "ossa/base/progress.h"
#include "ossa/corpus/people/wardrobe.h"
#include "ossa/corpus/planning/fit.h"
#include "ossa/corpus/planning/staging.h"

namespace ossa::corpus {
namespace {

constexpr int most_poses_tried = 60;

template <class Row>
void append(std::vector<Row>& table, std::span<const Row> rows, Id scene) {
  for (Row row : rows) {
    row.id = table.size();
    row.scene = scene;
    table.push_back(row);
  }
}

class IdsBySplit {
 public:
  explicit IdsBySplit(const auto& rows) {
    for (const auto& row : rows) ids_[static_cast<int>(row.split)].push_back(row.id);
  }
  std::size_t count(Split split) const { return ids_[static_cast<int>(split)].size(); }
  Id draw(Split split, Random& random) const {
    return ids_[static_cast<int>(split)][random.below(count(split))];
  }

 private:
  std::array<std::vector<Id>, split_names.size()> ids_;
};

/// Works in three passes, so that each identity is decoded once, for all its scenes, and none is
/// kept: who is in each scene; each identity and its poses; what surrounds them.
class Planner {
 public:
  Planner(Plan& plan, const Template& body, const PlanSettings& settings)
      : plan_(plan), body_(body), settings_(settings) {}

  void run(Warnings& warnings) {
    plan_.identities.resize(
        settings_.identities.value_or(std::min(settings_.scenes, most_default_identities)));
    for (Id id = 0; id < std::ssize(plan_.identities); ++id)
      plan_.identities[id] = {id, split_of(id, settings_.split_shares)};
    cast_scenes(warnings);

    bounds_.resize(plan_.people.size());
    const std::vector<std::vector<Id>> parts = people_by_identity(plan_);
    Progress progress("Planning", parts.size());
    parallel_for(parts.size(), [&](std::size_t id) {
      const Measured body = make_identity(plan_.identities[id]);
      for (const Id person : parts[id]) pose(body, plan_.people[person]);
      progress.advance();
    });
    if (misfits_ > 0) {
      warn(warnings,
           "{} people found no pose in their split that suits their body; give more clips",
           misfits_.load());
    }
    if (off_stature_ > 0) {
      warn(warnings,
           "{} identities are not of the stature that was drawn, which ANNY cannot reach at their "
           "build and age",
           off_stature_.load());
    }

    plan_.cameras.reserve(std::size_t{1} * settings_.scenes * settings_.views);
    for (Id scene = 0; scene < settings_.scenes; ++scene) stage(scene);
  }

 private:
  Random random_for(std::string_view purpose, Id id, std::uint64_t within = 0) const {
    return {plan_.seed(), purpose, within << 32 | id};
  }

  /// Identities take turns as the subject, and the others come from the subject's split.
  void cast_scenes(Warnings& warnings) {
    const IdsBySplit identities(plan_.identities);
    const auto [fewest, most] = settings_.people;
    int short_handed = 0;
    for (Id scene = 0; scene < settings_.scenes; ++scene) {
      Random random = random_for("cast", scene);
      const IdentityRow& subject = plan_.identities[scene % plan_.identities.size()];
      const std::size_t wanted = fewest + random.below(most - fewest + 1);
      std::vector<PersonRow> cast{{.identity = subject.id}};
      while (cast.size() < std::min(wanted, identities.count(subject.split))) {
        const Id other = identities.draw(subject.split, random);
        if (std::ranges::count(cast, other, &PersonRow::identity) == 0)
          cast.push_back({.identity = other});
      }
      short_handed += cast.size() < wanted;
      subjects_.push_back(plan_.people.size());
      append<PersonRow>(plan_.people, cast, scene);
    }
    if (short_handed > 0) {
      warn(warnings,
           "{} scenes have fewer people than was asked, since their split has too few "
           "identities; raise --identities",
           short_handed);
    }
  }

  Measured make_identity(IdentityRow& row) {
    Random random = random_for("identity", row.id);
    IdentityRow drawn = draw_identity(settings_.population, random);
    drawn.id = row.id;
    drawn.split = row.split;
    row = std::move(drawn);
    const float drawn_m = row.stature_m;
    anny::Identity decoded = meet_stature(body_, row);
    if (std::abs(row.stature_m - drawn_m) > 0.01f) ++off_stature_;
    dress(row, covers_, settings_.gear_share, random);
    return {gauge_, make_build(body_, std::move(decoded.points), row.joints, row.twist),
            sole_of(row, plan_.garments)};
  }

  /// Takes the first pose that suits this body; failing that, the best, for the audit to judge.
  void pose(const Measured& body, PersonRow& person) {
    Random random = random_for("pose", person.scene, person.id - subjects_[person.scene]);
    PersonRow trial = person;
    trial.heading_rad = random.between(-pi, pi);
    float least_strain = infinity;
    for (int tries = 0; tries < most_poses_tried && least_strain > 1; ++tries) {
      trial.pose = poses_.draw(plan_.identities[person.identity].split, random);
      const Fit fit = fit_pose(body, plan_.poses[trial.pose], trial);
      if (fit.strain >= least_strain) continue;
      least_strain = fit.strain;
      bounds_[person.id] = fit.bounds;
      person = trial;
    }
    if (least_strain > 1) ++misfits_;
  }

  void stage(Id id) {
    const std::span<const PersonRow> cast = in_scene(plan_.people, id);
    const std::span<Bounds> bounds = std::span(bounds_).subspan(cast.front().id, cast.size());
    Random random = random_for("scene", id);
    SceneRow& scene = plan_.scenes.emplace_back(draw_surroundings(random));
    scene.id = id;
    scene.split = plan_.identities[cast.front().identity].split;
    append<LightRow>(plan_.lights, draw_lights(random), id);
    spread_out(std::span(plan_.people).subspan(cast.front().id, cast.size()), bounds, random);
    if (!backgrounds_.empty())
      scene.background = backgrounds_[random_for("background", id).below(backgrounds_.size())];

    Bounds everyone;
    for (const Bounds& one : bounds) {
      everyone.add(one.min);
      everyone.add(one.max);
    }
    std::vector<CameraRow> cameras;
    for (int view = 0; view < settings_.views; ++view) {
      Random own = random_for("camera", id, view);
      cameras.push_back(draw_camera(everyone, settings_.size, own));
    }
    append<CameraRow>(plan_.cameras, cameras, id);
    if (random.chance(settings_.occluder_share))
      append<OccluderRow>(plan_.occluders,
                          draw_occluders(everyone, bounds.front(), cameras, random), id);
  }

  std::vector<Id> find_backgrounds() const {
    std::vector<Id> ids;
    for (const SourceRow& source : plan_.sources) {
      if (source.kind == SourceKind::background) ids.push_back(source.id);
    }
    return ids;
  }

  Plan& plan_;
  const Template& body_;
  const PlanSettings& settings_;
  const Gauge gauge_{body_};
  const std::vector<Cover> covers_ = covers_of(body_, plan_.garments);
  const IdsBySplit poses_{plan_.poses};
  const std::vector<Id> backgrounds_ = find_backgrounds();
  std::vector<Id> subjects_;    ///< The first person of each scene.
  std::vector<Bounds> bounds_;  ///< Of each person.
  std::atomic<int> misfits_ = 0;
  std::atomic<int> off_stature_ = 0;
};

}  // namespace

void fill_plan(Plan& plan, const Template& body, const PlanSettings& settings, Warnings& warnings) {
  Planner(plan, body, settings).run(warnings);
}

}  // namespace ossa::corpus
