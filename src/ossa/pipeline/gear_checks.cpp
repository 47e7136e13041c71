#include "ossa/pipeline/gear_checks.h"

#include "ossa/base/error.h"
#include "ossa/base/text.h"
#include "ossa/gear/wearer.h"
#include "ossa/humanoid/find.h"
#include "ossa/model/wear.h"

namespace ossa {
namespace {

/// An engine needs sound weights on whatever it skins.
bool includes_gear(const std::string& check) { return check == "weights" || check == "seams"; }

/// A body may stand on its shoes, and garments may be all that is left round a joint.
bool garments_may_excuse(const CheckResult& result) {
  return result.status != Status::pass && (result.name == "feet" || result.name == "inside");
}

Scene undressed(Scene scene, bool keep_garments) {
  for (const NodeIndex n : worn_nodes(scene)) {
    Node& node = scene.nodes[n];
    if (keep_garments && scene.meshes[node.mesh].wear->kind == WearKind::garment) continue;
    node.mesh = node.skin = none;
  }
  return scene;
}

/// `options.checks` names at least one, and only checks of the body.
std::vector<CheckResult> check_dressed_body(const Scene& scene, const CheckOptions& options) {
  const auto run = [&](const Scene& subject, std::vector<std::string> checks) {
    CheckOptions some = options;
    some.checks = std::move(checks);
    return some.checks.empty() ? std::vector<CheckResult>() : check_scene(subject, some);
  };
  std::vector<std::string> with_gear;
  std::vector<std::string> without;
  for (const std::string& it : options.checks)
    (includes_gear(it) ? with_gear : without).push_back(it);
  std::vector<CheckResult> results = run(undressed(scene, false), without);
  for (CheckResult& result : results) {
    if (!garments_may_excuse(result)) continue;
    CheckResult clothed = run(undressed(scene, true), {result.name}).front();
    const bool is_better = result.status == Status::unchecked || clothed.status < result.status;
    if (is_better && clothed.status != Status::unchecked) {
      result = std::move(clothed);
    }
  }
  std::ranges::move(run(scene, with_gear), std::back_inserter(results));
  return results;
}

std::vector<CheckResult> gear_results(const Scene& scene, const CheckOptions& options,
                                      const std::vector<ShapeMix>& shapes) {
  const bool has_gear = !worn_nodes(scene).empty();
  if (has_gear && options.humanoid) {
    return check_gear(scene, *options.humanoid, {options.clips, options.limits, shapes});
  }
  std::vector<CheckResult> results;
  results.reserve(gear_check_names.size());
  for (const std::string_view name : gear_check_names) {
    results.push_back({.name = std::string(name),
                       .summary = has_gear ? "no humanoid wears the gear" : "there is no gear"});
  }
  return results;
}

bool is_gear_check(const std::string& name) {
  return std::ranges::count(gear_check_names, name) > 0;
}

}  // namespace

std::vector<std::string> all_check_names() {
  std::vector<std::string> names = check_names();
  names.insert(names.end(), gear_check_names.begin(), gear_check_names.end());
  return names;
}

std::vector<CheckResult> check_character(const Scene& scene, const CheckOptions& options,
                                         const std::vector<ShapeMix>& shapes) {
  const std::vector<std::string> known = all_check_names();
  for (const std::string& name : options.checks) {
    if (std::ranges::count(known, name) > 0) continue;
    fail("\"{}\" is not a check; the checks are {}", name, join(known));
  }
  const std::size_t items = worn_nodes(scene).size();
  const auto meshes = std::ranges::count_if(scene.nodes, [](auto& it) { return it.mesh != none; });
  // An item's own file has a skeleton, but nobody in it.
  const bool is_dressed = items > 0 && std::cmp_less(items, meshes);
  const std::vector<std::string> wanted = !options.checks.empty() ? options.checks
                                          : is_dressed            ? known
                                                                  : check_names();
  CheckOptions of_body = options;
  of_body.checks = wanted;
  const bool wants_gear = std::erase_if(of_body.checks, is_gear_check) > 0;
  if (is_dressed && !of_body.humanoid) of_body.humanoid = find_humanoid(scene).humanoid;

  std::vector<CheckResult> results;
  if (!of_body.checks.empty()) {
    results = is_dressed ? check_dressed_body(scene, of_body) : check_scene(scene, of_body);
  }
  if (!is_dressed) of_body.humanoid.reset();
  for (CheckResult& result :
       wants_gear ? gear_results(scene, of_body, shapes) : decltype(results)()) {
    if (std::ranges::count(wanted, result.name) > 0) results.push_back(std::move(result));
  }
  std::ranges::stable_sort(results, {}, [&](const CheckResult& it) {
    return std::ranges::find(known, it.name) - known.begin();
  });
  return results;
}

}  // namespace ossa
