#pragma once

#include <algorithm>
#include <span>

#include "ossa/base/file.h"
#include "ossa/corpus/schema.h"

namespace ossa::corpus {

/// All that decides a corpus's images. On disk it is a folder with one Parquet file a table.
struct Plan {
  std::vector<SourceRow> sources;
  std::vector<GarmentRow> garments;
  std::vector<IdentityRow> identities;
  std::vector<PoseRow> poses;
  std::vector<SceneRow> scenes;
  // Each by ascending scene.
  std::vector<PersonRow> people;
  std::vector<CameraRow> cameras;
  std::vector<LightRow> lights;
  std::vector<OccluderRow> occluders;

  std::uint64_t seed() const { return sources.front().seed; }
};

/// Calls `visit(name, rows)` for each table of a Plan.
void each_table(auto& plan, auto&& visit) {
  visit("provenance", plan.sources);
  visit("garments", plan.garments);
  visit("identities", plan.identities);
  visit("poses", plan.poses);
  visit("scenes", plan.scenes);
  visit("people", plan.people);
  visit("cameras", plan.cameras);
  visit("lights", plan.lights);
  visit("occluders", plan.occluders);
}

/// The people, cameras, lights or occluders of one scene.
template <class Row>
std::span<const Row> in_scene(const std::vector<Row>& rows, Id scene) {
  return std::ranges::equal_range(rows, scene, {}, &Row::scene);
}

/// For each identity, the people that it is.
inline std::vector<std::vector<Id>> people_by_identity(const Plan& plan) {
  std::vector<std::vector<Id>> people(plan.identities.size());
  for (const PersonRow& person : plan.people) people[person.identity].push_back(person.id);
  return people;
}

/// Returns the files. None replaces an earlier one until all are written.
std::vector<Path> write_plan(const Plan& plan, const Path& folder, std::span<const Path> keep = {});

/// Throws an Error unless the folder has some table of a plan.
void require_plan(const Path& folder);
/// A table that is missing, damaged or not of the schema is an Error. Nothing else is checked.
Plan read_tables(const Path& folder);
/// The same, and so is an id that leads nowhere: any id of the result may be used as an index.
Plan read_plan(const Path& folder);

/// What is wrong with the ids of a plan, a sentence each; at most a few for each column.
std::vector<std::string> broken_references(const Plan& plan);

/// One hash of all the tables' bytes.
std::string plan_digest(const Path& folder);

/// What `audit.json` says of the tables as they now are.
enum class AuditState { missing, stale, failed, passed };
AuditState audit_state(const Path& folder);
inline Path audit_path(const Path& folder) { return folder / "audit.json"; }

}  // namespace ossa::corpus
