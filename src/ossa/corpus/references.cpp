#include <fmt/format.h>

#include "ossa/corpus/plan.h"

namespace ossa::corpus {
namespace {

constexpr int most_for_a_rule = 3;

/// Each rule is a test of one row, and what to say of a row that fails it.
struct Rules {
  std::vector<std::string> broken;

  template <class Row, class Holds>
  void require(std::string_view table, const std::vector<Row>& rows, std::string_view otherwise,
               const Holds& holds) {
    int found = 0;
    for (std::size_t r = 0; r < rows.size() && found < most_for_a_rule; ++r) {
      if (holds(rows[r])) continue;
      broken.push_back(fmt::format("{}, row {}: {}", table, r, otherwise));
      ++found;
    }
  }
};

bool is_in(Id id, const auto& rows) { return id >= 0 && id < std::ssize(rows); }

bool all_below(const auto& ids, std::size_t count) {
  return std::ranges::all_of(ids, [&](std::int32_t id) { return id >= 0 && id < count; });
}

bool is_whole(const GarmentRow& row) {
  const std::size_t vertices = row.anchors.size();
  return row.shares.size() == vertices && row.offsets.size() == vertices &&
         row.joints.size() == vertices && row.weights.size() == vertices &&
         row.uvs.size() == vertices && row.material_images.size() == row.material_colors.size() &&
         (row.materials.empty() || row.materials.size() == row.triangles.size()) &&
         all_below(row.materials, row.material_colors.size()) &&
         std::ranges::all_of(row.joints,
                             [](const auto& it) { return all_below(it, joint_count); }) &&
         std::ranges::all_of(row.triangles,
                             [&](const auto& it) { return all_below(it, vertices); });
}

}  // namespace

std::vector<std::string> broken_references(const Plan& plan) {
  Rules rules;
  if (plan.sources.empty() || plan.sources.front().kind != SourceKind::program) {
    rules.broken.emplace_back("provenance does not begin with the program");
  }
  if (plan.scenes.empty()) rules.broken.emplace_back("there are no scenes");
  each_table(plan, [&]<class Row>(const char* table, const std::vector<Row>& rows) {
    rules.require(table, rows, "its id is not its row's number",
                  [&](const Row& row) { return row.id == &row - rows.data(); });
    if constexpr (requires { &Row::scene; }) {
      rules.require(table, rows, "its scene does not exist",
                    [&](const Row& row) { return is_in(row.scene, plan.scenes); });
      rules.require(
          table, rows, "its scene is lower than that of the row before",
          [&](const Row& row) { return &row == rows.data() || (&row - 1)->scene <= row.scene; });
    }
  });

  const auto is_source = [&](Id id, SourceKind one, SourceKind other) {
    return is_in(id, plan.sources) &&
           (plan.sources[id].kind == one || plan.sources[id].kind == other);
  };
  using enum SourceKind;
  rules.require("garments", plan.garments, "its source is no gear in provenance",
                [&](const GarmentRow& row) { return is_source(row.source, gear, program); });
  rules.require("garments", plan.garments, "its lists do not agree with each other", is_whole);
  rules.require(
      "identities", plan.identities, "a garment does not exist",
      [&](const IdentityRow& row) { return all_below(row.garments, plan.garments.size()); });
  rules.require("identities", plan.identities, "it has not one dye for each garment",
                [](const IdentityRow& row) {
                  return std::min({row.patterns.size(), row.colors.size(), row.accents.size(),
                                   row.periods_m.size()}) >= row.garments.size();
                });
  rules.require("poses", plan.poses, "its source is no clip or model in provenance",
                [&](const PoseRow& row) { return is_source(row.source, clip, model); });
  rules.require("people", plan.people, "its identity does not exist",
                [&](const PersonRow& row) { return is_in(row.identity, plan.identities); });
  rules.require("people", plan.people, "its pose does not exist",
                [&](const PersonRow& row) { return is_in(row.pose, plan.poses); });
  rules.require("scenes", plan.scenes, "its background is no picture in provenance",
                [&](const SceneRow& row) {
                  return row.background == none ||
                         is_source(row.background, background, photograph);
                });
  if (!rules.broken.empty()) return rules.broken;

  rules.require(
      "scenes", plan.scenes, "it lacks a person, a camera or a light", [&](const SceneRow& row) {
        return !in_scene(plan.people, row.id).empty() && !in_scene(plan.cameras, row.id).empty() &&
               !in_scene(plan.lights, row.id).empty();
      });
  return rules.broken;
}

}  // namespace ossa::corpus
