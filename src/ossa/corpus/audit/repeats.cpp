// What appears twice: within a split it is a duplicate, and across two it is a leak.

#include <map>
#include <set>

#include "ossa/corpus/audit/table_checks.h"
#include "ossa/corpus/planning/poses.h"
#include "ossa/corpus/rows.h"

namespace ossa::corpus {
namespace {

constexpr Measure duplicate{Check::duplicates, "duplicate", plan_again};
constexpr Measure leak{Check::splits, "leak", plan_again};
constexpr Measure too_small{
    .check = Check::splits,
    .kind = "too_small",
    .remedy = "three splits take three different clips, and ten identities and scenes",
    .above = Status::warn};

template <class... Values>
std::string bytes_of(const Values&... values) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
  return bytes;
}

std::string shape_key(const IdentityRow& identity) {
  std::string key;
  for (const anny::Trait& trait : anny::traits)
    key += bytes_of(std::round(1e4f * (identity.phenotype.*trait.value)));
  return key;
}

/// Calls `repeat(row, earlier)` for each row whose key an earlier one has.
template <class Rows>
void each_repeat(const Rows& rows, const auto& key_of, const auto& repeat) {
  using Row = std::ranges::range_value_t<Rows>;
  std::map<std::string, const Row*> firsts;
  for (const Row& row : rows) {
    const auto [first, is_new] = firsts.try_emplace(key_of(row), &row);
    if (!is_new) repeat(row, *first->second);
  }
}

/// A copy of a file is that file, under any name. Only the clips of one file are told apart.
std::vector<std::string> source_keys(const Plan& plan) {
  std::map<std::pair<std::string, std::string>, int> clips_in;
  for (const SourceRow& it : plan.sources) ++clips_in[{it.sha256, it.path}];
  std::vector<std::string> keys;
  for (const SourceRow& it : plan.sources) {
    keys.push_back(it.sha256.empty() ? it.path : it.sha256);
    if (it.kind == SourceKind::clip && clips_in[{it.sha256, it.path}] > 1) keys.back() += it.name;
  }
  return keys;
}

void check_sources(const Plan& plan, Findings& findings) {
  std::set<std::pair<Id, Split>> uses;
  for (const PoseRow& pose : plan.poses) {
    if (plan.sources[pose.source].kind == SourceKind::clip) uses.emplace(pose.source, pose.split);
  }
  for (const SceneRow& scene : plan.scenes) {
    if (scene.background != none && plan.sources[scene.background].kind == SourceKind::photograph)
      uses.emplace(scene.background, scene.split);
  }
  const std::vector<std::string> keys = source_keys(plan);
  each_repeat(
      uses, [&](const auto& use) { return keys[use.first]; },
      [&](const auto& use, const auto& earlier) {
        const SourceRow& source = plan.sources[use.first];
        findings.require(leak, use.second == earlier.second, "the {} {} ({}) is in both {} and {}",
                         name_of(source.kind), source.name, source.path, name_of(earlier.second),
                         name_of(use.second));
      });
}

}  // namespace

void check_duplicates(const Plan& plan, Findings& findings) {
  findings.looked_at(Check::duplicates, plan.identities.size() + plan.poses.size() +
                                            plan.scenes.size() + plan.cameras.size());
  const auto repeat_of = [&](std::string_view noun) {
    return [&findings, noun](const auto& row, const auto& earlier) {
      findings.note(duplicate, 1, "{} {} repeats {} {}", noun, row.id, noun, earlier.id);
      if constexpr (requires { row.split; }) {
        findings.require(leak, row.split == earlier.split, "{} {} in {} is {} {} in {} again", noun,
                         row.id, name_of(row.split), noun, earlier.id, name_of(earlier.split));
      }
    };
  };
  if (is_imported(plan)) {
    // Two estimates may well be alike, but no photograph should be there twice.
    const std::vector<std::string> keys = source_keys(plan);
    const auto photograph = [&](const SceneRow& it) {
      return it.background == none ? bytes_of(it.id) : keys[it.background];
    };
    each_repeat(plan.scenes, photograph, repeat_of("scene"));
    return;
  }
  each_repeat(plan.identities, shape_key, repeat_of("identity"));
  each_repeat(plan.poses, pose_key, repeat_of("pose"));
  const auto scene_key = [&](const SceneRow& scene) {
    const PersonRow& subject = in_scene(plan.people, scene.id).front();
    return bytes_of(subject.identity, subject.pose, subject.heading_rad, subject.position);
  };
  each_repeat(plan.scenes, scene_key, repeat_of("scene"));
  for (const SceneRow& scene : plan.scenes) {
    each_repeat(
        in_scene(plan.cameras, scene.id),
        [](const CameraRow& it) { return bytes_of(it.position, it.rotation, it.focal_px); },
        repeat_of("camera"));
    each_repeat(
        in_scene(plan.people, scene.id), [](const PersonRow& it) { return bytes_of(it.identity); },
        repeat_of("person"));
  }
}

void check_splits(const Plan& plan, Findings& findings) {
  findings.looked_at(Check::splits, plan.people.size() + plan.poses.size());
  for (const PersonRow& person : plan.people) {
    const Split split = plan.scenes[person.scene].split;
    const auto require = [&](std::string_view noun, const auto& row) {
      findings.require(leak, row.split == split, "scene {} is in {}, but its {} {} is in {}",
                       person.scene, name_of(split), noun, row.id, name_of(row.split));
    };
    require("identity", plan.identities[person.identity]);
    require("pose", plan.poses[person.pose]);
  }
  check_sources(plan, findings);
  for (const Split split : {Split::train, Split::validation, Split::test}) {
    findings.require(too_small, std::ranges::count(plan.scenes, split, &SceneRow::split) > 0,
                     "no scene is in {}", name_of(split));
  }
}

}  // namespace ossa::corpus
