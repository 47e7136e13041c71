#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ossa/base/math.h"
#include "ossa/model/body_template.h"

namespace ossa {

/// In rising order of concern. A check that had nothing to look at is `unchecked`, never a pass.
enum class Status { unchecked, pass, warn, fail };

inline constexpr std::array<std::string_view, 4> status_names{"unchecked", "pass", "warn", "fail"};

/// Where and when a value was measured.
struct Place {
  float value = 0;
  std::string what;  ///< In a few words: "left elbow loses 64% of its girth".
  std::string clip;
  std::optional<float> time_s;  ///< Empty, like `clip`, for a fault that needs no motion.
  std::string joint;
  std::optional<Vec3> position;  ///< In the world, at that time.

  std::string kind;  ///< Which of the check's measures this is: "elbow", "pop", "sliding".
  Status status = Status::pass;
  float limit = 0;  ///< The value above which it fails.
  std::string unit;
  std::string cause;  ///< "rig", "clip" or "gear".
  std::string remedy;
  int clip_index = -1;  ///< In the scene, since names may repeat.

  // Only in the checks of gear.
  std::string item;
  std::string region;              ///< Of the body: "left thigh".
  std::string morph;               ///< "base", "heavy" or "heavy=0.5,strong=0.3".
  std::vector<MorphWeight> shape;  ///< The same, for `set_shape`.
};

/// One check over one clip.
struct ClipResult {
  std::string clip;
  Status status = Status::unchecked;
  float value = 0;
  /// The check's value on each frame, for plots; may be empty.
  std::vector<float> series;
  float start_s = 0;
  float step_s = 0;
  int clip_index = -1;
  int frames = 0;
  std::string note;  ///< Why it is unchecked, or what was assumed.
};

/// The worst value of a check on one part of what it looked at.
struct ResultPart {
  std::string by;  ///< "item", "morph" or "region".
  std::string name;
  float value = 0;
};

struct CheckResult {
  std::string name;
  Status status = Status::unchecked;
  float value = 0;  ///< The worst that was found; more is worse.
  float limit = 0;
  std::string unit;
  std::size_t samples = 0;  ///< How many things were looked at.
  std::string summary;      ///< One sentence, or why nothing could be checked.
  std::string cause;        ///< "rig", "clip" or "gear" where a fault has one; otherwise empty.
  std::string remedy;
  /// Worst first. Each clip's worst is here even if it passes.
  std::vector<Place> places;
  std::vector<ClipResult> clips;
  std::string series_label;  ///< What the clips' series measure, with its unit.
  float series_limit = 0;
  std::vector<ResultPart> parts;  ///< Only in the checks of gear.
};

/// A measure warns above one value and fails above another.
struct CheckLimit {
  float warn = 0;
  float fail = 0;

  Status judge(float value) const {
    return value <= std::min(warn, fail) ? Status::pass
           : value <= fail               ? Status::warn
                                         : Status::fail;
  }
};

inline std::string_view status_name(Status status) {
  return status_names[static_cast<int>(status)];
}

/// Sorts the places, and gives the result and each of its clips the status and value of the worst.
/// Call it again after changing a place. A result without samples stays `unchecked`.
void conclude(CheckResult& result);

inline bool is_failure(Status status, bool strict) {
  return status >= (strict ? Status::warn : Status::fail);
}

/// The places that warn or fail, in a result that has been concluded.
inline std::span<const Place> faults_of(const CheckResult& result) {
  const auto passes = [](const Place& place) { return place.status < Status::warn; };
  return {result.places.begin(), std::ranges::find_if(result.places, passes)};
}

Status worst_status(std::span<const CheckResult> results);

/// "left elbow loses 64% of its girth (Sword_Attack at 0.43 s, lowerarm_l)".
std::string describe_place(const Place& place);

/// Null if there is none of that name.
inline const CheckResult* find_result(std::span<const CheckResult> results, std::string_view name) {
  const auto found = std::ranges::find(results, name, &CheckResult::name);
  return found == results.end() ? nullptr : &*found;
}

}  // namespace ossa
