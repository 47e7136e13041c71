#include "ossa/check/check.h"

#include "ossa/base/error.h"
#include "ossa/base/parallel.h"
#include "ossa/base/text.h"
#include "ossa/check/each_check.h"

namespace ossa {
namespace {

using namespace checks;

/// A check either looks at the rig, or watches the frames go by.
struct Entry {
  std::string_view name;
  CheckResult (*of_rig)(const Subject&) = nullptr;
  MotionCheck (*of_motion)(const Subject&) = nullptr;
};

constexpr Entry entries[] = {
    {"skeleton", check_skeleton},  {"rest_pose", check_rest_pose},  {"inside", check_inside},
    {"weights", check_weights},    {"seams", check_seams},          {"reach", check_reach},
    {"symmetry", check_symmetry},  {"edges", nullptr, watch_edges}, {"pinch", nullptr, watch_pinch},
    {"roll", nullptr, watch_roll}, {"clip", nullptr, watch_clip},   {"feet", nullptr, watch_feet},
};

std::vector<Entry> chosen_entries(std::span<const std::string> names) {
  for (const std::string& name : names) {
    if (std::ranges::find(entries, name, &Entry::name) == std::end(entries)) {
      fail("\"{}\" is not a check; the checks are {}", name, join(check_names()));
    }
  }
  std::vector<Entry> chosen;
  std::ranges::copy_if(entries, std::back_inserter(chosen), [&](const Entry& entry) {
    return names.empty() || std::ranges::find(names, entry.name) != names.end();
  });
  return chosen;
}

}  // namespace

std::vector<std::string> check_names() {
  std::vector<std::string> names;
  for (const Entry& entry : entries) names.emplace_back(entry.name);
  return names;
}

bool is_motion_check(std::string_view name) {
  const Entry* entry = std::ranges::find(entries, name, &Entry::name);
  return entry != std::end(entries) && entry->of_motion != nullptr;
}

std::vector<CheckResult> check_scene(const Scene& scene, const CheckOptions& options) {
  const std::vector<Entry> chosen = chosen_entries(options.checks);
  const std::vector<int> clips = chosen_clips(scene, options);
  const Subject subject = make_subject(scene, options);

  std::vector<MotionCheck> all(chosen.size());
  parallel_for(chosen.size(), [&](std::size_t i) {
    if (chosen[i].of_rig != nullptr) {
      all[i].result = chosen[i].of_rig(subject);
    } else {
      all[i] = clips.empty() ? MotionCheck{unchecked("there are no clips")}
                             : chosen[i].of_motion(subject);
    }
  });
  play_clips(subject, clips, all);

  std::vector<CheckResult> results;
  for (std::size_t i = 0; i < all.size(); ++i) {
    CheckResult& result = results.emplace_back(std::move(all[i].result));
    result.name = chosen[i].name;
    conclude(result);
  }
  return results;
}

}  // namespace ossa
