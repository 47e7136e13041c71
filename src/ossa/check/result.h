#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ossa/base/math.h"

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
};

struct CheckResult {
  std::string name;
  Status status = Status::unchecked;
  float value = 0;  ///< The worst that was found; more is worse.
  float limit = 0;
  std::string unit;
  std::size_t samples = 0;  ///< How many things were looked at.
  std::string summary;      ///< One sentence, or why nothing could be checked.
  std::string cause;        ///< "rig" or "clip" where a fault has one; otherwise empty.
  std::string remedy;
  std::vector<Place> places;  ///< Worst first.
  std::vector<ClipResult> clips;
};

/// Null if there is none of that name.
inline const CheckResult* find_result(std::span<const CheckResult> results, std::string_view name) {
  const auto found = std::ranges::find(results, name, &CheckResult::name);
  return found == results.end() ? nullptr : &*found;
}

}  // namespace ossa
